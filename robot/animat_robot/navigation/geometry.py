"""The rover's shape and its sonar's beam, on a grid of walls.

Positions are the axle's, in millimetres: x runs east and y south from the centre of cell (0, 0).
Headings are radians clockwise from north. A side is 0 to 3, for north, east, south and west.
"""

from math import cos, floor, pi, radians, sin, sqrt, tan

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Cell = tuple[int, int]
    IsFree = Callable[[Cell], bool]

QUARTER, _CIRCLE = pi / 2, 2 * pi
SIDES = "NESW"
STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1))  # The change of (row, col) towards each side.

HALF_LENGTH_MM = 90.0
HALF_WIDTH_MM = 70.0
AXLE_AHEAD_MM = 10.0  # Of the middle of the body, so the tail swings wider than the nose.
SWING_MM = sqrt((HALF_LENGTH_MM + AXLE_AHEAD_MM) ** 2 + HALF_WIDTH_MM**2)

HALF_CONE = radians(15)
GLANCING = radians(40)  # A wall met further than this from square returns no echo.
MAX_RANGE_MM = 2550


def beside(cell: "Cell", side: int, cells: int = 1) -> "Cell":
    down, right = STEPS[side % 4]
    return cell[0] + down * cells, cell[1] + right * cells


def nearest_side(heading: float) -> int:
    """In whole quarter turns, not wrapped to 0-3."""
    return floor(heading / QUARTER + 0.5)


def wrapped(angle: float) -> float:
    """The same direction, from -pi to pi."""
    return (angle + pi) % _CIRCLE - pi


def cell_at(x: float, y: float, cell_mm: float) -> "Cell":
    return floor(y / cell_mm + 0.5), floor(x / cell_mm + 0.5)


def touches_wall(is_free: "IsFree", cell_mm: float, x: float, y: float, heading: float) -> bool:
    """Whether the body overlaps a wall cell, by the separating-axis test."""
    s, c = sin(heading), cos(heading)
    x, y = x - AXLE_AHEAD_MM * s, y + AXLE_AHEAD_MM * c
    s_size, c_size, half = s if s > 0.0 else -s, c if c > 0.0 else -c, cell_mm * 0.5
    row, col = floor(y / cell_mm + 0.5), floor(x / cell_mm + 0.5)
    if not is_free((row, col)):
        return True
    east, south = x - col * cell_mm, y - row * cell_mm
    wide = half - s_size * HALF_LENGTH_MM - c_size * HALF_WIDTH_MM  # The play within its own cell.
    deep = half - c_size * HALF_LENGTH_MM - s_size * HALF_WIDTH_MM
    right = 1 if east > wide else -1 if east < -wide else 0
    down = 1 if south > deep else -1 if south < -deep else 0
    if right or down:
        wall_half = (s_size + c_size) * half
        overhung = [(down, 0), (0, right), (down, right)] if right and down else [(down, right)]
        for rows, cols in overhung:
            if not is_free((row + rows, col + cols)):
                dx, dy = cols * cell_mm - east, rows * cell_mm - south
                if (
                    abs(dx * s - dy * c) < HALF_LENGTH_MM + wall_half
                    and abs(dx * c + dy * s) < HALF_WIDTH_MM + wall_half
                ):
                    return True
    return False


def echo_mm(
    is_free: "IsFree",
    cell_mm: float,
    x: float,
    y: float,
    heading: float,
    half_cone: float = HALF_CONE,
) -> "float | None":
    """How far a sonar at (x, y) is from the nearest wall in its cone that is not glancing."""
    cell = cell_at(x, y, cell_mm)
    east, south = x / cell_mm - cell[1], y / cell_mm - cell[0]
    nearest = limit = MAX_RANGE_MM / cell_mm
    for side in range(nearest_side(heading - half_cone), nearest_side(heading + half_cone) + 1):
        off = heading - side * QUARTER
        low, high = max(off - half_cone, -GLANCING), min(off + half_cone, GLANCING)
        if low < high:
            nearest = _sweep(is_free, cell, east, south, side % 4, (tan(low), tan(high)), nearest)
    return nearest * cell_mm if nearest < limit else None


def _sweep(
    is_free: "IsFree",
    cell: "Cell",
    east: float,
    south: float,
    side: int,
    beam: "tuple[float, float]",
    nearest: float,
) -> float:
    """Follow a beam, a range of slopes, towards a side, rank by rank. Lengths are in cells."""
    down, right = STEPS[side]
    row, col = cell
    across = east * -down + south * right + 0.5  # From the left edge of the sonar's own cell.
    near, far = 1e-9, 0.5 - (east * right + south * down) + 1e-9
    beams = [beam]
    while beams and near < nearest:
        passing = []
        for low, high in beams:
            first = floor(across + low * (far if low < 0 else near))
            last = floor(across + high * (far if high > 0 else near))
            lit = low  # Slopes below this are in a wall's shadow.
            for lane in range(first, last + 1):
                if is_free((row + lane * right, col - lane * down)):
                    continue
                begins = lane - across
                ends = begins + 1
                face_low, face_high = max(low, begins / near), min(high, ends / near)
                if face_low < face_high:
                    slope = max(face_low, -face_high, 0.0)
                    nearest = min(nearest, near * sqrt(1 + slope * slope))
                shadow = begins / (far if begins > 0 else near)
                if shadow > lit:
                    passing.append((lit, shadow))
                lit = max(lit, ends / (near if ends > 0 else far))
            if lit < high:
                passing.append((lit, high))
        beams, near, far = passing, far, far + 1
        row, col = row + down, col + right
    return nearest
