"""Physics and truth: the rover on the floor, its sensors, and what a person can do to it."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import cos, degrees, floor, hypot, inf, sin
from random import Random
from typing import NamedTuple

from animat.errors import AnimatError
from animat_desktop.maze import Cell, Maze, place
from animat_desktop.sim.chassis import TOP_DPS, Chassis, Pose
from animat_desktop.sim.noise import Noise
from animat_robot.navigation import geometry
from animat_robot.settings import Settings

FOOD_TAG = "tag:F00D0001"
FOOD_CARD = "colour:green"

TAG_REACH_MM = 30.0
MIN_RANGE_MM = 50
PING_EVERY_S = (0.05, 0.1)  # A run's sonar has a period between these.
LATE_S = 0.02  # From any measurement until the brick can read it.
HAND_RANGE_MM = (60, 180)
HAND_SEEN_SHARE = 0.7
HAND_TRAVEL_S = 0.3  # The hand is in the beam for this long before and after its tag is read.
SHOW_AGAIN_S = 0.8
BOARD_HALF_WIDTH_MM = 100.0


@dataclass(frozen=True)
class Kit:
    """What the rover has besides two motors and a sonar."""

    reader: bool = True
    colour: bool = False
    gyro: bool = False
    touch: bool = False


class _Showing(NamedTuple):
    tag_id: str
    read_from: float
    read_until: float
    hand_mm: float  # Infinite if the hand is out of the beam.


class World:
    """`task` says how the readers are mounted. `stray_echoes` is the share of pings that
    another robot's sonar cuts short. `floor_tags` holds an id for the centre of a cell."""

    def __init__(
        self,
        maze: Maze,
        settings: Settings,
        seed: int = 0,
        noise: float = 1.0,
        kit: Kit | None = None,
        stray_echoes: float = 0.0,
    ) -> None:
        if maze.start is None:
            raise AnimatError("The maze has no start. Mark the robot's cell with S.")
        self.maze, self.settings, self.kit = maze, settings, kit or Kit()
        self.start: Cell = maze.start
        self.noise = Noise().times(noise)
        self.task: str = settings.task
        self.stray_echoes = stray_echoes
        self.half_cone = geometry.HALF_CONE
        self.floor_tags: dict[Cell, str] = {}
        self.carries = 0
        self._rng = rng = Random(f"world {seed}")
        self.chassis = Chassis(maze, settings, self.noise, rng)
        self._ping_s = rng.uniform(*PING_EVERY_S)
        self._ping: tuple[int, int | None] | None = None
        self._gyro_scale = 1 + rng.choice((-1, 1)) * self.noise.gyro_scale
        self._gyro_drift = rng.choice((-1, 1)) * self.noise.gyro_drift
        self._passes: dict[str, tuple[Cell, bool]] = {}  # By source: the tag's cell, and if read.
        self._showings: list[_Showing] = []
        self._board: tuple[Pose, float] | None = None
        self._buttons: list[str] = []
        self._put_down(self.start, settings.heading)
        self._gyro_zero = self.pose.heading

    # The truth, which the controller never sees.

    @property
    def t(self) -> float:
        return self.chassis.t

    @property
    def pose(self) -> Pose:
        return self.chassis.pose

    @property
    def cell(self) -> Cell:
        return geometry.cell_at(self.pose.x, self.pose.y, self.settings.cell_mm)

    def grid_pose(self) -> dict[str, float]:
        """The true pose, in the units of the robot's telemetry."""
        x, y, heading = self.pose
        cell_mm = self.settings.cell_mm
        return {"row": y / cell_mm, "col": x / cell_mm, "heading": degrees(heading) % 360}

    @property
    def showing(self) -> str | None:
        """The tag that a hand holds up now."""
        return self._showings[0].tag_id if self._showings else None

    @property
    def obstacle_mm(self) -> float | None:
        """The range to the held-up obstacle, if the sonar can see it."""
        return self._board_mm(self._ahead(self.pose, self.settings.sonar_ahead_mm))

    # Motors and time.

    def set_wheels(self, left_dps: float, right_dps: float) -> None:
        self.chassis.wanted_dps = (
            max(-TOP_DPS, min(TOP_DPS, left_dps)),
            max(-TOP_DPS, min(TOP_DPS, right_dps)),
        )

    def advance(self, dt: float) -> None:
        self.chassis.advance(dt)
        if self._showings:
            self._showings = [s for s in self._showings if self.t < s.read_until + HAND_TRAVEL_S]

    # Sensors.

    def wheel_counts(self) -> tuple[int, int]:
        return round(self.chassis.left_deg), round(self.chassis.right_deg)

    def range_mm(self) -> int | None:
        """The last ping's result; None for no echo."""
        number = floor((self.t - LATE_S) / self._ping_s)
        if self._ping is None or self._ping[0] != number:
            self._ping = number, self._measure(self.chassis.pose_at(number * self._ping_s))
        return self._ping[1]

    def gyro_deg(self) -> int | None:
        if not self.kit.gyro:
            return None
        turned = self.chassis.pose_at(self.t - LATE_S).heading - self._gyro_zero
        return round(degrees(turned * self._gyro_scale + self._gyro_drift * self.t))

    @property
    def bumped(self) -> bool:
        return self.kit.touch and self.chassis.nose_pressed

    @property
    def stalled(self) -> bool:
        return self.chassis.stalled

    def in_field(self, source: str) -> list[str]:
        """The ids that the "tag" reader or the "colour" sensor can read now, as it is mounted."""
        if not (self.kit.colour if source == "colour" else self.kit.reader):
            return []
        if self.settings.faces_floor(source, self.task):
            found = self._under(source)
        else:
            found = [s.tag_id for s in self._showings if s.read_from <= self.t < s.read_until]
        return [tag_id for tag_id in found if tag_id.startswith(source)]

    def take_buttons(self) -> list[str]:
        pressed, self._buttons = self._buttons, []
        return pressed

    # What a person does.

    def carry(self, cell: Cell | None = None, heading: str | None = None) -> None:
        """Put the rover down by hand, on the start unless told otherwise."""
        cell = cell or self.start
        if not self.maze.is_free(cell):
            raise AnimatError(f"{place(cell)} is a wall.")
        self._put_down(cell, heading or self.settings.heading)
        self.carries += 1

    def lay_food(self) -> None:
        """Mark each G with whichever of a tag and a green card the kit can read."""
        if self.kit.reader or self.kit.colour:
            for cell in self.maze.goals:
                self.floor_tags[cell] = FOOD_TAG if self.kit.reader else FOOD_CARD

    def lay_places(self, cells: Iterable[Cell]) -> None:
        """Put a tag of its own on each of these cells that has none."""
        for row, col in cells:
            self.floor_tags.setdefault((row, col), f"tag:04CE11{row:04X}{col:04X}")

    def show(self, tag_id: str, seconds: float = 1.0, in_beam: bool | None = None) -> float:
        """Hold a tag or card to its reader, again after each miss, as one does who hears no
        beep. Returns the time at which it is first read. `in_beam` is left to chance if None."""
        rng, read_from = self._rng, self.t + HAND_TRAVEL_S
        while rng.random() < self.noise.missed_share:
            read_from += SHOW_AGAIN_S
        if in_beam is None:
            in_beam = rng.random() < HAND_SEEN_SHARE
        hand_mm = rng.uniform(*HAND_RANGE_MM) if in_beam else inf
        self._showings.append(_Showing(tag_id, read_from, read_from + seconds, hand_mm))
        return read_from

    def obstacle(self, distance_mm: float, seconds: float) -> None:
        """Hold a board square to the sonar. It stays where it is put, and gives way if hit."""
        where = self._ahead(self.pose, self.settings.sonar_ahead_mm + distance_mm)
        self._board = where, self.t + seconds

    def press(self, button: str) -> None:
        self._buttons.append(button)

    def _put_down(self, cell: Cell, facing: str) -> None:
        gauss, noise, cell_mm = self._rng.gauss, self.noise, self.settings.cell_mm
        heading = geometry.SIDES.index(facing.upper()) * geometry.QUARTER
        heading += (
            round((self.pose.heading - heading) / geometry.QUARTER / 4) * 4 * geometry.QUARTER
        )
        while True:
            x, y = (gauss(index * cell_mm, noise.placing_sd_mm) for index in reversed(cell))
            pose = Pose(x, y, gauss(heading, noise.placing_heading_sd))
            if self.chassis.fits(*pose):
                return self.chassis.put(pose)

    @staticmethod
    def _ahead(pose: Pose, distance_mm: float) -> Pose:
        x, y, heading = pose
        return Pose(x + distance_mm * sin(heading), y - distance_mm * cos(heading), heading)

    def _measure(self, pose: Pose) -> int | None:
        rng, sonar = self._rng, self._ahead(pose, self.settings.sonar_ahead_mm)
        if rng.random() < self.noise.wild_share:
            return rng.randrange(MIN_RANGE_MM, geometry.MAX_RANGE_MM)
        echo = geometry.echo_mm(self.maze.is_free, self.settings.cell_mm, *sonar, self.half_cone)
        nearest = inf if echo is None else echo
        if self._board and (board_mm := self._board_mm(sonar)) is not None:
            nearest = min(nearest, board_mm)
        for showing in self._showings:
            nearest = min(nearest, showing.hand_mm)
        if self.stray_echoes and rng.random() < self.stray_echoes:
            nearest = rng.uniform(0, min(nearest, geometry.MAX_RANGE_MM))
        measured = rng.gauss(nearest, self.noise.sonar_sd_mm)
        if measured >= geometry.MAX_RANGE_MM or nearest < MIN_RANGE_MM / 2:
            return None  # A sonar pressed against a wall hears nothing either.
        return max(MIN_RANGE_MM, round(measured))

    def _board_mm(self, sonar: Pose) -> float | None:
        if self._board is None or self.t >= self._board[1]:
            return None
        board = self._board[0]
        dx, dy = board.x - sonar.x, board.y - sonar.y
        ahead = dx * sin(sonar.heading) - dy * cos(sonar.heading)
        aside = abs(dx * cos(sonar.heading) + dy * sin(sonar.heading))
        squareness = cos(sonar.heading - board.heading)
        in_cone = ahead > 0 and aside < BOARD_HALF_WIDTH_MM + ahead * sin(self.half_cone)
        facing = squareness > cos(geometry.GLANCING + self.half_cone)
        return hypot(dx, dy) if in_cone and facing else None

    def _under(self, source: str) -> list[str]:
        if not self.floor_tags:
            return []
        cell_mm = self.settings.cell_mm
        x, y, _ = self._ahead(self.chassis.pose_at(self.t - LATE_S), self.settings.reader_ahead_mm)
        row, col = cell = geometry.cell_at(x, y, cell_mm)
        if (
            cell not in self.floor_tags
            or hypot(x - col * cell_mm, y - row * cell_mm) > TAG_REACH_MM
        ):
            self._passes.pop(source, None)
            return []
        if source not in self._passes or self._passes[source][0] != cell:
            self._passes[source] = cell, self._rng.random() >= self.noise.missed_share
        return [self.floor_tags[cell]] if self._passes[source][1] else []
