"""The boxes that stand on the floor, and what a straight line meets among them."""

from collections.abc import Iterator
from functools import cache
from math import floor, hypot, inf
from random import Random
from typing import NamedTuple

from animat_desktop.sim.physics.build import Cell, Plan
from animat_desktop.sim.physics.room import Room

_DIAGONALS = ((-1, -1), (-1, 1), (1, -1), (1, 1))
_VIEWPOINTS = [(a, b) for a in (-0.4, 0, 0.4) for b in (-0.4, 0, 0.4)]


class Box(NamedTuple):
    west: float
    north: float
    east: float
    south: float


class Corner(NamedTuple):
    """An upright line where two faces meet. `sight` is a point just in front of it."""

    least_mm: float  # From the cell that it is seen from.
    x: float
    y: float
    inner: bool
    sight: tuple[float, float]


class Boxes:
    """Each box is a little off its cell. Call `refresh` if the plan may have changed.

    With walls, a box fills each cell that is not free. With tape, a small one stands on each
    shut door. The cracks between boxes are too narrow to let sound or light through.
    """

    def __init__(self, plan: Plan, cell_mm: float, taped: bool, room: Room, seed: int) -> None:
        self.cell_mm, self.changes = cell_mm, plan.changes
        self._plan, self._taped, self._room, self._seed = plan, taped, room, seed
        self._half_mm = min(room.door_mm, cell_mm) / 2 if taped else cell_mm / 2
        self.at = cache(self._box)
        self.around = cache(self._around)
        self.corners_seen_from = cache(self._corners_seen_from)
        self._corners_of = cache(lambda row, col: list(self._corners(row, col)))

    def refresh(self) -> None:
        if self.changes != self._plan.changes:
            self.changes = self._plan.changes
            for kept in self.at, self.around, self.corners_seen_from, self._corners_of:
                kept.cache_clear()

    def cell_at(self, x: float, y: float) -> Cell:
        return floor(y / self.cell_mm + 0.5), floor(x / self.cell_mm + 0.5)

    def cast(self, x: float, y: float, dx: float, dy: float, reach: float) -> tuple[float, float]:
        """The distance to the first box along a unit vector, and the cosine of the slant there.

        It walks from cell to cell, as in Amanatides and Woo's traversal. inf: no box in reach.
        """
        size, at = self.cell_mm, self.at
        row, col = floor(y / size + 0.5), floor(x / size + 0.5)
        right, down = (1 if dx > 0 else -1), (1 if dy > 0 else -1)
        per_x, per_y = 1 / (dx or -1e-12), 1 / (dy or -1e-12)
        next_x, next_y = ((col + right / 2) * size - x) * per_x, (
            (row + down / 2) * size - y
        ) * per_y
        travelled, across = 0.0, False
        while travelled < reach:
            if box := at(row, col):
                to_x = (box[1 - right] - x) * per_x
                to_y = (box[2 - down] - y) * per_y
                if not self._taped:
                    return (to_x, abs(dx)) if across else (to_y, abs(dy))
                leaves = min((box[1 + right] - x) * per_x, (box[2 + down] - y) * per_y)
                if max(to_x, to_y, 0) < leaves:
                    return (to_x, abs(dx)) if to_x > to_y else (to_y, abs(dy))
            across = next_x < next_y
            if across:
                col, travelled, next_x = col + right, next_x, next_x + size * abs(per_x)
            else:
                row, travelled, next_y = row + down, next_y, next_y + size * abs(per_y)
        return inf, 0.0

    def sees(self, x: float, y: float, corner: Corner) -> bool:
        dx, dy = corner.sight[0] - x, corner.sight[1] - y
        length = hypot(dx, dy) or 1.0
        met = self.cast(x, y, dx / length, dy / length, length)[0]
        return met > length if self._taped else met == inf

    def _box(self, row: int, col: int) -> Box | None:
        plan = self._plan
        if plan.is_free((row, col)) or (self._taped and plan.symbol((row, col)) == "#"):
            return None
        rng, off, half = (
            Random(f"box {self._seed} {row} {col}"),
            self._room.box_off_mm,
            self._half_mm,
        )
        x, y = (index * self.cell_mm + rng.uniform(-off, off) for index in (col, row))
        return Box(x - half, y - half, x + half, y + half)

    def _around(self, row: int, col: int) -> list[Box]:
        near = (self.at(row + down, col + right) for down in (-1, 0, 1) for right in (-1, 0, 1))
        return [box for box in near if box]

    def _corners(self, row: int, col: int) -> Iterator[Corner]:
        """The outer edges of a cell's box, or the inner corners of a free cell."""
        box, size = self.at(row, col), self.cell_mm
        for down, right in _DIAGONALS:
            beside, beyond = self.at(row, col + right), self.at(row + down, col)
            x, y = (col + right / 2) * size, (row + down / 2) * size
            if box and self._taped:
                x, y = box[1 + right], box[2 + down]
                yield Corner(0, x, y, False, (x + right, y + down))
            elif box and not (beside or beyond):
                yield Corner(0, box[1 + right], box[2 + down], False, (x + right, y + down))
            elif beside and beyond and not (box or self._taped):
                yield Corner(0, beside[1 - right], beyond[2 - down], True, (x - right, y - down))

    def _corners_seen_from(self, row: int, col: int) -> list[Corner]:
        """Those that may be heard from somewhere in a cell, nearest first."""
        size, room, plan = self.cell_mm, self._room, self._plan
        x, y, span = col * size, row * size, round(room.reach_mm / size) + 1
        found = []
        for other_row in range(max(0, row - span), min(plan.rows, row + span + 1)):
            for other_col in range(max(0, col - span), min(plan.cols, col + span + 1)):
                for corner in self._corners_of(other_row, other_col):
                    least = hypot(
                        max(0, abs(corner.x - x) - size / 2), max(0, abs(corner.y - y) - size / 2)
                    )
                    faint = not corner.inner and room.walls == "mirror"
                    if least < (room.edge_mm if faint else room.reach_mm) and any(
                        self.sees(x + a * size, y + b * size, corner) for a, b in _VIEWPOINTS
                    ):
                        found.append(corner._replace(least_mm=least))
        return sorted(found)
