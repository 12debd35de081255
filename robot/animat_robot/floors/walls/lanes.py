"""Where to drive between the walls, and how likely a turn there is to touch one."""

from math import erfc, hypot, sqrt

from animat_robot.floors.chart import FREE, WALL
from animat_robot.floors.grid import beside

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat_robot.floors.chart import Chart
    from animat_robot.floors.grid import Cell
    from animat_robot.floors.walls.outline import Outline

_BOX_SD_MM = 6.0  # Of a wall from its grid line.


def chance_of_contact(room_mm: float, sd_mm: float) -> float:
    return erfc(room_mm / hypot(sd_mm, _BOX_SD_MM) / sqrt(2)) / 2


class Lane:
    """The line to take to a stop, which is `share` of the way from `cell` to the next.

    To look aside there, the rover turns `way` (1 is right), which swings its tail the other way.
    Between two walls it turns `hand`. A side that has not been seen is taken for a wall.
    """

    def __init__(
        self, outline: "Outline", chart: "Chart", cell: "Cell", side: int, share: float, hand: int
    ) -> None:
        cells = [cell] * (share < 1) + [beside(cell, side)] * (share > 0)
        states = {way: [chart.seen(beside(each, side + way)) for each in cells] for way in (1, -1)}
        right, left = ((-states[w].count(FREE), states[w].count(WALL), w * hand) for w in (1, -1))
        self.way = way = 1 if right > left else -1
        self.has_wall = FREE not in states[way]

        def reach_mm(way: int, swing_mm: float) -> float:
            """Where a side is open, the rover need only clear the boxes that it passes."""
            return outline.half_width_mm if states[way].count(FREE) == len(cells) else swing_mm

        far_mm = reach_mm(-way, outline.tail_swing_mm)
        # Where the far side is open, the next move may go that way, and swing the tail to this one.
        may_turn_away = share == 1 and states[-way] != [WALL]
        near_mm = reach_mm(way, outline.tail_swing_mm if may_turn_away else outline.nose_swing_mm)
        self.right_mm = way * (far_mm - near_mm) / 2  # Of the centre line.
        self._room_mm = (outline.cell_mm - near_mm - far_mm) / 2

    def risk(self, sd_mm: float) -> float:
        return 2 * chance_of_contact(self._room_mm, sd_mm)
