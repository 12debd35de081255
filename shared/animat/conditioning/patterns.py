"""Notices a set of cues that does not mean what its parts do."""

from collections import OrderedDict

from animat.conditioning import checks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_WATCHED = 256
MAX_PATTERN_SIZE = 6
_STEP = 0.14
_STUBBORN = 0.35


class Patterns:
    """The running mean error of each set of cues lately seen, for each outcome."""

    def __init__(self) -> None:
        self._errors = OrderedDict()  # type: OrderedDict[tuple[str, ...], float]

    def defies(self, cues: "list[str]", outcome: str, error: float) -> bool:
        """Count one trial. True if the prediction for these cues keeps erring the same way."""
        key = (outcome, *cues)
        if not 2 <= len(cues) <= MAX_PATTERN_SIZE or not (error or key in self._errors):
            return False
        mean = self._errors.pop(key, 0.0)
        mean += _STEP * (error - mean)
        self._errors[key] = mean
        if len(self._errors) > MAX_WATCHED:
            self._errors.popitem(last=False)
        return abs(mean) > _STUBBORN

    def dump(self) -> "list[Any]":
        return [[list(key), mean] for key, mean in self._errors.items()]

    def restore(self, dumped: "list[Any]") -> None:
        for key, mean in dumped[-MAX_WATCHED:]:
            checks.share(abs(mean))
            self._errors[tuple(checks.name(name) for name in key)] = mean
