"""An extended Kalman filter over the pose, and over three things that no datasheet tells."""

from math import cos, radians, sin, sqrt

from animat_robot.navigation.geometry import HALF_CONE, QUARTER, STEPS

# TURN_BIAS is the share by which turns overshoot. VEER is the radians turned unawares in each
# millimetre, as wheels differ in size. CONE is half the width of the sonar's beam.
X, Y, HEADING, TURN_BIAS, VEER, CONE = range(6)

_BUILD_SD = (0.02, 4e-5, radians(3))
_SLIP_MM2_PER_MM = 4.0**2 / 300
_SKID_MM2_PER_RAD = 1.5**2 / QUARTER
_BATCH_TURN = radians(5)
_CONE_LIMITS = radians(7), radians(25)


class PoseFilter:
    def __init__(self) -> None:
        self.mean = [0.0, 0.0, 0.0, 0.0, 0.0, HALF_CONE]
        self._cov = [[0.0] * 6 for _ in range(6)]
        self._owed = None  # type: tuple[float, ...] | None
        self._turned = 0.0
        for index, sd in enumerate(_BUILD_SD, TURN_BIAS):
            self._cov[index][index] = sd * sd

    def put(self, pose: "tuple[float, ...]", sds: "tuple[float, ...]") -> None:
        """Begin from a new pose, keeping what is known of the build."""
        self._catch_up()
        for index in (X, Y, HEADING):
            self.mean[index] = pose[index]
            for other in range(6):
                self._cov[index][other] = self._cov[other][index] = 0.0
            self._cov[index][index] = sds[index] ** 2

    def sd(self, index: int) -> float:
        self._catch_up()
        return sqrt(self._cov[index][index])

    def sd_across(self, side: int, after_mm: float = 0.0) -> float:
        """How unsure the sideways position will be after driving this far towards a side."""
        down, right = STEPS[side % 4]
        return sqrt(self.variance((-down, right, after_mm, 0.0)))

    def predict(self, forward_mm: float, turn: float, veer_mm: float, turn_variance: float) -> None:
        """Move the mean. The covariance catches up only when it is needed, to spare the brick."""
        mean = self.mean
        if forward_mm and self._turned > _BATCH_TURN:
            self._catch_up()
        turned = turn * (1 + mean[TURN_BIAS]) + veer_mm * mean[VEER]
        midway = mean[HEADING] + turned / 2
        east_mm, south_mm = forward_mm * sin(midway), -forward_mm * cos(midway)
        mean[X] += east_mm
        mean[Y] += south_mm
        mean[HEADING] += turned
        east, south, net_turn, veer, variance = self._owed or (0.0,) * 5
        self._owed = (
            east + east_mm,
            south + south_mm,
            net_turn + turn,
            veer + veer_mm,
            variance + turn_variance,
        )
        self._turned += abs(turn)

    def _catch_up(self) -> None:
        """Carry the covariance through the motion owed, taken as a run and then a turn."""
        if self._owed is None:
            return
        cov, (east_mm, south_mm, turn, veer_mm, turn_variance) = self._cov, self._owed
        for index, source, gain in (
            (X, HEADING, -south_mm),
            (Y, HEADING, east_mm),
            (HEADING, VEER, veer_mm),
            (HEADING, TURN_BIAS, turn),
        ):
            if gain:
                self._couple(index, source, gain)
        skid = self._turned * _SKID_MM2_PER_RAD
        cov[X][X] += abs(east_mm) * _SLIP_MM2_PER_MM + skid
        cov[Y][Y] += abs(south_mm) * _SLIP_MM2_PER_MM + skid
        cov[HEADING][HEADING] += turn_variance
        self._owed, self._turned = None, 0.0

    def _couple(self, index: int, source: int, gain: float) -> None:
        """F P F' for the step `state[index] += gain * state[source]`."""
        cov = self._cov
        cov[index] = [own + gain * other for own, other in zip(cov[index], cov[source])]
        for row in cov:
            row[index] += gain * row[source]

    def _spread(self, slopes: "tuple[float, ...]") -> "list[float]":
        self._catch_up()
        by_x, by_y, by_heading, by_cone = slopes
        return [
            row[X] * by_x + row[Y] * by_y + row[HEADING] * by_heading + row[CONE] * by_cone
            for row in self._cov
        ]

    def variance(self, slopes: "tuple[float, ...]") -> float:
        """H P H' of a measure with these slopes by x, y, heading and cone."""
        return _along(slopes, self._spread(slopes))

    def correct(self, surprise: float, slopes: "tuple[float, ...]", noise: float) -> None:
        """Take in a measurement that was `surprise` more than expected, of variance `noise`."""
        spread = self._spread(slopes)
        total = _along(slopes, spread) + noise
        for index, row in enumerate(self._cov):
            gain = spread[index] / total
            self.mean[index] += gain * surprise
            row[:] = [value - gain * other for value, other in zip(row, spread)]
        self.mean[CONE] = min(max(self.mean[CONE], _CONE_LIMITS[0]), _CONE_LIMITS[1])


def _along(slopes: "tuple[float, ...]", spread: "list[float]") -> float:
    by_x, by_y, by_heading, by_cone = slopes
    return (
        spread[X] * by_x + spread[Y] * by_y + spread[HEADING] * by_heading + spread[CONE] * by_cone
    )
