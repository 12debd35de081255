"""What every floor offers a task, and the part of it that is the same on all of them."""

from math import cos, sin

from animat_robot.floors.bearings import Bearings, SketchingChart
from animat_robot.floors.chart import FREE
from animat_robot.floors.grid import beside, cell_at, nearest_side, offset
from animat_robot.places import place_name
from animat_robot.pose import Pose
from animat_robot.showings import Showings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from animat.memory.records import Notes
    from animat.tags import Tag
    from animat_robot.body import Reading
    from animat_robot.floors.grid import Cell
    from animat_robot.motion import Attempt, Motion, Move
    from animat_robot.settings import Settings

NUDGE_MM = 25.0

_UNNOTICED_MOVES, _MOST_DOUBTED_MOVES = 8, 40
_TAG_REACH_MM = 40.0  # From a tag to where no reader reads it.
_CARD_S = 0.2  # A colour that is read only in passing may be taken for a misreading.
_MOST_BEARINGS = 24  # Tries of a side, to find which way it faces.


class Lost(Exception):
    """The robot does not know where it is, and needs a hand."""


class Relocated(Exception):
    """The robot was not where it thought, but now it knows where it is."""


class Floor:
    """Call `sense` on every tick. `settle` and `step` may raise Lost or Relocated, and then all
    that was learned from move number `doubted_since` on may be false."""

    def __init__(
        self,
        settings: "Settings",
        motion: "Motion",
        notes: "Notes",
        notify: "Callable[[str], object]",
    ) -> None:
        self.settings, self.motion, self.pose = settings, motion, Pose()
        self.cell_mm = float(settings.cell_mm)
        self.chart = SketchingChart(notes, notify)
        self.notify = notify
        self.cell = self._start = (0, 0)  # Where it stands, or last stood.
        self.placed = True  # Whether it knows where it is within a cell, and in which.
        self.refusing = False  # It is showing that the way is shut.
        self.cards = ()  # type: tuple[str, ...]  # Under the robot, if the floor reads them itself.
        self.tagged = None  # type: Cell | None  # Where a tag has just shown it to be instead.
        self.moves = self.doubted_since = 0
        self._notes = notes
        self._is_lost = False
        self._start_side = 0
        self._showings = Showings()
        self._believed_tag = ""
        self._bearings = None  # type: Bearings | None

    # What a floor of its own kind must give

    def _put(self, cell: "Cell", side: int) -> None:
        """A hand has put the robot here."""
        raise NotImplementedError

    def _settle(self) -> "Move":
        """Make ready for a step."""
        raise NotImplementedError

    def _step(self, side: int, insist: bool) -> "Attempt":
        """Drive to the centre of the next cell, or stay in this one. Chart what is seen."""
        raise NotImplementedError

    def _line_up(self, attempt: int) -> "Move":
        """Make ready to pass over the centre of the cell."""
        raise NotImplementedError

    # For tasks

    def put_on(self, cell: "Cell", side: int) -> None:
        self._start, self._start_side = cell, side
        self.chart.put_down()
        self._be_on(cell, side)

    @property
    def is_sure(self) -> bool:
        """Whether it knows both its cell and the way that it faces."""
        return self.placed and not self._bearings

    def settle(self) -> "Move":
        self.cell, self.refusing = cell_at(self.pose.x, self.pose.y, self.cell_mm), False
        try:
            yield from self._settle()
        except Lost:
            self._be_lost()
            raise
        self.chart.see(self.cell, FREE)

    def step(self, side: int, insist: bool = False) -> "Attempt":
        """Go one cell towards `side`. False if that way is shut; `insist` shows the try."""
        try:
            moved = yield from self._step(side, insist)
            if moved:
                self.cell = beside(self.cell, side)
                self.chart.see(self.cell, FREE)
            if self.chart.says_elsewhere:
                raise Lost
        except Lost:
            self._be_lost()
            raise
        self.moves += 1
        span = _MOST_DOUBTED_MOVES if self.chart.doubt else _UNNOTICED_MOVES
        self.doubted_since = max(self.doubted_since, self.moves - span)
        return moved

    def pass_again(self, attempt: int = 0, for_card: bool = False) -> "Move":
        """Roll the reader off the centre of the cell and over it again, as it misses some tags."""
        yield from self._line_up(attempt)
        over_mm = -(self.settings.colour_ahead_mm if for_card else self.settings.reader_ahead_mm)
        if over_mm > 0:  # One behind the axle has yet to reach it.
            yield from self.roll_to(over_mm)
        if over_mm > -_TAG_REACH_MM:
            yield from self.roll_to(over_mm + (_TAG_REACH_MM if over_mm <= 0 else -_TAG_REACH_MM))
        yield from self.roll_to(over_mm)
        yield from self.motion.wait(_CARD_S * for_card)
        yield from self.roll_to(0.0)

    def sense(self, reading: "Reading", tags: "Sequence[Tag]" = ()) -> None:
        """`tags` are those that are read on the floor."""
        self.pose.follow(self.motion.odometer)
        self.tagged = None
        if tags:
            arrived = self._showings.new([tag.id for tag in tags], reading.t)
            for tag in tags:
                self._pass_over(tag, tag.id in arrived)

    @property
    def cell_under_reader(self) -> "Cell":
        pose, ahead_mm = self.pose, self.settings.reader_ahead_mm
        x, y = pose.x + ahead_mm * sin(pose.heading), pose.y - ahead_mm * cos(pose.heading)
        return cell_at(x, y, self.cell_mm)

    def telemetry(self) -> "dict[str, Any]":
        here = cell_at(self.pose.x, self.pose.y, self.cell_mm)
        return dict(
            self.pose.telemetry(self.cell_mm),
            place=place_name(here) if self.is_sure else None,
            sure=int(100 - 30 * min(self.chart.doubt, 3)) / 100 if self.is_sure else 0.0,
        )

    # For the floors

    @property
    def side(self) -> int:
        """The side that the robot faces most nearly."""
        return nearest_side(self.pose.heading)

    def offset(self, cell: "Cell", side: int) -> float:
        """How far the robot is from the centre of `cell`, towards `side`."""
        return offset(self.pose, cell, side, self.cell_mm)

    def roll_to(self, beyond_mm: float) -> "Move":
        """Drive straight to this far beyond the centre of the cell."""
        yield from self.motion.drive(beyond_mm - self.offset(self.cell, self.side))

    def nudge(self) -> "Move":
        """Show that it has tried a way that is shut."""
        self.refusing = True
        yield from self.roll_to(NUDGE_MM)
        yield from self.roll_to(0.0)
        self.refusing = False

    def _be_on(self, cell: "Cell", side: int) -> None:
        self.cell, self.doubted_since = cell, self.moves
        self.placed, self._is_lost, self.refusing = True, False, False
        self._bearings = self.chart.sketch = None
        self._put(cell, side)

    def _be_lost(self) -> None:
        self.placed, self._is_lost, self.refusing = False, True, False
        self._bearings = self.chart.sketch = None

    # Tags. Each lies at the centre of a cell, and the first reading says which.

    def _pass_over(self, tag: "Tag", arrived: bool) -> None:
        key, believed = "tag " + tag.id, self.cell_under_reader
        noted = self._notes.record(key)
        cell = None  # Colours repeat and food moves, so they name no place.
        if tag.role == "place" and tag.name.lower() == "start":
            cell = self._start
        elif tag.role == "place" and noted and tag.id.startswith("tag:"):
            cell = noted["row"], noted["col"]
        if self._bearings:
            if cell and arrived and key != self._believed_tag:
                self._bearings.tags[believed] = cell
        elif cell and (arrived if self._is_lost else self.placed and cell != believed):
            self.tagged, self._believed_tag = cell, key
        elif self.placed and not self.chart.doubt:
            self._notes.put(key, {"row": believed[0], "col": believed[1], "role": tag.role})

    def put_on_tag(self, cell: "Cell") -> None:
        """It is on this cell, facing it knows not which way. `find_bearings` must follow."""
        self._be_on(cell, self._start_side)
        self._bearings = Bearings(self.chart, cell, usual=cell == self._start)

    def find_bearings(self) -> "Move":
        """Look around, and drive on if need be, until it knows. Nothing is charted meanwhile."""
        bearings = self._bearings
        assert bearings
        try:
            yield from self.motion.drive(self.settings.reader_ahead_mm)
            self._put(self.cell, self._start_side)
            yield from self._settle()
            for tries_left in reversed(range(_MOST_BEARINGS)):
                self.chart.see(self.cell, FREE)
                side = bearings.next_side(self.cell, self.side)
                if (yield from self._step(side, False)):
                    self.cell = beside(self.cell, side)
                    self.chart.see(self.cell, FREE)
                quarters = bearings.verdict(last_chance=not tries_left)
                if quarters is not None:
                    break
            else:
                self._notes.put(self._believed_tag, None)  # It may have been moved.
                raise Lost
        except (Lost, Relocated):
            self._be_lost()
            raise Lost from None
        self._be_on(bearings.turned(self.cell, quarters), (self.side + quarters) % 4)
        self.chart.doubt = 0.0
        yield from self.settle()
