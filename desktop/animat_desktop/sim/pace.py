"""Holds a simulation to the wall clock."""

import time

from animat_robot.body import TICK_S

MIN_SPEED, MAX_SPEED = 0.25, 50  #: Robot seconds to a second.
_SHORTEST_WAIT_S, _MOST_LATE_S = 0.02, 0.15


class Pace:
    """A computer that falls behind slows the ticks, and skips none."""

    def __init__(self) -> None:
        self._due = time.monotonic()

    def wait_s(self, speed: float) -> float:
        """How long to wait before the next tick. Very short waits are added up."""
        now = time.monotonic()
        self._due = max(self._due + TICK_S / speed, now - _MOST_LATE_S)
        return self._due - now if self._due - now > _SHORTEST_WAIT_S else 0.0
