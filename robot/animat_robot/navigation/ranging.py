"""What an echo says: walls lie on the lines of the grid, so a range needs no map to fix a pose.

The sonar hears the nearest point in its cone. Facing a wall that is the square distance. Turned
further than half the cone, it is the distance along the cone's edge, which also tells the heading.
"""

from math import cos, floor, radians, sin, sqrt, tan

from animat_robot.navigation.chart import FREE, WALL
from animat_robot.navigation.geometry import GLANCING, QUARTER, STEPS, nearest_side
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

    The robot is turned `off` from that side, and the chart has `charted` for that cell. Where that
    is no wall, the echo is `alone` if no other cell could have made it, and `vague_mm` is the error
    that others bring. `surprise` and `slopes` are the filter's.
    """

    alone, vague_mm, surprise = True, 0.0, 0.0
    slopes = ()  # type: tuple[float, ...]

    def __init__(
        self, side: int, off: float, ahead: int, cell: "Cell", charted: "str | None"
    ) -> None:
        self.side, self.off, self.ahead = side, off, ahead
        self.cell, self.charted = cell, charted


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

    @property
    def confirms(self) -> bool:
        """Whether the latest ranges bear the pose out."""
        return self.streak > 1 and self.misfits + self.silences < 2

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
        x, y, heading, _, _, _ = self._pose.mean
        heading -= turn * _AGE_TICKS
        if forward_mm:
            since_mm = forward_mm * _AGE_TICKS
            x, y = x - since_mm * sin(heading), y + since_mm * cos(heading)
        fits = []
        for echo in self.explain(range_mm, x, y, heading):
            if echo.charted == FREE and echo.alone and abs(echo.off) > _ASKEW:
                continue
            hurry = (echo.slopes[2] * turn - forward_mm) * _AGE_SD_TICKS
            noise = self._noise + hurry * hurry + echo.vague_mm * echo.vague_mm * 0.5
            misfit = echo.surprise * echo.surprise / _GATE - noise
            if misfit < 0.0 or misfit < self._pose.variance(echo.slopes):
                fits.append((echo, noise))
        if not fits:
            self.misfits += 1
        elif len(fits) > 1:  # Facing a corner, where only the chart can tell the two walls apart.
            fits = [fit for fit in fits if fit[0].charted != FREE]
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
            noise = self._noise + (change_mm * change_mm / 2 - self._noise) / _NOISE_MEMORY
            self._noise = max(noise, _SONAR_SD_MM * _SONAR_SD_MM)

    def explain(self, range_mm: float, x: float, y: float, heading: float) -> "list[Echo]":
        """For each side that the beam faces enough, the grid line nearest to this range."""
        cone, side = self._pose.mean[CONE], nearest_side(heading)
        off = heading - side * QUARTER
        echoes = [self._snap(range_mm, x, y, side % 4, off, cone)]
        if abs(off) + cone > QUARTER * 0.5:
            way = 1 if off > 0 else -1
            echoes.append(self._snap(range_mm, x, y, (side + way) % 4, off - way * QUARTER, cone))
        return echoes

    def _snap(
        self, range_mm: float, x: float, y: float, side: int, off: float, cone: float
    ) -> Echo:
        cell_mm, (down, right) = self._cell_mm, STEPS[side]
        edge = (
            off - cone if off > cone else off + cone if off < -cone else 0.0
        )  # Nearest to square.
        squareness, slope = (cos(edge), tan(edge)) if edge else (1.0, 0.0)
        along, across = (x * right, y * right) if right else (y * down, -x * down)
        own_rank = floor(along / cell_mm + 0.5)
        sonar_aside = self._sonar_mm * sin(off)
        along, across = along + self._sonar_mm * cos(off), across + sonar_aside
        rank = floor((along + range_mm * squareness) / cell_mm) + 1
        if rank <= own_rank:
            rank = own_rank + 1
        depth = (rank - 0.5) * cell_mm - along
        expected = depth / squareness
        lane = floor((across + depth * slope) / cell_mm + 0.5)
        cell = (lane * right, rank * right) if right else (rank * down, -lane * down)
        echo = Echo(side, off, rank - own_rank, cell, self._chart.get(cell))
        echo.surprise, sweep = range_mm - expected, expected * slope
        by_heading = sonar_aside / squareness + sweep
        echo.slopes = -right / squareness, -down / squareness, by_heading, -abs(sweep)
        if echo.charted != WALL:
            self._allow_for_others(echo, depth, across - lane * cell_mm, expected)
        return echo

    def _allow_for_others(self, echo: Echo, depth: float, across: float, expected: float) -> None:
        """The echo may come from a cell beside its own. The sonar is `depth` short of their rank,
        and `across` to the right of the middle of that cell."""
        cell_mm, cone = self._cell_mm, self._pose.mean[CONE]
        low, high = max(echo.off - cone, -_SLANT_LIMIT), min(echo.off + cone, _SLANT_LIMIT)
        margin_mm = _MARGIN_MM + depth * _MARGIN
        first = floor((across + depth * tan(low) - margin_mm) / cell_mm + 0.5)
        last = floor((across + depth * tan(high) + margin_mm) / cell_mm + 0.5)
        others = self._others(echo.cell, echo.side, first, last)
        if others:
            sources = [] if echo.charted == FREE else [(0.0, False)]
            for lane, is_wall in others:
                aside = (lane - (0.5 if lane > 0 else -0.5)) * cell_mm - across
                sources.append((sqrt(depth * depth + aside * aside) - expected, is_wall))
            further_mm, echo.vague_mm = _likely_source(sorted(sources))
            echo.alone, echo.surprise = False, echo.surprise - further_mm

    def _others(self, cell: "Cell", side: int, first: int, last: int) -> "list[tuple[int, bool]]":
        """The other lanes of this rank that may hold a wall in view, and whether they do."""
        (down, right), get = STEPS[side], self._chart.get
        lanes = []
        for lane in range(first, last + 1):
            row, col = cell[0] + lane * right, cell[1] - lane * down
            if lane and get((row, col)) != FREE and get((row - down, col - right)) != WALL:
                lanes.append((lane, get((row, col)) == WALL))
        return lanes

    def _accept(self, echo: Echo, noise: float) -> None:
        before = self.echo
        same = before and before.cell == echo.cell and before.side == echo.side
        self.streak = streak = self.streak + 1 if same else 1
        self.echo, self.misfits, self.silences = echo, 0, 0
        ahead, off = echo.ahead, abs(echo.off)
        expected = ahead <= 2 and echo.charted == WALL
        if not (expected or same):  # It may be a wild one that fits by chance.
            return
        plain = off < _SQUARE or (ahead == 1 and echo.alone) or (expected and off < _ASKEW)
        # A vague echo errs the same way each time, so repeats of it must not breed confidence.
        if plain and (not echo.vague_mm or self._pose.variance(echo.slopes) > echo.vague_mm**2):
            self._pose.correct(echo.surprise, echo.slopes, noise)
        if ahead > 1 and off < _SQUARE and streak > 1:
            self._chart_the_way(echo)

    def _chart_the_way(self, echo: Echo) -> None:
        chart, streak = self._chart, self.streak
        if streak <= _TO_CHANGE_CHART:
            (row, col), (down, right) = echo.cell, STEPS[echo.side]
            between = [(row - back * down, col - back * right) for back in range(1, echo.ahead)]
            if streak == _TO_CHANGE_CHART or all(map(chart.may_be_free, between)):
                for cell in between:
                    chart.mark(cell, FREE)
        # A wall in the very next cell may be a hand, and one where the way was free may be a
        # corner beside it. Those take a deliberate look.
        if streak >= _TO_CHANGE_CHART and echo.alone and echo.charted is None:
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
