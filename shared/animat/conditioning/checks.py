"""Checks on what callers and stored records give. Each returns the value if it is fit for use."""

from animat.errors import AnimatError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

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
    return sorted({name(value) for value in ([values] if isinstance(values, str) else values)})


def _number(value: object, what: str, high: float) -> float:
    if isinstance(value, (int, float)) and 0 <= value <= high:
        return float(value)
    raise AnimatError("{} must be from 0 to {:g}, not {!r:.60}.".format(what, high, value))


def seconds(value: object) -> float:
    return _number(value, "A time in seconds", MAX_SECONDS)


def share(value: object) -> float:
    return _number(value, "A probability", 1)
