"""What an echo says: walls lie on the lines of the grid, so a range needs no map to fix a pose.

The sonar hears the nearest point in its cone. Facing a wall that is the square distance. Turned
further than half the cone, it is the distance along the cone's edge, which also tells the heading.
"""

from math import cos, floor, radians, sin, sqrt, tan

from animat_robot.navigation.chart import FREE, WALL
from animat_robot.navigation.geometry import GLANCING, QUARTER, STEPS, beside, nearest_side
from animat_robot.navigation.pose_filter import CONE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat_robot.navigation.chart import Chart
    from animat_robot.navigation.geometry import Cell
    from animat_robot.navigation.pose_filter import PoseFilter
    from animat_robot.settings import Settings

_AGE_TICKS, _AGE_SD_TICKS = 0.58, 0.27  # How old a range is when it is read.
_GATE = 3.3**2
_SONAR_SD_MM, _WILD_MM = 10.0, 80.0
_NOISE_MEMORY = 100  # Readings over which the sonar's noise is measured.
_SLANT_LIMIT = GLANCING + radians(5)
_SQUARE, _ASKEW = radians(7), radians(20)
_NEXT_SOURCE = 0.25  # The odds that an echo is from the next nearest cell that could be a wall.
_MARGIN_MM, _MARGIN = 20.0, radians(6)  # Beyond its edge, where the beam may yet reach.
_SPINNING, _CRUISING_MM = radians(6), 5.0  # In a tick.
_CRUISE_SKIPS = 2
_TO_CHANGE_CHART = 3  # Echoes from one wall. Two do to chart the unknown as free.


class Echo:
    """An echo, taken to come from the face of `cell`, which is `ahead` ranks away towards `side`.

    The robot is turned `off` from that side. The echo is `alone` if no other cell could have made
    it, and `vague_mm` is the error that others bring. `surprise` and `slopes` are the filter's.
    """

    __slots__ = ("ahead", "alone", "cell", "off", "side", "slopes", "surprise", "vague_mm")

    def __init__(self, side: int, off: float, ahead: int, cell: "Cell") -> None:
        self.side, self.off, self.ahead, self.cell = side, off, ahead, cell
        self.alone, self.vague_mm, self.surprise = True, 0.0, 0.0
        self.slopes = ()  # type: tuple[float, ...]


class Ranging:
    """After each `hear`: `echo` is the latest that fitted the grid, `streak` how many have come
    from its wall, and `misfits` and `silences` count the ranges since that did not fit or come."""

    def __init__(self, settings: "Settings", pose: "PoseFilter", chart: "Chart") -> None:
        self._pose, self._chart = pose, chart
        self._cell_mm = settings.cell_mm  # type: float
        self._sonar_mm = settings.sonar_ahead_mm  # type: float
        self._noise = _SONAR_SD_MM**2
        self._last_mm = None  # type: float | None
        self._skipped = 0
        self.forget()

    @property
    def sd_mm(self) -> float:
        return sqrt(self._noise)

    def forget(self) -> None:
        self.echo = None  # type: Echo | None
        self.streak = self.misfits = self.silences = 0

    def hear(self, range_mm: "float | None", forward_mm: float, turn: float) -> None:
        """Take a range, with the motion of the last tick."""
        before, self._last_mm = self._last_mm, range_mm
        if range_mm is None:
            self.silences += 1
            return
        if self._tells_little(range_mm, before, forward_mm, turn):
            self._skipped += 1
            return
        self._skipped = 0
        if before and not (forward_mm or turn):
            self._measure_noise(abs(range_mm - before))
        x, y, heading = self._pose.mean[:3]
        heading -= turn * _AGE_TICKS
        x -= forward_mm * _AGE_TICKS * sin(heading)
        y += forward_mm * _AGE_TICKS * cos(heading)
        fits = []
        for echo in self.explain(range_mm, x, y, heading):
            if abs(echo.off) > _ASKEW and echo.alone and self._chart.get(echo.cell) == FREE:
                continue
            hurry = (echo.slopes[2] * turn - forward_mm) * _AGE_SD_TICKS
            noise = self._noise + hurry * hurry + echo.vague_mm**2 / 2
            unsure = self._pose.variance(echo.slopes)
            if echo.surprise**2 < _GATE * (unsure + noise):
                fits.append((echo, noise, unsure))
        self.misfits += not fits
        if len(fits) > 1:  # Facing a corner, where only the chart can tell the two walls apart.
            fits = [fit for fit in fits if self._chart.get(fit[0].cell) != FREE]
        if len(fits) == 1:
            self._accept(*fits[0])

    def _tells_little(
        self, range_mm: float, before: "float | None", forward_mm: float, turn: float
    ) -> bool:
        """The brick has no FPU, so it passes over a range that is not worth the arithmetic."""
        if abs(turn) > _SPINNING:
            return range_mm > self._cell_mm
        if forward_mm > _CRUISING_MM and self.streak > 2 and not self.misfits:
            return self._skipped < _CRUISE_SKIPS
        return range_mm == before and not self._skipped  # Probably the same ping, read twice.

    def _measure_noise(self, change_mm: float) -> None:
        """Sonars differ, so successive ranges at rest say how far to trust this one."""
        if change_mm < _WILD_MM:
            self._noise += (change_mm**2 / 2 - self._noise) / _NOISE_MEMORY
            self._noise = max(self._noise, _SONAR_SD_MM**2)

    def explain(self, range_mm: float, x: float, y: float, heading: float) -> "list[Echo]":
        """For each side that the beam faces enough, the grid line nearest to this range."""
        cone = self._pose.mean[CONE]
        echoes = []
        for side in range(nearest_side(heading - cone), nearest_side(heading + cone) + 1):
            off = heading - side * QUARTER
            low, high = max(off - cone, -_SLANT_LIMIT), min(off + cone, _SLANT_LIMIT)
            if low < high:
                echoes.append(self._snap(range_mm, x, y, side % 4, off, (low, high)))
        return echoes

    def _snap(
        self,
        range_mm: float,
        x: float,
        y: float,
        side: int,
        off: float,
        beam: "tuple[float, float]",
    ) -> Echo:
        cell_mm, (down, right), (low, high) = self._cell_mm, STEPS[side], beam
        edge = low if low > 0 else high if high < 0 else 0.0  # The ray nearest to square.
        squareness, slope = cos(edge), tan(edge)
        along = x * right + y * down
        own_rank = floor(along / cell_mm + 0.5)
        along += self._sonar_mm * cos(off)
        across = y * right - x * down + self._sonar_mm * sin(off)
        rank = max(floor((along + range_mm * squareness) / cell_mm) + 1, own_rank + 1)
        depth = (rank - 0.5) * cell_mm - along
        expected = depth / squareness

        lane = floor((across + depth * slope) / cell_mm + 0.5)
        cell = rank * down + lane * right, rank * right - lane * down
        margin_mm = _MARGIN_MM + depth * _MARGIN
        first = floor((across + depth * tan(low) - margin_mm) / cell_mm + 0.5)
        last = floor((across + depth * tan(high) + margin_mm) / cell_mm + 0.5)
        echo = Echo(side, off, rank - own_rank, cell)
        further_mm = 0.0
        others = self._others(cell, side, first - lane, last - lane) if first != last else []
        if others and self._chart.get(cell) != WALL:
            sources = [] if self._chart.get(cell) == FREE else [(0.0, False)]
            for step, is_wall in others:
                aside = (lane + step - (0.5 if step > 0 else -0.5)) * cell_mm - across
                sources.append((sqrt(depth * depth + aside * aside) - expected, is_wall))
            further_mm, echo.vague_mm = _likely_source(sorted(sources))
        by_heading = self._sonar_mm * sin(off) / squareness + expected * slope
        echo.slopes = -right / squareness, -down / squareness, by_heading, -expected * abs(slope)
        echo.alone, echo.surprise = not others, range_mm - expected - further_mm
        return echo

    def _others(self, cell: "Cell", side: int, first: int, last: int) -> "list[tuple[int, bool]]":
        """The other lanes of this rank that may hold a wall in view, and whether they do."""
        (down, right), get = STEPS[side], self._chart.get
        lanes = []
        for lane in range(first, last + 1):
            row, col = cell[0] + lane * right, cell[1] - lane * down
            if lane and get((row, col)) != FREE and get((row - down, col - right)) != WALL:
                lanes.append((lane, get((row, col)) == WALL))
        return lanes

    def _accept(self, echo: Echo, noise: float, unsure: float) -> None:
        same = self.echo is not None and (self.echo.side, self.echo.cell) == (echo.side, echo.cell)
        self.streak = self.streak + 1 if same else 1
        self.echo, self.misfits, self.silences = echo, 0, 0
        chart, square = self._chart, abs(echo.off) < _SQUARE
        expected = echo.ahead <= 2 and chart.get(echo.cell) == WALL
        if not (expected or self.streak > 1):  # It may be a wild one that fits by chance.
            return
        # A vague echo errs the same way each time, so repeats of it must not breed confidence.
        plain = expected and (echo.ahead == 1 or abs(echo.off) < _ASKEW)
        if (square or plain or (echo.alone and echo.ahead == 1)) and unsure > echo.vague_mm**2:
            self._pose.correct(echo.surprise, echo.slopes, noise)
        if square and self.streak in (2, _TO_CHANGE_CHART):
            between = [beside(echo.cell, echo.side, -back) for back in range(1, echo.ahead)]
            if self.streak > 2 or all(map(chart.may_be_free, between)):
                for cell in between:
                    chart.mark(cell, FREE)
        # A wall in the very next cell may be a hand, and one where the way was free may be a
        # corner beside it. Those take a deliberate look.
        new = echo.alone and echo.ahead > 1 and chart.get(echo.cell) is None
        if square and self.streak >= _TO_CHANGE_CHART and new:
            chart.mark(echo.cell, WALL)


def _likely_source(sources: "list[tuple[float, bool]]") -> "tuple[float, float]":
    """The mean and spread of some ranges, nearest first, of which a known wall's is the last."""
    odds = 1.0
    total = first = second = 0.0
    for range_mm, is_wall in sources:
        total, first, second = total + odds, first + odds * range_mm, second + odds * range_mm**2
        if is_wall:
            break
        odds *= _NEXT_SOURCE
    return first / total, sqrt(max(second / total - (first / total) ** 2, 0.0))
