"""Turning on a crossing, where the lines that pass show the light, the pose and the open ways."""

from math import asin, copysign, hypot, inf, pi, radians, sin

from animat_robot.floors.grid import QUARTER, STEPS, wrapped
from animat_robot.floors.tape import sweeps
from animat_robot.floors.tape.light import OFF_TAPE
from animat_robot.floors.tape.moves import CROSSING_MM, SLIP, Moves
from animat_robot.motion import STILL
from animat_robot.pose import within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator

    from animat_robot.floors.tape.light import Sample
    from animat_robot.floors.tape.palette import Rgb
    from animat_robot.floors.tape.sweeps import Stretch
    from animat_robot.motion import Attempt, Move

    Sides = Generator[tuple[int, int], None, dict[int, float]]
    Survey = Generator[tuple[int, int], None, tuple[set[int], set[int]]]

PLACED_SD_MM, PLACED_SD = 18.0, radians(7)  # By hand.
_SPUN_SD = radians(10)  # After the turns that measure the light.
_WIDEST_MM = 50.0  # What seems wider is most likely two lines that run into one another.
_CLIPPED, _CROWDED = 0.35, 0.62  # Half the turn across wide tape is between these, in radians.
_GAP_MM = 20.0
_MIDDLE_MM = 25.0  # So near the middle of a crossing, tape may be of either line.
_SLACK_MM = 7.5  # In half the width that a line shows as it passes.
_BARE_MM = 100.0  # So far out between two lines, there is neither tape nor card.
_BACKLASH = radians(1.5)  # Of the sweeps' lag, about this much is not the sensor's.
_TWO_TURNS = radians(880)  # With enough to spare for turns that fall short.
_HEADINGS = 0, -1.5, 1.5, -3, 3  # The errors that it tries, in standard deviations.
_ASKEW = radians(48)  # The middle of a line may seem this far from its side.
_BEYOND = radians(50)  # A line passes this late if the robot has stopped short.


class Surveyor(Moves):
    too_wide = False  # The tape leaves little floor between the lines of a crossing.

    def calibrate(self) -> "Attempt":
        """Turn twice round and back, to learn the light, the tape's width, the turns' bias and
        the sensor's delay.

        It moves off the crossing if a card hides the tape there. False if it sees none.
        """
        pose, light = self.pose, self.light
        bare = []  # type: list[Rgb]
        for along_mm in (0.0, 2 * CROSSING_MM, -CROSSING_MM):
            yield from self._go_to(along_mm, 0.0)
            light.is_learned = False
            bare = bare or (yield from self._see_bare_floor())
            there = yield from self._sweep(-_TWO_TURNS)
            back = yield from self._sweep(_TWO_TURNS)
            yield STILL  # Each part is a tick's work for the brick.
            if light.learn(bare, [rgb for rgb, _ in there + back]):
                break
        else:
            return False
        found = []
        for swept in (there, back):
            yield STILL
            found.append([each for each in sweeps.stretches(swept, light) if not any(each[2:])])
        halves = [abs(each[1]) for each in found[0] + found[1]]
        half = min(QUARTER, sweeps.usual(halves) or QUARTER)
        self.half_mm = min(self.sensor_mm * sin(half), _WIDEST_MM / 2)
        self.too_wide = half > _CROWDED and not any(_CLIPPED < each < _CROWDED for each in halves)
        yield STILL
        lag, slip = sweeps.lag_and_slip(*map(self._passes, found))
        pose.delay_s = max(0.0, pose.delay_s + (lag - _BACKLASH) / self._sweep_rate)
        pose.put(pose.x, pose.y, pose.heading - within(slip / 2, SLIP))  # It is a rough measure.
        pose.blur(PLACED_SD_MM, PLACED_SD_MM, _SPUN_SD)
        fits, edges = [], sweeps.edges(found)
        for turn in sweeps.whole_turns(edges):
            yield STILL
            fits.append(sweeps.fit_turn(turn, edges, self._motion.pose.heading))
        pose.measure_bias(2 * pi / min(fits)[1] - 1 if fits and min(fits)[0] < 0 else None)
        return True

    def _see_bare_floor(self) -> "Generator[tuple[int, int], None, list[Rgb]]":
        """Around a crossing there may be more tape than floor, so it looks between two lines."""
        motion, out_mm = self._motion, max(0.0, _BARE_MM - self.sensor_mm)
        yield from self.face(-QUARTER / 2)
        yield from motion.drive(out_mm)
        seen = []
        for _ in range(5):
            seen.append(motion.reading.floor_rgb)
            yield STILL
        yield from motion.drive(-out_mm)
        return [rgb for rgb in seen if rgb]

    def _half_angle(self) -> float:
        """Half the turn in which a line passes."""
        return asin(self.half_mm / self.sensor_mm)

    def _passes(self, found: "list[Stretch]") -> "list[float]":
        return sweeps.passes(found, self._half_angle(), _SLACK_MM / self.sensor_mm)

    def survey(self) -> "Survey":
        """Turn right round. Gives the sides with a line, and those with anything but floor.

        It looks again from another place if it stood too far off, or if it sees no way on.
        """
        yield STILL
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
        light = self.light
        swept = yield from self._sweep(2 * pi + max(SLIP, self._half_angle()))
        light.learn_again(swept)
        self.pose.catch_up()
        yield STILL
        lines = yield from self._fix(swept, whole_turn=True)
        yield STILL
        angles = [angle for cover, angle in light.covers(swept) if cover > OFF_TAPE]
        yield STILL
        marked = {side for side in range(4) if side in lines or self._is_marked(side, angles)}
        return {side for side in lines if lines[side] > self._stub_mm()}, marked

    def _is_marked(self, side: int, angles: "list[float]") -> bool:
        """Whether at any of these angles of a sweep the sensor was where this side's line runs."""
        pose, (down, right) = self.pose, STEPS[side]
        east, south = self._from_crossing((pose.x, pose.y))
        heading = side * QUARTER - asin(within((south * right - east * down) / self.sensor_mm, 1))
        turned, scale = self._motion.pose.heading, 1 + pose.turn_bias
        first = heading - pose.heading + turned * scale
        off = max(SLIP, _ASKEW - self._half_angle())  # Further off lie the corners of strips' ends.
        return any(abs(wrapped(first - angle * scale)) < off for angle in angles)

    def turn_on_to(self) -> "Move":
        """Face the side, and turn on beyond it until the sensor meets a line."""
        yield STILL  # To choose the side has filled this tick.
        angle = -self._angle()
        if abs(angle) < QUARTER / 2:
            return
        swept = []  # type: list[Sample]
        for turn, stop in (
            (abs(angle) + max(SLIP, self._half_angle()), None),
            (_BEYOND, self._is_on_a_line),
        ):
            swept = swept[-3:] + (yield from self._sweep(copysign(turn, angle), stop))
            self.light.learn_floor(swept)
            if self.side in (yield from self._fix(swept)):
                return
        yield from self.face()

    def _is_on_a_line(self) -> bool:
        return self.light.cover is not None and self.light.is_line(self.light.cover)

    def _fix(self, swept: "list[Sample]", whole_turn: bool = False) -> "Sides":
        """Correct the pose by the lines that have passed. Gives how far out each side's did."""
        pose, now, sides = self.pose, self._motion.pose.heading, {}
        found = sweeps.stretches(swept, self.light)
        glimpse = self._half_angle() - 2 * _SLACK_MM / self.sensor_mm  # It may be a strip's end.
        found = [each for each in found if abs(each[1]) > glimpse]
        if whole_turn and len(found) > 1 and found[0][2]:
            del found[0]  # It has passed again since.
        turns = [now - angle for angle in self._passes(found)[-5:]]
        sds_mm, sd = (pose.sd(0), pose.sd(1)), pose.sd(2)
        best = inf, []  # type: tuple[float, list[int | None]]
        for sds in _HEADINGS if whole_turn and len(turns) > 1 else (0,):
            if sds**2 < best[0]:
                if len(turns) > 1:
                    yield STILL
                spots = [self._from_crossing(pose.spot(each + sds * sd)) for each in turns]
                cost, axes = sweeps.axes(spots, sds_mm)
                if cost + sds**2 < best[0]:
                    best = cost + sds**2, axes
        for turned, axis in zip(turns, best[1]):
            if len(turns) > 1:
                yield STILL  # The brick has time for one in a tick.
            if axis is not None:
                spot = self._from_crossing(pose.spot(turned))
                side = ((0, 2), (3, 1))[axis][spot[1 - axis] > 0]
                is_likely = side not in self._walls or abs(spot[axis]) < 3 * sweeps.PASS_SD_MM
                if is_likely and abs(spot[1 - axis]) > _MIDDLE_MM:
                    pose.correct(axis, -spot[axis], sweeps.PASS_SD_MM, turned)
                    sides[side] = abs(spot[1 - axis])
        return sides
