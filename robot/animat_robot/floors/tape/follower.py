"""Moves on tape: turning on to a line, following one of its edges, and looking for it.

"Along" and "aside" are distances from the crossing that a move begins at. Aside is to the right.
"""

from math import atan2, copysign, cos, degrees, hypot, pi, radians, sin

from animat_robot.floors.grid import QUARTER, STEPS, nearest_side, wrapped
from animat_robot.floors.tape import sweeps
from animat_robot.floors.tape.doors import Lookout
from animat_robot.floors.tape.light import OFF_TAPE, ON_TAPE, Light
from animat_robot.floors.tape.tracker import Tracker, within
from animat_robot.motion import STILL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator

    from animat_robot.floors.grid import Cell
    from animat_robot.floors.tape.sweeps import Sample
    from animat_robot.motion import Attempt, Motion, Move
    from animat_robot.settings import Settings

    Finding = Generator[tuple[int, int], None, str]
    Samples = Generator[tuple[int, int], None, list[Sample]]
    Sides = Generator[tuple[int, int], None, dict[int, float]]
    Survey = Generator[tuple[int, int], None, tuple[set[int], set[int]]]

TAPE, NO_TAPE, BOX = "tape", "no tape", "box"
HALF_TAPE_MM = 9.5
CROSSING_MM = 40.0  # Within this of a crossing may lie a card, or the end of another strip.
STRIP_MM = 130.0  # Tape that is this far from a crossing leads to the next.
PLACED_SD_MM, PLACED_SD = 18.0, radians(7)  # By hand.
_OVERLAP_MM = 20.0  # A strip goes about this far past its last crossing.
_GAP_MM = 20.0

_TOP_MM_S = 200.0
_ROLL_MM = 8.0  # It stops in this far. To creep up to the very spot would take longer.
_SWEEP_MM_S = 130.0  # The sensor's speed. Any faster, and the tape could pass between two ticks.
_TWO_TURNS, _WIDEST_SWEEP, _BEYOND, _SLIP = radians(800), radians(70), radians(50), radians(10)
_BACKLASH = radians(1.5)  # Of the sweeps' lag, about this much is not the sensor's.

_EDGE_MM, _EDGE_SD_MM = 8.0, 3.0  # The spot goes from no cover to full cover in about this far.
_SEEN = 0.38  # The least cover that shows that the line goes on.
_WHITE = 0.95  # A cover this far from a half is of a white card, or of strong glare.
_UNSEEN_MM = 75.0  # It stops to look for a line that it has not seen for this far.
_LANE_MM = 6.5  # From the middle of the tape.
_FORGETTING = 0.96  # With each strip.
_CLOSING_MM = 35.0  # It aims to be in its lane after this far.
_LEAN_OUT, _LEAN_IN = 0.25, 0.6  # For each millimetre that it sees only tape, or only floor.


class Follower:
    """`seen_mm` is how far along it has seen the line of this move."""

    def __init__(self, settings: "Settings", motion: "Motion") -> None:
        self._settings, self._motion = settings, motion
        self.sensor_mm, self._cell_mm = float(settings.colour_ahead_mm), float(settings.cell_mm)
        self.pose, self.light = Tracker(self.sensor_mm), Light()
        self._sweep_rate = _SWEEP_MM_S / self.sensor_mm
        self._sweep_rate = min(self._sweep_rate, 2 * settings.speed_mm_s / settings.track_mm)
        self._losses = 1.6  # Of the line, lately. On an unknown floor it begins with care.
        self.begin((0, 0), 0)

    def begin(self, cell: "Cell", side: int) -> None:
        """The next moves are on the line from this crossing towards this side."""
        self.cell, self.side, self.seen_mm = cell, side % 4, 0.0
        self._hidden = False  # The last part of the line is.

    def _from_crossing(self, point: "tuple[float, float]") -> "tuple[float, float]":
        return point[0] - self.cell[1] * self._cell_mm, point[1] - self.cell[0] * self._cell_mm

    def _place(self, point: "tuple[float, float] | None" = None) -> "tuple[float, float]":
        """How far along and aside a point is, or else the axle."""
        east, south = self._from_crossing(point or (self.pose.x, self.pose.y))
        down, right = STEPS[self.side]
        return east * right + south * down, south * right - east * down

    def _correct(self, aside_mm: float, sd_mm: float, turned: "float | None" = None) -> None:
        """The spot is this much further aside than was thought."""
        self.pose.correct(self.side % 2, aside_mm * sum(STEPS[(self.side + 1) % 4]), sd_mm, turned)

    def _angle(self) -> float:
        """From the line's direction to the robot's."""
        return wrapped(self.pose.heading - self.side * QUARTER)

    def _care(self) -> float:
        """From 0 to 1. A robot that keeps losing the line goes more slowly."""
        return min(1.0, max(0.0, self._losses - 1))

    # At a crossing

    def calibrate(self) -> "Attempt":
        """Turn twice round and back, to learn the light, the turns' bias and the sensor's delay.

        It stands off the crossing, so that no two lines look alike. False if it sees no tape.
        """
        pose, light = self.pose, self.light
        for along_mm in (0.0, 2 * CROSSING_MM, -CROSSING_MM):
            yield from self._go_to(along_mm, 0.0)
            light.forget()
            there = yield from self._sweep(-_TWO_TURNS)
            back = yield from self._sweep(_TWO_TURNS)
            if light.learn([rgb for rgb, _ in there]):
                light.learn_floor([rgb for rgb, _ in back])
                break
        else:
            return False
        passes = []
        for swept in (there, back):
            yield STILL  # Each part is a tick's work for the brick.
            passes.append(sweeps.passes(swept, light))
        yield STILL
        lag, slip = sweeps.lag_and_slip(*passes)
        pose.delay_s = max(0.0, pose.delay_s + (lag - _BACKLASH) / self._sweep_rate)
        pose.put(pose.x, pose.y, pose.heading - slip)
        pose.blur(PLACED_SD_MM, PLACED_SD_MM, PLACED_SD)
        fits = []
        for turn in sweeps.whole_turns(passes):
            yield STILL
            fits.append(sweeps.fit_turn(turn, passes, self._motion.pose.heading))
        pose.measure_bias(
            2 * pi / min(fits)[1] - 1 if fits and min(fits)[0] < sweeps.STRAY else None
        )
        return True

    def survey(self) -> "Survey":
        """Turn right round. Gives the sides with a line, and those with anything but floor.

        It looks again from another place if it stood too far off, or if it sees no way on.
        """
        lines, marked = yield from self._look_round()
        if hypot(*self._place()) > 0.6 * self.sensor_mm:
            yield from self._go_to(0.0, 0.0)
        elif len(marked) < 2:  # A gap may have hidden a line, or it has passed the last one.
            yield from self._go_to(_GAP_MM if marked else -CROSSING_MM, _GAP_MM * len(marked))
        else:
            return lines, marked
        lines, more = yield from self._look_round()
        yield from self._go_to(0.0, 0.0)
        return lines, marked | more

    def _look_round(self) -> "Survey":
        pose, light = self.pose, self.light
        swept = yield from self._sweep(2 * pi + _SLIP)
        light.learn_again([rgb for rgb, _ in swept if rgb])
        yield STILL
        lines = yield from self._fix(swept)
        yield STILL
        now, marked = self._motion.pose.heading, set(lines)
        for rgb, angle in swept:
            if not rgb or light.cover_of(rgb) > OFF_TAPE:
                east, south = self._from_crossing(pose.spot(now - angle))
                marked.add(nearest_side(atan2(east, -south)))
        return {side for side in lines if lines[side] > CROSSING_MM}, marked

    def turn_on_to(self) -> "Move":
        """Face the side, and turn on beyond it until the sensor meets a line."""
        angle = -self._angle()
        if abs(angle) < QUARTER / 2:
            return
        swept = []  # type: list[Sample]
        for turn, stop in ((abs(angle) + _SLIP, None), (_BEYOND, self._is_on_a_line)):
            swept = swept[-3:] + (yield from self._sweep(copysign(turn, angle), stop))
            self.light.learn_floor([rgb for rgb, _ in swept if rgb])
            if self.side in (yield from self._fix(swept)):
                return
        yield from self.face()

    def _is_on_a_line(self) -> bool:
        return self.light.cover is not None and self.light.is_line(self.light.cover)

    def _fix(self, swept: "list[Sample]") -> "Sides":
        """Correct the pose by the lines that have passed. Gives how far out each side's did."""
        pose, now, sides = self.pose, self._motion.pose.heading, {}
        turns = [now - angle for angle in sweeps.passes(swept, self.light)[-5:]]
        fits = []  # type: list[tuple[float, int, list[int | None]]]
        for sds in (0, -1.5, 1.5, -3, 3) if len(turns) > 1 else (0,):  # Of the heading.
            spots = [self._from_crossing(pose.spot(each + sds * pose.sd(2))) for each in turns]
            cost, axes = sweeps.axes(spots, (pose.sd(0), pose.sd(1)))
            fits.append((cost + sds**2, len(fits), axes))
            if len(turns) > 2:
                yield STILL
        for turned, axis in zip(turns, min(fits)[2]):
            if len(turns) > 2:
                yield STILL  # The brick has time for two in a tick.
            if axis is not None:
                spot = self._from_crossing(pose.spot(turned))
                pose.correct(axis, -spot[axis], sweeps.PASS_SD_MM, turned)
                out_mm = spot[1 - axis]
                sides[((0, 2), (3, 1))[axis][out_mm > 0]] = abs(out_mm)
        return sides

    # Along a line

    def follow(self, box_expected: bool) -> "Finding":
        """Follow an edge of the line to the next crossing. Gives "" if it stopped for nothing.

        Until it sees the edge it leans towards it, further and further, and so slows down.
        """
        motion, pose, light, cell_mm = self._motion, self.pose, self.light, self._cell_mm
        along_mm, aside_mm = self._place(pose.spot())
        edge, to_go_mm = 1 if aside_mm > 0 else -1, cell_mm - self._place()[0]
        lookout = Lookout(self._settings, motion, to_go_mm)
        tape_mm = edge_mm = max(along_mm, CROSSING_MM)  # Where it last saw tape, and the edge.
        last = None  # type: tuple[float, float] | None  # The cover and aside of the tick before.
        care = 1.0 if box_expected or lookout.is_wary else self._care()
        top_mm_s = self._at_most(_TOP_MM_S * (1 - care / 2))
        self._losses *= _FORGETTING
        for dps, _ in motion.drive(to_go_mm + _ROLL_MM / 2, None, lambda: 0.0, top_mm_s):
            if not dps or self._place()[0] > cell_mm - _ROLL_MM:
                break
            if lookout.must_stop():
                yield STILL
                return BOX if (yield from lookout.stays_shut(box_expected)) else ""
            before_mm, (along_mm, aside_mm) = along_mm, self._place(pose.spot())
            cover, lean_mm, rgb = light.cover, 0.0, motion.reading.floor_rgb
            if rgb and cover is not None:
                light.follow(rgb)
            if self._hidden:
                tape_mm = along_mm
            elif cover is None or abs(cover - 0.5) > _WHITE:  # Only a third of a card counts.
                tape_mm, edge_mm, last = tape_mm + (along_mm - before_mm) * 2 / 3, along_mm, None
            elif CROSSING_MM / 2 < along_mm < cell_mm - CROSSING_MM:
                tape_mm = max(tape_mm, along_mm * (cover > _SEEN))
                self.seen_mm = max(self.seen_mm, along_mm * light.is_line(cover))
                if self._sees_edge(edge, cover, aside_mm, last):
                    edge_mm = along_mm
                else:
                    run_mm = max(0.0, along_mm - edge_mm)
                    lean_mm = 1 + run_mm * _LEAN_OUT if cover > 0.5 else -3 - run_mm * _LEAN_IN
                last = cover, self._place(pose.spot())[1]
            if tape_mm + _UNSEEN_MM < min(along_mm, cell_mm - CROSSING_MM):
                yield STILL
                return NO_TAPE
            dps_now = dps / max(1.0, 0.6 + lean_mm / 15, 0.6 - lean_mm / 10)
            yield self._steer(dps_now, edge * (_LANE_MM + min(lean_mm, 2 * HALF_TAPE_MM)))
        yield STILL
        if motion.reading.bumped or motion.reading.stalled:
            pose.blur(HALF_TAPE_MM, HALF_TAPE_MM, _SLIP / 3)
            return BOX
        return TAPE if self._place()[0] > cell_mm - 2 * HALF_TAPE_MM else ""

    def _sees_edge(
        self, edge: int, cover: float, aside_mm: float, last: "tuple[float, float] | None"
    ) -> bool:
        """Correct the pose by a reading. True if the edge is under the spot, or has just passed."""
        if OFF_TAPE < cover < ON_TAPE:
            self._correct(edge * (HALF_TAPE_MM + (0.5 - cover) * _EDGE_MM) - aside_mm, _EDGE_SD_MM)
            return True
        if last and min(cover, last[0]) <= OFF_TAPE and max(cover, last[0]) >= ON_TAPE:
            self._correct(edge * HALF_TAPE_MM - (aside_mm + last[1]) / 2, _EDGE_SD_MM)
            return True
        if cover >= ON_TAPE and abs(aside_mm) > HALF_TAPE_MM + _EDGE_SD_MM:
            self._correct(within(aside_mm, HALF_TAPE_MM) - aside_mm, _EDGE_SD_MM)
        return False

    def _steer(self, dps: float, lane_mm: float) -> "tuple[int, int]":
        """The wheels' speeds that take the sensor towards its lane. The axle trails behind it."""
        angle = self._angle()
        aside_mm = self._place()[1] + self.sensor_mm * sin(angle)
        off = within(atan2(lane_mm - aside_mm, _CLOSING_MM) - angle, _WIDEST_SWEEP)
        ahead, turning = cos(off), sin(off) * self._settings.track_mm / 2 / self.sensor_mm
        dps /= max(1.0, (ahead + abs(turning)) / 1.1)  # The outer wheel may go a little faster.
        return int(dps * (ahead + turning)), int(dps * (ahead - turning))

    def search(self, places: int) -> "Attempt":
        """Sweep for the line until it is on it: here, beyond a long gap, and where it last was."""
        along_mm = self._place()[0]
        furthest_mm = self._cell_mm - CROSSING_MM - HALF_TAPE_MM - self.sensor_mm
        for more_mm in (0.0, _UNSEEN_MM, -_UNSEEN_MM)[:places]:
            if along_mm + more_mm + self.sensor_mm < 2 * CROSSING_MM and more_mm:
                break
            if more_mm:
                yield from self.face()
                at_mm = max(CROSSING_MM / 2, min(furthest_mm, along_mm + more_mm))
                yield from self._motion.drive(at_mm - self._place()[0])
            first = copysign(_WIDEST_SWEEP, -self._angle())
            swept = []  # type: list[Sample]
            for bearing in (first, -first):
                swept += yield from self._sweep(bearing - self._angle(), self._is_on_a_line)
                self.light.learn_floor([rgb for rgb, _ in swept if rgb])
                if self._meets_line(swept):
                    self._losses = min(4.0, self._losses + 1)
                    self._hidden = more_mm < 0 and along_mm + _UNSEEN_MM > furthest_mm
                    return True
        return False

    def _meets_line(self, swept: "list[Sample]") -> bool:
        pose, now, axis = self.pose, self._motion.pose.heading, self.side % 2
        for angle in reversed(sweeps.passes([(self.light.floor, now), *swept], self.light)):
            along_mm, aside_mm = self._place(pose.spot(now - angle))
            if along_mm > CROSSING_MM:
                blur_mm = abs(aside_mm) / 4
                pose.blur(blur_mm * (1 - axis), blur_mm * axis, 0.0)
                pose.veer(_SLIP, _UNSEEN_MM)
                self._correct(-aside_mm, sweeps.PASS_SD_MM, now - angle)
                self.seen_mm = max(self.seen_mm, along_mm)
                return True
        return False

    # Plain moves

    def _sweep(self, angle: float, stop: "Callable[[], object] | None" = None) -> "Samples":
        """Turn slowly enough to see each line that passes. Gives what it saw; a card is ()."""
        motion, pose, light = self._motion, self.pose, self.light
        swept = []  # type: list[Sample]
        rate = self._sweep_rate * (1 - self._care() / 3 if light.floor else 1)
        speed_mm_s = rate * self._settings.track_mm / 2
        for speeds in motion.turn(degrees(angle / (1 + pose.turn_bias)), stop, speed_mm_s):
            rgb = motion.reading.floor_rgb
            if rgb:
                is_card = light.floor and light.cover is None
                swept.append((() if is_card else rgb, motion.pose.heading - pose.turned_since))
            yield speeds
        return swept

    def _at_most(self, speed_mm_s: float) -> float:
        return min(speed_mm_s, float(self._settings.speed_mm_s))

    def face(self, bearing: float = 0.0) -> "Move":
        """Turn to face along the line, or at this angle to it."""
        angle = wrapped(bearing - self._angle())
        if abs(angle) > _SLIP / 2:
            angle_deg = degrees(angle / (1 + self.pose.turn_bias))
            yield from self._motion.turn(angle_deg, None, self._at_most(_TOP_MM_S))

    def _go_to(self, along_mm: float, aside_mm: float) -> "Move":
        """Drive straight to a place, backwards if it is behind."""
        here = self._place()
        along_mm, aside_mm = along_mm - here[0], aside_mm - here[1]
        if hypot(along_mm, aside_mm) > HALF_TAPE_MM:
            back = along_mm < 0
            yield from self.face(atan2(aside_mm, along_mm) + pi * back)
            yield from self._motion.drive(hypot(along_mm, aside_mm) * (-1 if back else 1))

    def go_back(self, aside_mm: float = 0.0) -> "Move":
        """To the crossing or beside it, or near enough."""
        return self._go_to(0.0, aside_mm + within(self._place()[1] - aside_mm, HALF_TAPE_MM))

    def fell_short(self) -> bool:
        """The line has ended soon. True if that shows the crossing to be further on."""
        if not _OVERLAP_MM + CROSSING_MM < self.seen_mm < STRIP_MM:
            return False
        by_mm = (_OVERLAP_MM - self.seen_mm) * sum(STEPS[self.side])
        self.pose.correct(1 - self.side % 2, by_mm, _OVERLAP_MM * 0.7)
        return True
