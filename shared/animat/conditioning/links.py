"""What is known of one cue, and of one cue and one outcome."""

from animat.conditioning import checks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_COMPANIONS = 8
_COMPANY_MEMORY = 10.0  # Trials.
_FAINT = 0.05


class Company:
    """How often other cues have come with one cue, over its last few trials."""

    __slots__ = ("rates", "trials")

    def __init__(self) -> None:
        self.rates = {}  # type: dict[str, float]
        self.trials = 0.0

    def count(self, seen: "dict[str, float]") -> None:
        """One more trial, on which these cues came, each to a degree from 0 to 1."""
        self.trials = min(self.trials + 1, _COMPANY_MEMORY)
        if not (seen or self.rates):
            return
        step = 1 / (self.trials + 1)
        rates = {cue: rate * (1 - step) for cue, rate in self.rates.items()}
        for cue, degree in seen.items():
            rates[cue] = min(1.0, rates.get(cue, 0.0) + step * degree)
        kept = [cue for cue in rates if rates[cue] > _FAINT]
        if len(kept) > MAX_COMPANIONS:
            kept = sorted(kept, key=lambda cue: (cue not in seen, -rates[cue], cue))
        self.rates = {cue: rates[cue] for cue in kept[:MAX_COMPANIONS]}

    def record(self) -> "list[Any]":
        return [self.trials, dict(self.rates)]

    def restore(self, record: "list[Any]") -> None:
        trials, rates = record
        self.trials = min(checks.seconds(trials), _COMPANY_MEMORY)
        companions = checks.names(list(rates))[:MAX_COMPANIONS]
        self.rates = {cue: checks.share(rates[cue]) for cue in companions}


class Link:
    """The two synapses from a cue to an outcome's hidden nodes (fig. 1)."""

    __slots__ = ("at", "attention", "cues", "h1", "h2", "key", "outcome", "rivals", "saved")

    def __init__(self, cues: "tuple[str, ...]", outcome: str) -> None:
        self.key = key_of("link", outcome, *cues)
        self.cues = cues  # One cue, or the several of a pattern.
        self.outcome = outcome
        self.h1 = 0.0  # P(H1|cue): it sets off the outcome's cause.
        self.h2 = 0.0  # P(H2|cue): it sets off what prevents the outcome.
        self.attention = 1.0
        self.saved = 0.0  # The best that h1 has been, fading slowly.
        self.at = 0.0  # When it last learned.
        self.rivals = Company()  # The cues that shared the credit for the outcome.

    def record(self) -> "dict[str, Any]":
        return {
            "cues": list(self.cues),
            "outcome": self.outcome,
            "h1": self.h1,
            "h2": self.h2,
            "attention": self.attention,
            "saved": self.saved,
            "at": self.at,
            "rivals": self.rivals.record(),
        }

    def restore(self, record: "dict[str, Any]") -> None:
        self.h1 = checks.share(record["h1"])
        self.h2 = checks.share(record["h2"])
        self.attention = checks.share(record["attention"])
        self.saved = checks.share(record["saved"])
        self.at = checks.seconds(record["at"])
        self.rivals.restore(record["rivals"])


class Unit:
    """A node of the network's first level: a cue, or a pattern of cues that acts as one."""

    __slots__ = ("at", "cues", "evokes", "key", "links")

    def __init__(self, cues: "tuple[str, ...]") -> None:
        self.key = key_of("cue", *cues)
        self.cues = cues
        self.at = 0.0  # When it was last present.
        self.links = {}  # type: dict[str, Link]
        self.evokes = Company()  # The cues that it brings to mind.

    def record(self) -> "dict[str, Any]":
        return {"cues": list(self.cues), "at": self.at, "evokes": self.evokes.record()}


class Outcome:
    """Only an outcome that has come by itself is `awaited` after every cue."""

    __slots__ = ("at", "awaited", "key", "name")

    def __init__(self, name: str) -> None:
        self.key = key_of("outcome", name)
        self.name = name
        self.at = 0.0
        self.awaited = False

    def record(self) -> "dict[str, Any]":
        return {"outcome": self.name, "at": self.at, "awaited": self.awaited}


def key_of(kind: str, *names: str) -> str:
    return kind + ":" + "|".join([name.replace("%", "%25").replace("|", "%7C") for name in names])
