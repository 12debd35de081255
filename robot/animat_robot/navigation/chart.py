"""Which cells are walls, as far as the sonar has seen."""

from animat.errors import AnimatError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable  # noqa: F401

    from animat.memory.records import Notes
    from animat_robot.navigation.geometry import Cell

WALL, FREE = "wall", "free"

_KEY = "cell "
_LONGEST_NAME = 12
_DOUBTS_TO_BE_LOST = 3
_CALM_MOVES, _WARY_MOVES = 8, 2
_LONGEST_SUSPICION = 80  # Moves.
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


def checked_place(what: str, name: object, words: "tuple[str, ...]" = ()) -> str:
    """The name of a cell, or one of `words`, as the robot spells it."""
    text = str(name).strip().lower()
    if text not in words and cell_named(text) is None:
        choices = "".join(word + " or " for word in words)
        message = "{} must be {}a cell such as r0c3, not {!r}."
        raise AnimatError(message.format(what, choices, text[:60]))
    return text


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

    What was charted lately can still be taken back. After a contradiction or a search, that holds
    for all that follows, until the robot has made some calm moves over ground that it knew before.
    """

    def __init__(self, notes: "Notes") -> None:
        self._notes = notes
        self._cells = _Cells(notes)  # type: dict[Cell, str | None]
        self.get = self._cells.__getitem__  # type: Callable[[Cell], str | None]
        self.news = []  # type: list[tuple[Cell, str | None]]  # Committed cells, as they were.
        self._pencilled = {}  # type: dict[Cell, str | None]  # What each was before.
        self._doubted = {}  # type: dict[Cell, str]
        self._recent = []  # type: list[tuple[int, Cell, str | None]]  # When, and as it was.
        self._changeable = set()  # type: set[Cell]
        self._calm = 0  # Moves since the last contradiction.
        self._trusting = self._begun_here = True
        self._wary = 0  # Moves to go in which one contradiction is enough.
        self.moves = 0  # Since it was last put down, or lost.
        self.suspect_since = 0  # If it proves to be elsewhere, it may have been from this move on.
        self._suspicion = 0  # Moves over old ground that would lay it to rest.
        self._false_starts = 0

    def is_free(self, cell: "Cell") -> bool:
        return self.get(cell) == FREE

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
                    self._suspicion = _CALM_MOVES
                    self._doubted.setdefault(cell, before)
        if len(self._doubted) >= (1 if self._wary else _DOUBTS_TO_BE_LOST):
            return False
        self._pencilled = {}
        for cell, before in changes:
            self._write(cell, self.get(cell))
            self.news.append((cell, before))
            self._recent.append((self.moves, cell, before))
        return True

    def _write(self, cell: "Cell", state: "str | None") -> None:
        self._cells[cell] = state
        self._notes.put(_KEY + place_name(cell), state)

    def rub_out(self) -> None:
        """Drop what was pencilled in."""
        self._cells.update(self._pencilled)
        self._pencilled = {}

    def moved(self, cell: "Cell") -> None:
        self._calm += 1
        self.moves += 1
        self._wary = max(self._wary - 1, 0)
        if self._calm == _CALM_MOVES:
            self._changeable.update(self._doubted)
            self._doubted, self._trusting = {}, False
        if self._suspicion and all(cell != charted for _, charted, _ in self._recent):
            self._suspicion -= 1
        span = _LONGEST_SUSPICION if self._suspicion else _CALM_MOVES
        self.suspect_since = max(self.suspect_since, self.moves - span + 1)
        while self._recent and self._recent[0][0] < self.suspect_since:
            del self._recent[0]

    @property
    def doubt(self) -> float:
        """From 0, when the walls are as charted, to 1, when the robot must be elsewhere."""
        return min(1.0, len(self._doubted) / _DOUBTS_TO_BE_LOST) ** 2 if self._doubted else 0.0

    @property
    def is_young(self) -> bool:
        """Whether it was begun in the last few moves, so that it could not show up a wrong pose."""
        return self._begun_here and self.moves < _CALM_MOVES

    def confirm(self) -> None:
        """The robot is where it thinks, so nothing charted so far need be taken back."""
        self._recent, self._suspicion, self.suspect_since = [], 0, self.moves

    def take_back(self) -> None:
        """The robot was not where it thought."""
        self.rub_out()
        for _, cell, before in reversed(self._recent):
            self._write(cell, before)
        self._changeable.update(self._doubted)
        self._doubted = {}
        self.confirm()

    def lost(self) -> None:
        """If it is lost again and again within a few moves of the start, it has the chart of
        another maze: drop all."""
        self._false_starts = self._false_starts + 1 if self.moves < _CALM_MOVES else 0
        self.moves = 0
        if self._false_starts >= _FALSE_STARTS:
            for key in self._notes.record_keys():
                if key.startswith(_KEY):
                    self._notes.put(key, None)
            self._cells.clear()

    def be_wary(self) -> None:
        """The pose has been found by guesswork, so for a while nothing may contradict it."""
        self._changeable.update(self._doubted)
        self._doubted, self._trusting, self._wary = {}, False, _WARY_MOVES
        self._suspicion = _CALM_MOVES

    def put_down(self, start: "Cell") -> None:
        """The robot's cell is certain, so from here contradictions are changes to the maze. Those
        still in doubt are dropped, as it may have seen them while it was being carried."""
        self.rub_out()
        for cell, state in sorted(self._doubted.items()):
            if self.get(cell) != state:
                self.news.append((cell, self.get(cell)))
                self._write(cell, state)
        self._changeable.update(self._doubted)
        self._doubted, self._trusting = {}, True
        if self.moves:  # It has been somewhere, and was not lost there.
            self._false_starts = 0
        self._calm = self._wary = self.moves = 0
        self._begun_here = self.get(start) is None
        self.confirm()
