"""Moves on an open floor, measured by the wheels alone.

A move is a generator that yields the wheel speeds of each tick, so moves chain with `yield from`.
"""

import math

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from animat_robot.body import Reading
    from animat_robot.settings import Settings

    Move = Iterator[tuple[int, int]]

STILL = (0, 0)

_BRAKING = 4.0  # Near its end a move's speed is what remains, times this each second.
_CREEP_DPS = 40
_CLOSE_DEG = 3
_SPARE_S = 2.0  # A move may take twice its due time, and this much more.


class Mover:
    def __init__(self, settings: "Settings") -> None:
        self._settings = settings
        self._mm_per_deg = math.pi * settings.wheel_mm / 360
        self._reading = None  # type: Reading | None
        self._t = 0.0
        self._east_mm = self._north_mm = self._heading = 0.0
        self._ahead = self._round = 0.0  # Wheel degrees: forward, and clockwise on the spot.

    def update(self, reading: "Reading") -> None:
        """Call each tick, before the move under way is advanced."""
        before, self._reading, self._t = self._reading or reading, reading, reading.t
        left, right = reading.left_deg - before.left_deg, reading.right_deg - before.right_deg
        if left or right:
            self._ahead += (left + right) / 2
            self._round += (left - right) / 2
            self._heading += (left - right) * self._mm_per_deg / self._settings.track_mm
            distance_mm = (left + right) / 2 * self._mm_per_deg
            self._east_mm += distance_mm * math.sin(self._heading)
            self._north_mm += distance_mm * math.cos(self._heading)

    def telemetry(self) -> "dict[str, float]":
        """The pose by odometry, in cells from where the task began."""
        cell_mm = self._settings.cell_mm
        return {
            "row": round(-self._north_mm / cell_mm, 2),
            "col": round(self._east_mm / cell_mm, 2),
            "heading": round(math.degrees(self._heading)) % 360,
        }

    def wait(self, seconds: float) -> "Move":
        until = self._t + seconds
        while self._t < until:
            yield STILL

    def straight(self, distance_mm: float) -> "Move":
        return self._go(distance_mm / self._mm_per_deg, turning=False)

    def turn(self, angle_deg: float) -> "Move":
        arc_mm = math.radians(angle_deg) * self._settings.track_mm / 2
        return self._go(arc_mm / self._mm_per_deg, turning=True)

    def _go(self, wheel_deg: float, turning: bool) -> "Move":
        top_dps = self._settings.speed_mm_s / self._mm_per_deg * (0.7 if turning else 1.0)
        deadline = self._t + 2 * abs(wheel_deg) / top_dps + _SPARE_S
        sign = 1 if wheel_deg > 0 else -1
        target = (self._round if turning else self._ahead) + wheel_deg
        while self._t < deadline and not (self._reading and self._reading.stalled):
            remaining = sign * (target - (self._round if turning else self._ahead))
            if remaining < _CLOSE_DEG:
                break
            speed = sign * int(min(top_dps, max(_CREEP_DPS, remaining * _BRAKING)))
            yield speed, -speed if turning else speed
        yield STILL
