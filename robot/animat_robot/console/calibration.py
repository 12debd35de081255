"""Measures the wheel size and the track width, with a tape and a person's eye.

The robot drives what it takes for a metre, and spins what it takes for three turns. Each time the
person nudges it on to the true mark, and the wheel counts then tell the true figure.
"""

import math

from animat.errors import AnimatError
from animat_robot.settings import convert

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator

    from animat_robot.body import Reading

    #: Wheel speeds, and what the screen says.
    Step = tuple[int, int, tuple[str, ...]]

RUN_MM = 1000
TURNS = 3
_DRIVE_DPS, _SPIN_DPS, _NUDGE_DPS = 250, 160, 40
_SETTLE_S = 0.5
_TOO_NEAR_MM = 100


class Calibration:
    """`step` gives None at the end. If it went well, `measured` then has the settings."""

    def __init__(self, wheel_mm: float, track_mm: float) -> None:
        self.measured = {}  # type: dict[str, float]
        self.verdict = ""
        self._steps = self._guide(wheel_mm, track_mm)

    def step(self, reading: "Reading", held: "set[str]") -> "Step | None":
        self._reading, self._held = reading, held
        try:
            if reading.faults or reading.stalled:
                raise AnimatError("A wheel is stuck." if reading.stalled else reading.faults[0])
            return next(self._steps, None)
        except AnimatError as error:
            self.verdict = "Not calibrated. {}".format(error)
            return None

    def _guide(self, wheel_mm: float, track_mm: float) -> "Generator[Step, None, None]":
        yield from self._ask("Stand the axle on a mark. Put a second mark 100 cm ahead.")
        run_deg = yield from self._measure(
            1,
            RUN_MM * 360 / (math.pi * wheel_mm),
            ("up", "down"),
            "Hold UP or DOWN until the axle is on the second mark.",
        )
        wheel_mm = convert("wheel_mm", round(RUN_MM * 360 / (math.pi * run_deg), 2))
        yield from self._ask("Line the robot up with a straight edge. It will spin three times.")
        spin_deg = yield from self._measure(
            -1,
            TURNS * 360 * track_mm / wheel_mm,
            ("right", "left"),
            "Hold LEFT or RIGHT until it has made exactly three turns.",
        )
        track_mm = convert("track_mm", round(spin_deg * wheel_mm / (TURNS * 360), 1))
        self.measured = {"wheel_mm": wheel_mm, "track_mm": track_mm}
        self.verdict = "Wheel {} mm, track {} mm.".format(wheel_mm, track_mm)

    def _ask(self, text: str) -> "Generator[Step, None, None]":
        while True:
            yield 0, 0, (text, "ENTER: go", "LEFT: cancel")
            if "left" in self._reading.buttons:
                raise AnimatError("It was cancelled.")
            if "enter" in self._reading.buttons:
                break
        yield from self._settle()  # The finger leaves the button.

    def _measure(
        self, right_sign: int, guess_deg: float, nudges: "tuple[str, str]", text: str
    ) -> "Generator[Step, None, float]":
        """The degrees that the wheels really need. With `right_sign` -1 the robot spins."""
        began = self._reading
        speed = _DRIVE_DPS if right_sign > 0 else _SPIN_DPS

        def turned() -> float:
            now = self._reading
            left_deg, right_deg = now.left_deg - began.left_deg, now.right_deg - began.right_deg
            return float(left_deg + right_sign * right_deg) / 2

        near = 0
        while turned() < guess_deg:
            yield speed, right_sign * speed, ("Any button stops.",)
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
            yield speed, right_sign * speed, (text, "ENTER: it is there")
        yield from self._settle()
        return max(1.0, turned())

    def _settle(self) -> "Generator[Step, None, None]":
        until = self._reading.t + _SETTLE_S
        while self._reading.t < until:
            yield 0, 0, ()
