"""The pose on a grid of tape, by an extended Kalman filter.

The filter takes the tape to lie exactly on the grid, and counts its crookedness as the wheels'
error. A reading says only that the sensor is on a line, off it, or on one of its edges. So each
update keeps the mean and variance of what that leaves possible (assumed density filtering).
"""

from itertools import groupby
from math import cos, erf, exp, pi, radians, sin, sqrt, tanh

from animat_robot.body import TICK_S
from animat_robot.floors.tape.light import OFF_TAPE, ON_TAPE
from animat_robot.pose import Pose

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    Band = tuple[float, float, float]

HALF_TAPE_MM = 9.5

# The state is x, y, the heading, and three errors that it learns: of turns, of distances, and the
# age of a reading. These are their standard deviations at first, and their limits.
_TURN_BIAS_SD, _MEASURED_BIAS_SD, _SCALE_SD, _DELAY_SD_S = 0.06, 0.015, 0.012, 0.03
_MOST_TURN_BIAS, _MOST_SCALE, _MOST_DELAY_S = 0.22, 0.05, 0.2
# Variances that grow with each millimetre driven, and with each radian turned.
_ALONG, _ASIDE, _VEER, _TURN = 9**2 / 300, 3**2 / 300, radians(4) ** 2 / 300, radians(2) ** 2
_EDGE_MM = 8.0  # The spot goes from no cover to full cover in about this far.
_EDGE_SD_MM, _JITTER_S = 1.5, 0.015
_VAGUE_MM = 15.0  # With a greater sd, seeing floor says too little of where the line is.
_CLEAR_MM_S = 12.0  # A speed across a line that is more than the error of the heading gives.
_STRAY = 0.02  # The chance of a reading that no line explains.


class Tracker(Pose):
    """An axis is 0 for x, which places a line from north to south, or 1 for y."""

    def __init__(self, sensor_ahead_mm: float) -> None:
        super().__init__()
        self._ahead_mm = sensor_ahead_mm
        self.turn_bias, self.scale, self.delay_s = 0.0, 0.0, 0.06
        self._speed = self._turn_rate = self._cover = self._t = 0.0
        self._tick_s = TICK_S
        self._covariance = _at_first(_TURN_BIAS_SD)

    def put(self, x: float, y: float, heading: float) -> None:
        """It is here exactly, until `blur` says otherwise. The learned errors are kept."""
        self.x, self.y, self.heading = x, y, heading
        old = self._covariance
        self._covariance = [[old[i][j] * (min(i, j) > 2) for j in range(6)] for i in range(6)]

    def blur(self, x_mm: float, y_mm: float, heading: float) -> None:
        """Add errors with these standard deviations."""
        for i, sd in enumerate((x_mm, y_mm, heading)):
            self._covariance[i][i] += sd * sd

    def sd_mm(self, axis: int) -> float:
        return sqrt(max(0.0, self._covariance[axis][axis]))

    def move(self, ahead_mm: float, turned: float) -> None:
        super().move(ahead_mm * (1 + self.scale), turned * (1 + self.turn_bias))
        self._speed, self._turn_rate = ahead_mm / self._tick_s, turned / self._tick_s
        s, c = sin(self.heading), cos(self.heading)
        east, north, rows = ahead_mm * s, ahead_mm * c, self._covariance
        for _ in range(2):  # F P, and then F (F P)', where F is the Jacobian of the move.
            xs, ys, headings, biases, scales, _delays = rows
            rows[0] = [x + north * h + east * k for x, h, k in zip(xs, headings, scales)]
            rows[1] = [y + east * h - north * k for y, h, k in zip(ys, headings, scales)]
            rows[2] = [h + turned * b for h, b in zip(headings, biases)]
            rows = list(map(list, zip(*rows)))
        driven, turned = abs(ahead_mm), abs(turned)
        rows[0][0] += driven * (_ALONG * s * s + _ASIDE) + turned
        rows[1][1] += driven * (_ALONG * c * c + _ASIDE) + turned
        rows[2][2] += driven * _VEER + turned * _TURN
        rows[3][3] += turned * 1e-7  # So that it never stops learning.
        self._covariance = rows

    def tick(self, t: float) -> None:
        """Call on each tick, before `follow`."""
        self._tick_s, self._t = max(TICK_S / 10, t - self._t), t
        self._speed = self._turn_rate = 0.0

    @property
    def is_moving(self) -> bool:
        """At rest, each reading only repeats the last."""
        return abs(self._speed) + abs(self._turn_rate) * self._ahead_mm > _CLEAR_MM_S

    def learn_bias(self, covers: "list[tuple[float, float]]", began: float) -> bool:
        """From the covers and headings of two whole turns, in which each line passes twice."""
        runs = [list(run) for taped, run in groupby(covers, lambda c: c[0] > OFF_TAPE) if taped]
        lines = [sum(c * heading for c, heading in run) / sum(c for c, _ in run) for run in runs]
        turns = [(a - b) / (2 * pi) for a in lines for b in lines]
        turns = [turn for turn in turns if abs(turn - 1) < _MOST_TURN_BIAS]
        if not turns:
            return False
        groups = [[other for other in turns if abs(other - turn) < 0.03] for turn in turns]
        alike = max(groups, key=lambda group: len(group) - abs(group[0] - 1))
        stretch, x, y = len(alike) / sum(alike), self.x, self.y
        self.turn_bias = (1 + self.turn_bias) * stretch - 1
        self._covariance = _at_first(_MEASURED_BIAS_SD)
        self.put(x, y, began + (self.heading - began) * stretch)
        self.blur(HALF_TAPE_MM * 1.5, HALF_TAPE_MM * 1.5, radians(10))
        return True

    def spot(self) -> "tuple[float, float]":
        """Where the sensor was when it took the latest reading."""
        heading = self.heading - self._turn_rate * self.delay_s
        ahead_mm = self._ahead_mm - self._speed * self.delay_s
        return self.x + ahead_mm * sin(heading), self.y - ahead_mm * cos(heading)

    def see(self, cover: float, lines: "list[tuple[int, float, float]]") -> None:
        """Each line is an axis, the spot's distance from it, and the chance that it has tape."""
        change, self._cover = cover - self._cover, cover
        edge_mm = HALF_TAPE_MM + (0.5 - min(ON_TAPE, max(OFF_TAPE, cover))) * _EDGE_MM
        inner_mm = edge_mm - _EDGE_SD_MM if OFF_TAPE < cover < ON_TAPE else 0.0
        outer_mm = edge_mm + _EDGE_SD_MM if OFF_TAPE < cover < ON_TAPE else edge_mm
        fits = []
        for axis, aside_mm, chance in lines:
            gains, sd_mm, speed = self._gains(axis)
            if cover <= OFF_TAPE and (chance <= 0.5 or sd_mm > _VAGUE_MM):
                continue
            # If the cover grows as the spot moves across a line, it is on the nearer half.
            nearer = 0.9 * tanh(change * speed / _CLEAR_MM_S) * (cover > OFF_TAPE)
            halves = (-outer_mm, -inner_mm, 1 + nearer), (inner_mm, outer_mm, 1 - nearer)
            fits.append(([chance * m for m in _moments(halves, aside_mm, sd_mm)], gains, sd_mm))
        if fits:
            (share, first, second), gains, sd_mm = max(fits)
            elsewhere = _STRAY + sum([fit[0][0] for fit in fits]) - share
            if cover <= OFF_TAPE:  # It is anywhere but on the line.
                elsewhere, share, first, second = 1.0, -share, -first, -second
            mean = first / (elsewhere + share)
            variance = (elsewhere + second) / (elsewhere + share) - mean * mean
            self._correct(gains, sd_mm, mean, min(variance, 1.0))

    def shift(self, axis: int, by_mm: float) -> None:
        """The spot has been measured to be this much further along the axis."""
        gains, sd_mm, _ = self._gains(axis)
        variance = min(1.0, (HALF_TAPE_MM / 2 / sd_mm) ** 2)
        self._correct(gains, sd_mm, by_mm / sd_mm * (1 - variance), variance)

    def _gains(self, axis: int) -> "tuple[list[float], float, float]":
        """Of the spot's place on an axis: its covariance with each state, its sd and its speed."""
        heading = self.heading - self._turn_rate * self.delay_s - axis * pi / 2
        by_heading = self._ahead_mm * cos(heading)
        by_delay = -self._turn_rate * by_heading - self._speed * sin(heading)
        gains = [row[axis] + row[2] * by_heading + row[5] * by_delay for row in self._covariance]
        variance = gains[axis] + gains[2] * by_heading + gains[5] * by_delay
        variance = max(0.0, variance) + _EDGE_SD_MM**2 + (_JITTER_S * by_delay) ** 2
        return gains, sqrt(variance), -by_delay

    def _correct(self, gains: "list[float]", sd_mm: float, mean: float, variance: float) -> None:
        """`mean` and `variance` are those of the spot's place now, in units of its former sd."""
        step, shrink = mean / sd_mm, (1 - variance) / sd_mm**2
        self.x += gains[0] * step
        self.y += gains[1] * step
        self.heading += gains[2] * step
        self.turn_bias = _within(self.turn_bias + gains[3] * step, _MOST_TURN_BIAS)
        self.scale = _within(self.scale + gains[4] * step, _MOST_SCALE)
        self.delay_s = abs(_within(self.delay_s + gains[5] * step, _MOST_DELAY_S))
        self._covariance = [
            [entry - shrink * gain * other for entry, other in zip(row, gains)]
            for row, gain in zip(self._covariance, gains)
        ]


def _at_first(bias_sd: float) -> "list[list[float]]":
    sds = 0, 0, 0, bias_sd, _SCALE_SD, _DELAY_SD_S
    return [[sds[i] ** 2 * (i == j) for j in range(6)] for i in range(6)]


def _within(value: float, limit: float) -> float:
    return max(-limit, min(limit, value))


def _moments(bands: "Iterable[Band]", mean: float, sd: float) -> "tuple[float, float, float]":
    """The integrals of 1, z and z squared over a normal density, in bands that have weights."""
    share = first = second = 0.0
    for low, high, weight in bands:
        for z, sign in (((low - mean) / sd, -weight), ((high - mean) / sd, weight)):
            density = sign * exp(-z * z / 2) / sqrt(2 * pi)
            share += sign * erf(z / sqrt(2)) / 2
            first -= density
            second -= z * density
    return share, first, second + share
