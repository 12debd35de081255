"""Which cells are walls, as far as the sonar has seen."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable  # noqa: F401

    from animat.records import Notes
    from animat_robot.navigation.geometry import Cell

WALL, FREE = "wall", "free"

_KEY = "cell "
_LONGEST_NAME = 12
_DOUBTS_TO_BE_LOST = 3
_CALM_MOVES, _WARY_MOVES = 8, 2
_FALSE_STARTS = 2


def place_name(cell: "Cell") -> str:
    return "r{}c{}".format(*cell)


def cell_named(name: object) -> "Cell | None":
    """The cell that a name such as r3c-1 stands for, if it is one."""
    text = str(name).strip().lower()
    row, _, col = text[1:].partition("c")
    try:
        cell = int(row), int(col)
    except ValueError:
        return None
    return cell if len(text) <= _LONGEST_NAME and place_name(cell) == text else None


class _Cells(dict):  # type: ignore[type-arg]
    """Each cell's state, or None. A note is read when first needed, so a start takes no time."""

    def __init__(self, notes: "Notes") -> None:
        self._notes = notes

    def __missing__(self, cell: "Cell") -> "str | None":
        noted = self._notes.record(_KEY + place_name(cell))
        self[cell] = state = WALL if noted == WALL else FREE if noted == FREE else None
        return state


class Chart:
    """Sightings are pencilled in, and count once `commit` vouches for the pose they came from.

    A door that has moved contradicts the chart, but so does being in the wrong cell. Three cells
    contradicted in close succession mean the latter, unless the robot has been contradicted ever
    since the start, or by these very cells before: then the maze has been rebuilt.
    """

    def __init__(self, notes: "Notes") -> None:
        self._notes = notes
        self._cells = _Cells(notes)  # type: dict[Cell, str | None]
        self.get = self._cells.__getitem__  # type: Callable[[Cell], str | None]
        self.news = []  # type: list[tuple[Cell, str | None]]  # Committed cells, as they were.
        self._pencilled = {}  # type: dict[Cell, str | None]  # What each was before.
        self._doubted = {}  # type: dict[Cell, str]
        self._charted_at = {}  # type: dict[Cell, int]  # In moves since it was last put down.
        self._changeable = set()  # type: set[Cell]
        self._calm = 0  # Moves since the last contradiction.
        self._trusting = True
        self._wary = 0  # Moves to go in which one contradiction is enough.
        self._moves = self._false_starts = 0

    def may_be_free(self, cell: "Cell") -> bool:
        return self.get(cell) != WALL

    def kept(self, cell: "Cell") -> "str | None":
        """A cell's state, leaving out what is only pencilled in."""
        return self._pencilled.get(cell, self.get(cell))

    def mark(self, cell: "Cell", state: str) -> None:
        if self.get(cell) != state:
            self._pencilled.setdefault(cell, self.get(cell))
            self._cells[cell] = state

    def commit(self) -> bool:
        """Keep what was pencilled in, unless it shows that the robot is elsewhere."""
        if not (self._pencilled or self._doubted):
            return True
        changes = [pair for pair in sorted(self._pencilled.items()) if self.get(pair[0]) != pair[1]]
        for cell, before in changes:
            if before and cell not in self._changeable:
                self._calm = 0
                if not self._trusting:
                    self._doubted.setdefault(cell, before)
        if len(self._doubted) >= (1 if self._wary else _DOUBTS_TO_BE_LOST):
            return False
        self._pencilled = {}
        for cell, before in changes:
            self._keep(cell, before)
            if before is None:
                self._charted_at[cell] = self._moves
        return True

    def _keep(self, cell: "Cell", before: "str | None") -> None:
        self._notes.put(_KEY + place_name(cell), self.get(cell))
        self.news.append((cell, before))

    def rub_out(self) -> None:
        """Drop what was pencilled in."""
        self._cells.update(self._pencilled)
        self._pencilled = {}

    def moved(self) -> None:
        self._calm += 1
        self._moves += 1
        self._wary = max(self._wary - 1, 0)
        if self._calm == _CALM_MOVES:
            self._changeable.update(self._doubted)
            self._doubted, self._trusting = {}, False

    @property
    def doubt(self) -> float:
        """From 0, when the walls are as charted, to 1, when the robot must be elsewhere."""
        return min(1.0, len(self._doubted) / _DOUBTS_TO_BE_LOST) ** 2 if self._doubted else 0.0

    def recant(self) -> None:
        """The robot was not where it thought: take back the recent contradictions too."""
        self.rub_out()
        for cell, state in sorted(self._doubted.items()):
            before, self._cells[cell] = self.get(cell), state
            if before != state:
                self._keep(cell, before)
        self._changeable.update(self._doubted)
        self._doubted = {}

    def lost(self) -> None:
        """Drop what is newly charted, as that may be of somewhere else. If it is lost again and
        again within a few moves of the start, it has the chart of another maze: drop all."""
        self.recant()
        self._false_starts = self._false_starts + 1 if self._moves < _CALM_MOVES else 0
        charted_at, since = self._charted_at, self._moves - _CALM_MOVES
        keys = [_KEY + place_name(cell) for cell in charted_at if charted_at[cell] > since]
        if self._false_starts >= _FALSE_STARTS:
            keys = [key for key in self._notes.record_keys() if key.startswith(_KEY)]
        for key in keys:
            self._notes.put(key, None)
        self._cells.clear()

    def be_wary(self) -> None:
        """The pose has been found by guesswork, so for a while nothing may contradict it."""
        self._changeable.update(self._doubted)
        self._doubted, self._trusting, self._wary = {}, False, _WARY_MOVES

    def vouch(self) -> None:
        """The robot's cell is certain, so from here contradictions are changes to the maze."""
        self.recant()
        self._calm, self._trusting, self._wary, self._moves = 0, True, 0, 0
        self._charted_at = {}
