"""Where the robot is: each Reading goes into the pose filter and the chart."""

from math import cos, erf, inf, pi, radians, sin, sqrt

from animat_robot.body import Reading
from animat_robot.navigation.chart import FREE, Chart
from animat_robot.navigation.geometry import QUARTER, STEPS, cell_at, nearest_side
from animat_robot.navigation.pose_filter import HEADING, PoseFilter, X, Y
from animat_robot.navigation.ranging import Ranging

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat.memory.records import Notes
    from animat_robot.navigation.geometry import Cell
    from animat_robot.settings import Settings

PLACED_SD = (15.0, 15.0, radians(3))

_WHEEL_TURN_VARIANCE = radians(1.5) ** 2 / QUARTER  # For each radian turned.
_GYRO_TURN_VARIANCE = radians(0.4) ** 2 / QUARTER
_GYRO_VEER_MM_PER_S = 20.0  # With a gyro, the filter's veer stands for its drift.
_WANDER_VARIANCE = radians(0.2) ** 2 / 300  # For each millimetre driven.
_HAND_S, _HAND_MM = 2.0, 250
_LONG_TRAIL = 60
_TRAIL_STEP_MM, _TRAIL_STEP = 35.0, radians(8)
_HALTED_MM, _HALTED = 3.0, radians(2)  # In a tick.
_RANGES_A_LOOK = 5
_NO_READING = Reading(0.0, 0, 0, None, None, False, False, (), (), (), (), None)


class Unsure(Exception):
    """Something does not fit the pose: a wheel has probably slipped against a wall."""


class Lost(Exception):
    """The robot cannot tell which cell it is in."""


class Locator:
    """`trail` is the motion since `anchor`, the last pose that was vouched for, with its errors.
    `looks` has the latest ranges of each halt on the trail, by the number of steps before it."""

    def __init__(self, settings: "Settings", notes: "Notes") -> None:
        self.settings = settings
        self.cell_mm = settings.cell_mm  # type: float
        self.mm_per_deg = pi * settings.wheel_mm / 360  # type: float
        self.pose = PoseFilter()
        self.chart = Chart(notes)
        self.ranging = Ranging(settings, self.pose, self.chart)
        self.reading = _NO_READING
        self.now = 0.0  # Seconds, leaving out pauses, so that a move can go on after one.
        self.rolled_mm = 0.0  # Forward less backward, pauses included.
        self._travelled_mm = 0.0
        self.listening = False  # Whether ranges correct the pose and the chart.
        self.forward_mm = self.turn = 0.0  # In the last tick.
        self._turn_per_deg = self.mm_per_deg / settings.track_mm  # type: float
        self._hand_until = 0.0
        self.drop_anchor()

    def sense(self, reading: Reading, paused: bool = False) -> None:
        before, self.reading = self.reading, reading
        if before is _NO_READING:
            return
        left, right = reading.left_deg - before.left_deg, reading.right_deg - before.right_deg
        self.forward_mm = veer_mm = forward_mm = (left + right) * 0.5 * self.mm_per_deg
        if reading.gyro_deg is None or before.gyro_deg is None:
            turn = (left - right) * self._turn_per_deg
            variance = abs(turn) * _WHEEL_TURN_VARIANCE + abs(forward_mm) * _WANDER_VARIANCE
        else:
            turned_deg = reading.gyro_deg - before.gyro_deg
            moving = left or right or abs(turned_deg) > 1  # At rest, a creeping count is drift.
            turn = radians(turned_deg) if moving else 0.0
            veer_mm = (reading.t - before.t) * _GYRO_VEER_MM_PER_S if moving else 0.0
            variance = abs(turn) * _GYRO_TURN_VARIANCE + veer_mm * _WANDER_VARIANCE
        self.turn = turn
        halted = abs(forward_mm) < _HALTED_MM and abs(turn) < _HALTED
        if forward_mm or turn or veer_mm:
            turned = self.pose.predict(forward_mm, turn, veer_mm, variance)
            self.rolled_mm += forward_mm
            self._travelled_mm += abs(forward_mm)
            self._extend_trail(forward_mm, turned, halted)
        if paused:
            return
        self.now += reading.t - before.t
        if self.listening and not (reading.t < self._hand_until and self.hand_in_beam):
            self.ranging.hear(reading.range_mm, forward_mm, turn)
            if halted:
                ranges = self.looks.setdefault(len(self.trail), [])
                ranges.append(reading.range_mm or inf)
                del ranges[:-_RANGES_A_LOOK]

    def _extend_trail(self, forward_mm: float, turn: float, halted: bool) -> None:
        trail = self.trail
        if trail and (halted or len(trail) not in self.looks):
            earlier_mm, earlier = trail[-1]
            if halted or (abs(earlier_mm) < _TRAIL_STEP_MM and abs(earlier) < _TRAIL_STEP):
                trail[-1] = earlier_mm + forward_mm, earlier + turn
                return
        trail.append((forward_mm, turn))

    def expect_hand(self) -> None:
        """A tag was just shown, so a near echo is the hand that holds it."""
        self._hand_until = self.reading.t + _HAND_S
        self.ranging.forget()

    @property
    def hand_in_beam(self) -> bool:
        reading = self.reading
        return bool(reading.t < self._hand_until and (reading.range_mm or _HAND_MM) < _HAND_MM)

    def put(self, pose: "tuple[float, ...]", sds: "tuple[float, ...]") -> None:
        self.pose.put(pose, sds)
        self.ranging.forget()
        self.drop_anchor()

    def put_on(self, cell: "Cell", side: int) -> None:
        """A hand has put the robot on this cell."""
        self.put((cell[1] * self.cell_mm, cell[0] * self.cell_mm, side * QUARTER), PLACED_SD)
        self.chart.put_down(cell)
        self._travelled_mm = 0.0

    def shift(self, believed: "Cell", actual: "Cell") -> None:
        """Move the pose by whole cells."""
        self.pose.mean[X] += (actual[1] - believed[1]) * self.cell_mm
        self.pose.mean[Y] += (actual[0] - believed[0]) * self.cell_mm
        self.ranging.forget()
        self.drop_anchor()

    def vouch(self) -> None:
        """All has fitted so far, so what was seen is kept."""
        self.chart.mark(self.cell, FREE)
        if not self.chart.commit() or max(map(self.pose.sd, (X, Y))) > self.cell_mm / 4:
            raise Lost
        if len(self.trail) > _LONG_TRAIL:
            self.drop_anchor()

    def drop_anchor(self) -> None:
        self.anchor = self.pose.mean[:3], [self.pose.sd(index) for index in (X, Y, HEADING)]
        self.trail = []  # type: list[tuple[float, float]]
        self.looks = {}  # type: dict[int, list[float]]

    @property
    def cell(self) -> "Cell":
        return cell_at(self.pose.mean[X], self.pose.mean[Y], self.cell_mm)

    @property
    def heading(self) -> float:
        return self.pose.mean[HEADING]

    @property
    def side(self) -> int:
        """The side that it most nearly faces."""
        return nearest_side(self.heading) % 4

    @property
    def sure(self) -> float:
        """The chance of being in the middle half of the cell, less any doubt from the chart."""
        return erf(self.cell_mm / 4 / sqrt(2) / self.pose.latest_sd_mm) * (1 - self.chart.doubt)

    @property
    def by_the_start(self) -> bool:
        """Whether it has done little but turn since it was put down."""
        return self._travelled_mm < self.cell_mm / 2

    @property
    def beyond_centre_mm(self) -> float:
        """How far the axle is past its cell's centre, along its heading."""
        north, east = self.offset(self.cell, 0)
        return north * cos(self.heading) + east * sin(self.heading)

    def offset(self, cell: "Cell", side: int) -> "tuple[float, float]":
        """How far the axle is beyond a cell's centre, and to its right, looking towards a side."""
        down, right = STEPS[side % 4]
        mean, cell_mm = self.pose.mean, self.cell_mm
        east, south = mean[X] - cell[1] * cell_mm, mean[Y] - cell[0] * cell_mm
        return east * right + south * down, south * right - east * down
