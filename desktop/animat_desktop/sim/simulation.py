"""The robot's own controller and loop, wired to a simulated world."""

from collections import deque
from collections.abc import Callable
from typing import Any

from animat_desktop.maze import Maze, place
from animat_desktop.sim.body import SimBody
from animat_desktop.sim.keeper import Keeper
from animat_desktop.sim.world import FOOD_TAG, Kit, World
from animat_robot.body import TICK_S, Reading
from animat_robot.controller import Controller
from animat_robot.loop import Loop, Observer
from animat_robot.settings import Settings

KEPT_EVENTS = 20_000


class Simulation(Observer):
    """`people` are called before each tick. `events` holds the latest of the robot's events.

    The start cell gets its name in the maze, so that the robot's names are the maze's. Food lies
    on each G, and its tag is named as a teacher would have named it.
    """

    def __init__(
        self,
        maze: Maze,
        settings: Settings | None = None,
        seed: int = 0,
        noise: float = 1.0,
        kit: Kit | None = None,
        records: dict[str, Any] | None = None,
        stray_echoes: float = 0.0,
    ) -> None:
        settings = settings or Settings()
        self.world = World(maze, settings, seed, noise, kit, stray_echoes)
        self.world.lay_food()
        settings.set("start", place(self.world.start))
        self.controller = Controller(settings, seed, records)
        if settings.task == "forage" and FOOD_TAG in self.world.floor_tags.values():
            self.controller.mind.tags.name(FOOD_TAG, "food", "reward")
        self.body = SimBody(self.world)
        self.loop = Loop(self.body, self.controller)
        self.loop.observers.append(self)
        self.keeper: Keeper | None = Keeper(self.world)
        self.people: list[Callable[[], object]] = []
        self.events: deque[dict[str, Any]] = deque(maxlen=KEPT_EVENTS)

    def order(self, do: str, **arguments: object) -> None:
        """Give an operator's command, which the next tick obeys."""
        self.body.orders.append({"do": do, **arguments})

    def telemetry(self) -> dict[str, Any]:
        return self.controller.telemetry()

    def tick(self) -> None:
        for person in self.people:
            person()
        self.loop.tick()
        self.world.task = self.controller.task_name
        if self.keeper and not self.body.faults:
            self.keeper.attend(self.body.command.sound)

    def run(self, seconds: float, until: Callable[[], object] | None = None) -> bool:
        """Let time pass. Returns True, and stops early, once `until()` is true."""
        for _ in range(round(seconds / TICK_S)):
            self.tick()
            if until and until():
                return True
        return False

    def after_tick(
        self, reading: Reading, events: list[dict[str, Any]], changed: list[str]
    ) -> None:
        self.events.extend(events)
