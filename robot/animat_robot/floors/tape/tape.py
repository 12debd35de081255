"""Steps along tape, and what they show of the maze: no tape is a wall, and a box a shut door."""

from math import radians

from animat_robot.floors.chart import FREE, WALL
from animat_robot.floors.floor import Floor, Lost
from animat_robot.floors.grid import QUARTER, beside, cell_at
from animat_robot.floors.tape.follower import BOX, NO_TAPE, STRIP_MM, TAPE, Follower
from animat_robot.floors.tape.palette import DOUBTFUL
from animat_robot.floors.tape.surveyor import PLACED_SD, PLACED_SD_MM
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
_VAGUE_MM = 30.0  # With a greater sd, it may miss the next line that it turns to.
_MOST_STOPS = 8  # On one strip.
_TOO_WIDE = (
    "The tape is wide for this rover, so it may lose its way. Use narrower tape, or mount "
    "the colour sensor further ahead."
)
_DOUBTFUL = "A card's colour is doubtful, so it is ignored. On the brick, choose Show the cards."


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
        self._glimpsed = set()  # type: set[Cell]  # Charted from a survey alone.
        self._surveyed = set()  # type: set[Cell]  # Since it was put down.
        self._checking = False  # A line has gone, so it may be somewhere else.
        self._cards_read = {}  # type: dict[Cell, set[str]]  # The edge of any card may be doubtful.
        self._told = set()  # type: set[str]

    def _put(self, cell: "Cell", side: int) -> None:
        self.pose.follow(self.motion.odometer)
        self.pose.put(cell[1] * self.cell_mm, cell[0] * self.cell_mm, side * QUARTER)
        self.pose.blur(PLACED_SD_MM, PLACED_SD_MM, PLACED_SD)
        self._surveyed, self._glimpsed, self._checking = set(), set(), False

    def _be_lost(self) -> None:
        super()._be_lost()
        self._light.is_learned = False  # The light may be why.

    def _settle(self) -> "Move":
        self._follower.begin(self.cell, self.side)
        if not self._light.is_learned and not (yield from self._follower.calibrate()):
            self.notify("The colour sensor sees no tape. It must face the floor, 1 cm above it.")
            raise Lost
        if self._follower.too_wide:
            self._tell_once(_TOO_WIDE)
        yield from self._follower.go_back()
        if not self._surveyed:
            yield from self._survey(self.cell)

    def _line_up(self, attempt: int) -> "Move":
        self._follower.begin(self.cell, self.side)
        yield from self._follower.face()

    def sense(self, reading: "Reading", tags: "Sequence[Tag]" = ()) -> None:
        light = self._light
        self.pose.note(reading.t, self.motion.ahead_mm, self.motion.pose.heading)
        super().sense(reading, tags)
        light.see(reading.floor_rgb)
        self.cards = ()
        if light.card:
            cell = cell_at(*self.pose.spot(), self.cell_mm)
            self._cards_read.setdefault(cell, set()).add(light.card)
            if light.card != DOUBTFUL and cell == self.cell_under_reader:
                self.cards = ("colour:" + light.card,)

    def _tell_once(self, text: str) -> None:
        if text not in self._told:
            self._told.add(text)
            self.notify(text)

    # Steps

    def _step(self, side: int, insist: bool) -> "Attempt":
        follower, target = self._follower, beside(self.cell, side)
        found = yield from self._try(side)
        missing = found == NO_TAPE and self._expects_tape(target)
        if missing and (yield from follower.cast()):
            found = yield from self._follow(target)
        (self._boxes.add if found == BOX else self._boxes.discard)(target)
        if found == TAPE:
            self._chart(target, FREE)
            self._checking = self._checking and self.chart.doubt > 0
            charted = all(self.chart.get(beside(target, each)) for each in range(4))
            is_new = not (charted or target in self._surveyed)
            if self._checking or is_new:
                yield from self._survey(target)
            if self._cards_read.pop(target, None) == {DOUBTFUL}:
                self._tell_once(_DOUBTFUL)
            ahead = beside(target, side)
            beyond = self.chart.get(ahead) or (FREE if is_new else WALL)  # It has never tried it.
            ends = beyond == WALL and ahead not in self._boxes
            if ends and self.pose.sd(1 - side % 2) > _VAGUE_MM:
                follower.begin(target, side)
                yield from follower.find_end()
            return True
        self.refusing = insist or self.chart.get(target) == FREE
        fell_short = found == NO_TAPE and not missing and follower.fell_short()
        yield from follower.go_back()
        self.refusing = False
        self._chart(target, WALL)
        self._checking = self._checking or (missing and found == NO_TAPE)
        if fell_short or (missing and found == NO_TAPE):
            yield from self._survey(self.cell)
        return False

    def _chart(self, cell: "Cell", state: str) -> None:
        """A glimpse can be wrong, by a gap or the end of a strip. That casts no doubt."""
        doubt = self.chart.doubt
        if cell in self._glimpsed or state == WALL:
            self.chart.see(cell, state)
        if cell in self._glimpsed:
            self._glimpsed.remove(cell)
            self.chart.doubt = min(doubt, self.chart.doubt)

    def _survey(self, cell: "Cell") -> "Move":
        """Chart what is new around a crossing, and if it is `_checking`, all that it sees."""
        self._follower.begin(cell, self.side)
        lines, marked = yield from self._follower.survey()
        if not marked:
            raise Lost
        self._surveyed.add(cell)
        if not self.chart.seen(cell):
            self.chart.see(cell, FREE)
        for side in range(4):
            beyond, state = beside(cell, side), FREE if side in lines else WALL
            if beyond in self._boxes or (side in marked and side not in lines):
                continue
            if not self.chart.get(beyond):
                self.chart.see(beyond, state)
                self._glimpsed.add(beyond)
            elif self._checking and self.chart.get(beyond) != state:
                self.chart.see(beyond, state)
            elif state == FREE and beyond in self._glimpsed and self.chart.get(beyond) == WALL:
                self._chart(beyond, FREE)

    def _walls(self, cell: "Cell") -> "list[int]":
        cells = [(side, beside(cell, side)) for side in range(4)]
        return [
            side for side, each in cells if self.chart.get(each) == WALL and each not in self._boxes
        ]

    def _expects_tape(self, target: "Cell") -> bool:
        charted = self.chart.get(target) == FREE and target not in self._glimpsed
        return charted or target in self._boxes or self._follower.seen_mm > STRIP_MM

    def _try(self, side: int) -> "Finding":
        """Look for a line towards `side`, and follow it to the next crossing."""
        self._follower.begin(self.cell, side, () if side == self.side else self._walls(self.cell))
        self.pose.blur(0, 0, _BEND_SD)
        yield from self._follower.turn_on_to()
        return (yield from self._follow(beside(self.cell, side)))

    def _follow(self, target: "Cell") -> "Finding":
        follower = self._follower
        for _ in range(_MOST_STOPS):
            found = yield from follower.follow(target in self._boxes)
            if found == NO_TAPE:
                places = 3 if self._expects_tape(target) else 2 if follower.seen_mm else 1
                if not (yield from follower.search(places)):
                    return NO_TAPE
            elif found:
                return found
        raise Lost
