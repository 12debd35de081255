"""Checks on what callers and stored records give. Each returns the value if it is fit for use."""

from animat.errors import AnimatError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any

MAX_NAME = 200
MAX_SECONDS = 1e12


def name(value: object) -> str:
    if isinstance(value, str) and 0 < len(value) <= MAX_NAME:
        return value
    raise AnimatError(
        "A cue or outcome is named by 1 to {} characters, not {!r:.60}.".format(MAX_NAME, value)
    )


def names(values: "Iterable[str]") -> "list[str]":
    """Each name once, in order. A lone string is one name, not a list of letters."""
    if hasattr(values, "keys"):  # Its values would be ignored.
        raise AnimatError("Give a list of the cues that are shown, not a dict.")
    if isinstance(values, str) or not hasattr(values, "__iter__"):
        return [name(values)]
    return sorted({name(value) for value in values})


def verdicts(outcomes: "Mapping[str, bool]") -> "list[tuple[str, bool]]":
    """Each outcome of a trial and whether it came, in order."""
    if hasattr(outcomes, "items") and all(came in (True, False) for _, came in outcomes.items()):
        return sorted((name(outcome), bool(came)) for outcome, came in outcomes.items())
    raise AnimatError(
        "Give a trial's outcomes as {{'reward': True}} or False, not {!r:.60}.".format(outcomes)
    )


def _number(value: "Any", what: str, high: float) -> float:
    """Any kind of number will do, such as numpy's."""
    try:
        if 0 <= value <= high:
            return float(value)
    except (TypeError, ValueError):
        pass
    raise AnimatError("{} must be from 0 to {:g}, not {!r:.60}.".format(what, high, value))


def seconds(value: object) -> float:
    return _number(value, "A time in seconds", MAX_SECONDS)


def share(value: object) -> float:
    return _number(value, "A probability", 1)
