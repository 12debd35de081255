"""The true world of `physics`, set up from a maze and the robot's settings."""

import re
from collections.abc import Mapping
from dataclasses import fields
from math import inf
from typing import Any

from animat.errors import AnimatError, unknown
from animat.typed_values import read_number
from animat_desktop.maze import Cell, Maze, place
from animat_desktop.sim.physics.build import Kit, Pose, Sizes
from animat_desktop.sim.physics.faults import KINDS, Fault
from animat_desktop.sim.physics.room import Room
from animat_desktop.sim.physics.sensors import Sensors
from animat_desktop.sim.physics.world import TrueWorld
from animat_robot import tasks
from animat_robot.settings import Settings

__all__ = ["FOOD_CARD", "FOOD_TAG", "Kit", "Pose", "World"]

FOOD_TAG = "tag:F00D0001"
FOOD_CARD = "colour:green"

_NUMBER = r"\d+(?:\.\d*)?|\.\d+"
_FAULT = re.compile(rf"(\w+):(\w+)(?:=(-?(?:{_NUMBER})))?(?:@({_NUMBER})(?:-({_NUMBER}))?)?")
_FAULT_LIMITS = {"drifting": (-100, 100), "late": (0, 2), "slipping": (0, 1), "misread": (0, 1)}


class World(TrueWorld):
    """The room is drawn from `seed`, with its errors times `noise`, but for what `room` gives.

    Of the settings it takes only what the owner built: the sizes, the floor, and which way the
    readers face, which depends on whether the task is `on_floor`.
    """

    def __init__(
        self,
        maze: Maze,
        settings: Settings,
        seed: int = 0,
        noise: float = 1.0,
        kit: Kit | None = None,
        room: Mapping[str, object] | None = None,
    ) -> None:
        given = {name: _room_value(name, value) for name, value in (room or {}).items()}
        told = Sizes(*(getattr(settings, size.name) for size in fields(Sizes)))
        taped = settings.floor == "tape"
        super().__init__(maze, settings.cell_mm, taped, told, Room.draw(seed, noise, **given), seed)
        self.settings, self.kit = settings, kit or Kit(colour=taped)
        self.on_floor = tasks.find(settings.task).on_floor
        self.load(maze)
        self.sensors = Sensors(self)

    def load(self, maze: Maze) -> None:
        """Clear the floor, build this maze on it, and put the rover on its start."""
        if maze.start is None:
            raise AnimatError("The maze has no start. Mark the robot's cell with S.")
        self.maze, self.floor_tags = maze, {}
        self.start: Cell = maze.start
        self.rebuild(maze)
        self.put_down(self.start, self.settings.heading)

    def carry(self, cell: Cell | None = None, heading: str | None = None) -> None:
        """Put the rover down by hand, on the start unless told otherwise."""
        cell = cell or self.start
        if not self.maze.is_free(cell):
            raise AnimatError(f"{place(cell)} is a wall.")
        self.put_down(cell, heading or self.settings.heading)
        self.carries += 1

    @property
    def senses_food(self) -> bool:
        """Whether the kit can read food that lies on the floor."""
        source = "tag" if self.kit.reader else "colour"
        return (self.kit.reader or self.kit.colour) and self.settings.faces_floor(source, True)

    def shut(self, door: str) -> None:
        self.maze.shut(door)
        if not self.chassis.fits(*self.pose):
            self.maze.open(door)
            raise AnimatError(f"The robot is in the way of door {door}. Wait until it has passed.")

    def inject(self, fault: str) -> None:
        """Make a part fail, as in "gyro:stuck", "sonar:late=0.3@60" or "left:unplugged@10-20"."""
        match = _FAULT.fullmatch(fault.lower().replace(" ", ""))
        if not match:
            raise AnimatError(
                f"A fault is PART:KIND[=SIZE][@FROM[-UNTIL]], as gyro:stuck@60, not {fault[:60]!r}."
            )
        part, kind, size, begins, ends = match.groups()
        if part not in KINDS:
            raise unknown("part", part, KINDS)
        if kind not in KINDS[part]:
            raise unknown(f"fault of the {part}", kind, KINDS[part])
        if not getattr(self.kit, part, True):
            raise AnimatError(f"This rover has no {part} that could fail. Add it to the kit.")
        if size and kind not in _FAULT_LIMITS:
            raise AnimatError(f"{part}:{kind} has no size. To say when, write @{size}.")
        if ends and float(ends) <= float(begins):
            raise AnimatError(f"The fault {fault[:60]} must end after it begins.")
        size = read_number(kind, size, *_FAULT_LIMITS[kind]) if size else KINDS[part][kind] or 0
        self.fail(Fault(part, kind, size, float(begins or 0), float(ends or inf)))

    def faces_floor(self, source: str) -> bool:
        """Whether the "tag" reader or the "colour" sensor is mounted over the floor."""
        return self.settings.faces_floor(source, self.on_floor)

    def reads_hand(self, source: str) -> bool:
        """Whether that reader or sensor is fitted, and can read what a hand holds up."""
        fitted = self.kit.colour if source == "colour" else self.kit.reader
        return fitted and not self.faces_floor(source)

    def in_field(self, source: str) -> list[str]:
        """The ids that the "tag" reader or the "colour" sensor can read now."""
        return self.sensors.in_field(source, self.faces_floor(source))

    @property
    def obstacle_mm(self) -> float | None:
        """The range to the held-up obstacle, if the sonar can hear it."""
        range_mm = self.sensors.board_mm(self.pose)
        return None if range_mm == inf else range_mm


def _room_value(name: str, value: object) -> Any:
    about = {each.name: each.metadata for each in fields(Room)}
    if name not in about:
        raise unknown("part of the room", name, about)
    if "limits" in about[name]:
        return read_number(name, value, *about[name]["limits"])
    if (word := str(value).lower()) not in about[name]["choices"]:
        raise unknown(name, word, set(about[name]["choices"]))
    return word
