"""Checks on what callers give the agent, and its limits."""

from animat.errors import AnimatError
from animat.parameters import Parameter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any

    Actions = Iterable[str] | Mapping[str, float]
    Names = str | Iterable[str]

MAX_ACTIONS = 64
MAX_ELEMENTS = 64  # Active at once.
MAX_GOALS = 64
MAX_NAME_LENGTH = 200
ACTION_COST = Parameter(1.0, 1.0, 0.001, 1000)
PRIORITY = Parameter(1.0, 1.0, 0, 1e9)
COUNT = Parameter(0, 0, 0, 1e9)
RISK = Parameter(0.0, 0.0)


def _names(kind: str, names: "Iterable[str]") -> "tuple[str, ...]":
    try:
        found = tuple(names)
    except TypeError:
        raise AnimatError("Give {}s as names, not {!r:.60}.".format(kind, names)) from None
    for name in found:
        if not isinstance(name, str) or len(name) > MAX_NAME_LENGTH:
            message = "Each {} must be text of at most {} characters, not {!r:.60}."
            raise AnimatError(message.format(kind, MAX_NAME_LENGTH, name))
    return found


def elements(names: "Names") -> "tuple[str, ...]":
    """One sign's name, or several: sorted, and each once."""
    if type(names) is list and len(names) == 1:  # As on nearly every step.
        name = names[0]
        if type(name) is str and len(name) <= MAX_NAME_LENGTH:
            return (name,)
    if hasattr(names, "keys"):  # Its values would be ignored, and {"key": False} taken for a key.
        raise AnimatError("Give a list of the signs that are active, not a dict.")
    found = _names("sign", (names,) if isinstance(names, str) else names)
    if len(found) > MAX_ELEMENTS:
        raise AnimatError("At most {} signs can be active at once.".format(MAX_ELEMENTS))
    return tuple(sorted(set(found))) if len(found) > 1 else found


def conjunction(names: "Names") -> "tuple[str, ...]":
    found = elements(names)
    if not found:
        raise AnimatError("Name at least one sign.")
    return found


def seed(value: "Any") -> "int | None":
    try:
        return None if value is None else int(value.__index__())
    except (AttributeError, TypeError):
        raise AnimatError("seed must be a whole number, not {!r:.60}.".format(value)) from None


def risks(chances: "Any") -> "list[tuple[tuple[str, ...], str, float]]":
    """Each risk as its context's elements, its action and its chance."""
    if not hasattr(chances, "keys") or not all(type(k) is tuple and len(k) == 2 for k in chances):
        raise AnimatError("Give risks as a dict from (context, action) to a chance.")
    return [(conjunction(k[0]), k[1], RISK.check("A risk", chances[k])) for k in chances]


def action_costs(actions: "Actions") -> "list[tuple[str, float]]":
    """The actions with their costs. A dict's or a set's come in the order of their names."""
    if isinstance(actions, str):
        raise AnimatError("Give actions as a list of names, or a dict from name to cost.")
    names = list(_names("action", actions))
    if not 0 < len(set(names)) == len(names) <= MAX_ACTIONS:
        message = "An agent needs from 1 to {} actions, each named once."
        raise AnimatError(message.format(MAX_ACTIONS))
    priced = hasattr(actions, "keys")
    if priced or isinstance(actions, (set, frozenset)):
        names.sort()
    costs = actions if priced else dict.fromkeys(names, 1.0)  # type: Any
    return [(name, ACTION_COST.check("The cost of " + name, costs[name])) for name in names]
