"""Checks on what callers and stored records give. Each returns the value if it is fit for use."""

from animat.errors import AnimatError
from animat.hints import Any, Iterable

MAX_NAME = 200
MAX_SECONDS = 1e12

#: What reading a damaged record may raise. Catch it, and raise `damaged` in its place.
NONSENSE = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


def name(value: object, kind: str, shortest: int = 1) -> str:
    """The name of one thing of this `kind`, such as "cue" or "sign"."""
    if isinstance(value, str) and shortest <= len(value) <= MAX_NAME:
        return value
    message = "Each {} is named by text of {} to {} characters, not {!r:.60}."
    raise AnimatError(message.format(kind, shortest, MAX_NAME, value))


def names(values: "Iterable[str]", kind: str, shortest: int = 1) -> "list[str]":
    """The names, sorted and each once. A lone string is one name, not a list of letters."""
    if hasattr(values, "keys"):  # Its values would be ignored, so {"key": False} would be a key.
        raise AnimatError("Give a list of the {}s that are present, not a dict.".format(kind))
    if isinstance(values, str) or not hasattr(values, "__iter__"):
        return [name(values, kind, shortest)]
    return sorted({name(value, kind, shortest) for value in values})


def number(value: "Any", what: str, low: float, high: float) -> float:
    """Any kind of number will do, such as numpy's. Both ends are included."""
    try:
        if low <= value <= high:
            return float(value)
    except NONSENSE:
        pass
    message = "{} must be a number from {:g} to {:g}, not {!r:.60}."
    raise AnimatError(message.format(what, low, high, value))


def whole(value: "Any", what: str, low: float, high: float) -> int:
    if number(value, what, low, high) % 1:
        raise AnimatError("{} must be a whole number, not {!r:.60}.".format(what, value))
    return int(value)


def seconds(value: object) -> float:
    return number(value, "A time in seconds", 0, MAX_SECONDS)


def probability(value: object) -> float:
    return number(value, "A probability", 0, 1)


def dumped(data: "Any", latest: int) -> int:
    """The format version of what a learner's `dump()` gave, if this release can read it."""
    if isinstance(data, (str, bytes)):
        raise AnimatError("Give load() the data, not its text: use json.loads first.")
    version = data.get("version") if hasattr(data, "get") else None
    if not isinstance(version, int) or version < 1:
        raise AnimatError("That is not what dump() gives, or it is damaged: it has no version.")
    if version > latest:
        message = "That dump has format version {}, and this release reads up to {}. Update animat."
        raise AnimatError(message.format(version, latest))
    return version


def damaged(memory: str, error: Exception) -> AnimatError:
    """The error to show when reading the `memory` ("conditioning", say) raised `NONSENSE`."""
    cause = "{} is missing".format(error) if isinstance(error, KeyError) else str(error)
    return AnimatError("The {} memory is damaged: {:.120}".format(memory, cause))
