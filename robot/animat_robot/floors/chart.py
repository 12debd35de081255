"""Which cells are walls, and whether what the robot now sees agrees with that."""

from animat_robot.places import place_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from animat.memory.records import Notes
    from animat_robot.floors.grid import Cell

WALL, FREE = "wall", "free"

_KEY = "cell "
_DOORS = 2  # This many cells may be found changed at once. More means that it is elsewhere.
_MOST_CHARTED_IN_DOUBT = 24  # Off the chart, nothing would ever contradict it.
_AGREEMENTS = 8  # This many sightings that agree with the chart outweigh one that does not.
_WEIGHTS = {FREE: 0.5, WALL: 1.5}  # Most cells are free, so that agrees by chance more often.
_REPEATED = 0.125  # The weight of a sighting that has agreed before.


class Chart:
    """A door that has moved contradicts the chart, but so does being in the wrong cell.

    `doubt` tells them apart, by a cumulative sum test (Page 1954). Just after a hand has put the
    robot down its cell is certain, so then too much doubt means that the maze is another one.
    """

    def __init__(self, notes: "Notes", notify: "Callable[[str], object]") -> None:
        self._notes, self._notify = notes, notify
        self._keys = {}  # type: dict[Cell, str]
        self.news = []  # type: list[tuple[Cell, str | None]]  # Changed cells, as they were.
        self._doors = set()  # type: set[Cell]
        self._seen = set()  # type: set[Cell]  # In this run.
        self._changed = set()  # type: set[Cell]  # Since there was last no doubt.
        self._suspect = set()  # type: set[Cell]  # Charted since then, so they prove nothing.
        self._called_for = set()  # type: set[Cell]  # Changes that have led to a carry before.
        self._another_maze, self._misremembered = False, 0
        self.doubt = 0.0
        self.put_down()

    def put_down(self) -> None:
        if self.doubt > 1:  # It was probably elsewhere. A real door will surprise it again.
            changed = self._changed
            self._changed, self._called_for = changed & self._called_for, changed | self._called_for
        self.doubt, self._charted_in_doubt = 0.0, 0
        self._accept_changes()
        self._agreed = set()  # type: set[Cell]  # Since the last contradiction.
        self._to_confirm = float(_AGREEMENTS)  # Sightings, before it knows this maze to be the one.

    @property
    def says_elsewhere(self) -> bool:
        return self.doubt > _DOORS or self._charted_in_doubt > _MOST_CHARTED_IN_DOUBT

    def get(self, cell: "Cell") -> "str | None":
        if self._another_maze and cell not in self._seen:
            return None
        state = self._notes.record(self._keys.get(cell) or self._key(cell))
        return state if state in (WALL, FREE) else None

    def seen(self, cell: "Cell") -> "str | None":
        """As `get`, but without what is only remembered, which may be of another maze."""
        return self.get(cell) if cell in self._seen else None

    def _key(self, cell: "Cell") -> str:
        self._keys[cell] = key = _KEY + place_name(cell)
        return key

    def see(self, cell: "Cell", state: str) -> None:
        before = self.get(cell)
        if not (before or self._seen) and self._holds_a_maze():  # It has never stood here.
            self._learn_anew()
        if before and cell not in self._doors and cell not in self._suspect:
            if before == state:
                self._agree(cell, state)
            else:
                self._disagree(cell)
        self._seen.add(cell)
        self._charted_in_doubt = self._charted_in_doubt + (not before) if self.doubt > 1 else 0
        if before != state:
            if self.doubt:
                self._suspect.add(cell)
            self._notes.put(self._key(cell), state)
            self.news.append((cell, before))

    def _agree(self, cell: "Cell", state: str) -> None:
        """To see the same few cells again and again proves little."""
        weight = _WEIGHTS[state] * (_REPEATED if cell in self._agreed else 1.0)
        self._agreed.add(cell)
        self._to_confirm = max(0.0, self._to_confirm - weight)
        self.doubt = max(0.0, self.doubt - weight / _AGREEMENTS)
        if self._suspect and not self.doubt:
            self._accept_changes()

    def _accept_changes(self) -> None:
        self._doors.update(self._changed)
        self._changed, self._suspect = set(), set()

    def _disagree(self, cell: "Cell") -> None:
        self.doubt += 1
        self._changed.add(cell)
        self._agreed = set()
        if self._to_confirm and cell not in self._seen:
            self._to_confirm = _AGREEMENTS
            self._misremembered += 1
            if self._misremembered == _DOORS:
                self._learn_anew()

    def _holds_a_maze(self) -> bool:
        return len(self._notes.keys_from(_KEY)) > _AGREEMENTS

    def _learn_anew(self) -> None:
        self._another_maze, self.doubt = True, 0.0
        self._changed, self._suspect, self._seen = set(), set(), set()
        self._notify("This is not the maze that the robot remembers. It learns it anew.")
