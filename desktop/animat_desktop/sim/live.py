"""A simulated robot that runs by the wall clock, on a real MQTT link, for the dashboard."""

import asyncio
import time
from collections.abc import Callable
from typing import Any

from animat.errors import AnimatError, unknown
from animat.tags import checked_name
from animat_desktop.maze import Cell
from animat_desktop.sim.person import Script
from animat_desktop.sim.presenter import Presenter
from animat_desktop.sim.simulation import Simulation
from animat_robot.body import TICK_S
from animat_robot.link import Address, Connection, Link

MAX_SPEED = 50.0
_FRAME_S = 0.04
_MESSAGE_EVERY_S = 0.1  # Of wall time.
_MAX_UNSENT = 500  # A sped-up robot ticks in bursts.
_HAND_GONE_S = 0.6
_ORDERS = ("wall", "door", "tag", "carry", "speed", "show", "obstacle")


class LiveRobot:
    """`speed` is robot seconds to a second. `title` and `caption` are shown above its map."""

    def __init__(self, simulation: Simulation, title: str) -> None:
        self.simulation = simulation
        self.title, self.caption, self.speed = title, "", 1.0
        self.presenter = Presenter(simulation)
        self.presenter.follow(self.presenter.answer_prompts())
        self._obstacle_wanted = False
        self.presenter.follow(self._raise_obstacles())
        self._chosen_speed: float | None = None  # The user's, which overrides `speed`.

    def tell(self, caption: str, speed: float) -> None:
        self.caption, self.speed = caption, speed

    async def run(self, broker: Address) -> None:
        """Until cancelled. A computer that falls behind slows the robot, and skips nothing."""
        link = Link(self.simulation.controller, Connection(broker, max_unsent=_MAX_UNSENT))
        link.on_sim_order = self.obey
        self.simulation.loop.observers.append(link)
        try:
            self.simulation.tick()
            while not link.connection.session:
                await asyncio.sleep(_FRAME_S)
            owed_s, before = 0.0, time.monotonic()
            while True:
                await asyncio.sleep(_FRAME_S)
                speed, now = self._chosen_speed or self.speed, time.monotonic()
                owed_s += min(now - before, 4 * _FRAME_S) * speed
                before = now
                link.interval_s = _MESSAGE_EVERY_S * speed
                link.publish_world(self._truth(speed))
                while owed_s >= TICK_S:
                    owed_s -= TICK_S
                    self.simulation.tick()
        finally:
            self.simulation.loop.close()

    def _truth(self, speed: float) -> dict[str, Any]:
        world = self.simulation.world
        obstacle_mm = world.obstacle_mm
        return {
            "title": self.title,
            "caption": self.caption,
            "speed": speed,
            "maze": world.maze.grid(),
            "maze_text": world.maze.text(),
            "shut": sorted(world.maze.shut_doors),
            "tags": [{"row": r, "col": c, "id": tag} for (r, c), tag in world.floor_tags.items()],
            "pose": {name: round(value, 2) for name, value in world.grid_pose().items()},
            "obstacle": None if obstacle_mm is None else round(obstacle_mm),
            "showing": world.showing,
        }

    def obey(self, order: dict[str, Any]) -> None:
        """Change the world as the dashboard asks, or raise AnimatError."""
        verb = order["do"].removeprefix("sim.")
        if verb not in _ORDERS:
            raise unknown("simulator command", verb, _ORDERS)
        getattr(self, "_" + verb)(order)

    def _cell(self, order: dict[str, Any]) -> Cell:
        row, col, maze = order.get("row"), order.get("col"), self.simulation.world.maze
        if not (type(row) is type(col) is int and 0 <= row < maze.rows and 0 <= col < maze.cols):
            raise AnimatError("That is not a cell of this maze.")
        return row, col

    def _build(self, change: Callable[[], None], undo: Callable[[], None]) -> None:
        world = self.simulation.world
        change()
        if not world.chassis.fits(*world.pose):
            undo()
            raise AnimatError("The robot is in the way. Try again when it has passed.")

    def _wall(self, order: dict[str, Any]) -> None:
        maze, cell = self.simulation.world.maze, self._cell(order)
        wall = bool(order.get("wall"))
        self._build(lambda: maze.set_wall(cell, wall), lambda: maze.set_wall(cell, False))

    def _door(self, order: dict[str, Any]) -> None:
        maze, door = self.simulation.world.maze, checked_name(order.get("door"))
        move = maze.shut if order.get("shut") else maze.open
        self._build(lambda: move(door), lambda: maze.open(door))

    def _tag(self, order: dict[str, Any]) -> None:
        tags, cell = self.simulation.world.floor_tags, self._cell(order)
        if order.get("tag"):
            tags[cell] = self._tag_id(order)
        else:
            tags.pop(cell, None)

    def _tag_id(self, order: dict[str, Any]) -> str:
        """A tag is given by its id, or by a name, for which a tag is then made."""
        tag = checked_name(order.get("tag"))
        return tag if tag.startswith(("tag:", "colour:")) else self.presenter.tag(tag)

    def _carry(self, order: dict[str, Any]) -> None:
        world = self.simulation.world
        cell = self._cell(order) if "row" in order else world.start
        world.carry(cell)
        if cell == world.start and world.task == "forage":
            self.simulation.order("carried")

    def _speed(self, order: dict[str, Any]) -> None:
        speed = order.get("speed")
        if not (isinstance(speed, int | float) and 0.25 <= speed <= MAX_SPEED):
            raise AnimatError(f"The speed must be from 0.25 to {MAX_SPEED:g}.")
        self._chosen_speed = speed

    def _show(self, order: dict[str, Any]) -> None:
        world, tag_id = self.simulation.world, self._tag_id(order)
        if world.settings.faces_floor(tag_id.partition(":")[0], world.task):
            raise AnimatError("In this task the reader faces the floor. Give the cue instead.")
        world.show(tag_id)

    def _obstacle(self, order: dict[str, Any]) -> None:
        self._obstacle_wanted = True

    def _raise_obstacles(self) -> Script[None]:
        """A board that comes up beside the hand with a tag is taken for that hand, so it waits."""
        person = self.presenter
        while True:
            yield from person.until(lambda: self._obstacle_wanted)
            while person.world.showing:
                yield from person.until(lambda: not person.world.showing)
                yield from person.wait(_HAND_GONE_S)
            self._obstacle_wanted = False
            person.hold_obstacle()
