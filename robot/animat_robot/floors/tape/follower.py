"""Following an edge of a line from one crossing to the next, and looking for it when it is lost."""

from math import atan2, copysign, cos, radians, sin

from animat_robot.floors.grid import QUARTER, STEPS
from animat_robot.floors.tape import sweeps
from animat_robot.floors.tape.doors import Lookout
from animat_robot.floors.tape.light import OFF_TAPE, ON_TAPE
from animat_robot.floors.tape.moves import CROSSING_MM, NEAR_MM, SLIP, TOP_MM_S
from animat_robot.floors.tape.surveyor import Surveyor
from animat_robot.motion import STILL
from animat_robot.pose import within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator

    from animat_robot.floors.tape.light import Sample
    from animat_robot.motion import Attempt, Move

    Finding = Generator[tuple[int, int], None, str]

TAPE, NO_TAPE, BOX = "tape", "no tape", "box"
STRIP_MM = 130.0  # Tape that is this far from a crossing leads to the next.
_OVERLAP_MM = 10.0  # A strip goes about this far past the far edge of its last crossing.
_GAP_MM = 25.0  # A line that is gone for less may have a gap.
_ROLL_MM = 8.0  # It stops in this far. To creep up to the very spot would take longer.
_WIDEST_SWEEP = radians(70)
_CAST_ALONG, _CAST_ASIDE = 0.4, 0.45  # In cells. No other line comes so near.

_EDGE_MM, _EDGE_SD_MM = 8.0, 3.0  # The spot goes from no cover to full cover in about this far.
_SEEN = 0.38  # The least cover that shows that the line goes on.
_WHITE = 0.95  # A cover this far from a half is of a white card, or of strong glare.
_UNSEEN_MM = 75.0  # It stops to look for a line that it has not seen for this far,
_ADRIFT_MM = 45.0  # or for this far, before a crossing.
_INSIDE_MM, _MOST_LEAN_MM = 3.0, 24.0  # Its lane is just inside the edge.
_MOST_LOSSES, _FORGETTING = 4.0, 0.96  # It forgets with each strip.
_CLOSING_MM = 35.0  # It aims to be in its lane after this far.
_LEAN_OUT, _LEAN_IN = 0.25, 0.6  # For each millimetre that it sees only tape, or only floor.


class Follower(Surveyor):
    def follow(self, box_expected: bool) -> "Finding":
        """Follow an edge of the line to the next crossing. Gives "" if it stopped for nothing.

        Until it sees the edge it leans towards it, further and further, and so slows down.
        """
        motion, pose, light, cell_mm = self._motion, self.pose, self.light, self._cell_mm
        along_mm, aside_mm = self._place(pose.spot())
        edge, to_go_mm = 1 if aside_mm > 0 else -1, cell_mm - self._place()[0]
        lookout = Lookout(self._settings, motion, to_go_mm)
        tape_mm = edge_mm = max(along_mm, CROSSING_MM)  # Where it last saw tape, and the edge.
        last_mm = cell_mm - self._stub_mm()  # It must not arrive without the line.
        last = None  # type: tuple[float, float] | None  # The cover and aside of the tick before.
        care = 1.0 if box_expected or lookout.is_wary else self._care()
        top_mm_s = self._at_most(TOP_MM_S * (1 - care / 2))
        self._losses *= _FORGETTING
        for dps, _ in motion.drive(to_go_mm + _ROLL_MM / 2, None, lambda: 0.0, top_mm_s):
            if not dps or self._place()[0] > cell_mm - _ROLL_MM:
                break
            if lookout.must_stop():
                yield STILL
                return BOX if (yield from lookout.stays_shut(box_expected)) else ""
            before_mm, (along_mm, aside_mm) = along_mm, self._place(pose.spot())
            cover, lean_mm = light.cover, 0.0
            light.follow()
            if self._hidden:
                tape_mm = along_mm
            elif cover is None or abs(cover - 0.5) > _WHITE:  # Only a third of a card counts.
                tape_mm, edge_mm, last = tape_mm + (along_mm - before_mm) * 2 / 3, along_mm, None
            elif self._stub_mm() < along_mm < last_mm:
                tape_mm = max(tape_mm, along_mm * (cover > _SEEN))
                self.seen_mm = max(self.seen_mm, along_mm * light.is_line(cover))
                on_its_way = cover > 0.5 and edge * aside_mm < self.half_mm - NEAR_MM
                if self._sees_edge(edge, cover, aside_mm, last) or on_its_way:
                    edge_mm = along_mm
                else:
                    run_mm = max(0.0, along_mm - edge_mm)
                    lean_mm = 1 + run_mm * _LEAN_OUT if cover > 0.5 else -3 - run_mm * _LEAN_IN
                last = cover, self._place(pose.spot())[1]
            if min(along_mm, last_mm) - tape_mm > (
                _UNSEEN_MM if along_mm < last_mm else _ADRIFT_MM
            ):
                yield STILL
                return NO_TAPE
            lane_mm = self.half_mm - _INSIDE_MM + within(lean_mm, _MOST_LEAN_MM)
            lane_mm *= along_mm < last_mm  # It is to turn in the middle of the crossing.
            dps_now = dps / max(1.0, 0.6 + lean_mm / 15, 0.6 - lean_mm / 10)
            yield self._steer(dps_now, edge * lane_mm)
        if motion.reading.bumped or motion.reading.stalled:
            yield STILL
            pose.blur(NEAR_MM, NEAR_MM, SLIP / 3)
            return BOX
        if self._place()[0] > cell_mm - 2 * NEAR_MM:
            return TAPE  # The tick in which it stops is the one in which the mind chooses.
        yield STILL
        return ""

    def _sees_edge(
        self, edge: int, cover: float, aside_mm: float, last: "tuple[float, float] | None"
    ) -> bool:
        """Correct the pose by a reading. True if the edge is under the spot, or has just passed."""
        if OFF_TAPE < cover < ON_TAPE:
            self._correct(edge * (self.half_mm + (0.5 - cover) * _EDGE_MM) - aside_mm, _EDGE_SD_MM)
            return True
        if last and min(cover, last[0]) <= OFF_TAPE and max(cover, last[0]) >= ON_TAPE:
            self._correct(edge * self.half_mm - (aside_mm + last[1]) / 2, _EDGE_SD_MM)
            return True
        if cover >= ON_TAPE and abs(aside_mm) > self.half_mm + _EDGE_SD_MM:
            self._correct(within(aside_mm, self.half_mm) - aside_mm, _EDGE_SD_MM)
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
        furthest_mm = self._cell_mm - CROSSING_MM - NEAR_MM - self.sensor_mm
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
                self.light.learn_floor(swept)
                met = self._meets_line(swept)
                if not met and bearing != first:  # The light may have changed.
                    self.light.learn_again(swept)
                    met = self._meets_line(swept)
                if met:
                    self._losses = min(_MOST_LOSSES, self._losses + 1)
                    self._hidden = more_mm < 0 and along_mm + _UNSEEN_MM > furthest_mm
                    return True
        return False

    def _meets_line(self, swept: "list[Sample]") -> bool:
        pose, now, axis = self.pose, self._motion.pose.heading, self.side % 2
        angles = self._passes(sweeps.stretches(swept, self.light))
        if not angles and self._is_on_a_line():  # The sweep began on it.
            return self._place(pose.spot())[0] > self._stub_mm()
        for angle in reversed(angles):
            along_mm, aside_mm = self._place(pose.spot(now - angle))
            if along_mm > self._stub_mm():
                blur_mm = abs(aside_mm) / 4
                pose.blur(blur_mm * (1 - axis), blur_mm * axis, 0.0)
                pose.veer(SLIP, _UNSEEN_MM)
                self._correct(-aside_mm, sweeps.PASS_SD_MM, now - angle)
                self.seen_mm = max(self.seen_mm, along_mm)
                return True
        return False

    def cast(self) -> "Attempt":
        """Drive across where the line should be, to each side. True if it then stands on it."""
        motion, pose, axis = self._motion, self.pose, self.side % 2
        reach_mm, speed_mm_s = _CAST_ASIDE * self._cell_mm, self._at_most(TOP_MM_S / 2)
        yield from self._go_to(_CAST_ALONG * self._cell_mm, self._place()[1])
        first = copysign(1, self._angle())
        for way in (first, -first):
            yield from self.face(way * QUARTER)
            to_go_mm = reach_mm - self.sensor_mm - way * self._place()[1]
            for speeds in motion.drive(to_go_mm, None, None, speed_mm_s):
                if self._is_on_a_line():
                    pose.blur(reach_mm * (1 - axis), reach_mm * axis, SLIP)
                    aside_mm = self._place(pose.spot())[1] + way * (self.half_mm - NEAR_MM / 2)
                    self._correct(-aside_mm, sweeps.PASS_SD_MM)
                    yield STILL
                    yield from motion.drive(-way * self._place()[1])
                    yield from self.face()
                    self._losses, self._hidden = _MOST_LOSSES, False
                    return True
                yield speeds
        return False

    def fell_short(self) -> bool:
        """The line has ended soon. True if that shows the crossing to be further on."""
        if not self.half_mm + _OVERLAP_MM + CROSSING_MM < self.seen_mm < STRIP_MM:
            return False
        self._correct_along(self.half_mm + _OVERLAP_MM - self.seen_mm)
        return True

    def find_end(self) -> "Move":
        """Back over the end of the line. In a straight corridor only that shows how far it is."""
        motion, light, speed_mm_s = self._motion, self.light, self._at_most(TOP_MM_S / 3)

        def is_over_it() -> bool:
            return light.cover is None or light.is_line(light.cover)

        yield STILL
        yield from self.face()
        tape_mm, back_mm = motion.ahead_mm, -4 * CROSSING_MM
        for dps, _ in motion.drive(2 * CROSSING_MM + _GAP_MM / 2, None, lambda: 0.0, speed_mm_s):
            tape_mm = motion.ahead_mm if is_over_it() else tape_mm
            if motion.ahead_mm - tape_mm > _GAP_MM:
                break
            yield self._steer(dps, 0.0)
        else:
            back_mm = 0.0  # The line goes on.
        for speeds in motion.drive(back_mm, None, None, speed_mm_s) if back_mm else ():
            if is_over_it():
                end_mm = CROSSING_MM if light.cover is None else self.half_mm
                self._correct_along(end_mm - self._place(self.pose.spot())[0])
                break
            yield speeds
        yield STILL
        yield from self.go_back()

    def _correct_along(self, by_mm: float) -> None:
        self.pose.correct(1 - self.side % 2, by_mm * sum(STEPS[self.side]), _OVERLAP_MM * 1.4)
