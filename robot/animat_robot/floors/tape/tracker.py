"""The pose on a grid of tape, by an extended Kalman filter.

The filter takes the tape to lie exactly on the grid, and counts its crookedness as the wheels'
error. It is told only where the sensor's spot has met a line, and never guesses from bare floor.
"""

from math import cos, pi, radians, sin, sqrt

from animat_robot.pose import Pose, within

# The state is x, y, the heading, and two errors that it learns: of turns and of distances.
_TURN_BIAS_SD, _SCALE_SD = 0.02, 0.012  # At first.
MOST_TURN_BIAS, _MOST_SCALE = 0.24, 0.05
# Variances that grow with each millimetre driven, and with each radian turned.
_ALONG, _ASIDE, _VEER, _TURN = 11**2 / 300, 4**2 / 300, radians(6) ** 2 / 300, radians(2) ** 2
_SPIN = 5.0  # Of the place, with each radian.
_CATCH_UP_MM = 60.0


class Tracker(Pose):
    """An axis is 0 for x, which places a line from north to south, or 1 for y."""

    def __init__(self, sensor_ahead_mm: float) -> None:
        super().__init__()
        self._ahead_mm = sensor_ahead_mm
        self.turn_bias, self.scale = 0.0, 0.0
        self.delay_s = 0.06  # The age of a reading.
        self._driven_since = self.turned_since = 0.0  # By the wheels, since it was taken.
        self._past = []  # type: list[tuple[float, float, float]]
        self._driven = self._turns = self._turned = 0.0  # Since the covariance caught up.
        self._from = 0.0, 0.0
        sds = 0, 0, 0, _TURN_BIAS_SD, _SCALE_SD
        self._covariance = [[sds[i] ** 2 * (i == j) for j in range(5)] for i in range(5)]

    def put(self, x: float, y: float, heading: float) -> None:
        """It is here exactly, until `blur` says otherwise. The learned errors are kept."""
        self.catch_up()
        self.x, self.y, self.heading = x, y, heading
        self._from = x, y
        old = self._covariance
        self._covariance = [[old[i][j] * (min(i, j) > 2) for j in range(5)] for i in range(5)]

    def blur(self, x_mm: float, y_mm: float, heading: float) -> None:
        """Add errors with these standard deviations."""
        self.catch_up()
        for i, sd in enumerate((x_mm, y_mm, heading)):
            self._covariance[i][i] += sd * sd

    def veer(self, sd: float, since_mm: float) -> None:
        """Add an error that the heading has had for this far."""
        self.catch_up()
        errors = since_mm * cos(self.heading) * sd, since_mm * sin(self.heading) * sd, sd
        for row, error in zip(self._covariance, errors):
            row[:3] = [entry + error * other for entry, other in zip(row, errors)]

    def measure_bias(self, bias: "float | None") -> None:
        self.turn_bias = bias or 0.0
        rows = self._covariance
        for i in range(5):
            rows[i][3] = rows[3][i] = 0.0
        rows[3][3] = (MOST_TURN_BIAS / 3 if bias is None else _TURN_BIAS_SD) ** 2

    def sd(self, state: int) -> float:
        self.catch_up()
        return sqrt(max(0.0, self._covariance[state][state]))

    def note(self, t: float, ahead_mm: float, turned: float) -> None:
        """Call on each tick with all that the wheels have driven and turned."""
        past, then = self._past, t - self.delay_s
        past.append((t, ahead_mm, turned))
        while len(past) > 2 and past[1][0] <= then:
            del past[0]
        (t0, mm0, turned0), (t1, mm1, turned1) = past[0], past[len(past) > 1]
        share = 0.0 if then <= t0 else 1.0 if then >= t1 else (then - t0) / (t1 - t0)
        self._driven_since = ahead_mm - mm0 - share * (mm1 - mm0)
        self.turned_since = turned - turned0 - share * (turned1 - turned0)

    def move(self, ahead_mm: float, turned: float) -> None:
        super().move(ahead_mm * (1 + self.scale), turned * (1 + self.turn_bias))
        self._driven += abs(ahead_mm)
        self._turns += abs(turned)
        self._turned += turned
        if self._driven > _CATCH_UP_MM or (self._turns > 1 and abs(ahead_mm) > 3):
            self.catch_up()

    def catch_up(self) -> None:
        """The covariance takes in all the moves since it last did, as it is slow on the brick."""
        driven, turns, turned, rows = self._driven, self._turns, self._turned, self._covariance
        if not (driven or turns):
            return
        east, north = self.x - self._from[0], self._from[1] - self.y
        self._driven = self._turns = self._turned = 0.0
        self._from = self.x, self.y
        for _ in range(2):  # F P, and then F (F P)', where F is the Jacobian of the moves.
            xs, ys, headings, biases, scales = rows
            rows[0] = [x + north * h + east * k for x, h, k in zip(xs, headings, scales)]
            rows[1] = [y + east * h - north * k for y, h, k in zip(ys, headings, scales)]
            rows[2] = [h + turned * b for h, b in zip(headings, biases)]
            rows = list(map(list, zip(*rows)))
        rows[0][0] += abs(east) * _ALONG + driven * _ASIDE + turns * _SPIN
        rows[1][1] += abs(north) * _ALONG + driven * _ASIDE + turns * _SPIN
        rows[2][2] += driven * _VEER + turns * _TURN
        rows[3][3] += turns * 1e-7  # So that it never stops learning.
        self._covariance = rows

    def spot(self, turned: "float | None" = None) -> "tuple[float, float]":
        """Where the sensor took its latest reading, or one before the wheels turned this much."""
        ahead_mm = self._ahead_mm - (self._driven_since if turned is None else 0.0)
        heading = self._heading_before(turned)
        return self.x + ahead_mm * sin(heading), self.y - ahead_mm * cos(heading)

    def _heading_before(self, turned: "float | None") -> float:
        turned = self.turned_since if turned is None else turned
        return self.heading - turned * (1 + self.turn_bias)

    def correct(self, axis: int, by_mm: float, sd_mm: float, turned: "float | None" = None) -> None:
        """That spot was measured to be this much further along the axis."""
        self.catch_up()
        by_heading = self._ahead_mm * cos(self._heading_before(turned) - axis * pi / 2)
        by_bias = -by_heading * (turned or 0.0)
        gains = [row[axis] + row[2] * by_heading + row[3] * by_bias for row in self._covariance]
        variance = gains[axis] + gains[2] * by_heading + gains[3] * by_bias + sd_mm * sd_mm
        step = by_mm / variance
        self.x += gains[0] * step
        self.y += gains[1] * step
        self._from = self.x, self.y
        self.heading += gains[2] * step
        self.turn_bias = within(self.turn_bias + gains[3] * step, MOST_TURN_BIAS)
        self.scale = within(self.scale + gains[4] * step, _MOST_SCALE)
        self._covariance = [
            [entry - share * gain for entry, gain in zip(row, gains)]
            for row, share in zip(self._covariance, [gain / variance for gain in gains])
        ]
