"""Finds out which motor is on which side, and which way each one drives the robot.

The robot runs its motors together, and then against each other. One of the two moves is straight,
and the other is a spin. The gyro and the sonar say which way each went, and a person says if
they cannot. Only a person can tell swapped motors from a gyro that is upside down.
"""

import math

from animat.errors import AnimatError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import Any

    from animat_robot.console.guide import Guide, Step
    from animat_robot.devices.motors import Motors

_TOGETHER, _AGAINST = (1, 1), (1, -1)
_SPEED_DPS, _MOVE_S, _LOOK_S = 150, 0.8, 0.8
_SPUN_DEG = 12
_SIGN = {"up": 1, "down": -1, "right": 1, "left": -1}
_WATCH = ("Watch it move.",)
_QUESTION = ("How did it move?", "UP: forwards", "DOWN: backwards", "LEFT, RIGHT: it spun")


class Wiring:
    """Run `check`. `signs` and `swapped` then say how the wiring differs from the settings."""

    def __init__(self, guide: "Guide", wheel_mm: float, patience_s: float) -> None:
        self.signs = (1, 1)  # Of the motors now taken for the left and the right.
        self.swapped = False
        self.gyro_trouble = ""
        self.unchecked = []  # type: list[str]
        self._guide, self._patience_s = guide, patience_s
        self._travel_mm = _SPEED_DPS * _MOVE_S * math.pi * wheel_mm / 360

    def check(self) -> "Generator[Step, None, None]":
        together = yield from self._try(_TOGETHER)
        against = yield from self._try(_AGAINST)
        has_gyro = self._guide.reading.gyro_deg is not None
        spun = [abs(swing) > _SPUN_DEG for swing, _ in (together, against)]
        if has_gyro and spun[0] == spun[1]:
            has_gyro, self.gyro_trouble = False, "The gyro does not follow a turn. Replace it."
        answer = None
        if has_gyro:
            mirrored = spun[0]
        elif bool(together[1]) != bool(against[1]):
            mirrored = bool(against[1])
        else:
            answer = yield from self._ask(_TOGETHER, ("up", "down", "left", "right"))
            mirrored = answer in ("left", "right")
            together = against = (0, 0)
        run, spin = (_AGAINST, _TOGETHER) if mirrored else (_TOGETHER, _AGAINST)
        (_, forward), (swing, _) = (against, together) if mirrored else (together, against)
        by_gyro = (1 if swing > 0 else -1) if has_gyro else 0
        clockwise = 0
        if answer and mirrored:
            clockwise = _SIGN[answer]
        elif answer:
            forward = _SIGN[answer]
        if not forward:
            forward = _SIGN.get((yield from self._ask(run, ("up", "down"))), 0)
        if not clockwise and (not forward or by_gyro != forward):
            clockwise = _SIGN.get((yield from self._ask(spin, ("left", "right"))), 0)
        self._conclude(run, forward, clockwise, by_gyro)

    def _conclude(self, run: "tuple[int, int]", forward: int, clockwise: int, by_gyro: int) -> None:
        """In both moves the first motor ran the same way. A 0 is something that is not known."""
        if not forward:
            self.unchecked.append("that it drives forwards")
            forward = 1 if run == _TOGETHER else clockwise or by_gyro or 1
        self.signs = run[0] * forward, run[1] * forward
        self.swapped = clockwise == -forward
        if clockwise and by_gyro == -clockwise:
            self.gyro_trouble = "The gyro is upside down. Turn its arrows up."
        elif not clockwise and by_gyro == -forward:
            self.gyro_trouble = (
                "The gyro and the motors disagree: the motors are swapped or reversed, or the "
                "gyro is upside down. Try again, and answer with the brick's buttons."
            )
        elif not (clockwise or by_gyro):
            self.unchecked.append("which motor is on which side")

    def settings(self, motors: "Motors") -> "dict[str, Any]":
        """What robot.ini must say to put the wiring right. Empty if it is right."""
        if self.signs == (1, 1) and not self.swapped:
            return {}
        left, right = motors.left.sign * self.signs[0], motors.right.sign * self.signs[1]
        values = {}  # type: dict[str, Any]
        if self.swapped and motors.left.socket and motors.right.socket:
            left, right = right, left
            values.update(left=motors.right.socket.port, right=motors.left.socket.port)
        values["reversed"] = left < 0 and right < 0
        values["mirrored"] = "none" if left == right else "left" if left < 0 else "right"
        return values

    def faults(self) -> "list[str]":
        found = ["The motors were swapped."] if self.swapped else []
        if self.signs != (1, 1):
            found.append("It drove backwards." if sum(self.signs) else "A motor was mirrored.")
        return found

    def _try(self, move: "tuple[int, int]") -> "Generator[Step, None, tuple[int, int]]":
        """Make a move each way. Gives the gyro's swing, and 1 or -1 if it went forwards or back."""
        middle_mm = yield from self._look()
        before = self._guide.reading
        yield from self._move(move, 1)
        first_mm = yield from self._look()
        after = self._guide.reading
        for side, turned in (
            ("left", after.left_deg - before.left_deg),
            ("right", after.right_deg - before.right_deg),
        ):
            if abs(turned) < _SPEED_DPS * _MOVE_S / 3:
                raise AnimatError(
                    "The {} motor hardly turns. Free its wheel, or change its cable.".format(side)
                )
        yield from self._move(move, -2)
        last_mm = yield from self._look()
        yield from self._move(move, 1)
        # A spin may change the range too, but not evenly to both sides.
        steps = [
            (a - b) / self._travel_mm for a, b in ((middle_mm, first_mm), (last_mm, middle_mm))
        ]
        forward = sum(sign for sign in (1, -1) if all(0.6 < sign * step < 1.5 for step in steps))
        return (after.gyro_deg or 0) - (before.gyro_deg or 0), forward

    def _ask(
        self, move: "tuple[int, int]", answers: "tuple[str, ...]"
    ) -> "Generator[Step, None, str]":
        """Show a move, and wait for a button. After one silence, nobody is asked again."""
        if not self._patience_s:
            return ""
        yield from self._look()
        yield from self._move(move, 1)
        until, answer = self._guide.reading.t + self._patience_s, ""
        while not answer and self._guide.reading.t < until:
            yield 0, 0, _QUESTION
            answer = next((each for each in self._guide.reading.buttons if each in answers), "")
        if not answer:
            self._patience_s = 0
        yield from self._look()  # The finger leaves the button.
        yield from self._move(move, -1)
        return answer

    def _move(self, move: "tuple[int, int]", times: int) -> "Generator[Step, None, object]":
        speed = _SPEED_DPS if times > 0 else -_SPEED_DPS
        return self._guide.hold(abs(times) * _MOVE_S, (speed * move[0], speed * move[1], _WATCH))

    def _look(self) -> "Generator[Step, None, int]":
        """Stand, and give the median of the last ranges; 0 for no echo."""
        readings = yield from self._guide.hold(_LOOK_S, (0, 0, _WATCH))
        ranges = sorted(reading.range_mm or 0 for reading in readings[-5:])
        return int(ranges[len(ranges) // 2])
