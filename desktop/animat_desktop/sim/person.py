"""Simulated people. Each follows a script: a generator that yields once a tick."""

from collections.abc import Callable, Generator
from typing import Any, TypeVar

from animat_desktop.maze import Maze
from animat_desktop.sim.scene import Scene

Result = TypeVar("Result")
Script = Generator[None, None, Result]

OBSTACLE_AT_MM = 140
OBSTACLE_FOR_S = 2.5


def open_floor(side: int = 9) -> Maze:
    """A bare square room, with the start in its middle."""
    rows = ["." * side] * side
    rows[side // 2] = "S".center(side, ".")
    return Maze.parse("\n".join(rows))


class Person:
    """Acts on the robot through the world, and knows of it what the dashboard would show."""

    def __init__(self, simulation: Scene) -> None:
        self.simulation = simulation
        self.world = simulation.world
        self._tag_ids: dict[str, str] = {}

    def follow(self, script: Script[Any]) -> None:
        """Act out a script while someone else runs the simulation."""
        self.simulation.people.append(lambda: next(script, None))

    def act(self, script: Script[Result]) -> Result:
        """Run the simulation to the end of a script."""
        while True:
            try:
                next(script)
            except StopIteration as end:
                result: Result = end.value
                return result
            self.simulation.tick()

    def wait(self, seconds: float) -> Script[None]:
        yield from self.until(lambda: False, seconds)

    def until(self, happened: Callable[[], object], seconds: float = float("inf")) -> Script[bool]:
        deadline = self.world.t + seconds - 1e-6
        while not happened():
            if self.world.t >= deadline:
                return False
            yield
        return True

    def event(
        self, kind: str, seconds: float = float("inf"), **fields: object
    ) -> Script[dict[str, Any] | None]:
        """The robot's next event of this kind and with these fields; None if none comes in time."""
        events = self.simulation.events
        deadline, last = self.world.t + seconds, events[-1] if events else None
        while self.world.t < deadline:
            yield
            found: dict[str, Any] | None = None
            for event in reversed(events):
                if event is last:
                    break
                if event["kind"] == kind and fields.items() <= event.items():
                    found = event
            if found:
                return found
            last = events[-1] if events else None
        return None

    def tag(self, name: str, role: str = "cue") -> str:
        """The id of this person's tag of that name. A new one is named to the robot first."""
        if name not in self._tag_ids:
            self._tag_ids[name] = f"tag:04C0{len(self._tag_ids):04X}"
            self.simulation.order("name_tag", tag=self._tag_ids[name], name=name, role=role)
        return self._tag_ids[name]

    def show(self, name: str, role: str = "cue", seconds: float = 0.6) -> Script[None]:
        """Hold up a tag by hand. Ends as it is about to be read."""
        yield from self.wait(self.world.show(self.tag(name, role), seconds) - self.world.t)

    def hold_obstacle(self) -> None:
        self.world.obstacle(OBSTACLE_AT_MM, OBSTACLE_FOR_S)
