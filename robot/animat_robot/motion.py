"""The moves that every task and floor is made of: wait, drive, turn and listen.

A move is a generator that yields the wheel speeds of each tick, so moves chain with `yield from`.
"""

from math import copysign, degrees, pi, radians

from animat_robot.body import TICK_S, Reading
from animat_robot.pose import Pose

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator, Iterator

    from animat_robot.settings import Settings

    Move = Iterator[tuple[int, int]]
    Attempt = Generator[tuple[int, int], None, bool]
    Measurement = Generator[tuple[int, int], None, float | None]

STILL = (0, 0)

_BRAKING = 5.0  # Near its end a move's speed is what remains, times this each second.
_CREEP_MM_S = 25.0
LEAST_MM = _CREEP_MM_S * TICK_S  # A wheel is not moved for less.
_STEERING = 4.0  # Radians a second, for each radian off course.
_SONAR_DELAY_S, _GYRO_DELAY_S = 0.15, 0.3
_ALIKE_MM = 30  # Three times the largest standard deviation that has been measured.
_MOST_ECHOES = 7
_SILENCE_MM = 10000
_HAND_S = 1.5  # How long a hand may stay in the beam after it has shown a tag.
_HANDS_ABOUT_S = 60.0  # For this long it listens with care, as a hand comes before its tag.
_SLIP = radians(12)  # A gyro that is this far behind the wheels shows that they slipped.


class Motion:
    """Call `update` on every tick, paused or not, before the move under way is advanced."""

    def __init__(self, settings: "Settings") -> None:
        self._settings = settings
        self._mm_per_deg = pi * settings.wheel_mm / 360
        self._started = False
        self.reading = Reading(0.0, 0, 0)
        self.pose = Pose()  # From where the run began.
        self.ahead_mm = 0.0  # All that it has driven, with backwards as negative.
        self._echoes = []  # type: list[int]  # The latest ranges since the robot stopped.
        self._deaf_until = self._hands_until = 0.0
        self._gyro_scale = None  # type: float | None  # Against the wheels, on turns that agreed.

    def update(self, reading: Reading) -> None:
        before = self.reading if self._started else reading
        self.reading, self._started = reading, True
        left, right = reading.left_deg - before.left_deg, reading.right_deg - before.right_deg
        if left or right:
            ahead_mm = (left + right) / 2 * self._mm_per_deg
            turned = (left - right) * self._mm_per_deg / self._settings.track_mm
            self.ahead_mm += ahead_mm
            self.pose.move(ahead_mm, turned)
            if abs(ahead_mm) > 6 or abs(turned) > 0.14:  # Any less hardly changes a range.
                self._ignore_sonar(_SONAR_DELAY_S)
        if reading.t >= self._deaf_until:
            self._echoes.append(reading.range_mm or _SILENCE_MM)
            del self._echoes[:-_MOST_ECHOES]

    @property
    def odometer(self) -> "tuple[float, float]":
        return self.ahead_mm, self.pose.heading

    def telemetry(self) -> "dict[str, float]":
        return self.pose.telemetry(self._settings.cell_mm)

    def expect_hand(self) -> None:
        """A tag is being shown, so for a moment the sonar may hear the hand that holds it."""
        self._ignore_sonar(_HAND_S)
        self._hands_until = self.reading.t + _HANDS_ABOUT_S

    def _ignore_sonar(self, seconds: float) -> None:
        self._echoes = []
        self._deaf_until = max(self._deaf_until, self.reading.t + seconds)

    def wait(self, seconds: float) -> "Move":
        until = self.reading.t + seconds
        while self.reading.t < until:
            yield STILL

    def listen(self, again: bool = False) -> "Measurement":
        """The range once it is steady, or None for silence. `again` takes a new and longer look."""
        if again:
            self._echoes = []
        quick = not again and self.reading.t >= self._hands_until
        while len(self._echoes) < _MOST_ECHOES:
            latest = self._echoes[-3:]
            if quick and len(latest) == 3 and max(latest) - min(latest) <= _ALIKE_MM:
                break
            yield STILL
        echoes = sorted(self._echoes)
        groups = [[each for each in echoes if 0 <= each - least <= _ALIKE_MM] for least in echoes]
        alike = max(groups, key=len)  # Among silences and echoes, a median may be a wild one.
        return None if alike[0] == _SILENCE_MM else sum(alike) / len(alike)

    def drive(
        self,
        distance_mm: float,
        stop: "Callable[[], object] | None" = None,
        steer: "Callable[[], float] | None" = None,
        speed_mm_s: "float | None" = None,
    ) -> "Attempt":
        """False if a stall, a bump or `stop` cut it short. `steer` gives the radians to turn."""
        end_mm, course = self.ahead_mm + distance_mm, self.pose.heading
        half_track_mm = self._settings.track_mm / 2
        for speed in self._speeds(lambda: end_mm - self.ahead_mm, speed_mm_s):
            if not speed or (speed > 0 and self.reading.bumped) or (stop and stop()):
                yield STILL
                return False
            off_course = steer() if steer else course - self.pose.heading
            yield self._wheels(speed, _STEERING * off_course * half_track_mm)
        yield STILL
        return True

    def turn(
        self,
        angle_deg: float,
        stop: "Callable[[], object] | None" = None,
        speed_mm_s: "float | None" = None,
    ) -> "Attempt":
        """Clockwise on the spot. False if a stall, a slip or `stop` cut it short."""
        began, gyro_began = self.pose.heading, self.reading.gyro_deg
        end, half_track_mm = began + radians(angle_deg), self._settings.track_mm / 2
        for speed in self._speeds(lambda: (end - self.pose.heading) * half_track_mm, speed_mm_s):
            if not speed or (stop and stop()):
                yield STILL
                return False
            yield self._wheels(0.0, speed)
        yield STILL
        return gyro_began is None or (yield from self._confirm_turn(began, gyro_began))

    def _speeds(
        self, remaining_mm: "Callable[[], float]", top: "float | None"
    ) -> "Iterator[float]":
        """A wheel's speed on each tick until nothing remains, or 0 if it cannot get there."""
        top = top or self._settings.speed_mm_s
        sign = 1 if remaining_mm() > 0 else -1
        stalls = 0
        for _ in range(int((2 * abs(remaining_mm()) / top + 2) / TICK_S)):
            remaining = sign * remaining_mm()
            if remaining < LEAST_MM:
                return
            stalls = stalls + 1 if self.reading.stalled else 0
            if stalls == 3:  # A slow start counts as a stall too, but not for so long.
                break
            yield sign * min(top, max(_CREEP_MM_S, remaining * _BRAKING))
        yield 0.0

    def _wheels(self, ahead_mm_s: float, round_mm_s: float) -> "tuple[int, int]":
        left, right = ahead_mm_s + round_mm_s, ahead_mm_s - round_mm_s
        return int(left / self._mm_per_deg), int(right / self._mm_per_deg)

    def _confirm_turn(self, began: float, gyro_began: int) -> "Attempt":
        """A gyro serves only to show a slip, so its errors of scale and drift do no harm."""
        if not self._slip(began, gyro_began):
            return True
        yield from self.wait(_GYRO_DELAY_S)
        slip, gyro_deg = self._slip(began, gyro_began), self.reading.gyro_deg
        if not slip:
            return True
        back_deg = copysign(degrees(_SLIP), -slip)  # To see that the gyro has not just stuck.
        yield from self.turn(back_deg)
        yield from self.wait(_GYRO_DELAY_S)
        if self.reading.gyro_deg in (gyro_deg, None):
            self._gyro_scale = None
            return (yield from self.turn(-back_deg))
        self.pose.heading -= slip
        return False

    def _slip(self, began: float, gyro_began: int) -> float:
        """By how much a turn fell short, if the gyro has agreed with the wheels before, or 0."""
        gyro_deg, by_wheels = self.reading.gyro_deg, self.pose.heading - began
        if gyro_deg is None or abs(by_wheels) < 2 * _SLIP:
            return 0.0
        scale = radians(gyro_deg - gyro_began) / by_wheels
        short = 1 - scale / (self._gyro_scale or 1.0)
        if short * abs(by_wheels) > _SLIP:
            return short * by_wheels if self._gyro_scale and short <= 1 else 0.0
        if abs(scale - 1) < 0.15:
            self._gyro_scale = (scale + 7 * (self._gyro_scale or scale)) / 8
        return 0.0
