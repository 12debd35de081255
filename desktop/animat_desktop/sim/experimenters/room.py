"""The `room` that every experimenter is given. docs/experimenter.md describes it."""

from collections.abc import Awaitable, Callable, Generator
from math import inf
from types import coroutine
from typing import TYPE_CHECKING, Any

from animat import checks
from animat.errors import AnimatError, unknown
from animat.mind import FOOD
from animat.tags import checked_name
from animat_desktop.maze import Cell, place
from animat_desktop.mazes.notation import WALL
from animat_desktop.sim.pace import MAX_SPEED, MIN_SPEED
from animat_desktop.sim.physics.world import HAND_TRAVEL_S
from animat_desktop.sim.scene import Scene
from animat_robot import catalogue
from animat_robot.body import TICK_S
from animat_robot.places import cell_named
from animat_robot.tasks.actions import Action, checked_awaitable, cut_short

Test = Callable[[], object]
Score = float | str | None

MAX_TRIALS, MAX_SCORES = 100_000, 20
OWN_COLUMNS = ("task", "seed", "trial", "t", "error")
_OBSTACLE_AT_MM, _OBSTACLE_FOR_S = 140, 2.5
_SHOWN_FOR_S = 0.6
_LONGEST_STEP_S = 30.0


class Place(str):
    """The name of a cell, such as "r0c3". It also equals the cell's letter in the maze."""

    letter = ""

    def __eq__(self, other: object) -> bool:
        return other in (str(self), self.letter or str(self))

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__


@coroutine
def _next_tick() -> Generator[None, None, None]:
    yield


class Room:
    """Its clock stands while the robot is stopped. Each score is added to `trials`."""

    def __init__(self, scene: Scene, trials: list[dict[str, Score]] | None = None) -> None:
        self._scene, self._trials = scene, [] if trials is None else trials
        self._ticks = 0
        self._by_hand: Cell | None = None  # Where food lies that the robot has no sensor for.
        self.world, self.random = scene.world, scene.random

    if not TYPE_CHECKING:  # With this, mypy would let any name by.

        def __getattr__(self, name: str) -> Any:
            known = [each for each in dir(self) if not each.startswith("_")]
            raise AttributeError(unknown("part of the room", name, known))

    # What it sees

    @property
    def t(self) -> float:
        return round(self._ticks * TICK_S, 1)

    @property
    def place(self) -> Place:
        here, symbol = Place(place(self.world.cell)), self.world.maze.symbol(self.world.cell)
        here.letter = symbol if symbol.isalpha() else ""
        return here

    @property
    def action(self) -> str | None:
        return self._scene.latest.get("decision", {}).get("action")

    @property
    def bumps(self) -> int:
        """How often it has touched a wall so far."""
        return self.world.chassis.wall_contacts

    @property
    def called(self) -> bool:
        """The robot has called for a hand, and has not been carried since."""
        return self._scene.called

    @property
    def telemetry(self) -> dict[str, Any]:
        return self._scene.telemetry()

    def latest(self, kind: str) -> dict[str, Any]:
        """The robot's latest event of this kind. It is empty until there has been one."""
        return self._scene.latest.get(kind, {})

    # Things to await

    async def wait(self, seconds: float | None = None, until: Test | None = None) -> bool:
        """For ever, if no time is given. Gives True if `until()` came true."""
        if not (until is None or callable(until)):
            raise AnimatError("Give a function to test, as in until=lambda: room.action.")
        began, came = self._ticks, await self._until(until or (lambda: False), seconds)
        if self._ticks == began:  # So that a loop that awaits always lets time pass.
            await self._tick()
        return came

    async def reaches(self, *places: str, within: float | None = None) -> str | None:
        """The first of these that the robot comes to, or None. It may end the step it is in."""
        if not places:
            raise AnimatError('Say where, as in room.reaches("L", "R").')
        named = {cell: name for name in places for cell in self._cells(name)}
        if not await self._until(lambda: self.world.cell in named, within):
            await self._tick()
            return None
        reached = named[self.world.cell]
        if step := self.telemetry.get("step"):
            await self._until(lambda: self.telemetry.get("step") != step, _LONGEST_STEP_S)
        else:
            await self._tick()
        return reached

    async def event(
        self, kind: str, within: float | None = None, **fields: object
    ) -> dict[str, Any] | None:
        """The robot's next event of this kind and with these fields; None if none comes in time."""
        wanted, began = {"kind": kind, **fields}.items(), self._ticks

        def found() -> dict[str, Any] | None:
            news = self._scene.news if self._ticks > began else []
            return next((event for event in news if wanted <= event.items()), None)

        return found() if await self._until(found, within) else None

    async def show(self, name: str) -> None:
        """Hold up a card or tag. It ends as the robot is about to read it."""
        name, world = checked_name(name), self.world
        await self._until(lambda: not self._is_being_put_down(), _LONGEST_STEP_S)
        if tag_id := self._scene.in_hand(name):
            read_at = world.show(tag_id, _SHOWN_FOR_S)
            await self._until(lambda: world.t >= read_at)
        else:  # No sensor faces the hand, so the cue is given as from the dashboard.
            await self.wait(HAND_TRAVEL_S)
            self.order("cue", name=name)

    async def do(self, call: Awaitable[Any], until: Test | None = None) -> Any:
        """Run an `async def` of one's own, but not past `until`. Gives its result, or None."""
        return await Action(
            cut_short, checked_awaitable(call).__await__(), until or (lambda: False)
        )

    async def _until(self, happened: Test, seconds: float | None = None) -> bool:
        end = self.t + (inf if seconds is None else checks.seconds(seconds)) - 1e-6
        while not happened():
            if self.t >= end:
                return False
            await self._tick()
        return True

    async def _tick(self) -> None:
        was_in = self.world.cell
        await _next_tick()
        self._ticks += 1
        if self._by_hand and self._by_hand == self.world.cell != was_in:
            self.reward()

    def _is_being_put_down(self) -> bool:
        """A task file would not see a card meanwhile. Our own tasks heed one at any time."""
        if not (self.called or (self.world.on_floor and self.world.cell == self.world.start)):
            return False
        telemetry = self.telemetry
        return "step" in telemetry and telemetry["task"] not in catalogue.NAMES

    # What it does at once

    def put(self, name: str, place: str | None) -> None:
        """Move a food, card or tag to a place, or take it away."""
        name, cells = checked_name(name), [] if place is None else self._cells(place)
        self._scene.things.move(name, cells)
        self._scene.name_things()
        if name == FOOD and not self._scene.things.is_read(FOOD):
            self._by_hand = cells[0] if cells else None

    def reward(self) -> None:
        self.order("outcome", name=FOOD)

    def obstacle(self) -> None:
        """Hold a board before the robot for a moment."""
        self.world.obstacle(_OBSTACLE_AT_MM, _OBSTACLE_FOR_S)

    def carry(self, place: str = "S") -> None:
        self._scene.carry(self._cells(place)[0])

    def shut(self, door: str) -> None:
        self.world.shut(checked_name(door))

    def open(self, door: str) -> None:
        self.world.maze.open(checked_name(door))

    def order(self, do: str, **arguments: object) -> None:
        """Give one of the dashboard's commands."""
        self._scene.order(do, **arguments)

    def say(self, text: object, speed: float | None = None) -> None:
        """Put a caption on the dashboard, and have it run at so many times real time."""
        self._scene.caption = str(text)[:300]
        if speed is not None:
            self._scene.speed = checks.number(speed, "A speed", MIN_SPEED, MAX_SPEED)

    def score(self, *unnamed: object, **scores: Any) -> None:
        """Write one row, and end a trial."""
        if unnamed or not 0 < len(scores) <= MAX_SCORES:
            raise AnimatError(
                f"Give 1 to {MAX_SCORES} named scores, as in room.score(correct=True)."
            )
        if taken := scores.keys() & OWN_COLUMNS:
            raise AnimatError(f"Each row has {min(taken)} already. Call your score something else.")
        if len(self._trials) == MAX_TRIALS:
            raise AnimatError(f"At most {MAX_TRIALS:,} trials can be scored.")
        row = {checked_name(name): _checked_score(name, value) for name, value in scores.items()}
        self._trials.append({"t": self.t} | row)

    def _cells(self, name: str) -> list[Cell]:
        maze = self.world.maze
        lettered = maze.lettered()
        if (cell := cell_named(str(name).lower())) and maze.symbol(cell) != WALL:
            return [cell]
        if str(name).upper() not in lettered:
            raise unknown("place", name, [*lettered, place(self.world.start)])
        return lettered[str(name).upper()]


def _checked_score(name: str, value: object) -> Score:
    if value is None:
        return None
    if isinstance(value, str):
        return value[: checks.MAX_NAME]
    number = checks.number(value, f"The score {name}, unless it is text,", -1e15, 1e15)
    return int(number) if number.is_integer() else number
