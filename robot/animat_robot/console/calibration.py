"""Checks the motors' wiring, then measures the wheel size and the track width.

The robot drives what it takes for a metre, and spins what it takes for three turns. Each time the
person nudges it on to the true mark, and the wheel counts then tell the true figure.
"""

import math

from animat.errors import AnimatError
from animat_robot.console.guide import LET_GO_S, Guide
from animat_robot.console.wiring import Wiring
from animat_robot.devices.motors import Motors
from animat_robot.settings import convert

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator, Iterator

    from animat_robot.console.guide import Step

RUN_MM = 1000
TURNS = 3
#: The wheels and track of LEGO's usual base in each kit, by the button that chooses them.
KITS = {"up": (56.0, 104.0), "down": (43.2, 128.0)}
_DRIVE_DPS, _SPIN_DPS, _NUDGE_DPS = 250, 160, 40
_TOO_NEAR_MM = 100


def calibrate(guide: Guide, motors: Motors, wheel_mm: float, track_mm: float) -> "Iterator[Step]":
    wiring = Wiring(guide, wheel_mm, math.inf)
    yield from guide.ask("It will make two small moves.", "ENTER: go")
    yield from wiring.check()
    guide.findings = [*wiring.faults(), wiring.gyro_trouble]
    changes = wiring.settings(motors)
    if changes:  # They are kept even if the rest is cancelled.
        guide.measured = dict(changes, wheel_mm=wheel_mm, track_mm=track_mm)
    choice = yield from guide.ask("UP: Education wheels", "DOWN: Home wheels", "ENTER: measure")
    if choice in KITS:
        wheel_mm, track_mm = KITS[choice]
    else:
        yield from guide.ask("Stand the axle on a mark. Put another 100 cm ahead.", "ENTER: go")
        run_deg = yield from _measure(guide, wiring, 1, RUN_MM * 360 / (math.pi * wheel_mm))
        wheel_mm = convert("wheel_mm", round(RUN_MM * 360 / (math.pi * run_deg), 2))
        yield from guide.ask("Line the robot up with a straight edge. It will spin.", "ENTER: go")
        spin_deg = yield from _measure(guide, wiring, -1, TURNS * 360 * track_mm / wheel_mm)
        track_mm = convert("track_mm", round(spin_deg * wheel_mm / (TURNS * 360), 1))
    guide.measured.update(wheel_mm=wheel_mm, track_mm=track_mm)
    guide.findings.insert(0, "Wheel {} mm, track {} mm.".format(wheel_mm, track_mm))


def _measure(
    guide: Guide, wiring: Wiring, right_sign: int, guess_deg: float
) -> "Generator[Step, None, float]":
    """The degrees that the wheels really need. With `right_sign` -1 the robot spins."""
    if right_sign > 0:
        speed, more, less = _DRIVE_DPS, "up", "down"
        text = "Hold UP or DOWN until the axle is on the second mark."
    else:
        speed, more, less = _SPIN_DPS, "right", "left"
        text = "Hold LEFT or RIGHT until it has made exactly three turns."
    first, second = wiring.signs  # The settings are not yet put right, so we allow for it.
    if wiring.swapped:
        first *= right_sign
    else:
        second *= right_sign
    began, near = guide.reading, 0

    def turned() -> float:
        now = guide.reading
        left_deg, right_deg = now.left_deg - began.left_deg, now.right_deg - began.right_deg
        return float(first * left_deg + second * right_deg) / 2

    while turned() < guess_deg:
        yield first * speed, second * speed, ("Any button stops.",)
        now = guide.reading
        near = near + 1 if right_sign > 0 and (now.range_mm or RUN_MM) < _TOO_NEAR_MM else 0
        if now.buttons:
            break
        if near > 2 or now.bumped or now.stalled or now.t - began.t > 2 * guess_deg / speed:
            raise AnimatError("Something is in the way.")
    yield from guide.hold(LET_GO_S)
    while "enter" not in guide.reading.buttons:
        down = guide.held.union(guide.reading.buttons)
        speed = _NUDGE_DPS * ((more in down) - (less in down))
        yield first * speed, second * speed, (text, "ENTER: it is there")
        if guide.reading.stalled:
            raise AnimatError("A wheel is stuck.")
    yield from guide.hold(LET_GO_S)
    return max(1.0, turned())
