"""Simulated people. Each follows a script: a generator that yields once a tick."""

from collections.abc import Callable, Generator, Iterator
from itertools import count
from typing import Any, TypeVar

from animat.errors import AnimatError
from animat_desktop.maze import Maze
from animat_desktop.sim.scene import Scene

Result = TypeVar("Result")
Script = Generator[None, None, Result]

CARDS = ("red", "blue", "yellow", "green")  # The robot takes green for a reward.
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
        self._named: dict[str, str] = {}  # By this person, for each id.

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

    def news(self) -> Iterator[list[dict[str, Any]]]:
        """Each item is the robot's events since the item before."""
        events = self.simulation.events
        last = events[-1] if events else None
        while True:
            fresh = []
            for event in reversed(events):
                if event is last:
                    break
                fresh.append(event)
            last = events[-1] if events else None
            yield fresh[::-1]

    def event(
        self, kind: str, seconds: float = float("inf"), **fields: object
    ) -> Script[dict[str, Any] | None]:
        """The robot's next event of this kind and with these fields; None if none comes in time."""
        deadline = self.world.t + seconds
        for news in self.news():
            for event in news:
                if event["kind"] == kind and fields.items() <= event.items():
                    return event
            if self.world.t >= deadline:
                break
            yield
        return None

    def tag(self, name: str, role: str = "cue") -> str:
        """The id of the tag or card that has this name now. An id is given back as it is.

        A card is the user's to name. For a reader, a spare tag is taken and named to the robot.
        """
        scene, reader = self.simulation, self.world.kit.reader
        if name.startswith(("tag:", "colour:")):
            return name
        names = self._named | scene.tag_names()
        for tag_id, known in names.items():
            if known == name and tag_id.startswith("tag:" if reader else "colour:"):
                return tag_id
        if not reader:
            if name not in CARDS and role != "reward":
                raise AnimatError(f"No card is called {name}. Name one, or use a colour, as (red).")
            return f"colour:{name if name in CARDS else 'green'}"
        spares = (scene.as_read(f"tag:04C0{number:04X}") for number in count())
        tag_id = next(each for each in spares if each not in names)
        if not scene.telemetry().get("naming"):  # Or else it is to get the name that waits.
            self._named[tag_id] = name
            scene.order("name_tag", tag=tag_id, name=name, role=role)
        return tag_id

    def show(self, name: str, role: str = "cue", seconds: float = 0.6) -> Script[None]:
        """Hold up a tag by hand. Ends as it is about to be read."""
        yield from self.wait(self.world.show(self.tag(name, role), seconds) - self.world.t)

    def hold_obstacle(self) -> None:
        self.world.obstacle(OBSTACLE_AT_MM, OBSTACLE_FOR_S)
