"""A maze: the grid that the laboratory's animat and the simulated rover both move in."""

import re
from collections import deque
from collections.abc import Iterable, Mapping
from pathlib import Path
from string import ascii_uppercase

from animat.errors import AnimatError, unknown
from animat.mind import FOOD
from animat_desktop.mazes import generator, notation
from animat_desktop.mazes.notation import FLOOR, GOAL, START, WALL, Thing
from animat_desktop.text_files import blaming, read_text
from animat_robot.places import place_name

Cell = tuple[int, int]  # (row, col) from 0; north is the top row.

FOUR_MOVES = {"N": (-1, 0), "E": (0, 1), "S": (1, 0), "W": (0, -1)}
EIGHT_MOVES = FOUR_MOVES | {"NE": (-1, 1), "SE": (1, 1), "SW": (1, -1), "NW": (-1, -1)}
BUILT_IN = {path.stem: path for path in sorted(Path(notation.__file__).parent.glob("*.txt"))}
RANDOM_NAME = re.compile(r"random-(\d{1,9})x(\d{1,9})(?:-(\d{1,9}))?")

place = place_name  # A cell's sign, such as r5c3, is the same as on the rover.


class Maze:
    """Walls, a start, goals, and lettered doors and tags. Outside the grid is wall."""

    def __init__(self, layout: notation.Layout) -> None:
        self._grid = [list(row) for row in layout.grid]
        self.rows, self.cols = len(self._grid), len(self._grid[0])
        marked = self.lettered()
        self.start: Cell | None = marked.pop(START)[0] if START in marked else None
        self.goals = marked.pop(GOAL, [])
        self.tags = {letter: marked.pop(letter) for letter in sorted(layout.tags)}
        self.named, self.rounded = dict(layout.named), layout.rounded
        self.doors = dict(sorted(marked.items()))
        self.shut_doors = set(layout.shut)
        self.changes = 0  # Counts the changes to walls and doors, so the simulator notices them.

    @classmethod
    def parse(cls, text: str) -> "Maze":
        return cls(notation.parse(text))

    @classmethod
    def load(cls, source: "str | Path | Maze", folder: Path = Path()) -> "Maze":
        """A file in `folder`, a built-in name, `random-ROWSxCOLS-SEED`, or lines of text."""
        if isinstance(source, Maze):
            return source
        if "\n" in str(source):
            return cls.parse(str(source))
        path, name = folder / source, str(source).lower()
        if not path.is_file():
            if match := RANDOM_NAME.fullmatch(name):
                return cls.generate(int(match[1]), int(match[2]), int(match[3] or 0))
            if name not in BUILT_IN:
                raise AnimatError(f"There is no file {path}. {unknown('maze', name, BUILT_IN)}")
            path = BUILT_IN[name]
        with blaming(path):
            return cls.parse(read_text(path))

    @classmethod
    def generate(cls, rows: int, cols: int, seed: int, walls: float = 0.25) -> "Maze":
        """A connected random maze whose G is as far from S as can be."""
        maze = cls(notation.Layout(generator.scatter(rows, cols, seed, walls), set(), set()))
        assert maze.start is not None
        *_, (row, col) = maze.distances([maze.start])
        maze._grid[row][col] = GOAL
        maze.goals.append((row, col))
        return maze

    @property
    def goal(self) -> Cell | None:
        return self.goals[0] if self.goals else None

    def symbol(self, cell: Cell) -> str:
        """The cell's character in the grid; a door's letter whether it is open or shut."""
        row, col = cell
        return self._grid[row][col] if 0 <= row < self.rows and 0 <= col < self.cols else WALL

    def is_free(self, cell: Cell) -> bool:
        symbol = self.symbol(cell)
        return symbol != WALL and symbol not in self.shut_doors

    def free_cells(self) -> list[Cell]:
        cells = ((row, col) for row in range(self.rows) for col in range(self.cols))
        return [cell for cell in cells if self.is_free(cell)]

    def shut(self, door: str) -> None:
        self.shut_doors.add(self._door(door))
        self.changes += 1

    def open(self, door: str) -> None:
        self.shut_doors.discard(self._door(door))
        self.changes += 1

    def _door(self, door: str) -> str:
        if door.upper() not in self.doors:
            raise unknown("door", door, self.doors)
        return door.upper()

    def set_wall(self, cell: Cell, wall: bool) -> None:
        """Build or remove a wall. Lettered cells stay as they are."""
        row, col = cell
        if not (0 <= row < self.rows and 0 <= col < self.cols):
            raise AnimatError(f"{place(cell)} is outside the maze.")
        if self.symbol(cell).isalpha():
            raise AnimatError(f"{place(cell)} is marked {self.symbol(cell)}, so it cannot change.")
        self._grid[row][col] = WALL if wall else FLOOR
        self.changes += 1

    def mark(self, cell: Cell, what: str) -> None:
        """Lay "food" or a "tag" in a cell, or make it bare "floor". `text` then shows it."""
        symbol = self.symbol(cell)
        if symbol in (WALL, START, *self.doors):
            kind = {WALL: "a wall", START: "the start"}.get(symbol, "a door")
            raise AnimatError(f"{place(cell)} is {kind}, so nothing can lie there.")
        taken = {FLOOR, START, GOAL, *self.doors, *self.named}
        tag = next(x for x in [symbol, *self.tags, "T", *ascii_uppercase] if x not in taken)
        symbols = {"floor": FLOOR, "food": GOAL, "tag": tag}
        if what not in symbols:
            raise unknown("mark", what, symbols)
        self._grid[cell[0]][cell[1]] = symbols[what]
        marked = self.lettered()
        self.goals = marked.get(GOAL, [])
        self.tags = {x: marked[x] for x in sorted({*self.tags, tag}) if x in marked}
        self.changes += 1

    def lettered(self) -> dict[str, list[Cell]]:
        """The cells of each letter."""
        marked: dict[str, list[Cell]] = {}
        for row, symbols in enumerate(self._grid):
            for col, symbol in enumerate(symbols):
                if symbol.isalpha():
                    marked.setdefault(symbol, []).append((row, col))
        return marked

    def things(self) -> dict[Cell, Thing]:
        """What lies in each cell. G has food, and a tag with no other name goes by its letter."""
        kinds = {x: self.named.get(x, Thing("tags", x)) for x in self.tags}
        kinds[GOAL], marked = Thing("food", FOOD), self.lettered()
        return {cell: thing for x, thing in kinds.items() for cell in marked.get(x, ())}

    def has(self, kind: str) -> bool:
        """Whether any "food", "cards" or "tags" lie in it."""
        return any(thing.kind == kind for thing in self.things().values())

    def curve(self, cell: Cell) -> Cell | None:
        """At a round corner of the tape, the (down, right) of its two ways, each 1 or -1."""
        if not self.rounded or self.symbol(cell) == WALL:
            return None
        row, col = cell
        downs = [down for down in (1, -1) if self.symbol((row + down, col)) != WALL]
        rights = [right for right in (1, -1) if self.symbol((row, col + right)) != WALL]
        return (downs[0], rights[0]) if len(downs) == len(rights) == 1 else None

    def curves(self) -> dict[Cell, Cell]:
        return {cell: ways for cell in self.free_cells() if (ways := self.curve(cell))}

    def distances(
        self, sources: Iterable[Cell], moves: Mapping[str, Cell] = FOUR_MOVES
    ) -> dict[Cell, int]:
        """The fewest moves from the nearest source to each cell in reach, nearest first."""
        found = dict.fromkeys(sources, 0)
        queue = deque(found)
        while queue:
            row, col = cell = queue.popleft()
            for down, right in moves.values():
                beyond = (row + down, col + right)
                if beyond not in found and self.is_free(beyond):
                    found[beyond] = found[cell] + 1
                    queue.append(beyond)
        return found

    def shortest(
        self, start: Cell | None = None, moves: Mapping[str, Cell] = FOUR_MOVES
    ) -> int | None:
        """The fewest moves from `start` (or S) to a G, as the doors stand; None if cut off."""
        start = start or self.start
        reach = self.distances([start], moves) if start else {}
        return min((reach[goal] for goal in self.goals if goal in reach), default=None)

    def grid(self) -> list[str]:
        return ["".join(row) for row in self._grid]

    def text(self) -> str:
        """The maze as a file that `parse` reads back the same."""
        lines = self.grid()
        # A row of letters might be taken for a title, and a door for another program's wall.
        lettered = any(row.lstrip(WALL).isalpha() for row in lines)
        lettered = lettered or bool(notation.foreign_letters(lines))
        declared: dict[str, list[str]] = {"doors": list(self.doors) if lettered else []}
        for letter in self.tags:
            kind, name = self.named.get(letter, Thing("tags", letter))
            entry = f"{letter}={name}" if letter in self.named else letter
            declared.setdefault(kind, []).append(entry)
        for kind, letters in {**declared, "shut": self.shut_doors}.items():
            if letters:
                lines.append(f"{kind}: {' '.join(sorted(letters))}")
        lines += ["corners: round"] * self.rounded
        return "\n".join(lines) + "\n"


def open_floor(side: int = 9) -> Maze:
    """A bare square room, with the start in its middle."""
    rows = [FLOOR * side] * side
    rows[side // 2] = START.center(side, FLOOR)
    return Maze.parse("\n".join(rows))
