"""What the owner has built: the rover's parts and sizes, and the plan of the maze."""

from dataclasses import dataclass
from math import cos, sin
from typing import NamedTuple, Protocol

Cell = tuple[int, int]  # (row, col)


@dataclass(frozen=True)
class Kit:
    """What the rover has besides two motors. `arm` is a third motor."""

    reader: bool = True
    colour: bool = False
    gyro: bool = False
    touch: bool = False
    sonar: bool = True
    infrared: bool = False
    arm: bool = False


@dataclass(frozen=True)
class Sizes:
    """The rover's sizes. Those called `ahead` are from the axle, and so are the nose and tail."""

    wheel_mm: float
    track_mm: float
    nose_mm: float
    tail_mm: float
    width_mm: float
    sonar_ahead_mm: float
    colour_ahead_mm: float
    reader_ahead_mm: float


class Plan(Protocol):
    """A maze. `changes` counts the times that a wall or a door has changed."""

    rows: int
    cols: int
    changes: int

    def symbol(self, cell: Cell) -> str:
        """It is "#" for a wall."""

    def curve(self, cell: Cell) -> Cell | None:
        """At a round corner of the tape, the (down, right) of its two ways."""

    def is_free(self, cell: Cell) -> bool:
        """Neither a wall nor a shut door."""


class Pose(NamedTuple):
    x: float
    y: float
    heading: float

    def ahead(self, distance_mm: float) -> "Pose":
        x, y, heading = self
        return Pose(x + distance_mm * sin(heading), y - distance_mm * cos(heading), heading)
