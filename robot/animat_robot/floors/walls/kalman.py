"""An extended Kalman filter over the pose, and over the errors of the wheels and the sonar."""

from math import exp, hypot, radians, sqrt

from animat_robot.floors.grid import QUARTER, STEPS
from animat_robot.pose import Pose

# The state. The last four are what the robot learns about itself: the share by which its turns
# and its runs are too long, its veer in radians a millimetre, and what the sonar adds to a near
# range.
X, Y, HEADING, TURN_BIAS, RUN_BIAS, VEER, OFFSET = _STATE = range(7)

# Standard deviations: of the last four states before anything is known,
_PRIOR = (0.045, 0.012, 0.00005, 14.0)
# of a quarter turn, of a run as a share of its length, and of a range to a box that is set by hand.
_TURN_SD, _RUN_SD, _RANGE_SD_MM = radians(1.8), 0.015, 7.5
_FAR_SD = 0.02  # A far echo may come from beside the axis. This share of it is added.
_USUAL_OFFSET_MM = 11.0  # Most sonars that people have measured read long when near.
_FAR_OFFSET = 0.3  # The share of the near offset that is left beyond the next cell.
_GATE = 3.8  # Standard deviations.
_STRAY = 0.002  # How dense echoes from corners are, per millimetre, for each metre of range.


class KalmanFilter(Pose):
    """The mean follows the wheels on every tick. The covariance catches up in `predict`."""

    def __init__(self) -> None:
        super().__init__()
        self.turn_bias = self.run_bias = self.veer = 0.0
        self.offset_mm = _USUAL_OFFSET_MM
        self.turn_noise = 1.0  # The variance of its turns, as a multiple of _TURN_SD squared.
        self.covariance = [[0.0] * len(_STATE) for _ in _STATE]
        for index, sd in enumerate(_PRIOR, TURN_BIAS):
            self.covariance[index][index] = sd * sd
        self.reset(0.0, 0.0, 0.0, 0.0, 0.0, 0.0)

    def reset(
        self, x: float, y: float, heading: float, sd_x: float, sd_y: float, sd: float
    ) -> None:
        """Take a new pose. What it knows of itself stays, but may have been misled."""
        self.x, self.y, self.heading = x, y, heading
        own = [max(self.covariance[i][i], (sd / 4) ** 2) for i, sd in enumerate(_PRIOR, TURN_BIAS)]
        variances = [sd_x**2, sd_y**2, sd**2, *own]
        self.covariance = [[variances[i] if i == j else 0.0 for j in _STATE] for i in _STATE]
        self._from_x, self._from_y, self._ahead_mm, self._turned = x, y, 0.0, 0.0

    def move(self, ahead_mm: float, turned: float) -> None:
        self._ahead_mm += ahead_mm
        self._turned += turned
        turned = turned * (1 + self.turn_bias) + ahead_mm * self.veer
        super().move(ahead_mm * (1 + self.run_bias), turned)

    def predict(self) -> None:
        """P = F P F' + Q, for the turn and then the run since the last call."""
        dx, dy, ahead_mm = self.x - self._from_x, self.y - self._from_y, self._ahead_mm
        p = self.covariance
        if self._turned:
            self._add(HEADING, TURN_BIAS, self._turned)
            p[HEADING][HEADING] += self.turn_noise * _TURN_SD**2 * abs(self._turned) / QUARTER
        if abs(ahead_mm) > 1:
            self._add(HEADING, VEER, ahead_mm / 2)
            for axis, along, across in ((X, dx, -dy), (Y, dy, dx)):
                self._add(axis, HEADING, across)
                self._add(axis, RUN_BIAS, along)
                p[axis][axis] += (_RUN_SD * along) ** 2
            self._add(HEADING, VEER, ahead_mm / 2)
        self._from_x, self._from_y, self._ahead_mm, self._turned = self.x, self.y, 0.0, 0.0

    def _add(self, target: int, source: int, slope: float) -> None:
        """Carry the covariance through `state[target] += slope * state[source]`."""
        p = self.covariance
        p[target] = [mine + slope * other for mine, other in zip(p[target], p[source])]
        for row in p:
            row[target] += slope * row[source]

    def sd_across(self, side: int, ahead_mm: float = 0.0) -> float:
        """Of its position across the way to `side`, once it has driven `ahead_mm` that way."""
        p, (down, right) = self.covariance, STEPS[side % 4]
        axis, slope = (X, -down * ahead_mm) if down else (Y, right * ahead_mm)
        if not ahead_mm:
            return sqrt(p[axis][axis])
        variance = p[axis][axis] + 2 * slope * p[axis][HEADING] + slope**2 * p[HEADING][HEADING]
        return sqrt(variance + (ahead_mm**2 / 2) ** 2 * p[VEER][VEER])

    def echo_mm(self, distance_mm: float, near: bool) -> float:
        """What the sonar should read of a wall at this distance."""
        return distance_mm + self.offset_mm * (1.0 if near else _FAR_OFFSET)

    def range_sd_mm(self, distance_mm: float) -> float:
        """Of a range to a wall beyond the next cell."""
        return hypot(_RANGE_SD_MM, _FAR_SD * distance_mm)

    def fits(self, side: int, range_mm: float, distance_mm: float) -> bool:
        """Whether a range can be that of a near wall."""
        variance = self.sd_across(side + 1) ** 2 + self.covariance[OFFSET][OFFSET] + _RANGE_SD_MM**2
        return (range_mm - self.echo_mm(distance_mm, near=True)) ** 2 < _GATE**2 * variance

    def update(self, side: int, range_mm: float, distance_mm: float, near: bool) -> bool:
        """Take in a range to a wall on `side`, thought to be `distance_mm` away, if it fits."""
        p, (down, right) = self.covariance, STEPS[side]
        axis, slope = (Y, -down) if down else (X, -right)
        share = 1.0 if near else _FAR_OFFSET
        innovation = range_mm - self.echo_mm(distance_mm, near)
        cross = [slope * row[axis] + share * row[OFFSET] for row in p]  # P H'
        noise = (_RANGE_SD_MM if near else self.range_sd_mm(distance_mm)) ** 2
        variance = slope * cross[axis] + share * cross[OFFSET] + noise
        surprise = innovation**2 / variance
        # Probabilistic data association (Bar-Shalom and Tse 1975): the chance that it is the wall.
        density = exp(-min(surprise, 100) / 2) / sqrt(6.28 * variance)
        chance = 1.0 if near else density / (density + _STRAY * distance_mm / 1000)
        if chance < 0.2:
            return False
        if near:
            learning = 0.04 * (1 - noise / variance)
            self.turn_noise = max(1.0, min(6.0, self.turn_noise * exp(learning * (surprise - 1))))
        step = [value / variance * chance * innovation for value in cross]
        shrink = chance * max(0.0, 1 - (1 - chance) * surprise) / variance
        for row, value in zip(p, cross):
            gain = shrink * value
            row[:] = [old - gain * other for old, other in zip(row, cross)]
        self.x += step[X]
        self.y += step[Y]
        self.heading += step[HEADING]
        self.turn_bias += step[TURN_BIAS]
        self.run_bias += step[RUN_BIAS]
        self.veer += step[VEER]
        self.offset_mm += step[OFFSET]
        self._from_x, self._from_y = self.x, self.y
        return True
