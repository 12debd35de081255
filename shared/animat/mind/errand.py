"""The dinner bell: a cue that announces food makes the feeder a goal."""

from animat.mind.terms import FEEDER, FOOD, THRESHOLD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat.mind.mind import Mind


class Errand:
    """The way to the feeder outlasts a cue's trace, so the cue is kept in mind until arrival.

    Its trial is judged there: by food, or by a wait as long as a trace.
    """

    def __init__(self, mind: "Mind") -> None:
        self._mind = mind
        self.cues = []  # type: list[str]
        self._goal = ""
        self._wait_until = None  # type: float | None

    @property
    def waiting(self) -> bool:
        return self._wait_until is not None

    def begin(self, cues: "list[str]") -> bool:
        """Set off if these cues announce food elsewhere. True if the errand takes them over."""
        mind = self._mind
        feeder = mind.notes.record(FEEDER)
        if feeder in (None, mind.place):
            return False
        chance = mind.conditioner.predict(cues, FOOD)
        if chance <= THRESHOLD:
            return False
        self.cues = sorted(set(self.cues).union(cues))
        self._goal, self._wait_until = feeder, None
        mind.want(feeder, max(chance, mind.agent.goals.get(feeder, 0.0)))
        return True

    def goal_ended(self, goal: str, reached: bool) -> None:
        if self.cues and goal == self._goal:
            if reached:
                self._wait_until = self._mind.age + self._mind.window_s
            else:
                self.drop()

    def fed(self) -> None:
        if self._mind.place is not None:
            self._mind.notes.put(FEEDER, self._mind.place)
        if self.cues:
            self._mind.give_up(self._goal)
        self._judge(True)

    def time_passed(self) -> None:
        if self._wait_until is not None and self._mind.age >= self._wait_until:
            self._judge(False)

    def drop(self) -> None:
        self.cues, self._wait_until = [], None

    def _judge(self, fed: bool) -> None:
        if self.cues:
            self._mind.trial(self.cues, {FOOD: fed})
        self.drop()
