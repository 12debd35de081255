"""A robot on a simulated floor, and whoever acts on it, wherever its program runs."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Mapping
from itertools import count
from random import Random
from typing import Any, Protocol

from animat.mind import Mind
from animat_desktop.maze import Cell, Maze, place
from animat_desktop.mazes.notation import CARDS
from animat_desktop.sim.things import Things
from animat_desktop.sim.world import Kit, World
from animat_robot import catalogue, tasks
from animat_robot.body import TICK_S
from animat_robot.settings import Settings
from animat_robot.supervisor import FINISHED

KEPT_EVENTS = 20_000


class Actor(Protocol):
    def step(self) -> None:
        """Act for one tick."""


class Scene(ABC):
    """`people` are called before each tick. The `keeper` and the `experimenter` then have their
    turn, unless the robot is stopped.

    `events` holds the robot's recent events, `news` those of the last tick, and `latest` the last
    of each kind. The start cell gets its name in the maze, so that the robot's names are the
    maze's. `World` explains `noise` and `room`.
    """

    def __init__(
        self,
        maze: Maze,
        settings: Settings | None = None,
        seed: int = 0,
        noise: float = 1.0,
        kit: Kit | None = None,
        records: dict[str, Any] | None = None,
        room: Mapping[str, object] | None = None,
    ) -> None:
        self.settings, self.seed = settings or Settings(), seed
        self.settings.fixed = ("floor", "cell_mm", "start")
        self.world = World(maze, self.settings, seed, noise, kit, room)
        self.things = Things(self.world)
        self._furnish()
        self.keeper: Actor | None = None
        self.experimenter: Actor | None = None
        self.random = Random(f"experimenter {seed}")
        self.caption, self.speed = "", 1.0  # For a dashboard: robot seconds to a second.
        self.people: list[Callable[[], object]] = []
        self.events: deque[dict[str, Any]] = deque(maxlen=KEPT_EVENTS)
        self.news: list[dict[str, Any]] = []
        self.latest: dict[str, dict[str, Any]] = {}
        self._carries_when_called: int | None = None
        self._named: dict[str, str] = {}  # The names that have been ordered, by id.
        self._build_robot(records)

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
        self.name_things()

    def _furnish(self) -> None:
        self.things.furnish()
        self.settings.set("start", place(self.world.start))

    def _keep(self, events: list[dict[str, Any]]) -> None:
        self.news += events
        for event in events:
            self.latest[event["kind"]] = event
            if event["kind"] != "plot":  # A task may plot on every tick, and push out all else.
                self.events.append(event)

    # Carrying

    @property
    def called(self) -> bool:
        return self._carries_when_called == self.world.carries

    def carry(self, cell: Cell) -> None:
        """As on a real floor, the robot can be told of the start and of nowhere else."""
        world, called = self.world, self.called
        world.carry(cell)
        if cell == world.start and called:
            world.press("down")
        elif cell == world.start and world.on_floor:
            self.order("carried")

    # The names of tags and cards

    def _name_things_in(self, mind: Mind) -> None:
        """As a teacher would have done beforehand."""
        for tag_id, (name, role) in self.things.names.items():
            mind.tags.name(self.as_read(tag_id), name, role)

    def name_things(self) -> None:
        """Tell the robot the names of what has newly been laid."""
        known = self.tag_names() | self._named
        for tag_id, (name, role) in self.things.names.items():
            if known.get(self.as_read(tag_id)) != name:
                self._name(self.as_read(tag_id), name, role)

    def _name(self, tag_id: str, name: str, role: str) -> None:
        self._named[tag_id] = name
        self.order("name_tag", tag=tag_id, name=name, role=role)

    def names_in_hand(self) -> dict[str, str]:
        """The name of each tag and card that is not for the floor."""
        lying = set(map(self.as_read, self.things.names))
        names = self._named | self.tag_names()
        return {tag_id: name for tag_id, name in names.items() if tag_id not in lying}

    def in_hand(self, name: str) -> str | None:
        """The id of what a hand holds up under this name. None if no sensor would read it."""
        for tag_id, known in self.names_in_hand().items():
            if known == name and self.world.reads_hand(tag_id.partition(":")[0]):
                return tag_id
        card = f"colour:{name}"
        if name in CARDS and self.world.reads_hand("colour"):
            return card
        return self.tag_called(name) if self.world.reads_hand("tag") else None

    def tag_called(self, name: str) -> str:
        """If the robot knows no tag by this name, a spare one is taken and named to it."""
        names = self.names_in_hand()
        spares = (self.as_read(f"tag:04C0{number:04X}") for number in count())
        tag_id = next(each for each in spares if names.get(each, name) == name)
        if tag_id not in names and not self.telemetry().get("naming"):  # Or it gets that name.
            self._name(tag_id, name, "cue")
        return tag_id

    # The robot

    def as_read(self, tag_id: str) -> str:
        """A tag's id as the robot's reader gives it."""
        return tag_id

    def present_task(self) -> catalogue.Task:
        name = self.telemetry()["task"]
        return tasks.find(name if name in catalogue.NAMES else self.settings.task)

    @abstractmethod
    def _build_robot(self, records: dict[str, Any] | None) -> None:
        """With what it has learned before."""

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
        if self._is_attended():
            for actor in filter(None, (self.keeper, self.experimenter)):
                actor.step()
        self.news = []
        if self._tick_robot() and self.world.on_floor:
            self._carries_when_called = self.world.carries

    def _is_attended(self) -> bool:
        """Nobody waits for a task that has finished: its remaining trials are held without it."""
        state = self.latest.get("state", {}).get("state", "running")
        return bool(state == "running" or self.latest.get("mode", {}).get("mode") == FINISHED)

    def run(self, seconds: float, until: Callable[[], object] | None = None) -> bool:
        """Let time pass. Returns True, and stops early, once `until()` is true."""
        for _ in range(round(seconds / TICK_S)):
            self.tick()
            if until and until():
                return True
        return False
