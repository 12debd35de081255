"""What the `default` preset adds to the paper, under the name of each switch.

docs/conditioning.md says what each buys.
"""

from collections import OrderedDict

from animat.conditioning import checks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from animat.conditioning.links import Link
    from animat.conditioning.store import Store
    from animat.conditioning.traces import Trace

# whole_trials

_SLOWEST, _FASTEST = 0.84, 1.16


def pace(trace_left: float) -> float:
    """A pairing is one update, a little larger the sooner the outcome came.

    Times `alpha1` it stays within 0.207 to 0.292, the rates that pass 0.5 on the third pairing.
    """
    return _SLOWEST + (_FASTEST - _SLOWEST) * min(max(trace_left, 0.0), 1.0)


# surprise


def surprise(error: float, own: float, others: float, h1: float) -> "tuple[float, float]":
    """The steps for P(H1|cue) and P(H2|cue) follow the error in P(outcome), as in eqn 1.

    A cue becomes an inhibitor only as far as other cues promised the outcome that failed.
    """
    if error >= 0:
        return error, -error
    return error, -error * (1 - own) * others / h1


# attention

_LEAST_ATTENTION = 0.5
_ATTENTION_STEP = 0.2
_HALF_NEW_AGAIN_S = 6 * 3600.0


def attend(link: "Link", error: float) -> None:
    """A cue that is followed by no surprises is heeded less (after Pearce and Hall)."""
    due = min(1.0, _LEAST_ATTENTION + abs(error))
    link.attention += _ATTENTION_STEP * (due - link.attention)


def refresh(link: "Link", at: float) -> None:
    """A cue not met for hours is heeded again, as a new one is."""
    link.attention += (1 - link.attention) * _rested(link, at, _HALF_NEW_AGAIN_S)


def _rested(link: "Link", at: float, half_s: float) -> float:
    """Rises from 0 to 1 with the time since the link last learned, and is 0.5 after `half_s`."""
    rest = max(0.0, at - link.at)
    return rest / (rest + half_s)


# credit

_BENEFIT_OF_DOUBT = 0.2
_MOST_CREDIT = 2.0


def credits(causes: "list[float]") -> "list[float]":
    """Cues that already predict an outcome get more of the credit for it (after Mackintosh)."""
    total = 0.0
    for cause in causes:  # sum() rounds differently from Python 3.12 on.
        total += cause + _BENEFIT_OF_DOUBT
    scale = len(causes) / total
    return [min(_MOST_CREDIT, (cause + _BENEFIT_OF_DOUBT) * scale) for cause in causes]


# savings

_RECOVERS_TO = 0.75  # Of the best that the cue has been.
_HALF_RECOVERED_S = 3000.0
_SPENT = 0.5
_RELEARNING = 0.45


def recovery(link: "Link", at: float) -> float:
    """How much of what P(H1|cue) had lost has come back, since the cue was last judged."""
    lost = _RECOVERS_TO * link.saved - link.h1
    return lost * _rested(link, at, _HALF_RECOVERED_S) if lost > 0 else 0.0


def recover(link: "Link", at: float) -> None:
    """What comes back draws on the savings, so each extinction lasts better than the last."""
    regained = recovery(link, at)
    link.h1 += regained
    link.saved = max(link.h1, link.saved - _SPENT * regained)


def relearning(link: "Link", others: float) -> float:
    """An added rate for what was known before, unless other cues explain the outcome."""
    return _RELEARNING * (link.saved - link.h1) * (1 - others)


# rivalry

_SHEDDING = 0.1
_RIVAL_LOSES = 0.5
_RIVAL_GAINS = 0.12
_NO_NEWS = 0.01


def crowding(link: "Link", strengths: "dict[str, float]") -> float:
    """Cues that usually earn one outcome together shed some of what they claim beyond one."""
    claimed = link.h1
    for cue, rate in sorted(link.rivals.rates.items()):
        claimed += rate * strengths.get(cue, 0.0)
    return _SHEDDING * max(0.0, claimed - 1)


def revalue(store: "Store", link: "Link", cues: "list[str]", came: bool, error: float) -> None:
    """What a cue proves by itself counts the other way for the absent cues that shared credit."""
    if abs(error) > _NO_NEWS:
        for cue, rate in link.rivals.rates.items():
            rival = None if cue in cues else store.find(cue, link.outcome)
            if rival and rival.outcome == link.outcome:
                room = _RIVAL_LOSES * rival.h1 if came else _RIVAL_GAINS * (1 - rival.h1)
                store.will_change(rival)
                rival.h1 -= rate * error * room
    link.rivals.count({cue: 1.0 for cue in cues if cue != link.cues[0]} if came else {})


# chaining

_TOGETHER = 0.5  # A cue that comes with another counts for less than one that follows it.
_COINCIDENCE = 0.25
_AS_IT_WAS = 0.75


def chain(store: "Store", trace: "Trace", present: "list[Trace]", at: float) -> None:
    """Count the cues that followed this one, or came with it when no outcome distracted."""
    seen = {}
    for other in present:  # Oldest first.
        if other.cue == trace.cue:
            continue
        if trace.start < other.start <= trace.end:
            seen[other.cue] = 1.0
        elif other.start == trace.start and not trace.met:
            seen[other.cue] = _TOGETHER
    store.unit((trace.cue,), at).evokes.count(seen)


def evoked(store: "Store", cues: "list[str]", outcome: str) -> "list[float]":
    """Further causes for eqn 2: each absent cue that these bring to mind, with P(X) below 1.

    It is recalled mostly as it was at its best, since the very trials that chain a cue to it
    are, for itself, trials of extinction.
    """
    causes = []
    for cue in cues:
        unit = store.cues.get((cue,))
        for other, rate in sorted(unit.evokes.rates.items()) if unit else ():
            link = rate > _COINCIDENCE and other not in cues and store.find(other, outcome)
            if link:
                in_mind = (rate - _COINCIDENCE) / (1 - _COINCIDENCE)
                recalled = link.h1 + _AS_IT_WAS * max(0.0, link.saved - link.h1)
                causes.append(in_mind * recalled * (1 - link.h2))
    return causes


# patterns

MAX_WATCHED = 256
MAX_PATTERN_SIZE = 6
_ERROR_STEP = 0.14
_STUBBORN = 0.35


class Patterns:
    """Notices a set of cues that does not mean what its parts do, by its running mean error."""

    def __init__(self) -> None:
        self._errors = OrderedDict()  # type: OrderedDict[tuple[str, ...], float]

    def defies(self, cues: "list[str]", outcome: str, error: float) -> bool:
        """Count one trial. True if the prediction for these cues keeps erring the same way."""
        key = (outcome, *cues)
        if not 2 <= len(cues) <= MAX_PATTERN_SIZE or not (error or key in self._errors):
            return False
        mean = self._errors.pop(key, 0.0)
        mean += _ERROR_STEP * (error - mean)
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
