"""Steps along tape, and what they show of the maze: no tape is a wall, and a box a shut door."""

from math import radians

from animat_robot.floors.chart import FREE, WALL
from animat_robot.floors.floor import Floor, Lost
from animat_robot.floors.grid import QUARTER, beside, cell_at
from animat_robot.floors.tape.follower import BOX, CROSSING_MM, NO_TAPE, PLACED_SD, PLACED_SD_MM, STRIP_MM, TAPE, Follower
from animat_robot.floors.tape.tracker import Tracker  # noqa: F401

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

_BEND_SD = radians(3)  # From one strip to the next.
_MOST_STOPS = 8  # On one strip.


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
        self._surveyed = set()  # type: set[Cell]  # Since it was put down.

    def _put(self, cell: "Cell", side: int) -> None:
        self.pose.follow(self.motion)
        self.pose.put(cell[1] * self.cell_mm, cell[0] * self.cell_mm, side * QUARTER)
        self.pose.blur(PLACED_SD_MM, PLACED_SD_MM, PLACED_SD)
        self._surveyed = set()

    def _be_lost(self) -> None:
        super()._be_lost()
        self._light.forget()  # The light may be why.

    def _settle(self) -> "Move":
        self._follower.begin(self.cell, self.side)
        if not self._light.floor and not (yield from self._follower.calibrate()):
            self.notify("The colour sensor sees no tape. It must face the floor, 1 cm above it.")
            raise Lost
        yield from self._follower.go_back()
        if not self._surveyed:
            yield from self._survey(self.cell, self.side)

    def _line_up(self, attempt: int) -> "Move":
        self._follower.begin(self.cell, self.side)
        yield from self._follower.face()

    def sense(self, reading: "Reading", tags: "Sequence[Tag]" = ()) -> None:
        light = self._light
        self.pose.tick(reading.t)
        super().sense(reading, tags)
        light.see(reading.floor_rgb)
        here = light.card and cell_at(*self.pose.spot(), self.cell_mm) == self.cell_under_reader
        self.cards = (light.card,) if light.card and here else ()

    # Steps

    def _step(self, side: int, insist: bool) -> "Attempt":
        follower, target = self._follower, beside(self.cell, side)
        found = yield from self._try(side)
        missing = found == NO_TAPE and self._expects_tape(target)
        if missing and (yield from self._find_crossing(side)):
            found = yield from self._try(side)
        if found == TAPE:
            self._boxes.discard(target)
            charted = all(self.chart.get(beside(target, each)) for each in range(4))
            if not (charted or target in self._surveyed):
                yield from self._survey(target, side)
            return True
        self.refusing = insist or self.chart.get(target) == FREE
        yield from follower.go_back()
        self.refusing = False
        (self._boxes.add if found == BOX else self._boxes.discard)(target)
        self.chart.see(target, WALL)
        if missing and found == NO_TAPE:  # If other lines have gone too, it is somewhere else.
            yield from self._survey(self.cell, side)
        return False

    def _survey(self, cell: "Cell", facing: int) -> "Move":
        """Chart a wall on each side that shows no tape, and wherever that is news look twice."""
        follower = self._follower
        follower.begin(cell, facing)
        bare = {0, 1, 2, 3} - (yield from follower.survey())
        news = {side for side in bare if self.chart.get(beside(cell, side)) != WALL}
        if news:
            bare -= yield from follower.survey_again(1 if (facing + 1) % 4 in news else -1)
        if len(bare) == 4:
            raise Lost
        self._surveyed.add(cell)
        self.chart.see(cell, FREE)
        for side in sorted(bare):
            self._boxes.discard(beside(cell, side))
            self.chart.see(beside(cell, side), WALL)

    def _find_crossing(self, side: int) -> "Attempt":
        """It may have slipped. So it surveys around where the crossing should be, for this line."""
        follower = self._follower
        for aside_mm in (0.0, follower.sensor_mm, -follower.sensor_mm):
            follower.begin(self.cell, side)
            yield from follower.go_back(aside_mm)
            self.pose.blur(PLACED_SD_MM, PLACED_SD_MM, PLACED_SD)
            if side % 4 in (yield from follower.survey()):
                yield from follower.go_back()
                return True
        return False

    def _has_tape(self, target: "Cell") -> bool:
        charted = self.chart.get(target)
        return charted == FREE or bool(charted and target in self._boxes)

    def _expects_tape(self, target: "Cell") -> bool:
        return self._has_tape(target) or self._follower.seen_mm > STRIP_MM

    def _try(self, side: int) -> "Finding":
        """Look for a line towards `side`, and follow it to the next crossing."""
        follower, target = self._follower, beside(self.cell, side)
        follower.begin(self.cell, side)
        self.pose.blur(0, 0, _BEND_SD)
        yield from follower.turn_on_to()
        for _ in range(_MOST_STOPS):
            found = yield from follower.follow(target in self._boxes)
            if found == NO_TAPE:
                if not (yield from follower.search(self._expects_tape(target))):
                    return NO_TAPE
            elif found:
                return found
        raise Lost
