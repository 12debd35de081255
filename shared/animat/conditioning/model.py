"""Salotti's model ("New conditioning model for robots", section 2): from events to weights.

`network` has the equations, and `traces` the memory of recent cues. Read `Model.cycle` first.
"""

from animat.conditioning import network
from animat.conditioning.store import MAX_OUTCOMES, UNMET, Store
from animat.conditioning.traces import SLACK_S, Trace, Traces
from animat.hints import Any, Elements, Record, Sequence


class Trial:
    """What one update starts from. Cues that learn together all start from the old weights.

    `left` has the cues that learn, each with the seconds that are left of its trace.
    """

    def __init__(
        self, cues: "list[str]", left: "dict[str, float]", outcome: str, came: bool
    ) -> None:
        self.cues, self.left, self.outcome, self.came = cues, left, outcome, came
        self.links = []  # type: list[Record]
        self.causes = self.inhibitors = []  # type: list[float]
        self.error = 0.0


class Model:
    """A link from a cue to an outcome has two weights: `h1` is P(H1|cue), and `h2` is P(H2|cue)."""

    def __init__(self, store: "Store", parameters: "dict[str, Any]") -> None:
        self.store, self.parameters = store, parameters
        self.now = 0.0
        self.traces = Traces([], 0.0)
        self.settled = []  # type: list[tuple[list[str], str, bool, float]]  # With P before each.

    def cycle(self, now: float, cues: "Sequence[str]" = (), outcomes: "Sequence[str]" = ()) -> None:
        """One instant: old traces expire, new cues leave traces, and outcomes meet those alive."""
        while self.traces.next_due + SLACK_S < now:
            self.now = self.traces.next_due
            self.expire([trace for trace in self.traces.all if trace.due == self.now])
        self.now = now
        for cue in cues:
            self.show(cue)
        for outcome in outcomes:
            self.pair(outcome)

    def show(self, cue: str) -> None:
        self.store.write("cue", (cue,), self.now)
        self.traces.open(cue, self.now, self.parameters["window"])

    def pair(self, outcome: str) -> None:
        """An outcome meets each trace once. From now on it is awaited after every cue."""
        self.store.write("outcome", (outcome,), self.now)["awaited"] = True
        waiting = [trace for trace in self.traces.live(self.now) if outcome not in trace.met]
        for trace in waiting:
            trace.met = [*trace.met[-MAX_OUTCOMES:], outcome]
        left = {trace.cue: trace.end - self.now for trace in waiting}
        self.settle(sorted(left), left, outcome, True)

    def expire(self, due: "list[Trace]") -> None:
        """Traces end, and each outcome that they did not meet is an omission."""
        present = self.present_with(due)
        for outcome in [*self.store.awaited(), UNMET]:
            cues = sorted({trace.cue for trace in present if outcome not in trace.met})
            ended = {trace.cue: 0.0 for trace in due if outcome not in trace.met}
            self.settle(cues, ended, outcome, False)
        self.traces.close(due)

    def present_with(self, due: "list[Trace]") -> "list[Trace]":
        """The traces that count as observed, Vu(X) = 1, when these expire."""
        return [t for t in self.traces.all if t in due or t.overlaps(self.now, self.now)]

    def whole_trial(self, cues: "list[str]", outcome: str, came: bool) -> None:
        """A trial without times is taken as one of fig. 2, whose outcome leaves 2 s of 5."""
        self.store.write("outcome", (outcome,), self.now)
        self.settle(cues, dict.fromkeys(cues, 0.4 * self.parameters["window"]), outcome, came)

    def settle(self, cues: "list[str]", left: "dict[str, float]", outcome: str, came: bool) -> None:
        """All `cues` are present, and those in `left` learn."""
        if left:
            if outcome != UNMET:
                self.settled.append((sorted(left), outcome, came, self.predict(cues, outcome)[0]))
            if came:
                self.reinforce(left, outcome)
            else:
                self.learn(Trial(cues, left, outcome, False))  # An omission teaches once.

    def reinforce(self, left: "dict[str, float]", outcome: str) -> None:
        """The remark in section 2.3: an outcome teaches on every tick until each trace ends."""
        tick = self.parameters["tick"]
        for n in range(int(max(left.values()) / tick) + 1):
            lasting = {cue: left[cue] for cue in left if left[cue] - n * tick > SLACK_S}
            if lasting:
                self.learn(Trial(sorted(lasting), lasting, outcome, True))

    # Learning

    def learn(self, trial: Trial) -> None:
        """One update of the weights."""
        units = self.units(trial.cues, trial.outcome)
        trial.links = [self.store.write_link(unit, trial.outcome, self.now) for unit in units]
        self.weigh(trial)
        for k, link in enumerate(trial.links):
            link["at"] = self.now
            if not trial.left.keys().isdisjoint(units[k]):
                change1, change2 = self.changes(trial, k)
                link["h1"] = min(max(link["h1"] + change1, 0.0), 1.0)
                link["h2"] = min(max(link["h2"] + change2, 0.0), 1.0)

    def weigh(self, trial: Trial) -> None:
        """Note the old weights, and the error in P(outcome) that they make."""
        links = trial.links
        trial.causes, trial.inhibitors = [k["h1"] for k in links], [k["h2"] for k in links]
        h1, h2 = network.noisy_or(trial.causes), network.noisy_or(trial.inhibitors)
        trial.error = trial.came - network.outcome_chance(h1, h2)

    def changes(self, trial: Trial, k: int) -> "tuple[float, float]":
        """What is added to the two weights of the k-th link."""
        (rate1, rate2), (step1, step2) = self.rates(trial, k), self.steps(trial, k)
        return rate1 * step1, rate2 * step2

    def rates(self, trial: Trial, k: int) -> "tuple[float, float]":
        if trial.came:
            return self.parameters["alpha1"], self.parameters["alpha2"]
        return self.parameters["alpha3"], self.parameters["alpha4"]

    def steps(self, trial: Trial, k: int) -> "tuple[float, float]":
        """Eqns 6 and 7 if the outcome came, and eqns 8 and 9 if it did not."""
        causes, inhibitors = trial.causes, trial.inhibitors
        if trial.came:
            return network.excitation_gain(causes), -network.inhibition_loss(inhibitors, k)
        return -network.excitation_loss(causes, k), network.inhibition_gain(inhibitors)

    # Predicting

    def predict(self, cues: "list[str]", outcome: str) -> "tuple[float, float, float]":
        """P(outcome), P(H1) and P(H2), by eqns 2 and 3."""
        found = [self.store.find_link(unit, outcome) for unit in self.units(cues, outcome)]
        links = [link for link in found if link]
        h1 = network.noisy_or(self.causes(cues, links, outcome))
        h2 = network.noisy_or([link["h2"] for link in links])
        return network.outcome_chance(h1, h2), h1, h2

    def units(self, cues: "list[str]", outcome: str) -> "list[Elements]":
        """The active nodes of the network's first level (fig. 1): one for each cue."""
        return [(cue,) for cue in cues]

    def causes(self, cues: "list[str]", links: "list[Record]", outcome: str) -> "list[float]":
        return [link["h1"] for link in links]
