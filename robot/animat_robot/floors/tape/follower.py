"""Moves on tape: following a line, looking for one, and learning the light.

"Along" and "aside" are distances from the crossing that a move begins at. Aside is to the right.
"""

from math import asin, atan2, degrees, hypot, pi, radians

from animat_robot.floors.grid import QUARTER, STEPS, wrapped
from animat_robot.floors.tape.doors import Lookout
from animat_robot.floors.tape.light import OFF_TAPE, ON_TAPE, Light
from animat_robot.floors.tape.tracker import HALF_TAPE_MM, Tracker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator, Sequence

    from animat_robot.floors.grid import Cell
    from animat_robot.floors.tape.light import Rgb
    from animat_robot.motion import Attempt, Motion, Move
    from animat_robot.settings import Settings

    Finding = Generator[tuple[int, int], None, str]
    Sample = tuple[Rgb, tuple[float, float], float]  # With the spot's place, and the heading.

TAPE, NO_TAPE, BOX = "tape", "no tape", "box"
CROSSING_MM = 55.0  # Within this of a crossing may lie a card, or the end of another strip.
GAP_MM = 35.0  # Longer than any gap.

_TOP_MM_S, _WARY_MM_S = 180.0, 110.0
_SWEEP_MM_S = 140.0  # The sensor's speed. Any faster, and the tape could pass between two ticks.
_WIDEST_SWEEP = radians(70)
_UNSEEN_MM = 85.0  # It stops to look for a line that it has not seen for this far.
_STEER_AHEAD_MM, _STEERING, _STEEPEST = 70.0, 2.0, radians(15)
_LANE_MM, _LEAN = 2.5, 0.03  # It aims this far from the middle, and further for each mm on tape.
_SLIP = radians(10)


class Follower:
    """`swept` collects the readings of a sweep. `found` says that it has been on the line."""

    def __init__(self, settings: "Settings", motion: "Motion") -> None:
        self._settings, self._motion = settings, motion
        self.sensor_mm, self._cell_mm = float(settings.colour_ahead_mm), float(settings.cell_mm)
        self.pose, self.light = Tracker(self.sensor_mm), Light()
        self.swept = None  # type: list[Sample] | None
        sweep_mm_s = _SWEEP_MM_S / max(self.sensor_mm, 50) * settings.track_mm / 2
        self._sweep_mm_s = min(sweep_mm_s, settings.speed_mm_s)  # Of the wheels.
        self._knows_bias = False
        self.begin((0, 0), 0)

    def begin(self, cell: "Cell", side: int) -> None:
        """The next moves are on the line from this crossing towards this side."""
        self.cell, self.side, self.found = cell, side % 4, False
        self.swept = None

    def _place(self, point: "tuple[float, float] | None" = None) -> "tuple[float, float]":
        """How far along and aside a point is, or else the axle."""
        (x, y), (down, right) = point or (self.pose.x, self.pose.y), STEPS[self.side]
        east, south = x - self.cell[1] * self._cell_mm, y - self.cell[0] * self._cell_mm
        return east * right + south * down, south * right - east * down

    def learn_light(self) -> "Attempt":
        """Turn round until it has seen tape. It moves off the crossing if a card hides that."""
        for along_mm in (0.0, CROSSING_MM):
            yield from self._go_to(along_mm, 0.0)
            began = self.pose.heading
            swept = yield from self._sweep([-380 if self._knows_bias else -760])
            if self.light.learn([rgb for rgb, _, _ in swept]):
                if not self._knows_bias:
                    covers = [(self.light.cover_of(rgb), heading) for rgb, _, heading in swept]
                    self._knows_bias = self.pose.learn_bias(covers, began)
                return True
            yield from self._sweep([degrees(began - self.pose.heading)])  # The bias cancels.
        return False

    def follow(self, goal_mm: float, box_expected: bool) -> "Finding":
        """Follow the line until the axle is `goal_mm` along. Gives "" if it stopped for nothing."""
        motion, pose = self._motion, self.pose
        along_mm, aside_mm = self._place(pose.spot())
        edge = 1 if aside_mm > 0 else -1
        lookout = Lookout(self._settings, motion, self._cell_mm - self._place()[0])
        tape_mm = edge_mm = max(along_mm, CROSSING_MM)  # Where it last saw tape, and its edge.
        why, free_at = "", (pose.x, pose.y)

        def stop() -> bool:
            nonlocal along_mm, tape_mm, edge_mm, why, free_at
            before_mm, along_mm = along_mm, self._place(pose.spot())[0]
            cover, free_at = self.light.cover, (pose.x, pose.y)
            if cover is None:  # A card hides the line, so only a third of its length counts.
                tape_mm += (along_mm - before_mm) * 2 / 3
            elif along_mm > CROSSING_MM:
                tape_mm = along_mm if cover > OFF_TAPE + 0.1 else tape_mm
                edge_mm = along_mm if cover < ON_TAPE else edge_mm
                self.found = self.found or (along_mm > CROSSING_MM + 10 and self.light.is_line(cover))
            if lookout.must_stop():
                why = BOX
            elif tape_mm + _UNSEEN_MM < min(along_mm, self._cell_mm):
                why = NO_TAPE
            return bool(why)

        def steer() -> float:
            """It keeps on the tape, but leans towards one edge until it sees that."""
            if along_mm - tape_mm > _UNSEEN_MM - GAP_MM:  # The line may be on either side by now.
                return 0.0
            lane_mm = edge * (_LANE_MM + _LEAN * (along_mm - edge_mm)) - self._place()[1]
            bearing = atan2(lane_mm, max(self.sensor_mm, _STEER_AHEAD_MM))
            bearing = max(-_STEEPEST, min(_STEEPEST, bearing))
            return _STEERING * wrapped(self.side * QUARTER + bearing - pose.heading)

        top_mm_s = _WARY_MM_S if box_expected or lookout.is_wary else _TOP_MM_S
        to_go_mm = max(0.0, goal_mm - self._place()[0]) / (1 + pose.scale)
        if (yield from motion.drive(to_go_mm, stop, steer, self._at_most(top_mm_s))):
            return TAPE if self.found else NO_TAPE
        if not why:  # A bump or a stall. From then on the wheels only slipped.
            yield from motion.wait(0.2)
            pose.x, pose.y = free_at
            pose.blur(HALF_TAPE_MM, HALF_TAPE_MM, _SLIP / 3)
            return BOX
        if why == BOX and not (yield from lookout.stays_shut(box_expected)):
            return ""
        return why

    def search(self, expected: bool, bare: bool) -> "Attempt":
        """Sweep for the line, from several places if it is `expected`, and face it if it is there.

        `bare` says that only a gap could have hidden it from a survey.
        """
        (along_mm, aside_mm), axis = self._place(), self.side % 2
        reach_mm = 2.5 * self.pose.sd_mm(axis) + HALF_TAPE_MM + abs(aside_mm)
        reach_mm = _UNSEEN_MM if expected else reach_mm / 2 if bare else reach_mm
        angle = degrees(min(_WIDEST_SWEEP, asin(min(1.0, reach_mm / self.sensor_mm))))
        nearest_mm = max(0.0, CROSSING_MM + GAP_MM - self.sensor_mm)
        furthest_mm = self._cell_mm - CROSSING_MM - GAP_MM - self.sensor_mm
        places = [(0.0, aside_mm)]
        if expected:  # Where it last saw the line, where it is, and beyond a long gap.
            places = [(more_mm, aside_mm) for more_mm in (-_UNSEEN_MM, 0.0, _UNSEEN_MM)]
        if expected or reach_mm > self.sensor_mm + 2 * HALF_TAPE_MM:
            places += [(0.0, way * max(CROSSING_MM, self.sensor_mm)) for way in (1, -1)]
        for more_mm, aside_mm in places:
            yield from self._go_to(max(nearest_mm, min(furthest_mm, along_mm + more_mm)), aside_mm)
            yield from self.face()
            line_mm = self._line_in((yield from self._sweep((angle, -2 * angle, angle))))
            if line_mm is not None:
                self.pose.blur(GAP_MM / 2 * (1 - axis), GAP_MM / 2 * axis, _SLIP * expected)
                self.pose.shift(axis, -line_mm * sum(STEPS[(self.side + 1) % 4]))
                yield from self.face(atan2(-self._place()[1], self.sensor_mm))
                self.found = True
                return True
        return False

    def _line_in(self, swept: "list[Sample]") -> "float | None":
        """How far aside a sweep has crossed a line, if it has."""
        light = self.light
        light.learn_floor([rgb for rgb, _, _ in swept])
        places = [self._place(spot) for rgb, spot, _ in swept if light.is_line(light.cover_of(rgb))]
        asides = [aside_mm for along_mm, aside_mm in places if along_mm > CROSSING_MM]
        return sum(asides) / len(asides) if asides else None

    def _sweep(
        self, angles_deg: "Sequence[float]"
    ) -> "Generator[tuple[int, int], None, list[Sample]]":
        self.swept = []
        for angle_deg in angles_deg:
            yield from self.turn(radians(angle_deg))
        swept, self.swept = self.swept or [], None
        return swept

    def _at_most(self, speed_mm_s: float) -> float:
        return min(speed_mm_s, float(self._settings.speed_mm_s))

    def turn(self, angle: float, speed_mm_s: float = 0.0) -> "Move":
        """By default, slowly enough to see each line that passes."""
        angle_deg = degrees(angle / (1 + self.pose.turn_bias))
        if not (yield from self._motion.turn(angle_deg, None, speed_mm_s or self._sweep_mm_s)):
            self.pose.blur(0, 0, _SLIP)

    def face(self, bearing: float = 0.0) -> "Move":
        """Turn to face along the line, or at this angle to it."""
        angle = wrapped(self.side * QUARTER + bearing - self.pose.heading)
        if abs(angle) > _SLIP:
            yield from self.turn(angle, self._at_most(_TOP_MM_S))

    def _go_to(self, along_mm: float, aside_mm: float) -> "Move":
        """Drive straight to a place, backwards if it is behind."""
        here = self._place()
        along_mm, aside_mm = along_mm - here[0], aside_mm - here[1]
        if hypot(along_mm, aside_mm) > HALF_TAPE_MM:
            back = along_mm < 0
            yield from self.face(atan2(aside_mm, along_mm) + pi * back)
            yield from self._motion.drive(hypot(along_mm, aside_mm) * (-1 if back else 1))

    def go_back(self) -> "Move":
        """To the crossing, or near enough."""
        near_mm = 2 * HALF_TAPE_MM
        return self._go_to(0.0, max(-near_mm, min(near_mm, self._place()[1])))
