"""A robot on a simulated floor, and the people around it, wherever its program runs."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from typing import Any

from animat.mind import Mind
from animat_desktop.maze import Maze, place
from animat_desktop.sim.keeper import Keeper
from animat_desktop.sim.world import FOOD_TAG, Kit, World
from animat_robot.body import TICK_S
from animat_robot.settings import Settings

KEPT_EVENTS = 20_000


class Scene(ABC):
    """`people` are called before each tick. `events` holds the latest of the robot's events.

    The start cell gets its name in the maze, so that the robot's names are the maze's. Food lies
    on each G.
    """

    def __init__(
        self,
        maze: Maze,
        settings: Settings | None,
        seed: int,
        noise: float,
        kit: Kit | None,
        stray_echoes: float = 0.0,
    ) -> None:
        self.settings = settings or Settings()
        self.world = World(maze, self.settings, seed, noise, kit, stray_echoes)
        self.world.lay_food()
        self.settings.set("start", place(self.world.start))
        self.keeper: Keeper | None = Keeper(self.world)
        self.people: list[Callable[[], object]] = []
        self.events: deque[dict[str, Any]] = deque(maxlen=KEPT_EVENTS)

    def _name_food(self, mind: Mind, tag_id: str = FOOD_TAG) -> None:
        """As a teacher would have done beforehand."""
        if self.settings.task == "forage" and FOOD_TAG in self.world.floor_tags.values():
            mind.tags.name(tag_id, "food", "reward")

    @abstractmethod
    def order(self, do: str, **arguments: object) -> None:
        """Give an operator's command, which the next tick obeys."""

    @abstractmethod
    def telemetry(self) -> dict[str, Any]:
        """As of the last tick."""

    @abstractmethod
    def _tick_robot(self) -> bool:
        """Let the robot have one tick. True if it began to call for help."""

    def tick(self) -> None:
        for person in self.people:
            person()
        called = self._tick_robot()
        if self.keeper:
            self.keeper.attend(called)

    def run(self, seconds: float, until: Callable[[], object] | None = None) -> bool:
        """Let time pass. Returns True, and stops early, once `until()` is true."""
        for _ in range(round(seconds / TICK_S)):
            self.tick()
            if until and until():
                return True
        return False
