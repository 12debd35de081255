"""Finding food, though a reader misses one pass in ten and a hand rewards late."""

from animat_robot.motion import STILL
from animat_robot.navigation.chart import place_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat.memory.records import Notes
    from animat_robot.navigation.drive import Move
    from animat_robot.navigation.geometry import Cell
    from animat_robot.navigation.hindsight import Hindsight
    from animat_robot.navigation.pilot import Pilot

ON_FLOOR, BY_HAND = "floor", "hand"

_KEY = "food "
_CLEAR_MM = 40.0  # From a tag to beyond its reach.
_FURTHEST_MM = 50.0  # From a cell's centre, with a wall ahead.
_PASSES = 4
_HAND_WAIT_S = 5.0


class Feeding:
    """`found` is the cell where there is food now. `unlinked` is a cell whose reward came only
    after the mind had arrived there, so that the mind has yet to learn which move brings it."""

    def __init__(self, pilot: "Pilot", notes: "Notes", hindsight: "Hindsight") -> None:
        self._hindsight = hindsight
        self._pilot, self._locator, self._notes = pilot, pilot.locator, notes
        self.found = None  # type: Cell | None
        self.unlinked = None  # type: Cell | None
        self._sniffed = set()  # type: set[Cell]
        self._keys = {key for key in notes.record_keys() if key.startswith(_KEY)}  # Ever noted.

    def find(self, cell: "Cell", how: str) -> None:
        key = _KEY + place_name(cell)
        self.found = cell
        self._hindsight.note(key, how)
        self._keys.add(key)

    def forget_visits(self) -> None:
        """The robot was not where it thought."""
        self.found = self.unlinked = None
        self._sniffed = set()

    def _hunting(self, cell: "Cell", hungry: bool) -> bool:
        return hungry and cell not in self._sniffed and not any(map(self._notes.record, self._keys))

    def may_lie_in(self, cell: "Cell", hungry: bool) -> bool:
        return self._notes.record(_KEY + place_name(cell)) == ON_FLOOR or self._hunting(
            cell, hungry
        )

    def sniff(self, hungry: bool) -> "Move":
        """On arriving in a cell: make sure of it, if food has been here or may be anywhere."""
        cell, locator = self._locator.cell, self._locator
        key = _KEY + place_name(cell)
        how = self._notes.record(key)
        if how == BY_HAND and hungry:
            deadline = locator.now + _HAND_WAIT_S
            while self.found != cell and locator.now < deadline:
                yield STILL
        elif how == ON_FLOOR:
            yield from self._search(cell)
        elif self._hunting(cell, hungry):
            yield from self._pass_again(cell)
        self._sniffed.add(cell)
        if how and hungry and self.found != cell:
            self._hindsight.note(key, None)
            self._sniffed = {cell}
        if self.unlinked == cell:
            self.unlinked = None

    def _search(self, cell: "Cell") -> "Move":
        for attempt in range(_PASSES):
            if attempt == _PASSES // 2 and self.found != cell:  # The line may be off: cross it.
                yield from self._pilot.turn_across()
            yield from self._pass_again(cell)

    def _pass_again(self, cell: "Cell") -> "Move":
        """Roll until the reader is clear of the cell's centre, and back over it."""
        locator, drive = self._locator, self._pilot.drive
        over_mm = -locator.settings.reader_ahead_mm
        no_room = over_mm + _CLEAR_MM > _FURTHEST_MM  # So a reader behind the axle backs away.
        clear = (over_mm, over_mm - _CLEAR_MM) if no_room else (over_mm + _CLEAR_MM,)
        for beyond_mm in (*clear, over_mm, 0.0):
            if self.found == cell and beyond_mm:
                continue
            to_go_mm = min(beyond_mm, _FURTHEST_MM) - locator.offset(cell, locator.side)[0]
            if abs(to_go_mm) > _CLEAR_MM / 4:
                yield from drive.straight(to_go_mm)
