"""The learner that users meet. It checks what they give, and hands it to the model."""

from collections import namedtuple

from animat import checks
from animat.conditioning import stored_form
from animat.conditioning.extensions import ExtendedModel
from animat.conditioning.parameters import PARAMETERS
from animat.conditioning.store import UNMET, Store, key_of, parts_of
from animat.conditioning.traces import MAX_TRACES, Traces
from animat.errors import AnimatError
from animat.hints import Any, Iterable, Mapping
from animat.memory.records import Recorded
from animat.parameters import checked, resolve

MAX_SETTLED = 256

Weight = namedtuple("Weight", "cue outcome h1 h2")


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
        self._store = Store()
        self._model = ExtendedModel(self._store, resolve(PARAMETERS, preset, keywords))
        # An outcome is learned from at once. If a cue then comes in the same instant, that lesson
        # is taken back, by the store's journal, and given again as though the cue had come first.
        self._just_came = []  # type: list[str]
        self._traces_before = {}  # type: dict[str, Any]
        self._settled_before = 0

    def __repr__(self) -> str:
        counts = len(self.cues), len(self.outcomes)
        return "<Conditioner {}: {} cues, {} outcomes>".format(self.preset, *counts)

    def __reduce__(self) -> "tuple[Any, ...]":
        return self.load, (self.dump(),)  # For `pickle` and `copy`.

    @property
    def now(self) -> float:
        return self._model.now

    @property
    def parameters(self) -> "dict[str, Any]":
        """A copy of every keyword's value. `tune` changes them."""
        return dict(self._model.parameters)

    def tune(self, **keywords: "Any") -> None:
        """Change parameters, and keep what has been learned."""
        self._model.parameters.update(checked(PARAMETERS, keywords))

    # Events

    def cue(self, name: str, at: float) -> None:
        """A cue is seen. It may be anything, the robot's own action too."""
        checks.name(name, "cue")
        self.advance(at)
        journal, self._store.journal = self._store.journal, None
        if journal is not None:
            self._store.put_all(journal)
            self._model.traces = stored_form.read_traces(self._traces_before)
            del self._model.settled[self._settled_before :]
        self._model.cycle(self.now, [name])
        self._pair(self._just_came)

    def outcome(self, at: float, name: str = "reward") -> None:
        """An outcome came. It pairs once with each cue whose trace lasts."""
        checks.name(name, "outcome")
        self.advance(at)
        self._pair([name])
        self._just_came = sorted(
            n for n in {name, *self._just_came} if (n,) in self._store.outcomes
        )

    def _pair(self, outcomes: "list[str]") -> None:
        if outcomes and self._store.journal is None:
            self._store.journal = {}
            self._traces_before = stored_form.dump_traces(self._model.traces)
            self._settled_before = len(self._model.settled)
        if outcomes:
            self._model.cycle(self.now, (), outcomes)
        self._store.trim(self._model.parameters["max_cues"])

    def advance(self, to: float) -> None:
        """Time passes. Traces expire, and the outcomes that did not follow them are missed."""
        to, model = checks.seconds(to), self._model
        if to < model.now:
            raise AnimatError("Time cannot go back, from {} s to {} s.".format(model.now, to))
        if to > model.now:
            self._just_came, self._store.journal = [], None
            model.cycle(to)
            del model.settled[:-MAX_SETTLED]

    def interrupt(self) -> None:
        """Drop the open traces, so that they teach nothing more; nor does the time since."""
        self._model.traces = Traces([], self.now)
        self._just_came, self._store.journal = [], None

    def trial(self, cues: "Iterable[str]", outcomes: "Mapping[str, bool]", at: float) -> None:
        """A whole trial at once. It teaches only the outcomes named, and leaves traces alone."""
        shown = checks.names(cues, "cue")
        if len(shown) > MAX_TRACES:
            raise AnimatError("A trial can have at most {} cues.".format(MAX_TRACES))
        if not hasattr(outcomes, "items") or any(v not in (0, 1) for _, v in outcomes.items()):
            message = "Give a trial's outcomes as {{'reward': True}} or False, not {!r:.60}."
            raise AnimatError(message.format(outcomes))
        names = checks.names(list(outcomes.keys()), "outcome")
        self.advance(at)
        self._store.journal = None
        for name in names:
            self._model.whole_trial(shown, name, bool(outcomes[name]))
        self._store.trim(self._model.parameters["max_cues"])
        del self._model.settled[:-MAX_SETTLED]

    # Questions, which teach nothing

    def predict(self, cues: "Iterable[str]", outcome: str = "reward") -> float:
        """P(outcome), were these cues shown now."""
        return self.explain(cues, outcome)[0]

    def explain(
        self, cues: "Iterable[str]", outcome: str = "reward"
    ) -> "tuple[float, float, float]":
        """P(outcome), then the two that it is made of: P(H1) and P(H2)."""
        return self._model.predict(checks.names(cues, "cue"), checks.name(outcome, "outcome"))

    @property
    def cues(self) -> "list[str]":
        return sorted(unit[0] for unit in self._store.tables["cue"] if len(unit) == 1)

    @property
    def outcomes(self) -> "list[str]":
        return sorted(name for (name,) in self._store.outcomes)

    def weights(self) -> "list[Weight]":
        """P(H1|cue) and P(H2|cue) for each link. The cue of a pattern is named "A & B"."""
        return sorted(
            Weight(" & ".join(names[1:]), names[0], self._model.excitation(link), link["h2"])
            for names, link in self._store.links.items()
            if names[0] != UNMET
        )

    def take_trials(self) -> "list[tuple[list[str], str, bool, float]]":
        """The latest trials learned from since the last call: (cues, outcome, came, P before).

        A trial that a cue joins later in the same instant is given again, whole.
        """
        settled, self._model.settled, self._settled_before = self._model.settled, [], 0
        return settled[-MAX_SETTLED:]

    def take_settled(self) -> "list[tuple[list[str], str, bool]]":
        """As `take_trials`, without the predictions."""
        return [trial[:3] for trial in self.take_trials()]

    # Keeping and copying

    def record_keys(self) -> "list[str]":
        tables = self._store.tables
        return sorted(key_of(kind, names) for kind in tables for names in tables[kind])

    def record(self, key: str) -> "Any":
        kind, names = parts_of(key)
        record = self._store.tables.get(kind, {}).get(names)
        if record:
            self._store.copied.add((kind, names))
        return record and record.copy()

    def take_changes(self) -> "list[str]":
        store = self._store
        if not store.changed:  # As on nearly every tick.
            return []
        changed, store.changed = store.changed, set()
        store.copied -= changed
        store.copied |= {(kind, names) for kind, names in changed if names in store.tables[kind]}
        return sorted([key_of(kind, names) for kind, names in changed])

    def put_back(self, records: "Mapping[str, Any]") -> None:
        """Return to earlier records, where None means that there was none, and drop the traces."""
        self.interrupt()
        try:
            self._store.put_all(stored_form.read_records(records))
        except checks.NONSENSE as error:
            raise checks.damaged("conditioning", error) from None

    @classmethod
    def from_records(
        cls, records: "Mapping[str, Any]", preset: str = "default", **keywords: "Any"
    ) -> "Conditioner":
        """A learner that knows what the records say, with no trace open."""
        learner = cls(preset, **keywords)
        learner.put_back(records)
        store = learner._store
        for outcome, *cues in list(store.links):  # Records of mixed age may lack what a link names.
            store.write("cue", tuple(cues))
            if outcome != UNMET:
                store.write("outcome", (outcome,))
        store.copied, store.changed = store.changed, set()
        learner.advance(max([0.0] + [r["at"] for t in store.tables.values() for r in t.values()]))
        learner.interrupt()
        return learner

    def dump(self) -> "dict[str, Any]":
        """Everything, ready for JSON: the records, and what is under way."""
        tables, journal, checkpoint = self._store.tables, self._store.journal, None
        if journal is not None:
            records = {key_of(*parts): old and dict(old) for parts, old in journal.items()}
            checkpoint = {"traces": self._traces_before, "records": records}
        return {
            "version": stored_form.VERSION,
            "preset": self.preset,
            "parameters": self.parameters,
            "records": {key_of(k, n): dict(tables[k][n]) for k in tables for n in tables[k]},
            "now": self.now,
            "traces": stored_form.dump_traces(self._model.traces),
            "just_came": list(self._just_came),
            "checkpoint": checkpoint,
        }

    @classmethod
    def load(cls, data: "Mapping[str, Any]") -> "Conditioner":
        """A new learner that goes on exactly as the one that gave this `dump()` would."""
        version = checks.dumped(data, stored_form.VERSION)
        try:
            data = stored_form.from_version_1(data) if version == 1 else data
            learner = cls.from_records(data["records"], data["preset"], **data["parameters"])
            learner.advance(max(learner.now, checks.seconds(data["now"])))
            learner._model.traces = stored_form.read_traces(data["traces"])
            learner._just_came = checks.names(data["just_came"], "outcome")
            if data["checkpoint"]:
                before = stored_form.read_traces(data["checkpoint"]["traces"])
                learner._traces_before = stored_form.dump_traces(before)
                learner._store.journal = stored_form.read_records(data["checkpoint"]["records"])
        except checks.NONSENSE as error:
            raise checks.damaged("conditioning", error) from None
        return learner
