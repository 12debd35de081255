"""Tells an obstacle from a stray echo, and from the hand that shows a tag."""

from animat_robot.body import Reading

OBSTACLE_MM = 200  # Salotti, section 4.

_CONFIRM_S = 0.8  # A stray echo is shorter, and a hand has had its tag read by then.
_GAP_S = 0.25  # A near thing is still there after a wild reading or two.
_HAND_LEAVES_S = 1.5  # How long a hand may stay after its tag was last read.
_HAND_ARRIVES_S = 1.0  # What appears when a tag has been in view for this long is not its hand.
_OBSTACLE, _IN_VIEW = 0.6, 0.9  # Shares of the proximity of an open view.
_OPENING, _CLOSING = 0.1, 0.0005  # How fast that follows the readings up and down, in a tick.
_NEVER = float("-inf")


class Eye:
    """The range ahead, from the sonar or else from the infrared sensor.

    Proximity is no distance, as a white thing seems nearer than a black one. So the eye learns what
    an open view reads, and takes a fixed share of that for OBSTACLE_MM.
    """

    def __init__(self) -> None:
        self.range_mm = None  # type: float | None
        self._open = 0.0

    def see(self, reading: Reading) -> None:
        self.range_mm, proximity = reading.range_mm, reading.proximity
        if proximity is not None:
            rate = 1.0 if not self._open else _OPENING if proximity > self._open else _CLOSING
            self._open += rate * (proximity - self._open)
            if self.range_mm is None and proximity < _IN_VIEW * self._open:
                self.range_mm = OBSTACLE_MM * proximity / (_OBSTACLE * self._open)


class ObstacleWatch:
    def __init__(self, eye: Eye) -> None:
        self._eye = eye
        self.near = False  # Something is close ahead, whatever it is.
        self.unsure = False  # It may yet prove to be an obstacle.
        self.since = _NEVER  # When it appeared.
        self._last_near = self._first_tag = self._last_tag = _NEVER
        self._hand = self._reported = False

    def sees_obstacle(self, reading: Reading, tag_in_hand: bool, newly_shown: bool) -> bool:
        """True once for each obstacle, on the tick that it is certain."""
        t = reading.t
        touched = reading.bumped or reading.stalled
        newly_shown = newly_shown or (tag_in_hand and self._last_tag == _NEVER)
        if newly_shown:
            self._first_tag = t
        if tag_in_hand or newly_shown:
            self._last_tag = t
        if touched or (self._eye.range_mm is not None and self._eye.range_mm < OBSTACLE_MM):
            if not self.near:
                self.since, self._reported = t, False
                just_shown = t - self._first_tag <= _HAND_ARRIVES_S
                held_on = self._hand and t - self._last_near <= _HAND_ARRIVES_S
                self._hand = (just_shown or held_on) and t - self._last_tag <= 2 * _GAP_S
            self._last_near = t
        self.near = t - self._last_near <= _GAP_S
        if newly_shown:
            self._hand, self._reported = True, False
        if self.near and self._hand and t - self._last_tag < _HAND_LEAVES_S:
            self.since = t - _CONFIRM_S / 2  # What outstays the hand is soon confirmed.
            self.unsure = False
            return False
        self.unsure = self.near and not self._reported
        if self.unsure and (touched or self._last_near - self.since >= _CONFIRM_S):
            self.unsure, self._reported = False, True
            return True
        return False
