"""Turns and straight runs, steered by the estimated pose.

Each is a generator of wheel speeds. One that stalls, bumps or runs out of time raises Unsure.
"""

from math import atan2, floor, radians

from animat_robot.motion import STILL
from animat_robot.navigation.geometry import QUARTER, wrapped
from animat_robot.navigation.locator import Unsure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator

    from animat_robot.navigation.geometry import Cell
    from animat_robot.navigation.locator import Locator

    #: A cell, the side to head towards, and how far to the right of the centre to aim, in mm.
    Spot = tuple[Cell, int, float]
    Speeds = tuple[int, int]
    Move = Generator[Speeds, None, None]
    Question = Generator[Speeds, None, bool]

_BRAKING = 6.5  # Near its end a move's speed is what remains, times this each second.
_COASTING_TICKS = 0.65  # How long the wheels go on as they were, through delay and ramp.
_CLOSE_MM = 3.0
_CLOSE_TURN = radians(2.5)
_STEERING = 3.0
_MAX_STEER = radians(14)
_AIM_AHEAD_MM = 100.0
_TOP_TURN_MM_S = 150.0
_SPARE_S = 1.5  # A move may take twice its due time, and this much more.


class Drive:
    def __init__(self, locator: "Locator") -> None:
        self._locator = locator
        self._settings = locator.settings

    def wait(self, seconds: float) -> "Move":
        until = self._locator.now + seconds
        while self._locator.now < until:
            yield STILL

    def turn(self, angle: float, radius_mm: float = 0.0) -> "Move":
        """On the spot, or forward round an arc."""
        locator, arm_mm = self._locator, self._settings.track_mm / 2
        target = locator.heading + angle
        top = min(self._settings.speed_mm_s, _TOP_TURN_MM_S)
        deadline = self._deadline(abs(angle) * arm_mm / top)
        sign, round_share = 1.0 if angle > 0 else -1.0, radius_mm / arm_mm
        while True:
            remaining = (target - locator.heading - locator.turn * _COASTING_TICKS) * sign
            if remaining < _CLOSE_TURN:
                return
            speed = _within(remaining * arm_mm * _BRAKING, top)
            yield self._speeds(speed * round_share, speed * sign, deadline)

    def straight(self, distance_mm: float) -> "Move":
        """A short way forward or back, without steering."""
        locator = self._locator
        deadline = self._deadline(abs(distance_mm) / self._settings.speed_mm_s)
        sign, target_mm = 1 if distance_mm > 0 else -1, locator.rolled_mm + distance_mm
        while True:
            remaining = target_mm - locator.rolled_mm - locator.forward_mm * _COASTING_TICKS
            if remaining * sign < _CLOSE_MM:
                return
            yield self._speeds(self._pace(remaining), 0.0, deadline)

    def bearing(self, spot: "Spot") -> float:
        """The turn that would point at a spot."""
        cell, side, right_mm = spot
        beyond, across = self._locator.offset(cell, side)
        return self._aim(side, -beyond, right_mm - across)

    def _aim(self, side: int, ahead_mm: float, right_mm: float) -> float:
        slant = atan2(right_mm, ahead_mm if ahead_mm > _AIM_AHEAD_MM else _AIM_AHEAD_MM)
        return wrapped(side * QUARTER + _within(slant, _MAX_STEER) - self._locator.heading)

    def to(
        self, spot: "Spot", blocked: "Callable[[float], bool]", short_mm: float = 0.0
    ) -> "Question":
        """Drive to a spot, or to `short_mm` before it. False if `blocked(mm to go)` stops it."""
        locator, arm_mm = self._locator, self._settings.track_mm / 2
        cell, side, right_mm = spot
        deadline = self._deadline(locator.cell_mm / self._settings.speed_mm_s)
        while True:
            beyond, across = locator.offset(cell, side)
            to_go = -beyond
            remaining = to_go - short_mm - locator.forward_mm * _COASTING_TICKS
            if remaining < _CLOSE_MM:
                return True
            if blocked(to_go):
                return False
            steer = self._aim(side, to_go, right_mm - across) if to_go > _AIM_AHEAD_MM / 2 else 0.0
            yield self._speeds(self._pace(remaining), steer * _STEERING * arm_mm, deadline)

    def level(self, slack_mm: float) -> "Move":
        """Roll to the point of its present line that is nearest the cell's centre."""
        beyond = self._locator.beyond_centre_mm
        if abs(beyond) > slack_mm:
            yield from self.straight(-beyond)

    def _pace(self, remaining_mm: float) -> float:
        return _within(remaining_mm * _BRAKING, self._settings.speed_mm_s)

    def _deadline(self, due_s: float) -> float:
        return self._locator.now + 2 * due_s + _SPARE_S

    def _speeds(self, forward_mm_s: float, lead_mm_s: float, deadline: float) -> "Speeds":
        locator = self._locator
        reading, mm_per_deg = locator.reading, locator.mm_per_deg
        if reading.stalled or locator.now > deadline or (reading.bumped and forward_mm_s > 0):
            raise Unsure
        left, right = forward_mm_s + lead_mm_s, forward_mm_s - lead_mm_s
        return floor(left / mm_per_deg + 0.5), floor(right / mm_per_deg + 0.5)


def _within(value: float, limit: float) -> float:
    return limit if value > limit else -limit if value < -limit else value
