"""What the sonar has seen need not be tried: the chart's news becomes the mind's expectations."""

from animat_robot.navigation.chart import FREE, WALL, place_name
from animat_robot.navigation.geometry import SIDES, beside

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat.mind import Mind
    from animat_robot.navigation.chart import Chart
    from animat_robot.navigation.geometry import Cell
    from animat_robot.navigation.hindsight import Hindsight


class Foresight:
    def __init__(self, chart: "Chart", mind: "Mind", hindsight: "Hindsight") -> None:
        self._chart, self._mind, self._hindsight = chart, mind, hindsight
        self._moves = []  # type: list[tuple[Cell, int]]

    @property
    def pending(self) -> bool:
        return bool(self._moves or self._chart.news)

    def tell(self, most: int) -> None:
        """Pass on up to `most` moves."""
        chart = self._chart
        while chart.news and len(self._moves) < most:
            self._unpack(*chart.news.pop(0))
        moves, self._moves = self._moves[:most], self._moves[most:]
        for cell, side in moves:
            beyond = beside(cell, side)
            if not (chart.kept(cell) and chart.kept(beyond)):  # Since taken back.
                continue
            outcome = cell if chart.kept(beyond) == WALL else beyond
            lesson = place_name(cell), SIDES[side], place_name(outcome)
            self._hindsight.before_lesson(*lesson)
            self._mind.foresee(*lesson)

    def _unpack(self, cell: "Cell", before: "str | None") -> None:
        kept = self._chart.kept
        if kept(cell) == WALL and before:
            return  # A door that has shut is given up by trying it, as an animal gives it up.
        for side in range(4):
            beyond = beside(cell, side)
            moves = [(cell, side)] if kept(cell) == FREE and kept(beyond) else []
            if kept(beyond) == FREE:
                moves.append((beyond, (side + 2) % 4))
            self._moves += [move for move in moves if move not in self._moves]
