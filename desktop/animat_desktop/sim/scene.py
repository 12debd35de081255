"""A robot on a simulated floor, and the people around it, wherever its program runs."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Mapping
from typing import Any

from animat.mind import Mind
from animat_desktop.maze import Maze, place
from animat_desktop.sim.keeper import Keeper
from animat_desktop.sim.world import FOOD_TAG, Kit, World
from animat_robot import tasks
from animat_robot.body import TICK_S
from animat_robot.settings import Settings

KEPT_EVENTS = 20_000


class Scene(ABC):
    """`people` are called before each tick. `events` holds the latest of the robot's events.

    The start cell gets its name in the maze, so that the robot's names are the maze's. Food lies
    on each G, and a place tag on each of the maze's tags. `World` explains `noise` and `room`.
    """

    def __init__(
        self,
        maze: Maze,
        settings: Settings | None,
        seed: int,
        noise: float,
        kit: Kit | None,
        room: Mapping[str, object] | None = None,
    ) -> None:
        self.settings, self.seed = settings or Settings(), seed
        self.settings.fixed = ("floor", "cell_mm", "start")
        self.world = World(maze, self.settings, seed, noise, kit, room)
        self._furnish()
        self.keeper: Keeper | None = Keeper(self.world)
        self.people: list[Callable[[], object]] = []
        self.events: deque[dict[str, Any]] = deque(maxlen=KEPT_EVENTS)

    def __enter__(self) -> "Scene":
        """A robot that runs in another process is started here, and ended on leaving."""
        return self

    def __exit__(self, *_: object) -> None:
        return None

    def load_maze(self, maze: Maze) -> None:
        """Build another maze in the same room, and put the same robot on its start."""
        self.world.load(maze)
        self.world.carries += 1
        self._furnish()

    def _furnish(self) -> None:
        world = self.world
        world.lay_food()
        world.lay_places(cell for cells in world.maze.tags.values() for cell in cells)
        self.settings.set("start", place(world.start))

    def _keep(self, events: list[dict[str, Any]]) -> None:
        """A task may plot on every tick, which would push out all else."""
        self.events.extend(event for event in events if event["kind"] != "plot")

    def _name_food(self, mind: Mind) -> None:
        """As a teacher would have done beforehand."""
        if self.world.on_floor and FOOD_TAG in self.world.floor_tags.values():
            mind.tags.name(self.as_read(FOOD_TAG), "food", "reward")

    def as_read(self, tag_id: str) -> str:
        """A tag's id as the robot's reader gives it."""
        return tag_id

    def present_task(self) -> tasks.Task:
        name = self.telemetry()["task"]
        return tasks.find(name if name in tasks.NAMES else self.settings.task)

    @abstractmethod
    def tag_names(self) -> dict[str, str]:
        """The name of each tag that the robot has one for."""

    @abstractmethod
    def order(self, do: str, **arguments: object) -> None:
        """Give an operator's command, which the next tick obeys."""

    @abstractmethod
    def telemetry(self) -> dict[str, Any]:
        """As of the last tick."""

    @abstractmethod
    def records(self) -> dict[str, Any]:
        """What the robot has learned."""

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
