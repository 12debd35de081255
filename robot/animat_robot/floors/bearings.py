"""Which way the robot faces, when a tag has told it only where it is.

It guesses a way, and sketches what it finds. The sketch is the chart, turned about the tag by one
of four quarter turns, and the robot looks around until only one of them fits.
"""

from animat_robot.floors.chart import WALL, Chart
from animat_robot.floors.grid import beside

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat_robot.floors.grid import Cell

# The weight of evidence. A door may have moved, so one cell that disagrees is not enough.
_AGREES, _DISAGREES, _TAG, _USUAL_WAY = 0.25, -1.0, 1.5, 1.0
_CLEAR_LEAD, _LAST_LEAD = 2.1, 0.9


class SketchingChart(Chart):
    """While there is a `sketch`, that is read and written in place of the chart."""

    sketch = None  # type: dict[Cell, str] | None

    def get(self, cell: "Cell") -> "str | None":
        return super().get(cell) if self.sketch is None else self.sketch.get(cell)

    def seen(self, cell: "Cell") -> "str | None":
        return super().seen(cell) if self.sketch is None else self.sketch.get(cell)

    def see(self, cell: "Cell", state: str) -> None:
        if self.sketch is None:
            super().see(cell, state)
        else:
            self.sketch[cell] = state


class Bearings:
    """`usual` says that the guess is likely, as on the start."""

    def __init__(self, chart: SketchingChart, tagged: "Cell", usual: bool) -> None:
        self._chart, self._tagged, self._usual = chart, tagged, usual
        self._sketch = {}  # type: dict[Cell, str]
        chart.sketch = self._sketch
        self.tags = {}  # type: dict[Cell, Cell]  # Where each was read, and where it really lies.
        self._charted = {}  # type: dict[Cell, list[str | None]]  # Under each of the four turns.
        self._visits = {}  # type: dict[Cell, int]
        self._scores = [0.0] * 4

    def turned(self, cell: "Cell", quarters: int) -> "Cell":
        """A cell of the sketch, turned clockwise about the tag."""
        down, right = cell[0] - self._tagged[0], cell[1] - self._tagged[1]
        return beside(beside(self._tagged, 2 + quarters, down), 1 + quarters, right)

    def _states(self, cell: "Cell") -> "list[str | None]":
        if cell not in self._charted:
            cells = [self.turned(cell, quarters) for quarters in range(4)]
            self._charted[cell] = [Chart.get(self._chart, each) for each in cells]
        return self._charted[cell]

    def verdict(self, last_chance: bool) -> "int | None":
        """The quarter turns by which the guess was out, once that is clear."""
        self._scores = scores = [_USUAL_WAY * self._usual, 0.0, 0.0, 0.0]
        for cell, seen in self._sketch.items():
            for quarters, charted in enumerate(self._states(cell)):
                if charted:
                    scores[quarters] += _AGREES if charted == seen else _DISAGREES
        for cell, true_cell in self.tags.items():
            for quarters in range(4):
                scores[quarters] += _TAG if self.turned(cell, quarters) == true_cell else -_TAG
        second, best = sorted(scores)[-2:]
        clear = best > 0 and best - second > (_LAST_LEAD if last_chance else _CLEAR_LEAD)
        return scores.index(best) if clear else None

    def next_side(self, cell: "Cell", facing: int) -> int:
        """A side on which the likely turns disagree, or else the way to somewhere new."""
        self._visits[cell] = self._visits.get(cell, 0) + 1
        least = max(self._scores) - _CLEAR_LEAD

        def dullness(side: int) -> "tuple[bool, bool, int, int]":
            beyond = beside(cell, side)
            states = {s for s, score in zip(self._states(beyond), self._scores) if score >= least}
            seen = self._sketch.get(beyond)
            shut = seen == WALL if seen else states == {WALL}
            telling = not seen and len(states) > 1
            return not telling, shut, self._visits.get(beyond, 0), (side - facing + 1) % 4

        return min(range(4), key=dullness)
