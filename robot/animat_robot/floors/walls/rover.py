"""Moves and ranges that keep the Kalman filter up to date, and leave a trail for a search."""

from math import degrees, floor, radians, sqrt

from animat_robot.floors.chart import FREE, WALL
from animat_robot.floors.grid import QUARTER, beside, cell_at, nearest_side, offset, wrapped
from animat_robot.floors.walls.kalman import HEADING, KalmanFilter
from animat_robot.floors.walls.lanes import chance_of_contact

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from animat_robot.floors.chart import Chart
    from animat_robot.floors.grid import Cell
    from animat_robot.floors.walls.outline import Outline
    from animat_robot.motion import Attempt, Measurement, Motion, Move

PATIENCE_S = 2.5  # For a hand to go away.

_TRAIL = 5  # The most moves that a search goes over again.
_MAY_HAVE_JAMMED = 1e-5
_AS_EXPECTED_MM = 25.0


class Unsure(Exception):
    """What the robot hears or feels does not fit its pose."""


class Leg:
    """One move, the pose that it began from with its standard deviations, and what came after."""

    def __init__(self, pose: KalmanFilter) -> None:
        sd = sqrt(pose.covariance[HEADING][HEADING])
        self.start = pose.x, pose.y, pose.heading, pose.sd_across(0), pose.sd_across(1), sd
        self.ahead_mm = self.turned = 0.0
        self.ranges = []  # type: list[float | None]


class Rover:
    def __init__(self, outline: "Outline", motion: "Motion", chart: "Chart") -> None:
        self.outline, self.motion, self.chart = outline, motion, chart
        self.pose = KalmanFilter()
        self.heard = {}  # type: dict[tuple[Cell, int], float | None]  # The range that fitted.
        self._queried = set()  # type: set[Cell]  # A change in each has had its search.
        self.trust(checked=False)

    def trust(self, checked: bool) -> None:
        """Take the pose as it is. If a search has `checked` it, a surprise is the maze's fault."""
        self.checked = checked
        self.trail = [Leg(self.pose)]
        self.may_have_jammed = False
        self.silences = 0  # Looks in a row that brought no echo.

    @property
    def here(self) -> "Cell":
        return cell_at(self.pose.x, self.pose.y, self.outline.cell_mm)

    @property
    def side(self) -> int:
        return nearest_side(self.pose.heading)

    def to_wall_mm(self, side: int) -> float:
        """From the axle to that side of the cell that it is in."""
        size = self.outline.cell_mm
        return size / 2 - offset(self.pose, self.here, side, size)

    def room_mm(self, side: int, swing_mm: float) -> float:
        """Between a swinging corner and the wall on `side`, if there may be one."""
        here, size = self.here, self.outline.cell_mm
        is_open = self.chart.seen(beside(here, side)) == FREE
        return size / 2 - offset(self.pose, here, side, size) - swing_mm + is_open * size / 4

    # Moves

    def _record(self, move: "Attempt") -> "Attempt":
        pose, motion = self.pose, self.motion
        pose.predict()
        leg, ahead_mm = Leg(pose), motion.ahead_mm
        done = yield from move
        pose.follow(motion.odometer)
        pose.predict()
        leg.ahead_mm, leg.turned = motion.ahead_mm - ahead_mm, pose.heading - leg.start[2]
        self.trail = [*self.trail[1 - _TRAIL :], leg]
        return done

    def drive(
        self,
        distance_mm: float,
        stop: "Callable[[], bool] | None" = None,
        steer: "Callable[[], float] | None" = None,
    ) -> "Attempt":
        return self._record(self.motion.drive(distance_mm, stop, steer))

    def turn(self, angle: float) -> "Attempt":
        return self._record(self.motion.turn(degrees(angle / (1 + self.pose.turn_bias))))

    def turn_to(self, side: int) -> "Move":
        angle = wrapped(side * QUARTER - self.pose.heading)
        if abs(angle) < radians(8):
            return
        for each in range(4):
            if self.may_have_jammed:
                break
            room_mm = self.room_mm(each, self.outline.tail_swing_mm)
            chance = chance_of_contact(room_mm, self.pose.sd_across(each + 1))
            self.may_have_jammed = chance > _MAY_HAVE_JAMMED
        if not (yield from self.turn(angle)):
            raise Unsure

    # Ranges

    def listen(self, again: bool = False) -> "Measurement":
        range_mm = yield from self.motion.listen(again)
        self.trail[-1].ranges = [range_mm]
        self.silences = self.silences + 1 if range_mm is None else 0
        return range_mm

    def look(self, centred: bool = True) -> "Attempt":
        """Measure the way ahead, and chart it if `centred`. False if a wall shuts it."""
        pose, side, here, size = self.pose, self.side, self.here, self.outline.cell_mm
        ahead = beside(here, side)
        wall_mm = self.to_wall_mm(side) - self.outline.sonar_mm
        pose.predict()
        deadline = self.motion.reading.t + PATIENCE_S
        range_mm = yield from self.listen()
        while True:
            # Each wall stands on a grid line, so no map is needed to tell which one answers.
            cells = max(0, floor(((range_mm or 9 * size) - wall_mm) / size + 0.5))
            misfit = bool(range_mm and not cells and not self._is_the_wall(range_mm, wall_mm))
            changed = self.chart.get(ahead) == (WALL if cells else FREE) and (centred or cells > 0)
            if not (misfit or changed) or self.motion.reading.t > deadline:
                break
            range_mm = yield from self.listen(again=True)
        if (
            changed
            and self.may_have_jammed
            and self.chart.seen(ahead)
            and ahead not in self._queried
        ):
            self._queried.add(ahead)
            misfit = misfit or not self.checked
        if misfit and not self.checked:
            raise Unsure
        self.heard[here, side] = None
        if range_mm is None or misfit:
            return range_mm is None or range_mm > pose.echo_mm(wall_mm, near=True)
        if not cells and abs(range_mm - pose.echo_mm(wall_mm, near=True)) < _AS_EXPECTED_MM:
            self.trail, self.may_have_jammed = [], False
        if pose.update(side, range_mm, wall_mm + cells * size, near=not cells):
            self.heard[here, side] = range_mm
        self.trail = self.trail or [Leg(pose)]
        if centred:
            self._chart_ahead(here, side, cells if self.heard[here, side] else 1)
        return cells > 0

    def _is_the_wall(self, range_mm: float, wall_mm: float) -> bool:
        """Not if it does not fit, nor if the tail could not have swung past the wall behind."""
        further_mm = range_mm - self.pose.echo_mm(wall_mm, near=True)
        tail_room_mm = self.room_mm(self.side + 2, self.outline.tail_swing_mm) - further_mm
        jammed = self.may_have_jammed and further_mm > _AS_EXPECTED_MM and tail_room_mm < -5
        return self.pose.fits(self.side, range_mm, wall_mm) and not jammed

    def _chart_ahead(self, here: "Cell", side: int, cells: int) -> None:
        """A far echo may come from a box beside the way, so it shows only that the way is free."""
        self.chart.see(beside(here, side), FREE if cells else WALL)
        for count in range(2, min(cells, 3) + 1):
            self.chart.see(beside(here, side, count), FREE)
