"""An extended Kalman filter over the pose, and over three things that no datasheet tells."""

from math import cos, radians, sin, sqrt

from animat_robot.navigation.geometry import HALF_CONE, QUARTER, STEPS

# TURN_BIAS is the share by which turns overshoot. VEER is the radians turned unawares in each
# millimetre, as wheels differ in size. CONE is half the width of the sonar's beam.
X, Y, HEADING, TURN_BIAS, VEER, CONE = range(6)

_BUILD_SD = (0.02, 4e-5, radians(3))
_SLIP_MM2_PER_MM = 4.0**2 / 300
_SKID_MM2_PER_RAD = 1.5**2 / QUARTER
_CONE_LIMITS = radians(7), radians(25)


class PoseFilter:
    def __init__(self) -> None:
        self.mean = [0.0, 0.0, 0.0, 0.0, 0.0, HALF_CONE]
        self._cov = [[0.0] * 6 for _ in range(6)]
        for index, sd in enumerate(_BUILD_SD, TURN_BIAS):
            self._cov[index][index] = sd * sd

    def put(self, pose: "tuple[float, ...]", sds: "tuple[float, ...]") -> None:
        """Begin from a new pose, keeping what is known of the build."""
        for index in (X, Y, HEADING):
            self.mean[index] = pose[index]
            for other in range(6):
                self._cov[index][other] = self._cov[other][index] = 0.0
            self._cov[index][index] = sds[index] ** 2

    def sd(self, index: int) -> float:
        return sqrt(self._cov[index][index])

    def sd_across(self, side: int, after_mm: float = 0.0) -> float:
        """How unsure the sideways position will be after driving this far towards a side."""
        down, right = STEPS[side % 4]
        return sqrt(self.variance((-down, right, after_mm, 0.0)))

    def predict(self, forward_mm: float, turn: float, veer_mm: float, turn_variance: float) -> None:
        mean, cov = self.mean, self._cov
        turned = turn * (1 + mean[TURN_BIAS]) + veer_mm * mean[VEER]
        midway = mean[HEADING] + turned / 2
        east, south = sin(midway), -cos(midway)
        mean[X] += forward_mm * east
        mean[Y] += forward_mm * south
        mean[HEADING] += turned
        if forward_mm:
            self._couple(X, HEADING, -forward_mm * south)
            self._couple(Y, HEADING, forward_mm * east)
        if veer_mm:
            self._couple(HEADING, VEER, veer_mm)
        if turn:
            self._couple(HEADING, TURN_BIAS, turn)
        slip, skid = abs(forward_mm) * _SLIP_MM2_PER_MM, abs(turn) * _SKID_MM2_PER_RAD
        cov[X][X] += slip * east * east + skid
        cov[Y][Y] += slip * south * south + skid
        cov[X][Y] = cov[Y][X] = cov[X][Y] + slip * east * south
        cov[HEADING][HEADING] += turn_variance

    def _couple(self, index: int, source: int, gain: float) -> None:
        """F P F' for the step `state[index] += gain * state[source]`."""
        cov = self._cov
        cov[index] = [own + gain * other for own, other in zip(cov[index], cov[source])]
        for row in cov:
            row[index] += gain * row[source]

    def _spread(self, slopes: "tuple[float, ...]") -> "list[float]":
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
