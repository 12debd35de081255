"""The part of `robot` that a task awaits. Each of these takes at least one tick."""

import math

from animat import checks
from animat.errors import AnimatError
from animat_robot.body import Reading
from animat_robot.motion import STILL
from animat_robot.tasks.actions import Action, checked_test, cut_short

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from animat_robot.motion import Motion
    from animat_robot.settings import Settings
    from animat_robot.tasks.actions import Move, Test

_FURTHEST, _TOP_MM_S, _TOP_DPS = 1e6, 400, 800
_ARM_BRAKING, _ARM_CREEP_DPS, _ARM_CLOSE_DEG = 4.0, 40, 4


class Moves:
    def __init__(self, settings: "Settings", motion: "Motion") -> None:
        self.settings, self.motion = settings, motion
        self.t = 0.0  # How long the task has run, without its pauses.
        self.reading = Reading(0.0, 0, 0)
        self.arm_dps = 0
        self._ticks = 0
        self._begin_action()

    def _begin_action(self) -> None:
        """These say what has happened during the last `await`."""
        self.cues = []  # type: list[str]
        self.buttons = []  # type: list[str]
        self.rewarded = self.bumped = False

    def drive(self, distance_mm: float, until: "Test" = None) -> Action:
        """Straight on, or back if negative. Gives False if it bumped, or `until()` came true."""
        distance_mm = checks.number(distance_mm, "A distance in mm", -_FURTHEST, _FURTHEST)
        return Action(self._act, checked_test(until), False, self.motion.drive, distance_mm)

    def turn(self, angle_deg: float, until: "Test" = None) -> Action:
        """On the spot: right, or left if negative. Gives False if it did not get round."""
        angle_deg = checks.number(angle_deg, "An angle in degrees", -_FURTHEST, _FURTHEST)
        return Action(self._act, checked_test(until), False, self.motion.turn, angle_deg)

    def wait(self, seconds: "float | None" = None, until: "Test" = None) -> Action:
        """Stand still, for ever if no time is given. Gives True if `until()` came true."""
        seconds = math.inf if seconds is None else checks.seconds(seconds)
        return Action(self._act, checked_test(until), True, self._hold, STILL, seconds)

    def wheels(
        self, left_mm_s: float, right_mm_s: float, seconds: float = 0, until: "Test" = None
    ) -> Action:
        """Run each wheel at its own speed. Gives True if `until()` came true."""
        mm_a_degree = math.pi * self.settings.wheel_mm / 360
        speeds = tuple(
            round(checks.number(speed, "A speed in mm/s", -_TOP_MM_S, _TOP_MM_S) / mm_a_degree)
            for speed in (left_mm_s, right_mm_s)
        )
        seconds = checks.seconds(seconds)
        return Action(self._act, checked_test(until), True, self._hold, speeds, seconds)

    def arm(self, angle_deg: float, speed_dps: float = 300) -> Action:
        """Turn the third motor by an angle. Gives False if something held it back."""
        angle_deg = checks.number(angle_deg, "An angle in degrees", -_FURTHEST, _FURTHEST)
        speed_dps = checks.number(speed_dps, "A speed in degrees a second", 10, _TOP_DPS)
        return Action(self._act, None, None, self._turn_arm, angle_deg, speed_dps)

    def listen(self) -> Action:
        """Stand still and give a range that is free of stray echoes, or None for no echo."""
        return Action(self._act, None, None, self.motion.listen)

    def do(self, awaitable: "Any", until: "Test") -> Action:
        """Await something else, such as a function of your own, but only until `until()`."""
        if not hasattr(awaitable, "__await__"):
            raise AnimatError("Give do() the call of an async function, such as dance(robot).")
        return Action(self._act, checked_test(until), None, awaitable.__await__)

    def _act(self, until: "Test", if_cut: "Any", move: "Any", *arguments: "Any") -> "Move":
        self._begin_action()
        began, steps = self._ticks, move(*arguments)
        result = yield from (cut_short(steps, until, if_cut) if until else steps)
        if self._ticks == began:  # So that a loop that awaits always lets time pass.
            yield STILL
        return result

    def _hold(self, speeds: "tuple[int, int]", seconds: float) -> "Move":
        end = self.t + seconds - 1e-6
        yield speeds
        while self.t < end:
            yield speeds
        return False

    def _turn_arm(self, angle_deg: float, speed_dps: float) -> "Move":
        if self.reading.arm_deg is None:
            raise AnimatError("There is no third motor. Plug one in, or simulate with --kit arm.")
        target, sign = self.reading.arm_deg + angle_deg, math.copysign(1, angle_deg)
        deadline = self.t + 2 * abs(angle_deg) / speed_dps + 2
        try:
            while self.t < deadline and self.reading.arm_deg is not None:
                left = sign * (target - self.reading.arm_deg)
                if left < _ARM_CLOSE_DEG:
                    return True
                speed = min(speed_dps, max(_ARM_CREEP_DPS, left * _ARM_BRAKING))
                self.arm_dps = int(sign * speed)
                yield STILL
            return False
        finally:
            self.arm_dps = 0
