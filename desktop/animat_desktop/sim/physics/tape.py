"""A track of tape laid by eye, and the light that the colour sensor gets back from the floor."""

from collections.abc import Sequence
from functools import cache, lru_cache
from math import asin, atan2, floor, hypot, pi, sin, sqrt, tau
from random import Random
from typing import NamedTuple

from animat_desktop.sim.physics.build import Cell, Plan
from animat_desktop.sim.physics.room import Room

#: The least and the most that a card returns, as shares of what white paper does: of its own
#: colour (green, for a blue card), and then of red, green and blue against that.
_CARDS = {
    "colour:red": ((0.5, 0.8), (1, 1), (0.12, 0.4), (0.08, 0.2)),
    "colour:yellow": ((0.8, 1.05), (1, 1), (0.7, 0.95), (0.15, 0.35)),
    "colour:green": ((0.22, 0.55), (0.25, 0.6), (1, 1), (0.3, 0.62)),
    "colour:blue": ((0.2, 0.45), (0.28, 0.55), (1, 1), (1.1, 1.7)),
}
_WHITE_RED = 270, 350
_GLARE_MM = 40.0


def _times(level: float, white: Sequence[float], tint: Sequence[float]) -> list[float]:
    return [level * gain * share for gain, share in zip(white, tint, strict=True)]


class _Strip(NamedTuple):
    """From one crossing towards the next. Places on it are distances from (x, y)."""

    x: float
    y: float
    east: float
    south: float
    length: float
    bow: float
    pieces: list[tuple[float, float]]


class Tape:
    """Tape joins the centres of neighbouring cells that are not walls."""

    def __init__(self, plan: Plan, cell_mm: float, room: Room, seed: int) -> None:
        self._plan, self._cell_mm, self._room, self._seed = plan, cell_mm, room, seed
        rng = Random(f"light {seed}")
        self._white = white = 1, room.white_green, room.white_green * room.white_blue
        light = _times(room.light_raw, white, (1, 1 - 0.2 * room.wood, 1 - 0.4 * room.wood))
        dark = _times(room.dark_raw, white, (1, rng.uniform(0.85, 1.2), rng.uniform(0.7, 1.15)))
        self._floor, self._tape = (light, dark) if room.tape == "dark" else (dark, light)
        white_red, self._cards = rng.uniform(*_WHITE_RED), {}
        for card, ranges in _CARDS.items():
            share, *tint = (rng.uniform(*each) for each in ranges)
            self._cards[card] = _times(white_red * share, white, tint)
        self._waves = [tau / rng.uniform(700, 2500), tau / rng.uniform(700, 2500)]
        self._phases = [rng.uniform(0, tau) for _ in range(3)]
        self._day = tau / rng.uniform(120, 600)
        self.crossing = cache(self._crossing)
        self._strips = lru_cache(1000)(self._strips_at)
        self._glare = cache(self._glare_at)

    def light(self, x: float, y: float, t: float, cards: dict[Cell, str]) -> list[float]:
        """The raw red, green and blue at a point. A card lies over the tape of its crossing."""
        room, size = self._room, self._cell_mm
        row, col = cell = floor(y / size + 0.5), floor(x / size + 0.5)
        taped = self.cover(x, y)
        rgb = [a + (b - a) * taped for a, b in zip(self._floor, self._tape, strict=True)]
        if card := self._cards.get(cards.get(cell, "")):
            middle_x, middle_y = self.crossing(row, col)
            share = self._inside(room.card_mm / 2 - max(abs(x - middle_x), abs(y - middle_y)))
            rgb = [a + (b - a) * share for a, b in zip(rgb, card, strict=True)]
        glare = 0.0
        if patch := self._glare(row, col):
            fading = hypot(x - patch[0], y - patch[1]) / _GLARE_MM
            glare = room.glare * room.light_raw * max(0.0, 1 - fading**2)
        waves, phases = self._waves, self._phases
        gain = 1 + room.uneven * (sin(x * waves[0] + phases[0]) + sin(y * waves[1] + phases[1])) / 2
        gain *= 1 + room.daylight * sin(t * self._day + phases[2])
        return [(a + glare * b) * gain for a, b in zip(rgb, self._white, strict=True)]

    def cover(self, x: float, y: float) -> float:
        """The share of the sensor's spot that lies on tape."""
        room, size, most = self._room, self._cell_mm, 0.0
        half, radius = room.tape_mm / 2, room.spot_mm / 2
        row, col = floor(y / size + 0.5), floor(x / size + 0.5)
        strips = self._strips(row, col, self._plan.changes)
        if ways := self._plan.curve((row, col)):
            aside = self._off_curve(x, y, (row, col), ways, strips)
            return self._inside(half - aside) - self._inside(-half - aside)
        for from_x, from_y, east, south, length, bow, pieces in strips:
            along = (x - from_x) * east + (y - from_y) * south
            aside = (y - from_y) * east - (x - from_x) * south
            aside = abs(aside - bow * sin(pi * along / length))
            if aside < half + radius:
                share = self._inside(half - aside) - self._inside(-half - aside)
                share *= sum(self._inside(b - along) - self._inside(a - along) for a, b in pieces)
                most = max(most, share)
        return most

    def _off_curve(self, x: float, y: float, cell: Cell, ways: Cell, strips: list[_Strip]) -> float:
        """A curve goes round a corner of its cell, from the middle of one strip to the other's."""
        pivot_y, pivot_x = (self._cell_mm * (cell[i] + ways[i] / 2) for i in (0, 1))
        upright, level = strips
        first = abs(upright.x + upright.east * upright.length / 2 - upright.bow - pivot_x)
        last = abs(level.y + level.south * level.length / 2 + level.bow - pivot_y)
        turned = atan2(abs(y - pivot_y), abs(x - pivot_x)) / (pi / 2)
        return abs(hypot(x - pivot_x, y - pivot_y) - first - (last - first) * turned)

    def _inside(self, depth_mm: float) -> float:
        """The share of the round spot that is past a straight edge, with its centre this deep."""
        depth = 2 * depth_mm / self._room.spot_mm
        if abs(depth) >= 1:
            return float(depth > 0)
        return 0.5 + (asin(depth) + depth * sqrt(1 - depth * depth)) / pi

    def _crossing(self, row: int, col: int) -> tuple[float, float]:
        rng, off = Random(f"crossing {self._seed} {row} {col}"), self._room.crossing_off_mm
        x, y = (index * self._cell_mm + rng.uniform(-off, off) for index in (col, row))
        return x, y

    def _strips_at(self, row: int, col: int, _changes: int) -> list[_Strip]:
        near = ((row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1))
        pairs = [sorted(((row, col), other)) for other in near]
        return [self._strip(*pair) for pair in pairs if "#" not in map(self._plan.symbol, pair)]

    def _strip(self, first: Cell, second: Cell) -> _Strip:
        rng, room = Random(f"strip {self._seed} {first} {second}"), self._room
        (x, y), (to_x, to_y) = self.crossing(*first), self.crossing(*second)
        length, bow = hypot(to_x - x, to_y - y), rng.uniform(-1, 1) * room.bow_mm
        before, after = (room.tape_mm / 2 + rng.uniform(0, room.overlap_mm) for _ in range(2))
        pieces = [(-before, length + after)]
        if rng.random() < room.gap_share:
            at, gap = rng.uniform(0.1, 0.8) * length, rng.uniform(0.25, 1) * room.gap_mm
            pieces = [(-before, at), (min(at + gap, length), length + after)]
        return _Strip(x, y, (to_x - x) / length, (to_y - y) / length, length, bow, pieces)

    def _glare_at(self, row: int, col: int) -> tuple[float, float] | None:
        """The middle of a patch of glare, which lies on one of the lines through the crossing."""
        rng = Random(f"glare {self._seed} {row} {col}")
        if rng.random() >= self._room.glare_share:
            return None
        x, y = self.crossing(row, col)
        along = rng.uniform(-1, 1) * (self._cell_mm / 2 - _GLARE_MM)
        return rng.choice(((x + along, y), (x, y + along)))
