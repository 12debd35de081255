"""Checks the motors' wiring, then measures the wheel size and the track width.

The robot drives what it takes for a metre, and spins what it takes for three turns. Each time the
person nudges it on to the true mark, and the wheel counts then tell the true figure.
"""

import math

from animat.errors import AnimatError
from animat_robot.console.wiring import Wiring
from animat_robot.settings import convert

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import Any  # noqa: F401

    from animat_robot.body import Reading
    from animat_robot.console.wiring import Step
    from animat_robot.devices.motors import Motors

RUN_MM = 1000
TURNS = 3
#: The wheels and track of LEGO's usual base in each kit, by the button that chooses them.
KITS = {"up": (56.0, 104.0), "down": (43.2, 128.0)}
_DRIVE_DPS, _SPIN_DPS, _NUDGE_DPS = 250, 160, 40
_SETTLE_S = 0.5
_TOO_NEAR_MM = 100


class Calibration:
    """`step` gives None at the end. `measured` then has the settings that were found."""

    def __init__(self, motors: "Motors", wheel_mm: float, track_mm: float) -> None:
        self.measured = {}  # type: dict[str, Any]
        self.verdict = ""
        self._motors = motors
        self._wiring = Wiring(lambda: self._reading, wheel_mm, float("inf"))
        self._steps = self._guide(wheel_mm, track_mm)

    def step(self, reading: "Reading", held: "set[str]") -> "Step | None":
        self._reading, self._held = reading, held
        try:
            if reading.faults or reading.stalled:
                raise AnimatError("A wheel is stuck." if reading.stalled else reading.faults[0])
            step = next(self._steps, None)
        except AnimatError as error:
            step, self.verdict = None, "Not calibrated. {}".format(error)
        if step is None:
            said = self.verdict, self._wiring.describe(), self._wiring.gyro_trouble
            self.verdict = " ".join(filter(None, said))
        return step

    def _guide(self, wheel_mm: float, track_mm: float) -> "Generator[Step, None, None]":
        yield from self._ask("It will make two small moves.", "ENTER: go")
        yield from self._wiring.check()
        changes = self._wiring.settings(self._motors)
        if changes:  # They are kept even if the rest is cancelled.
            self.measured = dict(changes, wheel_mm=wheel_mm, track_mm=track_mm)
        choice = yield from self._ask("UP: Education wheels", "DOWN: Home wheels", "ENTER: measure")
        if choice in KITS:
            wheel_mm, track_mm = KITS[choice]
        else:
            wheel_mm, track_mm = yield from self._measure_both(wheel_mm, track_mm)
        self.measured.update(wheel_mm=wheel_mm, track_mm=track_mm)
        self.verdict = "Wheel {} mm, track {} mm.".format(wheel_mm, track_mm)

    def _measure_both(
        self, wheel_mm: float, track_mm: float
    ) -> "Generator[Step, None, tuple[float, float]]":
        yield from self._ask("Stand the axle on a mark. Put another 100 cm ahead.", "ENTER: go")
        run_deg = yield from self._measure(
            1,
            RUN_MM * 360 / (math.pi * wheel_mm),
            ("up", "down"),
            "Hold UP or DOWN until the axle is on the second mark.",
        )
        wheel_mm = convert("wheel_mm", round(RUN_MM * 360 / (math.pi * run_deg), 2))
        yield from self._ask("Line the robot up with a straight edge. It will spin.", "ENTER: go")
        spin_deg = yield from self._measure(
            -1,
            TURNS * 360 * track_mm / wheel_mm,
            ("right", "left"),
            "Hold LEFT or RIGHT until it has made exactly three turns.",
        )
        return wheel_mm, convert("track_mm", round(spin_deg * wheel_mm / (TURNS * 360), 1))

    def _ask(self, *lines: str) -> "Generator[Step, None, str]":
        """Wait for one of the buttons that the lines name."""
        while True:
            yield 0, 0, (*lines, "LEFT: cancel")
            for button in self._reading.buttons:
                if button == "left":
                    raise AnimatError("It was cancelled.")
                if any(line.startswith(button.upper() + ":") for line in lines):
                    yield from self._settle()  # The finger leaves the button.
                    return button

    def _measure(
        self, right_sign: int, guess_deg: float, nudges: "tuple[str, str]", text: str
    ) -> "Generator[Step, None, float]":
        """The degrees that the wheels really need. With `right_sign` -1 the robot spins."""
        began = self._reading
        speed = _DRIVE_DPS if right_sign > 0 else _SPIN_DPS
        first, second = (
            self._wiring.signs
        )  # The settings are not yet put right, so we allow for it.
        if self._wiring.swapped:
            first *= right_sign
        else:
            second *= right_sign

        def turned() -> float:
            now = self._reading
            left_deg, right_deg = now.left_deg - began.left_deg, now.right_deg - began.right_deg
            return float(first * left_deg + second * right_deg) / 2

        near = 0
        while turned() < guess_deg:
            yield first * speed, second * speed, ("Any button stops.",)
            now = self._reading
            near = near + 1 if right_sign > 0 and (now.range_mm or RUN_MM) < _TOO_NEAR_MM else 0
            if now.buttons:
                break
            if near > 2 or now.bumped or now.t - began.t > 2 * guess_deg / speed:
                raise AnimatError("Something is in the way.")
        yield from self._settle()
        while "enter" not in self._reading.buttons:
            down = self._held.union(self._reading.buttons)
            speed = _NUDGE_DPS * ((nudges[0] in down) - (nudges[1] in down))
            yield first * speed, second * speed, (text, "ENTER: it is there")
        yield from self._settle()
        return max(1.0, turned())

    def _settle(self) -> "Generator[Step, None, None]":
        until = self._reading.t + _SETTLE_S
        while self._reading.t < until:
            yield 0, 0, ()
