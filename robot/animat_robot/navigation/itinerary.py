"""Which goal comes next: the standing one, an operator's, or the way home."""

from animat.mind import FOOD
from animat_robot.navigation.chart import place_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat.mind import Mind
    from animat_robot.navigation.geometry import Cell
    from animat_robot.settings import Settings

GO, WAIT, BE_CARRIED = "go", "wait", "be carried"

# The mind's own wishes have a probability as their priority, so they come between the last two.
_ORDERED, _STANDING, _HOMEWARD = 2.0, 1.0, 0.1


class Itinerary:
    """The standing goal is set on each return to the start, until the mind gives it up."""

    def __init__(self, settings: "Settings", mind: "Mind", start: "Cell") -> None:
        self._settings, self._mind = settings, mind
        self._home = place_name(start)
        self._standing = None if settings.goal == "none" else settings.goal
        self._pursued = self._ordered = None  # type: str | None
        self._due = self._homing = False
        self._given_up = False

    @property
    def going_home(self) -> bool:
        return self._homing and self._mind.agent.top_goal == self._home

    def placed(self) -> None:
        """A hand has put the robot on the start."""
        self._due, self._given_up = True, False

    def order(self, goal: str) -> None:
        if self._ordered:
            self._mind.give_up(self._ordered)
        self._ordered = goal
        self._mind.want(goal, _ORDERED)

    def order_home(self) -> None:
        for goal in sorted(self._mind.agent.goals):
            self._mind.give_up(goal)
        self._pursued, self._given_up = None, False
        self._head_home()

    def reached(self, goals: "list[str]") -> int:
        """Note the goals just reached, and count those other than getting home."""
        if self._pursued in goals:
            self._pursued = None
        if self._ordered in goals:
            self._ordered = None
        if self._homing and self._home in goals:
            self._homing = False
            self._due = self._due or not self._given_up
            return len(goals) - 1
        return len(goals)

    def review(self, feeder: "Cell | None") -> str:
        """Set whichever goal is due, and say what to do. `feeder` stands in for food."""
        mind = self._mind
        if self._pursued and self._pursued not in mind.agent.goals:
            self._pursued, self._given_up = None, True
        goal = self._standing
        if self._due and goal and goal != self._home and not self._pursued:
            self._pursued = place_name(feeder) if feeder and goal == FOOD else goal
            mind.want(self._pursued, _STANDING)
        self._due = False
        if mind.waiting:
            return WAIT
        if mind.agent.goals:
            return GO
        if self._homing:  # The way home has been given up.
            self._homing = False
            return BE_CARRIED
        if self._settings.after_goal == "roam":
            return GO
        if mind.place == self._home:
            return WAIT
        if self._settings.after_goal == "wait":
            return BE_CARRIED
        self._head_home()
        return GO

    def _head_home(self) -> None:
        self._homing = True
        self._mind.want(self._home, _HOMEWARD)
