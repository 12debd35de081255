"""Two motors with ramps, wheels that err, and walls that jam the rover and never guide it."""

from collections import deque
from math import ceil, cos, inf, pi, sin, sqrt
from random import Random
from typing import NamedTuple

from animat_desktop.maze import Maze
from animat_desktop.sim.noise import Noise
from animat_robot.navigation.geometry import QUARTER, touches_wall
from animat_robot.settings import Settings

TOP_DPS = 800.0
RAMP_DPS_PER_S = 2000.0
LONGEST_STEP_S = 0.08
STALL_AFTER_S = 0.1
ONE_CONTACT_S = 0.3  # Jams closer together than this are one scrape.


class Pose(NamedTuple):
    """The axle: x east and y south of cell (0, 0), in mm; radians clockwise from north."""

    x: float
    y: float
    heading: float


class Chassis:
    def __init__(self, maze: Maze, settings: Settings, noise: Noise, rng: Random) -> None:
        self.t = 0.0
        self.pose = Pose(0.0, 0.0, 0.0)
        self.left_deg = self.right_deg = 0.0
        self.left_dps = self.right_dps = 0.0
        self.wanted_dps = (0.0, 0.0)
        self.wall_contacts = 0
        self.grips = False  # Whether a jam stalls the wheels. If not, they slip and count on.
        self._maze, self._noise, self._rng = maze, noise, rng
        self._cell_mm: float = settings.cell_mm
        self._mm_per_deg: float = pi * settings.wheel_mm / 360
        self._track_mm: float = settings.track_mm
        self._turn_scale = 1 + rng.uniform(-1, 1) * noise.turn_bias
        self._curvature = rng.uniform(-1, 1) * noise.wheel_bias / self._track_mm
        self._run_scale: float | None = None
        self._jammed_at: float | None = None
        self._touched_at = -inf
        self._past: deque[tuple[float, Pose]] = deque(maxlen=64)

    def put(self, pose: Pose) -> None:
        self.pose, self._jammed_at = pose, None
        self._past.clear()

    def fits(self, x: float, y: float, heading: float) -> bool:
        return not touches_wall(self._maze.is_free, self._cell_mm, x, y, heading)

    @property
    def stalled(self) -> bool:
        if not self.grips or self._jammed_at is None or self.wanted_dps == (0, 0):
            return False
        return self.t - self._jammed_at > STALL_AFTER_S

    @property
    def nose_pressed(self) -> bool:
        """Pushing into a wall with the front, where the touch sensor is."""
        return self._jammed_at is not None and self.left_dps > 0 and self.right_dps > 0

    def advance(self, dt: float) -> None:
        if not (self.left_dps or self.right_dps) and self.wanted_dps == (0, 0):
            self._past.append((self.t, self.pose))
            self.t += dt
            return
        steps = ceil(dt / LONGEST_STEP_S)
        for _ in range(steps):
            self._past.append((self.t, self.pose))
            self._step(dt / steps)

    def _step(self, dt: float) -> None:
        self.t += dt
        self.left_dps, left = _ramp(self.left_dps, self.wanted_dps[0], dt)
        self.right_dps, right = _ramp(self.right_dps, self.wanted_dps[1], dt)
        if not (left or right):
            return
        pose = self._moved((left + right) / 2 * self._mm_per_deg, (left - right) * self._mm_per_deg)
        if self.fits(*pose) or not self.fits(*self.pose):  # A wall built on it does not hold it.
            self.pose, self._jammed_at = pose, None
        else:
            if self._jammed_at is None:
                self._jammed_at = self.t
                self.wall_contacts += self.t - self._touched_at > ONE_CONTACT_S
            self._touched_at = self.t
            if self.grips:
                return
        self.left_deg += left
        self.right_deg += right

    def _moved(self, forward_mm: float, lead_mm: float) -> Pose:
        noise, gauss = self._noise, self._rng.gauss
        turn = lead_mm / self._track_mm
        if abs(forward_mm) <= abs(lead_mm) / 2:
            self._run_scale = None
        elif self._run_scale is None:
            self._run_scale = gauss(1, noise.distance_sd)
        forward_mm *= self._run_scale or 1
        if turn:
            turn = gauss(turn * self._turn_scale, noise.quarter_turn_sd * sqrt(abs(turn) / QUARTER))
        turn += forward_mm * self._curvature
        x, y, heading = self.pose
        midway = heading + turn / 2
        return Pose(x + forward_mm * sin(midway), y - forward_mm * cos(midway), heading + turn)

    def pose_at(self, t: float) -> Pose:
        """Where it was a moment ago, which is what a late reading tells of."""
        later_t, later = self.t, self.pose
        for earlier_t, earlier in reversed(self._past):
            if earlier_t <= t < later_t:
                share = (t - earlier_t) / (later_t - earlier_t)
                return Pose(
                    earlier.x + (later.x - earlier.x) * share,
                    earlier.y + (later.y - earlier.y) * share,
                    earlier.heading + (later.heading - earlier.heading) * share,
                )
            later_t, later = earlier_t, earlier
        return later


def _ramp(speed: float, wanted: float, dt: float) -> tuple[float, float]:
    """A motor's speed after `dt`, and the degrees that it turned."""
    if speed == wanted:
        return speed, speed * dt
    needs_s = abs(wanted - speed) / RAMP_DPS_PER_S
    if needs_s <= dt:
        return wanted, wanted * dt - (wanted - speed) * needs_s / 2
    reached = speed + (wanted - speed) * dt / needs_s
    return reached, (speed + reached) / 2 * dt
