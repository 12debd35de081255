"""An extended Kalman filter over the pose, and over three things that no datasheet tells."""

from math import cos, radians, sin, sqrt

from animat_robot.navigation.covariance import DIAGONAL, POSE_ENTRIES, measured, moved, variance
from animat_robot.navigation.geometry import HALF_CONE, QUARTER, STEPS

# TURN_BIAS is the share by which turns overshoot. VEER is the radians turned unawares in each
# millimetre, as wheels differ in size. CONE is half the width of the sonar's beam.
X, Y, HEADING, TURN_BIAS, VEER, CONE = range(6)

_BUILD_SD = (0.02, 4e-5, radians(3))
_SLIP_MM2_PER_MM = 4.0**2 / 300
_SKID_MM2_PER_RAD = 1.5**2 / QUARTER
_BATCH_TURN = radians(5)
_NARROWEST, _WIDEST = radians(7), radians(25)
_SLOP_RATE, _MOST_SLOP = 0.08, 9.0
_NO_MOTION = (0.0,) * 6


class PoseFilter:
    """`slop` is how many times noisier this rover's motion has proved than a well-built one's."""

    def __init__(self) -> None:
        self.mean = [0.0, 0.0, 0.0, 0.0, 0.0, HALF_CONE]
        self.slop = 1.0
        self._cov = _diagonal((0.0, 0.0, 0.0, *_BUILD_SD))
        self._owed = _NO_MOTION  # type: tuple[float, ...]

    def put(self, pose: "tuple[float, ...]", sds: "tuple[float, ...]") -> None:
        """Begin from a new pose, keeping what is known of the build."""
        self.mean[:3] = pose
        self._cov = _diagonal(sds)[:POSE_ENTRIES] + self._cov[POSE_ENTRIES:]
        self._owed = _NO_MOTION

    def sd(self, index: int) -> float:
        self._catch_up()
        return sqrt(self._cov[DIAGONAL[index]])

    @property
    def latest_sd_mm(self) -> float:
        """The worse of x and y when last worked out. Onlookers ask this, as it changes nothing."""
        return sqrt(max(self._cov[DIAGONAL[X]], self._cov[DIAGONAL[Y]]))

    def sd_across(self, side: int, after_mm: float = 0.0) -> float:
        """How unsure the sideways position will be after driving this far towards a side."""
        down, right = STEPS[side % 4]
        return sqrt(self.variance((-down, right, after_mm, 0.0)))

    def predict(
        self, forward_mm: float, turn: float, veer_mm: float, turn_variance: float
    ) -> float:
        """Move the mean, and give the turn as it is believed to have been. The covariance catches
        up only when it is needed, to spare the brick."""
        if forward_mm and self._owed[-1] > _BATCH_TURN:
            self._catch_up()
        east, south, net_turn, veer, owed_variance, whole_turn = self._owed
        x, y, heading, bias, veer_rate, cone = self.mean
        turned = turn + turn * bias + veer_mm * veer_rate
        if forward_mm:
            midway = heading + turned * 0.5
            east_mm, south_mm = forward_mm * sin(midway), -forward_mm * cos(midway)
            x, y = x + east_mm, y + south_mm
            east, south = east + east_mm, south + south_mm
        self.mean = [x, y, heading + turned, bias, veer_rate, cone]
        self._owed = (
            east,
            south,
            net_turn + turn,
            veer + veer_mm,
            owed_variance + turn_variance,
            whole_turn + abs(turn),
        )
        return turned

    def _catch_up(self) -> None:
        if self._owed is not _NO_MOTION:
            east_mm, south_mm, turn, veer_mm, turn_variance, whole_turn = self._owed
            skid = whole_turn * _SKID_MM2_PER_RAD
            noise = (
                (abs(east_mm) * _SLIP_MM2_PER_MM + skid) * self.slop,
                (abs(south_mm) * _SLIP_MM2_PER_MM + skid) * self.slop,
                turn_variance * self.slop,
            )
            self._cov = moved(self._cov, (east_mm, south_mm, turn, veer_mm), noise)
            self._owed = _NO_MOTION

    def variance(self, slopes: "tuple[float, ...]") -> float:
        """Of a measure with these slopes by x, y, heading and cone."""
        self._catch_up()
        return variance(self._cov, slopes)

    def correct(self, surprise: float, slopes: "tuple[float, ...]", noise: float) -> None:
        """Take in a measurement that was `surprise` more than expected, of variance `noise`."""
        self._catch_up()
        heading_variance = self._cov[DIAGONAL[HEADING]]
        total, gains, self._cov = measured(self._cov, slopes, noise)
        # Corrections to the heading that run larger than its variance allows show more slop.
        excess = gains[HEADING] * gains[HEADING] * (surprise * surprise - total) / heading_variance
        slop = self.slop * (1.0 + _SLOP_RATE * excess)
        self.slop = 1.0 if slop < 1.0 else _MOST_SLOP if slop > _MOST_SLOP else slop
        x, y, heading, bias, veer_rate, cone = self.mean
        cone += gains[CONE] * surprise
        self.mean = [
            x + gains[X] * surprise,
            y + gains[Y] * surprise,
            heading + gains[HEADING] * surprise,
            bias + gains[TURN_BIAS] * surprise,
            veer_rate + gains[VEER] * surprise,
            _NARROWEST if cone < _NARROWEST else _WIDEST if cone > _WIDEST else cone,
        ]


def _diagonal(sds: "tuple[float, ...]") -> "tuple[float, ...]":
    cov = [0.0] * (DIAGONAL[-1] + 1)
    for entry, sd in zip(DIAGONAL, sds):
        cov[entry] = sd * sd
    return tuple(cov)
