"""An agent that tells onlookers what it does."""

from animat import checks
from animat.expectancy import ExpectancyAgent
from animat.hints import Any, Callable
from animat.memory.records import Notes

# The notes from which a mirror makes the same agent, with the same policy map.
ACTIONS, RISKS, AVOIDED, FATIGUE = "actions", "risks", "avoided", "fatigue"


class ReportingAgent(ExpectancyAgent):
    """An ExpectancyAgent whose decisions and goals become events (docs/telemetry.md)."""

    def report_to(self, emit: "Callable[..., None]", notes: "Notes", name: str) -> None:
        self.name, self._emit, self._notes = name, emit, notes
        self._signs = []  # type: list[str]
        self._homeward = None  # type: str | None
        self._latest = {}  # type: dict[str, Any]  # The last decision, until its goal ends.

    def sense(self, elements: "Any", reward: float = 0) -> "list[str]":
        self._signs = checks.names(elements, "sign", 0)
        reached = super().sense(self._signs, reward)
        for goal in reached:
            self._report_goal(goal, "reached")
        return reached

    def act(self, allowed: "Any" = None) -> str:
        action = super().act(allowed)
        self._latest = decision = self.decision or {}
        self._emit("decision", signs=self._signs, **decision)
        self._note_costs()
        for lost in decision.get("gave_up", ()):
            cost, limit = lost["cost"], decision["omega"]
            self._report_goal(lost["goal"], "cancelled", why="gave up", cost=cost, limit=limit)
        return action

    def add_actions(self, actions: "Any") -> None:
        super().add_actions(actions)
        self.note_actions()

    def note_actions(self, usual: bool = False) -> None:
        known = dict(self._notes.record(ACTIONS) or {})
        known[self.name] = None if usual else self.action_costs
        self._notes.put(ACTIONS, {name: known[name] for name in known if known[name]} or None)

    def set_risks(self, risks: "Any") -> None:
        super().set_risks(risks)
        self._note_costs()

    def start_afresh(self) -> None:
        """Drop the action under way, the goals, and all that weighs on the costs."""
        self.carried()
        for goal in sorted(self.goals):
            self.cancel_goal(goal)
        for sign in sorted(self.avoided):
            self.avoid(sign, 0)
        for sign in sorted(self.wanted):
            self.want(sign, 0)
        self.set_risks({})
        self._latest = {}

    def _note_costs(self) -> None:
        risks = self.risks
        self._notes.put(RISKS, [[*move, risks[move]] for move in sorted(risks)] if risks else None)
        self._notes.put(AVOIDED, self.avoided or None)
        self._notes.put(FATIGUE, self.fatigue or None)

    def set_goal(self, sign: "Any", priority: float = 1.0) -> None:
        before = self.goals
        super().set_goal(sign, priority)
        for goal in set(before).symmetric_difference(self.goals):  # There is one at most.
            why = {"why": "changed"} if goal in before else {}
            self._report_goal(goal, "cancelled" if why else "set", **why)

    def head_home(self, place: str, priority: float) -> None:
        """Set a goal that is told as only the way home."""
        self._homeward = place
        self.set_goal(place, priority)

    def stand_by(self) -> None:
        """Its last decision is over, and it makes no other for now."""
        self._latest = {}

    def pursuit(self) -> "dict[str, Any]":
        """The last decision, if it was made for the present top goal, or for none when none is."""
        return self._latest if self._latest.get("goal") == self.top_goal else {}

    def _report_goal(self, goal: str, what: str, **fields: "Any") -> None:
        self._emit("home" if goal == self._homeward else "goal", goal=goal, what=what, **fields)
        if what != "set":
            if goal == self._homeward:
                self._homeward = None
            if goal == self._latest.get("goal"):
                self._latest = {}
