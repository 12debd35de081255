"""Steps along tape. The robot follows one edge of a line, and counts the way by its wheels.

"Along" and "aside" are distances from the crossing that a step begins at; aside is to the right.
"""

from math import asin, atan2, degrees, hypot, pi, radians

from animat_robot.floors import Lost
from animat_robot.floors.chart import FREE, WALL
from animat_robot.floors.floor import Floor
from animat_robot.floors.grid import QUARTER, STEPS, beside, cell_at, wrapped
from animat_robot.floors.tape.doors import Lookout
from animat_robot.floors.tape.light import Light
from animat_robot.floors.tape.tracker import HALF_TAPE_MM, Tracker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator, Sequence

    from animat.memory.records import Notes
    from animat.tags import Tag
    from animat_robot.body import Reading
    from animat_robot.floors.grid import Cell
    from animat_robot.floors.tape.light import Rgb
    from animat_robot.motion import Attempt, Motion, Move
    from animat_robot.settings import Settings

    Finding = Generator[tuple[int, int], None, str]

_TAPE, _NO_TAPE, _BOX = "tape", "no tape", "box"

_PLACED_SD_MM, _PLACED_SD = 14.0, radians(6)  # By hand.
_BEND_SD, _SLIP_SD = radians(3), radians(10)  # From one strip to the next, and in a mishap.
_TOP_MM_S, _WARY_MM_S = 180.0, 110.0
_SWEEP_MM_S = 140.0  # The sensor's speed. Any faster, and the tape could pass between two ticks.
_CROSSING_MM = 55.0  # Within this of a crossing may lie a card, or the end of another strip.
_GAP_MM = 35.0  # Longer than any gap.
_UNSEEN_MM = 70.0  # It stops to look for a line that it has not seen for this far.
_STEER_AHEAD_MM, _STEERING = 70.0, 1.3
_WEAVE_MM = 5.0
_WIDEST_SWEEP = radians(70)
_MOST_STOPS = 8


class Tape(Floor):
    def __init__(
        self,
        settings: "Settings",
        motion: "Motion",
        notes: "Notes",
        notify: "Callable[[str], object]",
    ) -> None:
        super().__init__(settings, motion, notes, notify)
        self._sensor_mm = float(settings.colour_ahead_mm)
        self.pose = Tracker(self._sensor_mm)  # type: Tracker
        self._light = Light()
        self._t = 0.0
        self._swept = None  # type: list[tuple[Rgb, tuple[float, float]]] | None  # In a sweep.
        self._following = None  # type: set[Cell] | None  # The ends of a line that it has found.
        self._boxes = set()  # type: set[Cell]  # These are charted as walls, but have tape.
        self._glimpsed = set()  # type: set[Cell]  # Charted as free from a reading in passing.

    def put_on(self, cell: "Cell", side: int) -> None:
        super().put_on(cell, side)
        self._light = Light()  # It may be another room.

    def _put(self, cell: "Cell", side: int) -> None:
        self.pose.follow(self.motion)
        self.pose.put(cell[1] * self.cell_mm, cell[0] * self.cell_mm, side * QUARTER)
        self.pose.blur(_PLACED_SD_MM, _PLACED_SD_MM, _PLACED_SD)

    def _settle(self) -> "Move":
        self._swept = self._following = None
        if not self._light.floor:
            yield from self._learn_light()
        yield from self._return(self.side)

    def _learn_light(self) -> "Move":
        """Turn to and fro, so that the bias of its turns cancels. A card may hide the crossing."""
        side = self.side
        for along_mm in (0.0, _CROSSING_MM):
            yield from self.roll_to(along_mm)
            readings = []  # type: list[Rgb]
            for angles in ((-100, 200, -100), (190, -380, 190)):
                readings += [rgb for rgb, _ in (yield from self._sweep(angles))]
                if self._light.learn(readings):
                    yield from self._return(side)
                    return
        self.notify("The colour sensor sees no tape. It must face the floor from about 1 cm up.")
        raise Lost

    def _line_up(self, attempt: int) -> "Move":
        yield from self._turn_to(self.side * QUARTER)

    # Each tick

    def sense(self, reading: "Reading", tags: "Sequence[Tag]" = ()) -> None:
        pose, light, rgb = self.pose, self._light, reading.floor_rgb
        pose.rest()
        super().sense(reading, tags)
        moved, self._t = pose.tick(max(0.01, reading.t - self._t)), reading.t
        light.see(rgb)
        x, y = spot = pose.spot()
        cell = cell_at(x, y, self.cell_mm)
        self.cards = (light.card,) if light.card and cell == self.cell_under_reader else ()
        if not (rgb and moved) or (light.floor and light.cover is None):
            return
        if self._swept is not None:
            self._swept.append((rgb, spot))
        elif light.cover is not None:
            self._track(
                rgb, light.cover, cell, x - cell[1] * self.cell_mm, y - cell[0] * self.cell_mm
            )

    def _track(self, rgb: "Rgb", cover: float, cell: "Cell", east: float, south: float) -> None:
        """The spot is this far east and south of the crossing of `cell`."""
        pose, lines = self.pose, []
        expected = False  # type: bool | None
        for axis, aside_mm, along_mm, side in (
            (0, east, south, 2 if south > 0 else 0),
            (1, south, east, 1 if east > 0 else 3),
        ):
            if abs(aside_mm) > 2 * HALF_TAPE_MM + 3 * pose.sd_mm(axis):
                continue
            beyond = beside(cell, side)
            charted = self.chart.get(beyond)
            known = self._has_tape(beyond) or {cell, beyond} == self._following
            lines.append((axis, aside_mm, 0.9 if known else 0.2 if charted else 0.5))
            if known and abs(aside_mm) < HALF_TAPE_MM - 4:
                expected = True
            elif abs(aside_mm) < HALF_TAPE_MM + 4:
                expected = expected or None
            clear_mm = abs(along_mm) - 2 * pose.sd_mm(1 - axis)
            if cover > 0.8 and clear_mm > _GAP_MM + 5 and not charted and cell == self.cell:
                self.chart.see(beyond, FREE)
                self._glimpsed.add(beyond)
        pose.see(cover, lines)
        self._light.follow(rgb, expected)

    def _has_tape(self, cell: "Cell") -> bool:
        return self.chart.get(cell) == FREE or (cell in self._boxes and self.is_sure)

    # Steps

    def _step(self, side: int, insist: bool) -> "Attempt":
        target = beside(self.cell, side)
        doubt, had_tape = self.chart.doubt, self._has_tape(target)
        found = yield from self._try(side, self.cell_mm)
        if found == _TAPE:
            self._boxes.discard(target)
            self._glimpsed.discard(target)
            return True
        self.refusing = insist or self.chart.get(target) == FREE
        yield from self._return(side)
        self.refusing = False
        self._chart(target, found)
        if target in self._glimpsed:  # It was only the end of a strip, or a box stood there.
            self._glimpsed.discard(target)
            self.chart.doubt = doubt
        elif had_tape and found == _NO_TAPE:
            yield from self._check_crossing(side)
        return False

    def _chart(self, cell: "Cell", found: str) -> None:
        if found == _BOX:
            self._boxes.add(cell)
        elif found == _NO_TAPE:
            self._boxes.discard(cell)
        self.chart.see(cell, FREE if found == _TAPE and cell not in self._boxes else WALL)

    def _check_crossing(self, side: int) -> "Move":
        """A line has gone. If the other three sides are not as charted either, it is elsewhere."""
        any_tape = False
        for other in range(side + 1, side + 4):
            found = yield from self._try(other, 0.0)
            yield from self._return(other)
            self._chart(beside(self.cell, other), found)
            any_tape = any_tape or found != _NO_TAPE
            if self.chart.says_elsewhere:
                break
        if not any_tape:
            raise Lost

    def _try(self, side: int, end_mm: float) -> "Finding":
        """Look for a line towards `side`, and follow it for at least `end_mm`."""
        ends = {self.cell, beside(self.cell, side)}
        look_mm = max(_GAP_MM, _CROSSING_MM + _GAP_MM - self._sensor_mm)
        self._following = None
        self.pose.blur(0, 0, _BEND_SD)
        yield from self._turn_to(side * QUARTER)
        known = self._has_tape(beside(self.cell, side))
        for _ in range(_MOST_STOPS):
            goal_mm = max(end_mm, look_mm) if known or self._following else look_mm
            found = yield from self._follow(side, goal_mm)
            if found == _BOX:
                return _BOX
            if found == _NO_TAPE and not (yield from self._search(side, known)):
                return _NO_TAPE
            if found:
                self._following = ends
                if goal_mm >= end_mm and (found == _TAPE or not end_mm):
                    return _TAPE
        raise Lost

    def _follow(self, side: int, goal_mm: float) -> "Finding":
        """Follow an edge until the axle is `goal_mm` along. Gives "" if it stopped for nothing."""
        motion, pose, light = self.motion, self.pose, self._light
        along_mm, aside_mm = self._from_crossing(pose.spot(), side)
        edge = 1 if aside_mm > 0 else -1
        lookout = Lookout(self.settings, motion, self.cell_mm - self.offset(self.cell, side))
        # How far along it last saw any tape, mostly tape, and mostly floor.
        trace_mm = tape_mm = floor_mm = max(along_mm, _CROSSING_MM - _GAP_MM / 2)
        seen, why = False, ""

        def stop() -> bool:
            nonlocal along_mm, trace_mm, tape_mm, floor_mm, seen, why
            before_mm, along_mm = along_mm, self._from_crossing(pose.spot(), side)[0]
            cover = light.cover
            if cover is None:  # A card hides the line, so it counts for only a third of its length.
                trace_mm += (along_mm - before_mm) * 2 / 3
            else:
                trace_mm = max(trace_mm, along_mm) if cover > 0.25 else trace_mm
                tape_mm = max(tape_mm, along_mm) if cover > 0.7 else tape_mm
                floor_mm = max(floor_mm, along_mm) if cover < 0.3 else floor_mm
                seen = seen or (cover > 0.4 and along_mm > _CROSSING_MM + 10)
            if lookout.must_stop():
                why = _BOX
            elif along_mm - trace_mm > _UNSEEN_MM and along_mm < self.cell_mm - _GAP_MM:
                why = _NO_TAPE
            return bool(why)

        def steer() -> float:
            """It leans towards whichever of tape and floor it has not seen for longer."""
            lean_mm = max(-_WEAVE_MM, min(_WEAVE_MM / 2, (tape_mm - floor_mm) / 15))
            lane_mm = edge * (HALF_TAPE_MM - 1 + lean_mm) - self.offset(self.cell, side + 1)
            bearing = atan2(lane_mm, max(self._sensor_mm, _STEER_AHEAD_MM))
            return _STEERING * wrapped(side * QUARTER + bearing - pose.heading)

        speed = min(self.settings.speed_mm_s, _WARY_MM_S if lookout.is_wary else _TOP_MM_S)
        to_go_mm = max(0.0, goal_mm - self.offset(self.cell, side)) / (1 + pose.scale)
        if (yield from motion.drive(to_go_mm, stop, steer, speed)):
            return _TAPE if seen or (self._following and to_go_mm < 2 * _UNSEEN_MM) else _NO_TAPE
        if not why:  # A bump or a stall, and the wheels may have slipped.
            pose.blur(_PLACED_SD_MM, _PLACED_SD_MM, _BEND_SD)
            return _BOX
        if why == _BOX:
            expected = beside(self.cell, side) in self._boxes
            return _BOX if (yield from lookout.stays_shut(expected)) else ""
        return why

    # Looking for a line

    def _search(self, side: int, known: bool) -> "Attempt":
        """Sweep from one place after another, and take the first line for the one to follow."""
        pose, axis = self.pose, side % 2
        along_mm, aside_mm = self.offset(self.cell, side), self.offset(self.cell, side + 1)
        expected = known or self._following is not None
        widest_mm = 0.94 * self._sensor_mm
        needed_mm = max(3 * pose.sd_mm(axis) + HALF_TAPE_MM + abs(aside_mm), 70 * expected)
        angle = degrees(min(_WIDEST_SWEEP, asin(min(1.0, needed_mm / self._sensor_mm))))
        along_mm = min(along_mm, self.cell_mm - _CROSSING_MM - self._sensor_mm)
        places = [(along_mm, aside_mm)]
        if expected and along_mm + self._sensor_mm < self.cell_mm - _CROSSING_MM - _GAP_MM:
            places.append((along_mm + _GAP_MM * 1.3, aside_mm))
        if 2 * pose.sd_mm(axis) > widest_mm or expected:
            places += [(max(along_mm, _CROSSING_MM), way * max(45.0, widest_mm)) for way in (1, -1)]
        for place in places:
            yield from self._go_to(side, *place)
            yield from self._turn_to(side * QUARTER)
            swept = yield from self._sweep((angle, -2 * angle, angle))
            line_mm = self._line_in(swept, side)
            if line_mm is not None:
                pose.blur(_GAP_MM / 2 * (1 - axis), _GAP_MM / 2 * axis, _SLIP_SD * expected)
                pose.shift(axis, -line_mm * sum(STEPS[(side + 1) % 4]))
                lane_mm = -self.offset(self.cell, side + 1)
                yield from self._turn_to(side * QUARTER + atan2(lane_mm, self._sensor_mm))
                return True
        return False

    def _line_in(self, swept: "list[tuple[Rgb, tuple[float, float]]]", side: int) -> "float | None":
        """How far aside the sweep has crossed a line, if it has."""
        if not swept:
            return None
        self._light.learn_floor([rgb for rgb, _ in swept])
        asides = []
        for rgb, spot in swept:
            along_mm, aside_mm = self._from_crossing(spot, side)
            if self._light.cover_of(rgb) > 0.5 and along_mm > _CROSSING_MM:
                asides.append(aside_mm)
        return sum(asides) / len(asides) if asides else None

    def _sweep(
        self, angles_deg: "Sequence[float]"
    ) -> "Generator[tuple[int, int], None, list[tuple[Rgb, tuple[float, float]]]]":
        """Turn by each angle. Gives the readings, each with its place, but none of a card."""
        speed = _SWEEP_MM_S / max(self._sensor_mm, 50) * self.settings.track_mm / 2
        self._swept = []
        for angle in angles_deg:
            yield from self._turn(radians(angle), min(speed, self.settings.speed_mm_s))
        swept, self._swept = self._swept or [], None
        return swept

    # Plain moves

    def _from_crossing(self, point: "tuple[float, float]", side: int) -> "tuple[float, float]":
        down, right = STEPS[side % 4]
        east, south = point[0] - self.cell[1] * self.cell_mm, point[1] - self.cell[0] * self.cell_mm
        return east * right + south * down, south * right - east * down

    def _turn(self, angle: float, speed_mm_s: "float | None" = None) -> "Move":
        angle_deg = degrees(angle / (1 + self.pose.turn_bias))
        if not (yield from self.motion.turn(angle_deg, None, speed_mm_s)):
            self.pose.blur(0, 0, _SLIP_SD)

    def _turn_to(self, heading: float) -> "Move":
        angle = wrapped(heading - self.pose.heading)
        if abs(angle) > _SLIP_SD:
            yield from self._turn(angle, min(self.settings.speed_mm_s, _TOP_MM_S))

    def _go_to(self, side: int, along_mm: float, aside_mm: float) -> "Move":
        """Drive straight to a place, backwards if it is behind."""
        along_mm -= self.offset(self.cell, side)
        aside_mm -= self.offset(self.cell, side + 1)
        if hypot(along_mm, aside_mm) > HALF_TAPE_MM:
            back = along_mm < 0
            yield from self._turn_to(side * QUARTER + atan2(aside_mm, along_mm) + pi * back)
            yield from self.motion.drive(hypot(along_mm, aside_mm) * (-1 if back else 1))

    def _return(self, side: int) -> "Move":
        """Go back to the crossing, or near enough."""
        aside_mm = self.offset(self.cell, side + 1)
        yield from self._go_to(side, 0.0, max(-2 * HALF_TAPE_MM, min(2 * HALF_TAPE_MM, aside_mm)))
