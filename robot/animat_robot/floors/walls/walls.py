"""Steps between walls. The robot believes only a range that is taken at rest and square on.

Driving straight tells nothing of the sideways error, and a turn too near a wall jams. So the robot
looks aside, by a quarter turn, while it is still safe to.
"""

from math import atan2, radians

from animat_robot.floors.chart import FREE, WALL
from animat_robot.floors.floor import Floor, Lost, Relocated
from animat_robot.floors.grid import QUARTER, beside, wrapped
from animat_robot.floors.walls.lanes import Lane
from animat_robot.floors.walls.outline import Outline
from animat_robot.floors.walls.rover import PATIENCE_S, Rover, Unsure
from animat_robot.motion import STILL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from animat.memory.records import Notes
    from animat_robot.floors.grid import Cell
    from animat_robot.floors.walls.kalman import KalmanFilter  # noqa: F401
    from animat_robot.motion import Attempt, Motion, Move
    from animat_robot.settings import Settings

_PLACED_SD_MM, _PLACED_SD = 15.0, radians(3)  # By hand.
_CENTRED_MM = 10.0  # A position that is this well known gains nothing from a look.
# The chance of touching a wall that is worth a look where it stands, and a stop on the way.
_LOOK_RISK, _STOP_RISK = 0.002, 0.005
_STOPS = (0.35, 0.5, 0.65)  # Shares of the way to the next cell.
_TURN_ROOM_MM = 40.0
_STEER_AHEAD_MM = 120.0
_BRAKING_MM = 100.0
_TRIES = 3
_DEAF = 14  # Looks in a row with no echo.
_SOON = 4  # Moves.
_JAM = radians(25)  # If the heading was this far out, its latest sightings may be false.
_DOUBT_OF_A_SEARCH = 1.5  # One contradiction more, and it calls for help.


class Walls(Floor):
    def __init__(
        self,
        settings: "Settings",
        motion: "Motion",
        notes: "Notes",
        notify: "Callable[[str], object]",
    ) -> None:
        super().__init__(settings, motion, notes, notify)
        self._outline = Outline(settings)
        self._rover = Rover(self._outline, motion, self.chart)
        self.pose = self._rover.pose  # type: KalmanFilter
        self._lost_at = -_SOON
        self._hand = 1  # It looks at two walls in turn, which shows the sonar's offset.

    def _put(self, cell: "Cell", side: int) -> None:
        x, y = cell[1] * self.cell_mm, cell[0] * self.cell_mm
        self.pose.follow(self.motion.odometer)
        self.pose.reset(x, y, side * QUARTER, _PLACED_SD_MM, _PLACED_SD_MM, _PLACED_SD)
        self._rover.trust(checked=False)

    def _be_lost(self) -> None:
        super()._be_lost()
        if self._rover.silences > _DEAF / 2:
            self.notify("The ultrasonic sensor hears nothing. Check that it is not covered.")
        elif self.moves - self._lost_at < _SOON:
            self.notify("The robot keeps losing its place. Check its wheels, and calibrate it.")
        self._lost_at = self.moves

    def _settle(self) -> "Move":
        self.chart.see(self.cell, FREE)
        yield from self._recovering(lambda: self._face(self.side))
        if abs(self.offset(self.cell, self.side)) > self.cell_mm / 6:
            yield from self._rover.drive(-self.offset(self.cell, self.side))

    def _step(self, side: int, insist: bool) -> "Attempt":
        target = beside(self.cell, side)
        was_free = self.chart.get(target) == FREE

        def attempt() -> "Attempt":
            if (yield from self._face(side)) or self._rover.here == target:
                return (yield from self._cross(side))
            if insist or was_free:
                yield from self.nudge()
            return False

        yield STILL  # The choice of a side was this tick's work. The sonar settles meanwhile.
        return (yield from self._recovering(attempt, target))

    def _line_up(self, attempt: int) -> "Move":
        """Its place along its way is well known, so to find a tag it rolls across that way."""
        doubt_mm = self.pose.sd_across(self.side) + abs(self.offset(self.cell, self.side + 1))
        if attempt % 2 or doubt_mm > 2 * _CENTRED_MM:
            across = self.side + self._roomier_way()
            yield from self._recovering(lambda: self._face(across, centre=True))

    def _recovering(
        self, attempt: "Callable[[], Attempt]", target: "Cell | None" = None
    ) -> "Attempt":
        """Make the attempt. If the pose comes into doubt, search for it and try once more."""
        self._rover.checked = False
        try:
            if self.placed:
                return (yield from attempt())
        except Unsure:
            pass
        yield from self._search(target)
        try:
            return (yield from attempt())
        except Unsure:
            raise Lost from None

    def _search(self, target: "Cell | None") -> "Move":
        from animat_robot.floors.walls.search import search  # It is seldom needed.

        rover, self.placed, self.refusing = self._rover, False, False
        unsearched = self.pose.heading - self.motion.pose.heading
        yield from search(rover, self.moves)
        rover.trust(checked=True)
        self.placed = True
        slipped = wrapped(self.pose.heading - self.motion.pose.heading - unsearched)
        if abs(slipped) > _JAM or rover.here not in (self.cell, target):
            self.cell = rover.here
            self.chart.doubt += _DOUBT_OF_A_SEARCH
            raise Relocated

    # Turning

    def _roomier_way(self) -> int:
        """A turn to the right, which is 1, swings the tail to the left."""
        room_mm, side, outline = self._rover.room_mm, self.side, self._outline

        def room(way: int) -> float:
            tail_mm = room_mm(side - way, outline.tail_swing_mm)
            return min(tail_mm, room_mm(side + way, outline.nose_swing_mm))

        return max((1, -1), key=room)

    def _face(self, side: int, centre: bool = False) -> "Attempt":
        """Turn by quarters, with a look after each. False if a wall shuts that way."""
        rover = self._rover
        yield from rover.turn_to(self.side)
        aside_mm = self.offset(rover.here, side + 1)
        if abs(aside_mm) > self.cell_mm / 4 and side % 2 == self.side % 2:  # As after a search.
            yield from rover.turn_to(side - (1 if aside_mm > 0 else -1))
            yield from rover.look(centred=False)
        while self.side != side % 4:
            beyond_mm = self.offset(rover.here, self.side)
            room_mm = rover.room_mm(self.side + 2 * (beyond_mm < 0), self._outline.tail_swing_mm)
            cramped = centre or room_mm < _TURN_ROOM_MM
            if abs(beyond_mm) > (_CENTRED_MM if cramped else self.cell_mm / 6):
                yield from rover.drive(-beyond_mm)
            quarters = (side - self.side) % 4
            yield from rover.turn_to(
                self.side + (self._roomier_way() if quarters == 2 else quarters)
            )
            if quarters == 2:
                yield from rover.look()
        return (yield from rover.look())

    def _look_aside(self, side: int, way: int, centred: bool) -> "Move":
        yield from self._rover.turn_to(side + way)
        yield from self._rover.look(centred)
        yield from self._rover.turn_to(side)
        self._hand = -way

    # Driving

    def _lane(self, side: int, share: float) -> Lane:
        return Lane(self._outline, self.chart, self.cell, side, share, self._hand)

    def _to_go_mm(self, side: int, share: float) -> float:
        return share * self.cell_mm - self.offset(self.cell, side)

    def _risk(self, side: int, share: float, lane: Lane) -> float:
        return lane.risk(self.pose.sd_across(side, self._to_go_mm(side, share)))

    def _way_worth_a_look(self, side: int) -> int:
        """Towards the nearest echo that it knows of, or 0 if none would tell it anything."""
        sd_mm = self.pose.sd_across(side)
        if sd_mm < _CENTRED_MM or self._to_go_mm(side, 0.0) < -self.cell_mm / 4:
            return 0
        lane = self._lane(side, 0.0)
        if lane.has_wall:
            return lane.way

        def range_mm(way: int) -> float:
            return self._rover.heard.get((self.cell, (side + way) % 4), self.cell_mm) or 9999

        way = min((lane.way, -lane.way), key=range_mm)
        return way if self.pose.range_sd_mm(range_mm(way)) < 1.2 * sd_mm else 0

    def _cross(self, side: int) -> "Attempt":
        """Drive to the next cell, and stop to look aside wherever the next stretch is unsafe."""
        lane = self._lane(side, 1.0)
        way = self._risk(side, 1.0, lane) > _LOOK_RISK and self._way_worth_a_look(side)
        if way:
            yield from self._look_aside(side, way, centred=True)
            lane = self._lane(side, 1.0)
        while True:
            if self.pose.sd_across(side) > self.cell_mm / 3 or self._rover.silences > _DEAF:
                raise Lost
            share, lane = self._next_stop(side, lane)
            if not (yield from self._run(side, share, lane.right_mm)):
                yield from self._rover.drive(self._to_go_mm(side, 0.0))
                self.chart.see(beside(self.cell, side), WALL)
                return False
            if share == 1:
                return True
            yield from self._look_aside(side, lane.way, centred=False)
            lane = self._lane(side, 1.0)

    def _next_stop(self, side: int, whole: Lane) -> "tuple[float, Lane]":
        """The furthest stop that is safe, or else the nearest one beside a wall, and its lane."""
        stop = 1.0, whole
        if self._risk(side, *stop) < _STOP_RISK:
            return stop
        lane = self._lane(side, 0.5)  # It is the same for every stop on the way.
        for share in reversed(_STOPS):
            if lane.has_wall and self._to_go_mm(side, share) > self.cell_mm / 6:
                stop = share, lane
                if self._risk(side, *stop) < _STOP_RISK:
                    break
        return stop

    def _run(self, side: int, share: float, lane_mm: float) -> "Attempt":
        """Drive this share of the way. False if something gets in the way, and stays."""
        rover, motion, pose = self._rover, self.motion, self.pose
        near = 0  # Ticks running with something in the way. One may be a wild reading.

        def steer() -> float:
            aside_mm = lane_mm - self.offset(self.cell, side + 1)
            bearing = atan2(aside_mm, max(self._to_go_mm(side, share), _STEER_AHEAD_MM))
            return wrapped(side * QUARTER + bearing - pose.heading)

        def is_in_the_way(range_mm: "float | None") -> bool:
            needed_mm = min(self._to_go_mm(side, share) + _CENTRED_MM, _BRAKING_MM)
            gap_mm = (range_mm or 9999) - pose.offset_mm - self._outline.nose_past_sonar_mm
            return gap_mm < needed_mm

        def stop() -> bool:
            nonlocal near
            near = near + 1 if is_in_the_way(motion.reading.range_mm) else 0
            return near > 1

        for _ in range(_TRIES):
            if (yield from rover.drive(self._to_go_mm(side, share), stop, steer)):
                rover.may_have_jammed = False
                return True
            if not near:  # A bump or a stall.
                yield from rover.drive(-3 * _CENTRED_MM)
            near, deadline = 0, motion.reading.t + PATIENCE_S
            blocked = is_in_the_way((yield from rover.listen()))
            while blocked and motion.reading.t < deadline:
                blocked = is_in_the_way((yield from rover.listen(again=True)))
            if blocked:
                break
        if not rover.checked:
            raise Unsure
        return False
