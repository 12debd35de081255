"""An agent that tells onlookers what it does."""

from animat import checks
from animat.expectancy import ExpectancyAgent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class ReportingAgent(ExpectancyAgent):
    """An ExpectancyAgent whose decisions and goals become events (docs/telemetry.md)."""

    def report_to(self, mind: "Any") -> None:
        self._emit, self._mind = mind.emit, mind
        self._signs = []  # type: list[str]
        self.homeward = None  # type: str | None  # This goal is only the way home.
        self.latest = {}  # type: dict[str, Any]  # The last decision, until its goal ends.

    def sense(self, elements: "Any") -> "list[str]":
        self._signs = checks.names(elements, "sign", 0)
        reached = super().sense(self._signs)
        for goal in reached:
            self._report_goal(goal, "reached")
        return reached

    def act(self, *allowed: "Any", **keywords: "Any") -> str:
        action = super().act(*allowed, **keywords)
        self.latest = decision = self.decision or {}
        self._emit("decision", signs=self._signs, **decision)
        self._mind.note_costs()
        for lost in decision.get("gave_up", ()):
            cost, limit = lost["cost"], decision["omega"]
            self._report_goal(lost["goal"], "cancelled", why="gave up", cost=cost, limit=limit)
        return action

    def add_actions(self, actions: "Any") -> None:
        super().add_actions(actions)
        self._mind.note_actions(actions)

    def set_goal(self, sign: "Any", priority: float = 1.0) -> None:
        before = self.goals
        super().set_goal(sign, priority)
        after = self.goals
        for goal in after:
            if goal not in before:
                self._report_goal(goal, "set")
        for goal in before:
            if goal not in after:
                self._report_goal(goal, "cancelled", why="changed")

    def pursuit(self) -> "dict[str, Any]":
        """The last decision, if it was made for the present top goal, or for none when none is."""
        return self.latest if self.latest.get("goal") == self.top_goal else {}

    def _report_goal(self, goal: str, what: str, **fields: "Any") -> None:
        self._emit("home" if goal == self.homeward else "goal", goal=goal, what=what, **fields)
        if what != "set":
            if goal == self.homeward:
                self.homeward = None
            if goal == self.latest.get("goal"):
                self.latest = {}
