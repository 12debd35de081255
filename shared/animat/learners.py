"""Both learners side by side, with one clock, one stored form and one list of events.

The records' prefixes are "t" for tags, "c" for conditioning, "n" for notes, and "e" for the
expectancy agent. An agent that has a name, such as that of a task file, has "e.NAME".
"""

from animat.conditioning import ROVER_RATES, Conditioner
from animat.errors import unknown
from animat.memory.checkpoints import Parts
from animat.memory.migration import migrate
from animat.memory.records import Notes
from animat.reporting import ReportingAgent
from animat.tags import TagBook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    from animat.memory.checkpoints import Checkpoint

FOOD = "food"
OBSTACLE = "obstacle"

#: The actions of a mind that has been given none: one cell in each direction.
COMPASS = ("N", "E", "S", "W")
# Such a move's outcome is the next cell. Longer delays would only make superstitions of a food tag
# that was missed once.
_COMPASS_KEYWORDS = {"max_delay": 1}

# These notes say how things stand, not what has been learned, so a rollback leaves them alone.
_STATE = ("age", "agent", "actions", "risks", "avoided", "fatigue")
_AGE, _AGENT, _ACTIONS, _RISKS, _AVOIDED, _FATIGUE = _STATE
_READ_A_TICK, _PUT_BACK_A_TICK = 3, 10


def _costs(actions: "Any") -> "dict[str, float]":
    return {name: float(actions[name]) if hasattr(actions, "keys") else 1.0 for name in actions}


class Learners(Parts):
    """`t` is the run's clock, and `age` counts the seconds of all runs. Both move with `tick`."""

    def __init__(
        self,
        preset: str,
        seed: int,
        records: "Mapping[str, Any]",
        expectancy: "Mapping[str, Any]",
        conditioning: "Mapping[str, Any]",
    ) -> None:
        super().__init__(records)
        self._preset, self._seed, self._expectancy = preset, seed, dict(expectancy)
        self._events = []  # type: list[dict[str, Any]]
        self._to_put_back = []  # type: list[tuple[str, Any]]
        stored = self.last_read
        # What no learner takes up, such as another task's agent, is kept as it is.
        self.parts.update((prefix, Notes(stored[prefix])) for prefix in stored)
        self.parts["t"] = self.tags = TagBook(stored.get("t"))
        self.parts["n"] = self.notes = Notes(stored.get("n"))
        migrate(self.notes)
        rates = dict(ROVER_RATES if preset == "paper" else {}, **conditioning)
        self.conditioner = Conditioner.from_records(stored.get("c", {}), preset=preset, **rates)
        self.parts["c"] = self.conditioner
        self.t = 0.0
        self.age = max(float(self.notes.record(_AGE) or 0.0), self.conditioner.now)
        self.p_reward = None  # type: float | None  # Of the cues last shown or last taught.
        self._concern = FOOD  # The outcome last looked for or met.
        self._recent = []  # type: list[tuple[float, str]]  # Cues, and when each was shown.
        self._held_at = None  # type: float | None
        name = self.notes.record(_AGENT) or ""
        self._wake_agent(name, self.agents[name], {})

    # The agent

    @property
    def agents(self) -> "dict[str, Any]":
        """The actions of each agent that it has had, by the agent's name."""
        return dict({"": COMPASS}, **self.notes.record(_ACTIONS) or {})

    def use_actions(self, actions: "Any", name: str = "", **keywords: "Any") -> ReportingAgent:
        """Go on with the agent of this name, which may have had other actions before.

        `actions` and `keywords` are those of an ExpectancyAgent.
        """
        if hasattr(actions, "__next__"):
            actions = list(actions)
        if (name, actions, keywords) != self._agent_made_from:
            self.put_back_all()
            self._wake_agent(name, actions, keywords)
        return self.agent

    def _wake_agent(self, name: str, actions: "Any", keywords: "dict[str, Any]") -> None:
        prefix = "e." + name.replace(":", " ") if name else "e"
        on_compass = not name and actions == COMPASS
        options = {"preset": self._preset, "seed": self._seed}  # type: dict[str, Any]
        for more in (_COMPASS_KEYWORDS if on_compass else {}, self._expectancy, keywords):
            options.update(more)
        part = self.parts.get(prefix)
        if isinstance(part, Notes):  # Reading them one by one would slow the brick's start.
            records = self.last_read.get(prefix, {}) if part.record_keys() else {}
        else:
            records = part.records() if part else {}
        made = ReportingAgent.from_records(records, actions, **options)  # type: Any
        self.agent = made  # type: ReportingAgent
        self.agent.report_to(self)
        self.replace(prefix, self.agent)
        self.agent_name, self._agent_prefix = name, prefix
        self._agent_made_from = name, actions, keywords
        self.notes.put(_AGENT, name or None)
        self._put_actions(None if on_compass else _costs(actions))

    def note_actions(self, added: "Any") -> None:
        """The agent has been given more actions."""
        self._put_actions(dict(_costs(added), **_costs(self.agents[self.agent_name])))

    def _put_actions(self, costs: "dict[str, float] | None") -> None:
        known = dict(self.notes.record(_ACTIONS) or {}, **{self.agent_name: costs})
        self.notes.put(_ACTIONS, {name: known[name] for name in known if known[name]} or None)

    def note_costs(self) -> None:
        """Record what weighs on the agent's costs just now, for `take_up_costs` in a mirror."""
        agent, put = self.agent, self.notes.put
        risks = agent.risks
        put(_RISKS, [[*move, risks[move]] for move in sorted(risks)] if risks else None)
        put(_AVOIDED, agent.avoided or None)
        put(_FATIGUE, agent.fatigue or None)

    def take_up_costs(self) -> None:
        """Give a mind made from a running robot's records the same policy map as the robot's."""
        agent, note = self.agent, self.notes.record
        agent.set_risks({(sign, action): risk for sign, action, risk in note(_RISKS) or []})
        for sign, cost in sorted((note(_AVOIDED) or {}).items()):
            agent.avoid(sign, cost)
        fatigue = note(_FATIGUE) or {}  # Version 0.2.0 has a list.
        agent.set_fatigue(fatigue if isinstance(fatigue, dict) else dict(zip(COMPASS, fatigue)))

    def tune(self, learner: str, keyword: str, value: "Any") -> "Any":
        """Change a keyword of "expectancy" or "conditioning". Gives its value as it was taken."""
        tuned = self.agent if learner == "expectancy" else self.conditioner
        if keyword not in tuned.parameters:
            raise unknown("parameter", keyword, tuned.parameters)
        tuned.tune(**{keyword: value})
        if tuned is self.agent:
            self._expectancy[keyword] = tuned.parameters[keyword]
        return tuned.parameters[keyword]

    # Time

    def tick(self, t: float) -> None:
        """Let time pass, up to `t` on the run's clock."""
        self.age += t - self.t
        self.t = t
        if self._held_at is None:
            self.conditioner.advance(self.age)
            self._report_trials()
        if self._to_put_back:
            self._put_back(_PUT_BACK_A_TICK)
        elif self._unread:
            self.read_changes(_READ_A_TICK)

    def interrupt(self) -> None:
        """The cues that were shown lately teach nothing."""
        self.conditioner.interrupt()
        self._recent, self._held_at = [], None

    # Conditioning

    @property
    def window_s(self) -> float:
        """How long a cue's trace lasts."""
        return float(self.conditioner.parameters["window"])

    def expect(self, outcome: str, cues: "str | Sequence[str]" = ()) -> float:
        """P(outcome) from these cues and those whose traces still last. Learns nothing."""
        since = self.age - self.window_s
        active = {cue for at, cue in self._recent if at > since}
        active.update([cues] if isinstance(cues, str) else cues)
        self._concern = outcome
        self.p_reward = chance = self.conditioner.predict(sorted(active), outcome)
        return chance

    def cue(self, *cues: str) -> None:
        """Cues are shown together."""
        for cue in cues:
            self.conditioner.cue(cue, self.age)
        self._note_cues(cues)

    def _note_cues(self, cues: "Sequence[str]") -> None:
        since, self._held_at = self.age - self.window_s, None
        self._recent = [trace for trace in self._recent if trace[0] > since]
        for cue in cues:
            self._recent.append((self.age, cue))
            self.emit("cue", cue=cue)

    def hold_traces(self, hold: bool) -> None:
        """Traces can wait while a sensor makes sure of an outcome. It counts from the start."""
        if not hold:
            self._held_at = None
        elif self._held_at is None:
            self._held_at = self.age

    def outcome(self, name: str) -> None:
        """An outcome has come."""
        self.conditioner.outcome(self.age if self._held_at is None else self._held_at, name)
        self._recent, self._held_at, self._concern = [], None, name
        self.emit("outcome", outcome=name)
        self._report_trials()

    def trial(self, cues: "Sequence[str]", outcomes: "Mapping[str, bool]") -> None:
        """Learn from cues that were kept in mind for longer than their traces last."""
        self._held_at, self._concern = None, min(outcomes)
        self.conditioner.trial(cues, outcomes, self.age)
        self._report_trials()

    def _report_trials(self) -> None:
        for cues, outcome, came, before in self.conditioner.take_trials():
            self.notes.put(_AGE, round(self.age, 1))
            after = self.conditioner.predict(cues, outcome)
            if outcome == self._concern or after > 0:  # Nobody misses what was never announced.
                self.report(cues, outcome)
                chances = {"p": round(before, 4), "p_after": round(after, 4)}
                self.emit("settled", cues=list(cues), outcome=outcome, came=came, **chances)

    def report(self, cues: "Sequence[str]", outcome: str) -> None:
        """Tell onlookers what each of these cues now predicts."""
        for cue in cues:
            p, h1, h2 = (round(value, 4) for value in self.conditioner.explain([cue], outcome))
            self.emit("prediction", cue=cue, outcome=outcome, p=p, h1=h1, h2=h2)
        if outcome == self._concern:
            self.p_reward = self.conditioner.predict(cues, outcome)

    # Going back

    def checkpoint(self) -> "Checkpoint":
        self.put_back_all()
        return super().checkpoint()

    def roll_back(self, checkpoint: "Checkpoint", cues_too: bool = True) -> None:
        """Undo all that has been learned since. Tags keep their names, and goals stay set.

        The agent may have much to undo, so that is spread over the next ticks.
        """
        earlier = self.earlier(checkpoint)
        notes = earlier.get("n", {})
        for key in _STATE:
            notes.pop(key, None)
        self.notes.put_back(notes)
        self._to_put_back = sorted(earlier.get(self._agent_prefix, {}).items())
        if cues_too:
            self.conditioner.put_back(earlier.get("c", {}))
            self.interrupt()

    @property
    def rolling_back(self) -> bool:
        return bool(self._to_put_back)

    def put_back_all(self) -> None:
        """Finish a rollback now."""
        if self._to_put_back:
            self._put_back(len(self._to_put_back))

    def _put_back(self, most: int) -> None:
        self.agent.put_back(dict(self._to_put_back[-most:]))
        del self._to_put_back[-most:]

    def forget(self) -> None:
        """Begin again with nothing learned. Tags keep their names, and learners their keywords."""
        self.drop_checkpoints()
        self._to_put_back, self.p_reward = [], None
        for prefix in sorted(self.parts):
            if prefix != "t":
                self.replace(prefix, Notes(), emptied=True)
        self.parts["n"] = self.notes = Notes()
        self.parts["c"] = self.conditioner = Conditioner(
            self._preset, **self.conditioner.parameters
        )
        self._wake_agent(*self._agent_made_from)
        self.interrupt()
        self.emit("forgot")

    # Events

    def emit(self, kind: str, **fields: "Any") -> None:
        self._events.append(dict(fields, t=round(self.t, 2), kind=kind))

    def drop_events(self, but: int) -> None:
        """Keep only the first few of this tick's events."""
        now = round(self.t, 2)
        del self._events[sum(event["t"] < now for event in self._events) + but :]

    def take_events(self) -> "list[dict[str, Any]]":
        events, self._events = self._events, []
        return events
