"""A particle filter, which finds the pose again after the rover may have touched a wall.

It assumes little. A rover that meets a wall may jam, slide or be turned. A wall is sure to answer
only when it is faced nearly squarely; at a slant it may answer, or not.
"""

from math import cos, exp, floor, radians, sin, sqrt
from random import Random

from animat_robot.floors.chart import FREE, WALL
from animat_robot.floors.grid import QUARTER, STEPS
from animat_robot.motion import STILL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import Any

    from animat_robot.floors.grid import Cell
    from animat_robot.floors.walls.outline import Outline
    from animat_robot.motion import Move

    # x, y, the heading, and bits that guess which of the uncharted cells are walls.
    Particle = tuple[float, float, float, int]

_COUNT = 108  # With 90 to 200, searches succeed equally often.
_CHECKS_A_TICK = 18  # Of one pose against the walls. tests/benchmarks/brick.py counts the ticks.
_STRIDE_MM, _STRIDE = 60.0, radians(26)
_JITTER_MM, _JITTER = 10.4, radians(4.15)  # The width of the uniform noise of each move.
_SLIDES = 0.4  # The share of contacts that do not jam.
_GIVE_MM = 12.0  # A box may stand back from its grid line by this much.
_RANGE_SD_MM, _FAR_SD_MM = 15.0, 30.0
_SQUARE, _GLANCING = radians(20), radians(60)  # A wall is sure to answer; it is sure not to.
# The likelihoods of a range that nothing explains, and of a near one that an edge may explain.
_WILD, _EDGE = 0.005, 0.2
_DOOR_MOVED = 0.1  # The chance that the surprise was no more than that.
_WIDE = 6.5  # Standard deviations.
_KNOWN_WALL, _DOOR_IS_WALL = 1 << 25, 1 << 26


class _Walls(dict):  # type: ignore[type-arg]
    """For each cell, the bit that a particle has set if it takes that cell for a wall."""

    def __init__(self, charted: "Callable[[Cell], str | None]", door: "Cell") -> None:
        self._charted = charted
        if charted(door):
            self[door] = _DOOR_IS_WALL

    def __missing__(self, cell: "Cell") -> int:
        state, guess = self._charted(cell), 1 << (cell[0] % 5 * 5 + cell[1] % 5)
        self[cell] = bit = _KNOWN_WALL if state == WALL else 0 if state == FREE else guess
        return bit


def _shares(items: "Sequence[Any]", checks_each: float) -> "Iterator[Sequence[Any]]":
    """As many at a time as a tick can deal with."""
    count = max(1, int(_CHECKS_A_TICK / checks_each))
    return (items[first : first + count] for first in range(0, len(items), count))


class ParticleFilter:
    """Its work is spread over ticks, so each step of it is a move in which the wheels rest."""

    def __init__(
        self,
        outline: "Outline",
        charted: "Callable[[Cell], str | None]",
        door: "Cell",
        offset_mm: float,
        seed: int,
    ) -> None:
        self._outline, self._offset_mm = outline, offset_mm
        self._walls, self._rng = _Walls(charted, door), Random(seed)
        self._door_was_wall = charted(door) == WALL
        self._particles = []  # type: list[Particle]
        self.fit = 1.0  # How well the last range fitted, from 0 to 1.

    def scatter(
        self, x: float, y: float, heading: float, sd_x: float, sd_y: float, sd: float
    ) -> "Move":
        """The Kalman filter has just been wrong, so its error may be a large one."""
        rng = self._rng
        for share in _shares(range(_COUNT), 1.5):
            yield STILL
            for _ in share:
                guesses = rng.getrandbits(25) | _KNOWN_WALL
                if self._door_was_wall != (rng.random() < _DOOR_MOVED):
                    guesses |= _DOOR_IS_WALL
                east, south = (_WIDE * (rng.random() - rng.random()) for _ in "xy")
                spot = x + sd_x * east, y + sd_y * south
                self._particles.append((*spot, rng.gauss(heading, 2 * sd), guesses))

    def _depth(self, x: float, y: float, heading: float, guesses: int) -> "tuple[float, float]":
        """How far east and south the rover must be pushed to bring its corners out of the walls."""
        outline, walls = self._outline, self._walls
        size = outline.cell_mm
        row, col = floor(y / size + 0.5), floor(x / size + 0.5)
        x, y, half = x - col * size, y - row * size, size / 2  # From the centre of its cell.
        free = 0.0 if walls[row, col] & guesses else half
        east, north = sin(heading), cos(heading)
        right_x, right_y = outline.half_width_mm * north, outline.half_width_mm * east
        for ahead in outline.ends_mm:
            end_x, end_y = x + ahead * east, y - ahead * north
            for at_x, at_y in (
                (end_x + right_x, end_y + right_y),
                (end_x - right_x, end_y - right_y),
            ):
                if -free < at_x < free and -free < at_y < free:
                    continue
                down, right = (at_y > half) - (at_y < -half), (at_x > half) - (at_x < -half)
                if walls[row + down, col + right] & guesses:
                    push_x = right * size + (half if x > right * size else -half) - at_x
                    push_y = down * size + (half if y > down * size else -half) - at_y
                    return (push_x, 0.0) if abs(push_x) < abs(push_y) else (0.0, push_y)
        return 0.0, 0.0

    def move(self, ahead_mm: float, turned: float) -> "Move":
        strides = range(int(max(abs(ahead_mm) / _STRIDE_MM, abs(turned) / _STRIDE)) + 1)
        step_mm, step = ahead_mm / len(strides), turned / len(strides)
        moved, random, depth = [], self._rng.random, self._depth
        for share in _shares(self._particles, len(strides) + 0.3):
            yield STILL
            for x, y, heading, guesses in share:
                x, y = x + (random() - 0.5) * _JITTER_MM, y + (random() - 0.5) * _JITTER_MM
                heading += (random() - 0.5) * _JITTER
                slides, give_mm = random() < _SLIDES, _GIVE_MM * random()
                for _ in strides:
                    to_x, to_y = x + step_mm * sin(heading), y - step_mm * cos(heading)
                    push_x, push_y = depth(to_x, to_y, heading + step, guesses)
                    if -give_mm <= push_x + push_y <= give_mm:
                        x, y, heading = to_x, to_y, heading + step
                    elif slides:
                        x, y = to_x + push_x, to_y + push_y
                        heading += step * (1 - random() / 2)
                        if step_mm:  # It is turned to lie along the wall.
                            heading -= ((heading + QUARTER / 2) % QUARTER - QUARTER / 2) * random()
                    else:
                        part = random() * 0.8
                        x, y = x + (to_x - x) * part, y + (to_y - y) * part
                        heading += step * part
                        break
                moved.append((x, y, heading, guesses))
        self._particles = moved

    def _likelihood(self, particle: "Particle", range_mm: "float | None") -> float:
        """Either of the two near walls that it half faces may answer. Or else a far wall may, and
        if the rover is square to that one, the range should end on a grid line."""
        x, y, heading, guesses = particle
        size, sonar_mm = self._outline.cell_mm, self._outline.sonar_mm
        x, y = x + sonar_mm * sin(heading), y - sonar_mm * cos(heading)
        row, col = floor(y / size + 0.5), floor(x / size + 0.5)
        heard, unheard, far_fit = 0.0, 1.0, 0.8
        first, far = floor(heading / QUARTER), range_mm is None or range_mm > size * 0.75
        for side in (first, first + 1):
            down, right = STEPS[side % 4]
            slant = abs(heading - side * QUARTER)
            if slant >= _GLANCING:
                continue
            distance_mm = size / 2 - (x - col * size) * right - (y - row * size) * down
            if far and range_mm and slant < _SQUARE:
                off_grid_mm = (range_mm - distance_mm + size / 2) % size - size / 2
                far_fit = 0.5 + 1.2 * exp(-((off_grid_mm / _FAR_SD_MM) ** 2) / 2)
            if self._walls[row + down, col + right] & guesses:
                answers = min(1.0, (_GLANCING - slant) / (_GLANCING - _SQUARE))
                error = (range_mm or 2 * size) - self._offset_mm - distance_mm
                if error > 0:  # A rough wall answers along the edge of the beam, from further off.
                    error /= 1 + 2 * max(0.0, slant - _SQUARE)
                    unheard *= 1 - answers
                heard += answers * exp(-min(50, (error / _RANGE_SD_MM) ** 2) / 2)
        return _WILD + heard + unheard * (far_fit if far else _EDGE)

    def weigh(self, range_mm: "float | None") -> "Move":
        """Weigh each particle by a range heard at rest, and resample systematically."""
        weights = []  # type: list[float]
        for share in _shares(self._particles, 1.3):
            yield STILL
            weights += [self._likelihood(particle, range_mm) for particle in share]
        yield STILL
        self.fit = gap = sum(weights) / _COUNT
        due, kept = self._rng.random() * gap, []
        for particle, weight in zip(self._particles, weights):
            due -= weight
            while due < 0:
                kept.append(particle)
                due += gap
        self._particles = kept

    def cramped(self, ahead_mm: float) -> float:
        """How far a spin would reach into the walls, on average, after driving `ahead_mm`."""
        size, swing_mm, some = self._outline.cell_mm, self._outline.tail_swing_mm, self._some(12)
        total = 0.0
        for x, y, heading, guesses in some:
            x, y = x + ahead_mm * sin(heading), y - ahead_mm * cos(heading)
            for down, right in STEPS:
                row = floor((y + down * (swing_mm + 10)) / size + 0.5)
                col = floor((x + right * (swing_mm + 10)) / size + 0.5)
                if self._walls[row, col] & guesses:
                    gap_mm = (row * size - y) * down + (col * size - x) * right - size / 2
                    total += swing_mm + 10 - gap_mm
        return total / len(some)

    def blocked(self, turned: float) -> float:
        """The chance that a small turn meets a wall."""
        some = self._some(12)
        return sum(any(self._depth(x, y, h + turned, g)) for x, y, h, g in some) / len(some)

    def _some(self, count: int) -> "list[Particle]":
        return self._particles[:: _COUNT // count]

    def estimate(self) -> "tuple[float, float, float, float, float, float]":
        """x, y and the heading, and then the standard deviation of each, but for a few strays."""
        means, sds = [], []
        for column in list(zip(*self._some(36)))[:3]:
            values = sorted(column)[2:-2]
            mean = sum(values) / len(values)
            means.append(mean)
            sds.append(1.25 * sqrt(sum([(v - mean) * (v - mean) for v in values]) / len(values)))
        return means[0], means[1], means[2], sds[0], sds[1], sds[2]
