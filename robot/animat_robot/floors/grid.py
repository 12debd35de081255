"""Cells and their sides. Rows count south and columns east."""

from math import floor, pi

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat_robot.pose import Pose

    Cell = tuple[int, int]

QUARTER = pi / 2
SIDES = "NESW"  # A side is 0 to 3, in this order.
STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1))  # The change of (row, col) towards each side.


def beside(cell: "Cell", side: int, cells: int = 1) -> "Cell":
    down, right = STEPS[side % 4]
    return cell[0] + down * cells, cell[1] + right * cells


def cell_at(x: float, y: float, cell_mm: float) -> "Cell":
    """x runs east and y south from the centre of cell (0, 0)."""
    return floor(y / cell_mm + 0.5), floor(x / cell_mm + 0.5)


def offset(pose: "Pose", cell: "Cell", side: int, cell_mm: float) -> float:
    """How far the pose is from the centre of `cell`, towards `side`."""
    down, right = STEPS[side % 4]
    return (pose.x - cell[1] * cell_mm) * right + (pose.y - cell[0] * cell_mm) * down


def nearest_side(heading: float) -> int:
    return floor(heading / QUARTER + 0.5) % 4


def wrapped(angle: float) -> float:
    """The same direction, from -pi to pi."""
    return (angle + pi) % (2 * pi) - pi
