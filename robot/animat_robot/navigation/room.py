"""How much room there is to turn, and how much of it the pose's error may use up.

Turning on the spot in a 30 cm cell leaves 28 mm between the tail and a wall, and 44 at the nose.
A way is 1 for right and -1 for left. A cell not known to be free is taken for a wall.
"""

from animat_robot.navigation.chart import FREE, WALL
from animat_robot.navigation.geometry import SWING_MM, beside

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat_robot.navigation.drive import Spot
    from animat_robot.navigation.geometry import Cell
    from animat_robot.navigation.locator import Locator

# The tail's room in standard deviations of the sideways position, as it must be on arriving in a
# cell with no walls beside it, with one, and with two. Leaning off the centre line adds to it.
_SIGMAS = (1.4, 2.0, 2.4)
_LEAN_MM, _LEAN_IN_CORRIDOR_MM = 12.0, 8.0
_TAG_SD_MM = 13.0
_FINGER_MM = 10.0
_SAFE_SIGMAS, _CONCEIVABLE_SIGMAS = 2.7, 3.3
_OPENNESS = {WALL: 0, None: 1, FREE: 2}


class Room:
    def __init__(self, locator: "Locator") -> None:
        self._locator, self._get = locator, locator.chart.get
        self.tail_mm = locator.cell_mm / 2 - SWING_MM

    def is_open(self, side: int, cell: "Cell | None" = None) -> bool:
        return self._get(beside(cell or self._locator.cell, side)) == FREE

    def is_walled(self, side: int) -> bool:
        return self._get(beside(self._locator.cell, side)) == WALL

    def open_cells(self, side: int) -> int:
        """How far the chart is free towards a side."""
        count = 0
        while self.is_open(side, beside(self._locator.cell, side, count)):
            count += 1
        return count

    def roomier_way(self) -> int:
        """The way to turn that swings the tail to the side with more room."""
        locator, facing = self._locator, self._locator.side
        left, right = self.is_open(facing - 1), self.is_open(facing + 1)
        if left != right:
            return 1 if left else -1
        return 1 if locator.offset(locator.cell, facing)[1] > 0 else -1

    def _tail_room_mm(self, way: int) -> float:
        locator, facing = self._locator, self._locator.side
        if self.is_open(facing - way):
            return locator.cell_mm
        return self.tail_mm + way * locator.offset(locator.cell, facing)[1]

    def is_cramped(self, way: int) -> bool:
        """Whether, by the estimate, a turn would bring the tail within a finger of a wall."""
        return self._tail_room_mm(way) < _FINGER_MM

    def is_tight(self, way: int, sigmas: float = _CONCEIVABLE_SIGMAS) -> bool:
        """Whether a turn could jam, for all that is known."""
        return self._tail_room_mm(way) < sigmas * self._locator.pose.sd_across(self._locator.side)

    def needs_arc(self, way: int) -> bool:
        """Whether the tail may lack room, while there is some ahead or behind for an arc."""
        facing = self._locator.side
        spare = self.is_open(facing) or self.is_open(facing + 2)
        return spare and self.is_tight(way, _SAFE_SIGMAS)

    def spot(self, cell: "Cell", side: int, over_tag: bool = False) -> "Spot":
        """Where in a cell there is most room for the turn that may follow."""
        left, right = (_OPENNESS[self._get(beside(cell, side + way))] for way in (-1, 1))
        lean_mm = _LEAN_MM if max(left, right) == _OPENNESS[FREE] else _LEAN_IN_CORRIDOR_MM
        if left or right:
            lean_mm *= (right > left) - (right < left)
        return cell, side, lean_mm / 2 if over_tag else lean_mm

    def drift(self, spot: "Spot", over_tag: bool) -> float:
        """The sideways error to expect at a spot, as a share of what is safe there."""
        locator, (cell, side, _) = self._locator, spot
        walls = 2 - self.is_open(side - 1, cell) - self.is_open(side + 1, cell)
        limit = min(self.tail_mm / _SIGMAS[walls], locator.cell_mm / 12)
        if over_tag:
            limit = min(limit, _TAG_SD_MM)
        return float(locator.pose.sd_across(side, -locator.offset(cell, side)[0]) / limit)
