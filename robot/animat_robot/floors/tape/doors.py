"""Notices a box on the track, with whichever of the sonar and the infrared sensor there is."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat_robot.motion import Attempt, Motion
    from animat_robot.settings import Settings

_PATIENCE_S = 2.0  # For a hand to go away.
_SONAR_HEEDS_MM, _INFRARED_HEEDS_MM = 170.0, 110.0  # Anything further off can wait.
_FALL = 0.75  # Proximity must fall to this share before it tells a distance.
_FAR, _NOTHING_NEAR, _NOTHING = 50, 70, 94


class Lookout:
    """Watches over one drive, which is to end after `distance_mm`."""

    def __init__(self, settings: "Settings", motion: "Motion", distance_mm: float) -> None:
        self._motion, self._end_mm = motion, motion.ahead_mm + distance_mm
        self._nose_past_sensor_mm = float(settings.nose_mm - settings.sonar_ahead_mm)
        self._furthest = 0, 0.0  # The greatest proximity, and where the robot was then.
        self._near = 0  # Ticks running with something in the way. One may be a wild reading.

    @property
    def is_wary(self) -> bool:
        """The infrared sensor sees something, and needs a slow approach to tell how far it is."""
        proximity = self._motion.reading.proximity
        return proximity is not None and proximity < _NOTHING_NEAR

    def must_stop(self) -> bool:
        """Call on each tick of the drive."""
        self._near = self._near + 1 if self._is_in_the_way(self._motion.reading.range_mm) else 0
        return self._near > 1

    def stays_shut(self, expected: bool) -> "Attempt":
        """After `must_stop`: whether the thing is real, and stays."""
        motion = self._motion
        deadline = motion.reading.t + (0 if expected else _PATIENCE_S)
        while self._is_in_the_way((yield from motion.listen(again=not expected))):
            if motion.reading.t >= deadline:
                return True
        return False

    def _is_in_the_way(self, range_mm: "float | None") -> bool:
        to_go_mm = self._end_mm - self._motion.ahead_mm
        if range_mm and range_mm - self._nose_past_sensor_mm < min(to_go_mm, _SONAR_HEEDS_MM):
            return True
        return self._infrared_mm() - self._nose_past_sensor_mm < min(to_go_mm, _INFRARED_HEEDS_MM)

    def _infrared_mm(self) -> float:
        """Proximity depends on the box's colour, but it halves when the distance halves."""
        proximity, here_mm = self._motion.reading.proximity, self._motion.ahead_mm
        furthest, then_mm = self._furthest
        # From nothing, it also falls at once as the beam swings on to a box that is still far off.
        if proximity is not None and proximity >= (_FAR if furthest > _NOTHING else furthest):
            self._furthest = proximity, here_mm
        elif proximity is not None and proximity < _FALL * furthest - 1:
            return proximity * (here_mm - then_mm) / (furthest - proximity)
        return float("inf")
