"""The learner that users meet: timed events go in, and predictions come out."""

from collections import deque

from animat.conditioning import checks, departures
from animat.conditioning.instant import Checkpoint
from animat.conditioning.network import Network
from animat.conditioning.parameters import PARAMETERS
from animat.conditioning.store import MAX_OUTCOMES, UNMET
from animat.conditioning.traces import MAX_TRACES, SLACK_S, Traces
from animat.errors import AnimatError
from animat.memory.records import Recorded
from animat.parameters import checked, resolve

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any

    from animat.conditioning.traces import Trace
    from animat.conditioning.views import Weight

    Settled = tuple[list[str], str, bool]  # A trial's cues, an outcome, and whether it came.

VERSION = 1
MAX_SETTLED = 256

# An untimed trial counts as one of fig. 2's, whose outcome leaves 2 s of a 5 s trace.
_TRACE_LEFT = 0.4
_NONSENSE = (AttributeError, IndexError, KeyError, TypeError, ValueError)


class Conditioner(Recorded):
    """Learns which cues announce which outcomes. Times are in seconds, and never decrease.

    >>> learner = Conditioner()
    >>> for start in (0, 30, 60):
    ...     learner.cue("bell", at=start)
    ...     learner.outcome(at=start + 3)
    >>> learner.predict(["bell"]) > 0.5
    True
    """

    def __init__(self, preset: str = "default", **keywords: "Any") -> None:
        self.preset = preset
        self.now = 0.0
        self._on = resolve(PARAMETERS, preset, keywords)
        self._network = Network(self._on)
        self._store = self._network.store
        self._traces = Traces()
        self._just_came = []  # type: list[str]  # The outcomes of this very instant.
        self._checkpoint = None  # type: Checkpoint | None  # From before they were learned from.
        self._untaken = 0  # How many of the latest settled trials are theirs.
        self._settled = deque(maxlen=MAX_SETTLED)  # type: deque[Settled]

    def __repr__(self) -> str:
        return "<Conditioner {}: {} cues, {} outcomes>".format(
            self.preset, len(self._store.cues), len(self._store.outcomes)
        )

    @property
    def parameters(self) -> "dict[str, Any]":
        """A copy of every keyword's value. `tune` changes them."""
        return dict(self._on)

    def tune(self, **keywords: "Any") -> None:
        """Change parameters, and keep what has been learned."""
        self._on.update(checked(PARAMETERS, keywords))

    # Events

    def cue(self, name: str, at: float) -> None:
        """A cue is seen. It may be anything, the robot's own action too."""
        checks.name(name)
        self.advance(at)
        on = self._on
        if self._checkpoint is not None:
            self._traces = self._checkpoint.undo(self._network)
            for _ in range(min(self._untaken, len(self._settled))):
                self._settled.pop()
            self._keep_lessons()
        self._traces.open(name, self.now, on["window"], on["whole_trials"])
        self._store.unit((name,), self.now)
        for outcome in self._just_came:
            self._pair(outcome)
        self._store.trim(on["max_cues"])

    def outcome(self, at: float, name: str = "reward") -> None:
        """An outcome came. It pairs once with each cue whose trace lasts."""
        checks.name(name)
        self.advance(at)
        self._pair(name)
        self._store.trim(self._on["max_cues"])
        self._just_came = sorted({name, *self._just_came}.intersection(self._store.outcomes))

    def advance(self, to: float) -> None:
        """Time passes. Traces expire, and the outcomes that did not follow them are missed."""
        to = checks.seconds(to)
        if to < self.now:
            raise AnimatError("Time cannot go back, from {} s to {} s.".format(self.now, to))
        if to > self.now:
            self.now, self._just_came = to, []
            self._keep_lessons()
        while self._traces.next_due + SLACK_S < to:
            self._expire()

    def interrupt(self) -> None:
        """Drop the open traces, so that they teach nothing more."""
        self._traces, self._just_came = Traces(), []
        self._keep_lessons()

    def trial(self, cues: "Iterable[str]", outcomes: "Mapping[str, bool]", at: float) -> None:
        """A whole trial at once. It teaches only the outcomes named, and leaves traces alone."""
        shown, verdicts = checks.names(cues), checks.verdicts(outcomes)
        if len(shown) > MAX_TRACES:
            raise AnimatError("A trial can have at most {} cues.".format(MAX_TRACES))
        self.advance(at)
        self._keep_lessons()
        for name, came in verdicts:
            self._store.outcome(name, self.now, awaited=False)
            if came:
                self._reinforce(dict.fromkeys(shown, _TRACE_LEFT * self._on["window"]), name)
            else:
                self._omit(shown, shown, name, self.now)
        self._store.trim(self._on["max_cues"])

    def _keep_lessons(self) -> None:
        """What has been learned so far will not be taken back."""
        self._checkpoint = self._store.journal = None
        self._untaken = 0

    def _pair(self, outcome: str) -> None:
        if self._checkpoint is None:
            self._checkpoint = Checkpoint(self._traces, self._network.patterns)
        self._store.journal = self._checkpoint.links
        self._store.outcome(outcome, self.now, awaited=True)
        waiting = [trace for trace in self._traces.live(self.now) if outcome not in trace.met]
        self._untaken += bool(waiting)
        for trace in waiting:
            trace.met = [*trace.met[-MAX_OUTCOMES:], outcome]
        self._reinforce({trace.cue: trace.end - self.now for trace in waiting}, outcome)

    def _reinforce(self, left: "dict[str, float]", outcome: str) -> None:
        """The outcome came with so many seconds `left` of each cue's trace."""
        if not left:
            return
        on, cues = self._on, sorted(left)
        self._settled.append((cues, outcome, True))
        if on["whole_trials"]:
            paces = {cue: departures.pace(left[cue] / on["window"]) for cue in cues}
            self._network.learn(cues, paces, outcome, True, self.now)
            return
        # The remark in section 2.3: eqns 6 and 7 apply on every tick until the trace ends.
        for tick in range(int(max(left.values()) / on["tick"]) + 1):
            lasting = [cue for cue in cues if left[cue] - tick * on["tick"] > SLACK_S]
            if lasting:
                self._network.learn(lasting, dict.fromkeys(lasting, 1.0), outcome, True, self.now)

    def _expire(self) -> None:
        at = self._traces.next_due
        due, present = self._traces.close(self._on["whole_trials"])
        awaited = [name for name, outcome in self._store.outcomes.items() if outcome.awaited]
        for outcome in [*sorted(awaited), UNMET]:
            self._omit(_unmet(due, outcome), _unmet(present, outcome), outcome, at)
        if self._on["chaining"]:
            for trace in due:
                departures.chain(self._store, trace, present, at)
        self._store.trim(self._on["max_cues"])

    def _omit(self, cues: "list[str]", present: "list[str]", outcome: str, at: float) -> None:
        """Eqns 8 and 9 apply once, to the cues whose traces ended without the outcome."""
        if cues:
            self._network.learn(present, dict.fromkeys(cues, 1.0), outcome, False, at)
            if outcome != UNMET:
                self._settled.append((cues, outcome, False))

    # Questions, which teach nothing

    def predict(self, cues: "Iterable[str]", outcome: str = "reward") -> float:
        """P(outcome), were these cues shown now."""
        return self.explain(cues, outcome)[0]

    def explain(
        self, cues: "Iterable[str]", outcome: str = "reward"
    ) -> "tuple[float, float, float]":
        """P(outcome), then the two that it is made of: P(H1) and P(H2)."""
        return self._network.predict(checks.names(cues), checks.name(outcome), self.now)

    @property
    def cues(self) -> "list[str]":
        return sorted(cue for (cue,) in self._store.cues)

    @property
    def outcomes(self) -> "list[str]":
        return sorted(self._store.outcomes)

    def weights(self) -> "list[Weight]":
        """P(H1|cue) and P(H2|cue) for each link. The cue of a pattern is named "A & B"."""
        from animat.conditioning import views  # The brick never asks, and is spared the import.

        return views.weights(self._network, self.now)

    def take_settled(self) -> "list[Settled]":
        """The trials learned from since the last call; only the latest, if there were many.

        A trial that a cue joins later in the same instant is given again, whole.
        """
        settled = list(self._settled)
        self._settled.clear()
        self._untaken = 0
        return settled

    # Keeping and copying

    def record_keys(self) -> "list[str]":
        return sorted(self._store.by_key)

    def record(self, key: str) -> "Any":
        return self._store.record(key)

    def take_changes(self) -> "list[str]":
        return self._store.take_changes()

    @classmethod
    def from_records(
        cls, records: "Mapping[str, Any]", preset: str = "default", **keywords: "Any"
    ) -> "Conditioner":
        """A learner that knows what the records say, with no trace open."""
        learner = cls(preset, **keywords)
        try:
            learner.now = learner._store.restore(records)
        except _NONSENSE as error:
            raise _damaged(error) from None
        return learner

    def dump(self) -> "dict[str, Any]":
        """Everything, ready for JSON."""
        return {
            "version": VERSION,
            "preset": self.preset,
            "parameters": self.parameters,
            # Unlike records(), this leaves the store no removals to report later.
            "records": {key: kept.record() for key, kept in self._store.by_key.items()},
            "now": self.now,
            "traces": self._traces.dump(),
            "just_came": list(self._just_came),
            "checkpoint": self._checkpoint and self._checkpoint.dump(),
            "errors": self._network.patterns.dump(),
        }

    @classmethod
    def load(cls, data: "Mapping[str, Any]") -> "Conditioner":
        """A new learner that goes on exactly as the one that gave this `dump()` would."""
        if isinstance(data, (str, bytes)):
            raise AnimatError("Give load() the data, not its text: use json.loads first.")
        try:
            if data["version"] != VERSION:
                raise ValueError("it is not of version {}".format(VERSION))
            learner = cls(data["preset"], **data["parameters"])
            learner.now = max(learner._store.restore(data["records"]), checks.seconds(data["now"]))
            learner._traces.restore(data["traces"])
            learner._just_came = [checks.name(name) for name in data["just_came"]]
            learner._network.patterns.restore(data["errors"])
            if data["checkpoint"]:
                learner._checkpoint = Checkpoint.load(data["checkpoint"])
        except _NONSENSE as error:
            raise _damaged(error) from None
        return learner


def _unmet(traces: "list[Trace]", outcome: str) -> "list[str]":
    return sorted({trace.cue for trace in traces if outcome not in trace.met})


def _damaged(error: Exception) -> AnimatError:
    cause = "{} is missing".format(error) if isinstance(error, KeyError) else str(error)
    return AnimatError("The conditioning memory is damaged: {:.120}".format(cause))
