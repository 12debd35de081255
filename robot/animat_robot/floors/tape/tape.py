"""Steps along tape, and what they show of the maze: no tape is a wall, and a box a shut door."""

from math import pi, radians

from animat_robot.floors.chart import FREE, WALL
from animat_robot.floors.floor import Floor, Lost
from animat_robot.floors.grid import QUARTER, beside, cell_at, nearest_side
from animat_robot.floors.tape.follower import BOX, CROSSING_MM, GAP_MM, NO_TAPE, TAPE, Follower
from animat_robot.floors.tape.light import OFF_TAPE, ON_TAPE
from animat_robot.floors.tape.tracker import HALF_TAPE_MM, Tracker  # noqa: F401

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from animat.memory.records import Notes
    from animat.tags import Tag
    from animat_robot.body import Reading
    from animat_robot.floors.grid import Cell
    from animat_robot.floors.tape.follower import Finding
    from animat_robot.motion import Attempt, Motion, Move
    from animat_robot.settings import Settings

_PLACED_SD_MM, _PLACED_SD = 14.0, radians(6)  # By hand.
_BEND_SD = radians(3)  # From one strip to the next.
_MOST_STOPS = 8  # On one strip.
_SURE, _MAYBE, _UNLIKELY = 0.9, 0.5, 0.2  # The chance of tape towards a cell, by the chart.


class Tape(Floor):
    def __init__(
        self,
        settings: "Settings",
        motion: "Motion",
        notes: "Notes",
        notify: "Callable[[str], object]",
    ) -> None:
        super().__init__(settings, motion, notes, notify)
        self._follower = Follower(settings, motion)
        self.pose = self._follower.pose  # type: Tracker
        self._light = self._follower.light
        self._boxes = set()  # type: set[Cell]  # These are charted as walls, but have tape.
        self._glimpsed = set()  # type: set[Cell]  # Charted as free from one reading in passing.
        self._marked = set()  # type: set[int]  # Sides on which a survey has seen tape or a card.
        self._bare = {}  # type: dict[Cell, set[int]]  # Sides on which it saw neither.

    def _put(self, cell: "Cell", side: int) -> None:
        self.pose.follow(self.motion)
        self.pose.put(cell[1] * self.cell_mm, cell[0] * self.cell_mm, side * QUARTER)
        self.pose.blur(_PLACED_SD_MM, _PLACED_SD_MM, _PLACED_SD)
        self._bare = {}

    def _be_lost(self) -> None:
        super()._be_lost()
        self._light.forget()  # The light may be why.

    def _settle(self) -> "Move":
        self._follower.begin(self.cell, self.side)
        if not self._light.floor and not (yield from self._follower.learn_light()):
            self.notify("The colour sensor sees no tape. It must face the floor, 1 cm above it.")
            raise Lost
        yield from self._follower.go_back()
        if not self._bare:
            yield from self._survey(self.cell)

    def _line_up(self, attempt: int) -> "Move":
        self._follower.begin(self.cell, self.side)
        yield from self._follower.face()

    # Each tick

    def sense(self, reading: "Reading", tags: "Sequence[Tag]" = ()) -> None:
        pose, light, rgb = self.pose, self._light, reading.floor_rgb
        pose.tick(reading.t)
        super().sense(reading, tags)
        light.see(rgb)
        x, y = spot = pose.spot()
        cell = cell_at(x, y, self.cell_mm)
        self.cards = (light.card,) if light.card and cell == self.cell_under_reader else ()
        if not (rgb and pose.is_moving):
            return
        if light.cover is None or light.cover > OFF_TAPE:
            self._marked.update([nearest_side(pose.heading + way * QUARTER / 6) for way in (1, -1)])
        if self._follower.swept is not None and (light.cover is not None or not light.floor):
            self._follower.swept.append((rgb, spot, pose.heading))
        elif light.cover is not None:
            east, south = x - cell[1] * self.cell_mm, y - cell[0] * self.cell_mm
            light.follow(rgb, self._track(light.cover, cell, east, south))

    def _track(self, cover: float, cell: "Cell", east: float, south: float) -> "bool | None":
        """The spot is this far from a crossing. Gives whether it is on tape, if that is clear."""
        pose, lines = self.pose, []
        on_tape = False  # type: bool | None
        for axis, aside_mm, along_mm, side in (
            (0, east, south, 2 if south > 0 else 0),
            (1, south, east, 1 if east > 0 else 3),
        ):
            if abs(aside_mm) > 2 * HALF_TAPE_MM + 3 * pose.sd_mm(axis):
                continue
            beyond = beside(cell, side)
            chance = self._chance_of_tape(cell, beyond)
            lines.append((axis, aside_mm, chance))
            if abs(aside_mm) < 1.5 * HALF_TAPE_MM:
                on_tape = on_tape or (chance == _SURE and abs(aside_mm) < HALF_TAPE_MM / 2) or None
            far_out = abs(along_mm) - 2 * pose.sd_mm(1 - axis) > GAP_MM
            if chance == _MAYBE and cover > ON_TAPE and far_out and cell == self.cell_under_reader:
                self.chart.see(beyond, FREE)
                self._glimpsed.add(beyond)
        pose.see(cover, lines)
        return on_tape

    def _chance_of_tape(self, cell: "Cell", beyond: "Cell") -> float:
        follower, charted = self._follower, self.chart.get(beyond)
        followed = follower.found and {cell, beyond} == {
            self.cell,
            beside(self.cell, follower.side),
        }
        if charted == FREE or followed or (charted and beyond in self._boxes):
            return _SURE
        return _UNLIKELY if charted else _MAYBE

    # Steps

    def _step(self, side: int, insist: bool) -> "Attempt":
        target, doubt = beside(self.cell, side), self.chart.doubt
        found = yield from self._try(side, self.cell_mm)
        missing = found == NO_TAPE and self._expects_tape(target)
        if missing:  # It may have slipped.
            yield from self._follower.go_back()
            yield from self._survey(self.cell)
            found = yield from self._try(side, self.cell_mm)
        glimpsed = target in self._glimpsed
        self._glimpsed.discard(target)
        if found == TAPE:
            self._boxes.discard(target)
            charted = all(self.chart.get(beside(target, each)) for each in range(4))
            if not (charted or target in self._bare):
                yield from self._survey(target)
            return True
        self.refusing = insist or self.chart.get(target) == FREE
        yield from self._follower.go_back()
        self.refusing = False
        self._chart(target, found)
        if glimpsed:  # It was only the end of a strip, or a box stands there.
            self.chart.doubt = doubt
        if missing and found == NO_TAPE:
            yield from self._check_other_sides(side)
        return False

    def _expects_tape(self, target: "Cell") -> bool:
        sure = self._chance_of_tape(self.cell, target) == _SURE
        return self._follower.found or (sure and target not in self._glimpsed)

    def _try(self, side: int, end_mm: float) -> "Finding":
        """Look for a line towards `side`, and follow it until the axle is `end_mm` along."""
        follower, target = self._follower, beside(self.cell, side)
        look_mm = max(GAP_MM, CROSSING_MM + GAP_MM - follower.sensor_mm)
        follower.begin(self.cell, side)
        self.pose.blur(0, 0, _BEND_SD)
        yield from follower.face()
        for _ in range(_MOST_STOPS):
            sure = self._chance_of_tape(self.cell, target) == _SURE
            goal_mm = max(end_mm, look_mm) if sure else look_mm
            found = yield from follower.follow(goal_mm, target in self._boxes)
            if found == BOX or (found == TAPE and goal_mm >= end_mm):
                return found
            if found == NO_TAPE and self._light.card and goal_mm < self.cell_mm / 2:
                look_mm += GAP_MM
            elif found == NO_TAPE:
                bare = follower.side in self._bare.get(self.cell, ())
                if not (yield from follower.search(self._expects_tape(target), bare)):
                    return NO_TAPE
        raise Lost

    def _survey(self, cell: "Cell") -> "Move":
        """Turn right round. The lines that pass show where it is, and which ways are open."""
        within_reach = 2 * max(self.pose.sd_mm(0), self.pose.sd_mm(1)) < self._follower.sensor_mm
        self._marked = set()
        yield from self._follower.turn(2 * pi)
        self._bare[cell] = {0, 1, 2, 3} - self._marked if within_reach else set()

    def _check_other_sides(self, side: int) -> "Move":
        """A line has gone. If the other lines are not as charted either, it is somewhere else."""
        any_tape = False
        for other in range(side + 1, side + 4):
            found = yield from self._try(other, 0.0)
            yield from self._follower.go_back()
            self._chart(beside(self.cell, other), found)
            any_tape = any_tape or found != NO_TAPE
            if self.chart.says_elsewhere:
                break
        if not any_tape:
            raise Lost

    def _chart(self, cell: "Cell", found: str) -> None:
        if found == BOX:
            self._boxes.add(cell)
        elif found == NO_TAPE:
            self._boxes.discard(cell)
        self.chart.see(cell, FREE if found == TAPE and cell not in self._boxes else WALL)
