"""Checks on what callers give the agent, and its limits."""

from animat import checks
from animat.errors import AnimatError
from animat.hints import Any, Names

LIMIT = 64  # Of actions, of elements active at once, of goals, and of signs to avoid.


def elements(names: "Names", least: int = 1) -> "tuple[str, ...]":
    """One sign's name, or several: sorted, and each once."""
    one = names[0] if type(names) is list and len(names) == 1 else names
    if type(one) is str and len(one) <= checks.MAX_NAME:  # As on nearly every step.
        return (one,)
    found = tuple(checks.names(names, "sign", 0))
    if len(found) > LIMIT:
        raise AnimatError("At most {} signs can be active at once.".format(LIMIT))
    if len(found) < least:
        raise AnimatError("Name at least one sign.")
    return found


def seed(value: "Any") -> "int | None":
    if value is None or hasattr(value, "__index__"):
        return None if value is None else int(value)
    raise AnimatError("seed must be a whole number, not {!r:.60}.".format(value))


def action_costs(actions: "Any", known: int = 0) -> "list[tuple[str, float]]":
    """The actions with their costs. A dict's or a set's come in the order of their names."""
    if isinstance(actions, str) or not hasattr(actions, "__iter__"):
        raise AnimatError("Give actions as a list of names, or a dict from name to cost.")
    names = [checks.name(name, "action", 0) for name in actions]
    if not 0 < len(set(names)) + known == len(names) + known <= LIMIT:
        raise AnimatError("An agent needs from 1 to {} actions, each named once.".format(LIMIT))
    priced = hasattr(actions, "keys")
    if priced or isinstance(actions, (set, frozenset)):
        names.sort()
    costs = actions if priced else dict.fromkeys(names, 1.0)
    return [(a, checks.number(costs[a], "The cost of " + a, 0.001, 1000)) for a in names]
