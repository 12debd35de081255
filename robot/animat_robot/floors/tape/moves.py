"""The plain moves of a robot on tape: sweeping the sensor, facing a way, and going to a place.

"Along" and "aside" are distances from the crossing that a move begins at. Aside is to the right.
"""

from math import atan2, degrees, hypot, pi, radians

from animat_robot.floors.grid import QUARTER, STEPS, wrapped
from animat_robot.floors.tape.light import Light
from animat_robot.floors.tape.palette import shown_cards
from animat_robot.floors.tape.tracker import Tracker
from animat_robot.pose import within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator, Sequence

    from animat_robot.floors.grid import Cell
    from animat_robot.floors.tape.light import Sample
    from animat_robot.motion import Motion, Move
    from animat_robot.settings import Settings

    Samples = Generator[tuple[int, int], None, list[Sample]]

NEAR_MM = 9.5  # It is near enough to a place.
CROSSING_MM = 40.0  # Within this of a crossing may lie a card, or the end of another strip.
TOP_MM_S = 200.0
_SWEEP_MM_S = 130.0  # The sensor's speed. Any faster, and the tape could pass between two ticks.
SLIP = radians(10)


class Moves:
    """`seen_mm` is how far along it has seen the line of this move."""

    def __init__(self, settings: "Settings", motion: "Motion") -> None:
        self._settings, self._motion = settings, motion
        self.sensor_mm, self._cell_mm = float(settings.colour_ahead_mm), float(settings.cell_mm)
        self.pose, self.light = Tracker(self.sensor_mm), Light(shown_cards(settings))
        self.half_mm = 0.0  # Of the tape's width, once that is measured.
        self._sweep_rate = _SWEEP_MM_S / self.sensor_mm
        self._sweep_rate = min(self._sweep_rate, 2 * settings.speed_mm_s / settings.track_mm)
        self._losses = 1.6  # Of the line, lately. On an unknown floor it begins with care.
        self.begin((0, 0), 0)

    def begin(self, cell: "Cell", side: int, walls: "Sequence[int]" = ()) -> None:
        """The next moves are on the line from this crossing towards this side.

        No line leaves the crossing on the sides in `walls`.
        """
        self._walls = walls
        self.cell, self.side, self.seen_mm = cell, side % 4, 0.0
        self._hidden = False  # The last part of the line is.

    def _from_crossing(self, point: "tuple[float, float]") -> "tuple[float, float]":
        return point[0] - self.cell[1] * self._cell_mm, point[1] - self.cell[0] * self._cell_mm

    def _place(self, point: "tuple[float, float] | None" = None) -> "tuple[float, float]":
        """How far along and aside a point is, or else the axle."""
        east, south = self._from_crossing(point or (self.pose.x, self.pose.y))
        down, right = STEPS[self.side]
        return east * right + south * down, south * right - east * down

    def _correct(self, aside_mm: float, sd_mm: float, turned: "float | None" = None) -> None:
        """The spot is this much further aside than was thought."""
        self.pose.correct(self.side % 2, aside_mm * sum(STEPS[(self.side + 1) % 4]), sd_mm, turned)

    def _angle(self) -> float:
        """From the line's direction to the robot's."""
        return wrapped(self.pose.heading - self.side * QUARTER)

    def _stub_mm(self) -> float:
        """How far past a crossing the end of a strip may reach."""
        return self.half_mm + 30

    def _care(self) -> float:
        """From 0 to 1. A robot that keeps losing the line goes more slowly."""
        return min(1.0, max(0.0, self._losses - 1))

    def _sweep(self, angle: float, stop: "Callable[[], object] | None" = None) -> "Samples":
        """Turn slowly enough to see each line that passes. Gives what it saw; a card is ()."""
        motion, pose, light = self._motion, self.pose, self.light
        swept = []  # type: list[Sample]
        rate = self._sweep_rate * (1 - self._care() / 3 if light.is_learned else 1)
        speed_mm_s = rate * self._settings.track_mm / 2
        for speeds in motion.turn(degrees(angle / (1 + pose.turn_bias)), stop, speed_mm_s):
            rgb = motion.reading.floor_rgb
            if rgb:
                is_card = light.is_learned and light.cover is None
                swept.append((() if is_card else rgb, motion.pose.heading - pose.turned_since))
            yield speeds
        return swept

    def _at_most(self, speed_mm_s: float) -> float:
        return min(speed_mm_s, float(self._settings.speed_mm_s))

    def face(self, bearing: float = 0.0) -> "Move":
        """Turn to face along the line, or at this angle to it."""
        angle = wrapped(bearing - self._angle())
        if abs(angle) > SLIP / 2:
            angle_deg = degrees(angle / (1 + self.pose.turn_bias))
            yield from self._motion.turn(angle_deg, None, self._at_most(TOP_MM_S))

    def _go_to(self, along_mm: float, aside_mm: float) -> "Move":
        """Drive straight to a place, backwards if it is behind."""
        here = self._place()
        along_mm, aside_mm = along_mm - here[0], aside_mm - here[1]
        if hypot(along_mm, aside_mm) > NEAR_MM:
            back = along_mm < 0
            yield from self.face(atan2(aside_mm, along_mm) + pi * back)
            yield from self._motion.drive(hypot(along_mm, aside_mm) * (-1 if back else 1))

    def go_back(self) -> "Move":
        """To the crossing, or near enough."""
        return self._go_to(0.0, within(self._place()[1], NEAR_MM))
