"""The robot's mind: both learners, the tags' names, and a record of what it does."""

from animat.conditioning import ROVER_RATES, Conditioner
from animat.expectancy import ExpectancyAgent
from animat.memory.records import Notes, Recorded
from animat.mind.doubt import Doubt
from animat.mind.errand import Errand
from animat.mind.omens import Omens
from animat.mind.terms import ACTIONS, FATIGUE, FOOD, RISKS
from animat.tags import TagBook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

LOOK_EVERY = 10  # Every tenth announcement of an avoided outcome is put to the test.
# A move's outcome is the next cell and what lies there. Longer delays would only make superstitions
# of a food tag that was missed once.
_ON_THE_FLOOR = {"max_delay": 1}
_AGE = "age"


class Mind(Recorded):
    """Tasks tell it what happens and ask it what to do. Its clock is its age, in seconds."""

    def __init__(
        self,
        preset: str = "default",
        seed: int = 0,
        records: "dict[str, Any] | None" = None,
        expectancy: "dict[str, Any] | None" = None,
        conditioning: "dict[str, Any] | None" = None,
    ) -> None:
        self.joined = True  # False cuts the join, for a control group.
        self._preset, self._seed = preset, seed
        self._events = []  # type: list[dict[str, Any]]
        self._replaced = []  # type: list[str]
        parts = {prefix: {} for prefix in "ectn"}  # type: dict[str, dict[str, Any]]
        for key, value in (records or {}).items():
            prefix, _, name = key.partition(":")
            if prefix in parts:
                parts[prefix][name] = value
        self.t = 0.0  # The run's own clock, for events.
        self.age = float(parts["n"].get(_AGE, 0.0))
        self.tags = TagBook(parts["t"])
        rates = dict(ROVER_RATES if preset == "paper" else {}, **(conditioning or {}))
        self._begin(parts, dict(_ON_THE_FLOOR, **(expectancy or {})), rates)

    def _begin(
        self,
        parts: "dict[str, dict[str, Any]]",
        expectancy: "dict[str, Any]",
        conditioning: "dict[str, Any]",
    ) -> None:
        self.agent = ExpectancyAgent.from_records(
            parts["e"], ACTIONS, preset=self._preset, seed=self._seed, **expectancy
        )
        self.conditioner = Conditioner.from_records(parts["c"], preset=self._preset, **conditioning)
        self.age = max(self.age, self.conditioner.now)
        self.notes = Notes(parts["n"])
        self.p_reward = None  # type: float | None  # Of the cues last shown or last taught.
        self.begin_task()

    def begin_task(self) -> None:
        """Drop all that is under way, and keep all that is learned."""
        self.agent.carried()
        self.conditioner.interrupt()
        for goal in sorted(self.agent.goals):
            self.give_up(goal)
        self.set_risks({})
        self.notes.put(FATIGUE, None)
        self.place = None  # type: str | None
        self.decision = {}  # type: dict[str, Any]
        self._travels = False  # Whether this task goes from place to place.
        self._move = None  # type: tuple[str, str, str | None] | None
        self._recent = []  # type: list[tuple[float, str]]
        self._glimpsed = None  # type: float | None
        self._concern = FOOD  # The outcome last looked for or met.
        self._errand, self._omens = Errand(self), Omens(self)

    def forget(self) -> None:
        """Begin again with nothing learned. Tags keep their names, and learners their keywords."""
        self._replaced += self.record_keys()
        self._begin({"e": {}, "c": {}, "n": {}}, self.agent.parameters, self.conditioner.parameters)
        self.emit("forgot")

    # Time

    def tick(self, t: float) -> None:
        """Let time pass, up to `t` on the run's clock."""
        self.age += t - self.t
        self.t = t
        if self._glimpsed is None:
            self.conditioner.advance(self.age)
            self._report_trials()
        self._errand.time_passed()
        if self._omens.waiting:
            self._omens.learn(1)

    def interrupt(self) -> None:
        """Whatever was under way teaches nothing."""
        self.conditioner.interrupt()
        self._errand.drop()
        self._recent, self._glimpsed = [], None

    # Conditioning

    @property
    def window_s(self) -> float:
        return float(self.conditioner.parameters["window"])

    def expect(self, cues: "Sequence[str]", outcome: str) -> float:
        """P(outcome) from these cues and those whose traces still last. Learns nothing."""
        since = self.age - self.window_s
        active = sorted({cue for at, cue in self._recent if at > since}.union(cues))
        self._concern = outcome
        self.p_reward = chance = self.conditioner.predict(active, outcome)
        return chance

    def perceive(self, cues: "Sequence[str]") -> None:
        """Cues are shown together."""
        self._glimpsed = None
        since = self.age - self.window_s
        self._recent = [trace for trace in self._recent if trace[0] > since]
        for cue in cues:
            self._recent.append((self.age, cue))
            self.emit("cue", cue=cue)
        if self.joined:
            self._omens.heed(list(cues))
            if self._travels and self._errand.begin(list(cues)):
                return
        for cue in cues:
            self.conditioner.cue(cue, self.age)

    def avoids(self, outcome: str) -> bool:
        """Whether to avoid the outcome just announced. If so, its not coming teaches nothing."""
        if self.joined:
            if not Doubt(self.notes, outcome, LOOK_EVERY).avoids():
                return False
            self.interrupt()
        return True

    def glimpse(self, unsure: bool) -> None:
        """Something may be an outcome. While that is unsure, traces wait for the verdict."""
        if not unsure:
            self._glimpsed = None
        elif self._glimpsed is None:
            self._glimpsed = self.age

    def outcome(self, name: str) -> None:
        """The outcome came: now, or when it was first glimpsed."""
        self.conditioner.outcome(self.age if self._glimpsed is None else self._glimpsed, name)
        self._recent, self._glimpsed, self._concern = [], None, name
        self.emit("outcome", outcome=name)
        Doubt(self.notes, name, LOOK_EVERY).confirm()
        if name == FOOD:
            self._errand.fed()
        self._report_trials()

    def trial(self, cues: "Sequence[str]", outcomes: "dict[str, bool]") -> None:
        """Learn from cues that were kept in mind for longer than their traces last."""
        self._glimpsed, self._concern = None, min(outcomes)
        self.conditioner.trial(cues, outcomes, self.age)
        self._report_trials()

    def take_back(self, dumped: "dict[str, Any]") -> None:
        """Return conditioning to an earlier `conditioner.dump()`. Its keywords stay as they are."""
        self._replaced += ["c:" + key for key in self.conditioner.record_keys()]
        self.conditioner = Conditioner.load(dict(dumped, parameters=self.conditioner.parameters))
        self._replaced += ["c:" + key for key in self.conditioner.record_keys()]
        self.interrupt()

    def _report_trials(self) -> None:
        for cues, outcome, came in self.conditioner.take_settled():
            self.notes.put(_AGE, round(self.age, 1))
            chance = self.conditioner.predict(cues, outcome)
            if outcome == self._concern or chance > 0:  # Nobody misses what was never announced.
                self.report(cues, outcome)
                self.emit(
                    "settled", cues=list(cues), outcome=outcome, came=came, p=round(chance, 4)
                )

    def report(self, cues: "Sequence[str]", outcome: str) -> None:
        """Tell onlookers what each of these cues now predicts."""
        for cue in cues:
            p, h1, h2 = (round(value, 4) for value in self.conditioner.explain([cue], outcome))
            self.emit("prediction", cue=cue, outcome=outcome, p=p, h1=h1, h2=h2)
        if outcome == self._concern:
            self.p_reward = self.conditioner.predict(cues, outcome)

    # Expectancy

    @property
    def waiting(self) -> bool:
        """The mind has come for announced food, and wants to stay where it is for now."""
        return self._errand.waiting

    def want(self, goal: str, priority: float = 1.0) -> None:
        self.agent.set_goal(goal, priority)
        self.emit("goal", goal=goal, what="set")

    def give_up(self, goal: str) -> None:
        if goal in self.agent.goals:
            self.agent.cancel_goal(goal)
            self.emit("goal", goal=goal, what="cancelled")

    def arrive(self, place: str, food: bool = False) -> "list[str]":
        """The robot is in `place`, after a move, a refused move or a carry. Gives goals reached."""
        if self._move is not None:
            self._omens.moved(*self._move, reached=place)
        self.place, self._move, self._travels = place, None, True
        signs = [place, FOOD] if food else [place]
        goals = sorted(self.agent.goals)
        self.agent.sense(signs)
        return self._end_goals(goals, signs)

    def choose(self) -> str:
        """The next move. `arrive` or `carried` must follow it."""
        self._omens.learn()
        goals = sorted(self.agent.goals)
        action = self.agent.act()
        self.decision = self.agent.decision or {}
        self.notes.put(FATIGUE, self.agent.store.fatigue if self.agent.store.tired else None)
        self.emit("decision", **self.decision)
        self._end_goals(goals, [])
        if self.place is not None:
            self._move = (self.place, action, self.decision["expects"])
        return action

    def set_risks(self, risks: "dict[tuple[str, str], float]") -> None:
        """Give the chance that each (place, action) fails just now."""
        self.agent.set_risks(risks)
        self.notes.put(RISKS, [[*move, risks[move]] for move in sorted(risks)] or None)

    def foresee(self, place: str, action: str, outcome: str) -> None:
        """The sonar has seen where a move leads; at a wall, `outcome` is `place`."""
        self.agent.foresee(place, action, outcome)

    def think(self, budget: int) -> bool:
        """Do a slice of the planning for `choose`. True when none is left."""
        return not self._omens.waiting and self.agent.think(budget)

    def carried(self) -> None:
        """The robot no longer knows its place, so the move under way teaches nothing."""
        self.agent.carried()
        self.place = self._move = None

    def put_back(self, records: "dict[str, Any]") -> None:
        """The robot was not where it thought. Return places, moves and notes to earlier records."""
        self.agent.put_back({key[2:]: records[key] for key in records if key[:2] == "e:"})
        for key in records:
            if key[:2] == "n:":
                self.notes.put(key[2:], records[key])

    def _end_goals(self, goals: "list[str]", signs: "list[str]") -> "list[str]":
        """Deal with those of `goals` that the agent has just dropped."""
        ended = [goal for goal in goals if goal not in self.agent.goals]
        for goal in ended:
            self.emit("goal", goal=goal, what="reached" if goal in signs else "cancelled")
            self._errand.goal_ended(goal, goal in signs)
        if ended:
            self._omens.journey_ended()
        return [goal for goal in ended if goal in signs]

    # Events and records

    def emit(self, kind: str, **fields: "Any") -> None:
        self._events.append(dict(fields, t=round(self.t, 2), kind=kind))

    def take_events(self) -> "list[dict[str, Any]]":
        events, self._events = self._events, []
        return events

    def _parts(self) -> "tuple[tuple[str, Recorded], ...]":
        return (("t:", self.tags), ("c:", self.conditioner), ("n:", self.notes), ("e:", self.agent))

    def record_keys(self) -> "list[str]":
        return [prefix + key for prefix, part in self._parts() for key in part.record_keys()]

    def record(self, key: str) -> "Any":
        part = self.agent if key[:2] == "e:" else dict(self._parts()).get(key[:2])
        return None if part is None else part.record(key[2:])

    def take_changes(self) -> "list[str]":
        changed, self._replaced = self._replaced, []
        for prefix, part in self._parts():
            for key in part.take_changes():
                changed.append(prefix + key)
        return changed
