"""Steps between walls. The robot believes only a range that is taken at rest and square on.

Driving straight tells nothing of the sideways error, and a turn too near a wall jams. So the robot
looks aside, by a quarter turn, while it is still safe to.
"""

from math import atan2, cos, degrees, floor, pi, radians, sin

from animat_robot.floors import Lost, Relocated
from animat_robot.floors.chart import FREE, WALL
from animat_robot.floors.floor import Floor
from animat_robot.floors.grid import QUARTER, beside, cell_at, wrapped
from animat_robot.floors.walls.kalman import KalmanFilter
from animat_robot.floors.walls.outline import Outline
from animat_robot.motion import STILL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any  # noqa: F401

    from animat.memory.records import Notes
    from animat_robot.floors.grid import Cell
    from animat_robot.motion import Attempt, Measurement, Motion, Move
    from animat_robot.settings import Settings

_PLACED_SD_MM, _PLACED_SD = 15.0, radians(3)  # By hand.
_CENTRED_MM = 10.0
_LEAN_MM = 25.0
_FRESH_MM = 10.0
_MARGIN = 3.0  # The room for a turn, in standard deviations of the robot's position.
_STOPS = (0.65, 1.0)  # Shares of the way to the next cell that are clear of the boxes' ends.
_LOOK_AHEAD_MM = 120.0  # It steers for a point at least this far ahead.
_BRAKING_MM = 70.0
_PATIENCE_S = 2.5  # For a hand to go away.
_TRAIL = 6  # The moves that a search goes over again.
_PROBES, _PROBE = 45, radians(25)
_SILENT_MM = 4000.0


class _Unsure(Exception):
    """What the robot hears does not fit its pose."""


class Walls(Floor):
    def __init__(
        self,
        settings: "Settings",
        motion: "Motion",
        notes: "Notes",
        notify: "Callable[[str], object]",
    ) -> None:
        self._outline = Outline(settings)
        super().__init__(settings, motion, notes, notify)
        self.pose = KalmanFilter()  # type: KalmanFilter
        self._hand = 1  # The way that it looks next when there are two walls: 1 is right.
        self._put((0, 0), 0)

    def _put(self, cell: "Cell", side: int) -> None:
        x, y = cell[1] * self.cell_mm, cell[0] * self.cell_mm
        self._take_pose(x, y, side * QUARTER, _PLACED_SD_MM, _PLACED_SD)
        self._echo_at_mm = self.motion.ahead_mm
        self._searched = False

    def _take_pose(self, x: float, y: float, heading: float, sd_mm: float, sd: float) -> None:
        self.pose.reset(x, y, heading, sd_mm, sd)
        self._trail = []  # type: list[list[Any]]
        self._risky = False
        self._looked_in_vain = None  # type: Cell | None

    def _settle(self) -> "Move":
        self._searched = False
        yield from self._recovering(self._look)

    def _step(self, side: int, insist: bool) -> "Attempt":
        target, self._searched = beside(self.cell, side), False

        def attempt() -> "Attempt":
            if cell_at(self.pose.x, self.pose.y, self.cell_mm) == target:
                yield from self._face(side)
                return (yield from self._cross(side))
            yield from self._face(side)
            was_free = self.chart.get(target) == FREE
            if (yield from self._look()):
                return (yield from self._cross(side))
            if insist or was_free:
                yield from self.nudge()
            return False

        return (yield from self._recovering(attempt, target))

    def _cross_over(self) -> "Move":
        def attempt() -> "Attempt":
            yield from self._face(self.side + self._roomier_way())
            return (yield from self._look())

        yield from self._recovering(attempt)

    def _recovering(
        self, attempt: "Callable[[], Attempt]", target: "Cell | None" = None
    ) -> "Attempt":
        """Make the attempt. If the pose comes into doubt, find it and try again."""
        for _ in range(3):
            try:
                return (yield from attempt())
            except _Unsure:
                yield from self._search()
            here = cell_at(self.pose.x, self.pose.y, self.cell_mm)
            if here not in (self.cell, target):
                self.cell = here
                raise Relocated
        raise Lost

    # Turning

    def _room(self, cell: "Cell", side: int, swing_mm: float) -> float:
        """Between the wall on `side`, if there may be one, and a corner that swings from the centre."""
        is_open = self.chart.get(beside(cell, side)) == FREE
        return float(self.cell_mm * (0.7 if is_open else 0.5) - swing_mm)

    def _roomier_way(self) -> int:
        """A turn to the right, which is 1, swings the tail to the left."""
        side, outline = self.side, self._outline

        def room(way: int) -> float:
            aside_mm = self.offset(self.cell, side + way)
            return min(
                self._room(self.cell, side - way, outline.tail_swing_mm) + aside_mm,
                self._room(self.cell, side + way, outline.nose_swing_mm) - aside_mm,
            )

        return max((1, -1), key=room)

    def _face(self, side: int) -> "Move":
        quarters = (side - self.side) % 4
        here = cell_at(self.pose.x, self.pose.y, self.cell_mm)
        if quarters and abs(self.offset(here, self.side)) > _CENTRED_MM:
            yield from self._drive(-self.offset(here, self.side))
        way = self._roomier_way() if quarters == 2 else 0
        yield from self._turn_to(side, way)

    def _turn_to(self, side: int, way: int = 0) -> "Move":
        angle = way * pi + wrapped(side * QUARTER - self.pose.heading - way * pi)
        if abs(angle) < radians(8):
            return
        here = cell_at(self.pose.x, self.pose.y, self.cell_mm)
        if abs(angle) > QUARTER / 2:
            for each in range(4):
                room_mm = self._room(here, each, self._outline.tail_swing_mm)
                room_mm -= self.offset(here, each)
                self._risky |= room_mm < 1.5 * _MARGIN * self.pose.sd_across(each + 1)
        if not (
            yield from self._record(self.motion.turn(degrees(angle / (1 + self.pose.turn_bias))))
        ):
            raise _Unsure

    def _drive(self, distance_mm: float) -> "Move":
        yield from self._record(self.motion.drive(distance_mm))

    def _record(self, move: "Attempt") -> "Attempt":
        """Make a move, and keep it on the trail."""
        pose, motion = self.pose, self.motion
        pose.predict()
        sd_mm = max(pose.sd_across(0), pose.sd_across(1))
        before = pose.x, pose.y, pose.heading, sd_mm, pose.covariance[2][2] ** 0.5
        ahead_mm = motion.ahead_mm
        done = yield from move
        self.sense(motion.reading)
        pose.predict()
        self._trail.append([before, motion.ahead_mm - ahead_mm, pose.heading - before[2]])
        del self._trail[:-_TRAIL]
        return done

    # Looking

    def _listen(self, again: bool = False) -> "Measurement":
        range_mm = yield from self.motion.listen(again)
        if self._trail:
            self._trail[-1][3:] = [range_mm]
        if range_mm is not None:
            self._echo_at_mm = self.motion.ahead_mm
        elif self.motion.ahead_mm - self._echo_at_mm > _SILENT_MM:
            self.notify("The ultrasonic sensor hears nothing. Check that it is not covered.")
            raise Lost
        return range_mm

    def _look(self, may_chart: bool = True) -> "Attempt":
        """Measure the way ahead. False if a wall shuts it."""
        pose, side = self.pose, self.side
        here = cell_at(pose.x, pose.y, self.cell_mm)
        ahead = beside(here, side)
        charted = self.chart.get(ahead)
        wall_mm = self.cell_mm / 2 - self.offset(here, side) - self.settings.sonar_ahead_mm
        pose.predict()
        deadline = self.motion.reading.t + _PATIENCE_S
        range_mm = yield from self._listen()
        while True:
            cells = (
                None
                if range_mm is None
                else max(0, floor((range_mm - wall_mm) / self.cell_mm + 0.5))
            )
            expected = charted != (FREE if cells == 0 else WALL) or not (
                may_chart or charted == WALL
            )
            if expected and (cells != 0 or pose.update(side, range_mm or 0, wall_mm, True)):
                break
            if self.motion.reading.t > deadline:
                if self._risky and not self._searched:
                    raise _Unsure
                if range_mm and cells == 0 and not pose.update(side, range_mm, wall_mm, True):
                    if not self._searched:
                        raise _Unsure
                    if range_mm > pose.echo_mm(wall_mm, True):
                        return True
                break
            range_mm = yield from self._listen(again=True)
        fits = cells == 0 or bool(
            cells
            and range_mm
            and pose.update(side, range_mm, wall_mm + cells * self.cell_mm, False)
        )
        self._heard = fits
        if cells == 0:
            self._risky = False
        if may_chart and cells == 0:
            self.chart.see(ahead, WALL)
        elif may_chart and cells and fits:
            for count in range(1, min(cells, 3) + 1):
                cell = beside(here, side, count)
                if count > 1 and self.chart.get(cell):
                    break
                self.chart.see(cell, FREE)
        return cells != 0

    def _look_aside(self, side: int, centred: bool) -> "Move":
        here = cell_at(self.pose.x, self.pose.y, self.cell_mm)
        way = self._way_to_look(here, side)
        yield from self._turn_to(side + way)
        self._heard = False
        yield from self._look(centred)
        self._looked_in_vain = None if self._heard else here
        self._hand = -way
        yield from self._turn_to(side)

    def _way_to_look(self, cell: "Cell", side: int) -> int:
        def promise(way: int) -> "tuple[int, float]":
            state = self.chart.get(beside(cell, side + way))
            return (WALL, None, FREE).index(state), self.offset(
                cell, side + way
            ) - 4 * way * self._hand

        return min((1, -1), key=promise)

    # Driving

    def _lane(self, side: int, share: float) -> "tuple[float, float]":
        """How far right of the centre to drive, and the room that it then has for a turn."""
        outline = self._outline
        cells = [beside(self.cell, side)] + ([self.cell] if share < 1 else [])
        left, right = (
            min(self._room(cell, side + way, outline.tail_swing_mm) for cell in cells)
            for way in (-1, 1)
        )
        if left == right:
            lean_mm = (outline.tail_swing_mm - outline.nose_swing_mm) / 2
            return -self._hand * lean_mm, left + lean_mm
        lean_mm = max(0.0, min(_LEAN_MM, 70 - min(left, right)))
        return (lean_mm if left < right else -lean_mm), min(left, right) + lean_mm

    def _cross(self, side: int) -> "Attempt":
        """Drive to the next cell, and stop to look aside wherever the next stretch is unsafe."""
        pose, target = self.pose, beside(self.cell, side)

        def to_go_mm(share: float) -> float:
            return share * self.cell_mm - self.offset(self.cell, side)

        def is_safe(share: float) -> bool:
            _, room_mm = self._lane(side, share)
            return pose.sd_across(side, to_go_mm(share)) * _MARGIN < room_mm

        while to_go_mm(1.0) > _CENTRED_MM:
            stops = [share for share in _STOPS if to_go_mm(share) > 2 * _CENTRED_MM] or [1.0]
            here = cell_at(pose.x, pose.y, self.cell_mm)
            centred = abs(self.offset(here, side)) < 3 * _CENTRED_MM
            wanted = 1.0 if centred else stops[0]
            if (
                not is_safe(wanted)
                and pose.sd_across(side) > _FRESH_MM
                and here != self._looked_in_vain
            ):
                yield from self._look_aside(side, centred)
            if pose.sd_across(side) > self.cell_mm / 3:
                raise Lost
            safe = [share for share in stops if is_safe(share)]
            share = safe[-1] if safe else stops[-1] if here == self._looked_in_vain else stops[0]
            if not (yield from self._run(side, to_go_mm, share)):
                yield from self._drive(to_go_mm(0.0))
                self.chart.see(target, WALL)
                return False
        return True

    def _run(self, side: int, to_go_mm: "Callable[[float], float]", share: float) -> "Attempt":
        """Drive this share of the way. False if something gets in the way, and stays."""
        motion, pose = self.motion, self.pose
        lane_mm, _ = self._lane(side, share)
        near = 0

        def steer() -> float:
            aside_mm = lane_mm - self.offset(self.cell, side + 1)
            bearing = atan2(aside_mm, max(to_go_mm(share), _LOOK_AHEAD_MM))
            return wrapped(side * QUARTER + bearing - pose.heading)

        def is_in_the_way(range_mm: "float | None") -> bool:
            reach_mm = self._outline.nose_past_sonar_mm + pose.offset_mm
            return range_mm is not None and range_mm < reach_mm + min(
                to_go_mm(share) + 15, _BRAKING_MM + 40
            )

        def stop() -> bool:
            nonlocal near
            near = near + 1 if is_in_the_way(motion.reading.range_mm) else 0
            return near > 1

        deadline = None
        while not (yield from self._record(motion.drive(to_go_mm(share), stop, steer))):
            deadline = deadline or motion.reading.t + _PATIENCE_S
            if not near:  # A bump or a stall.
                yield from self._drive(-3 * _CENTRED_MM)
            while is_in_the_way((yield from self._listen())) and motion.reading.t < deadline:
                yield STILL
            if motion.reading.t >= deadline:
                if not self._searched:
                    raise _Unsure
                return False
            near = 0
        return True

    # Searching

    def _search(self) -> "Move":
        from animat_robot.floors.walls.particles import ParticleFilter

        pose, self.placed, self.refusing = self.pose, False, False
        trail = self._trail or [[(pose.x, pose.y, pose.heading, _PLACED_SD_MM, _PLACED_SD), 0, 0]]
        suspect = beside(cell_at(pose.x, pose.y, self.cell_mm), self.side)
        particles = ParticleFilter(
            self._outline,
            lambda cell: None if cell == suspect else self.chart.get(cell),
            pose.offset_mm,
            self.moves,
        )
        x, y, heading, sd_mm, sd = trail[0][0]
        yield from particles.scatter(x, y, heading, 1.5 * sd_mm + 5, 1.5 * sd)
        for _, ahead_mm, turned, *heard in trail:
            yield from particles.move(ahead_mm, turned)
            for range_mm in heard:
                yield from particles.weigh(range_mm)
        way, fits = -1 if trail[-1][2] > 0 else 1, 0
        for probe in range(_PROBES):
            x, y, heading, sd_mm, sd = particles.estimate()
            pose.reset(x, y, heading, sd_mm, sd)
            here = cell_at(x, y, self.cell_mm)
            ahead_mm = (here[1] * self.cell_mm - x) * sin(heading) - (
                here[0] * self.cell_mm - y
            ) * cos(heading)
            if fits >= 6 and sd_mm < 20 and sd < radians(7) and abs(ahead_mm) < 2 * _CENTRED_MM:
                self._take_pose(x, y, heading, sd_mm + 3, sd + 0.02)
                self.placed = self._searched = True
                return
            self._trail = []
            if abs(ahead_mm) > _CENTRED_MM and probe % 2 == 0:
                yield from self._drive(max(-50.0, min(50.0, ahead_mm)))
            else:
                yield from self._record(self.motion.turn(degrees(way * _PROBE)))
            _, ahead_mm, turned = self._trail[0]
            yield from particles.move(ahead_mm, turned)
            if particles.jammed > 0.5 and abs(turned) > 0.1:
                way = -way
            yield from particles.weigh((yield from self._listen()))
            fits = fits + 1 if particles.fit > 0.15 else max(0, fits - 3)
        raise Lost
