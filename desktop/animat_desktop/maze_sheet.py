"""A sheet to print, from which a class lays a maze out on the floor."""

import textwrap
from collections.abc import Iterable
from itertools import groupby
from math import atan2, ceil, degrees
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Arc, Circle, Rectangle

from animat.errors import AnimatError
from animat_desktop.maze import FOUR_MOVES, Cell, Maze, place
from animat_desktop.mazes.notation import WALL, Thing
from animat_desktop.tables import same_file
from animat_robot.floors.walls.outline import Outline
from animat_robot.settings import Settings

SUFFIXES = (".pdf", ".svg", ".png")
MAX_SIDE = 30
WALLED_CELL_MM = 400
_PAGE_INCHES = 8.27, 11.0  # It fits both A4 and US Letter.
_SPARE_CM = 1  # A strip goes past its last crossing by this much, to fill the corner.
_INK, _PALE, _GREEN, _BLUE, _BROWN = "#1a1a1a", "#d9d9d9", "#8fd694", "#1f5fbf", "#f2d3a0"

Point = tuple[float, float]  # Columns and rows.
Line = tuple[Point, Point]


def write_plan(path: Path, source: str, given: dict[str, str]) -> None:
    """For a maze's file or name, and the settings that are `given`. Tape is the first choice."""
    settings = Settings(task="forage", floor="tape")
    for name, value in given.items():
        settings.set(name, value)
    if settings.floor == "walls":
        settings.set("cell_mm", given.get("cell_mm", WALLED_CELL_MM))
        Outline(settings)  # It refuses a cell that the rover cannot turn in.
    maze = Maze.load(source)
    if same_file(path, Path(source)):
        raise AnimatError(f"{path} is the maze itself. Give the plan a name of its own.")
    _write_sheet(path, maze, Path(source).stem, settings)


def _write_sheet(path: Path, maze: Maze, title: str, settings: Settings) -> None:
    """The settings give the floor, the size of a cell and the robot's heading on the start."""
    if path.suffix.lower() not in SUFFIXES:
        raise AnimatError(f"End the plan's name with {', '.join(SUFFIXES[:-1])} or {SUFFIXES[-1]}.")
    if max(maze.rows, maze.cols) > MAX_SIDE:
        raise AnimatError(f"A plan has room for {MAX_SIDE} rows and {MAX_SIDE} columns at most.")
    page = Figure(figsize=_PAGE_INCHES)
    lines = strips(maze) if settings.floor == "tape" else wall_faces(maze)
    kind = "in tape" if settings.floor == "tape" else "with walls"
    page.text(0.08, 0.95, f"{title[:40]}, {kind}", size=18, weight="bold", parse_math=False)
    _Drawing(page.add_axes((0.08, 0.33, 0.84, 0.6)), maze, settings).draw(lines)
    steps = [
        textwrap.fill(f"{number}.  {step}", 88, subsequent_indent=" " * 5)
        for number, step in enumerate(_steps(maze, settings, lines), 1)
    ]
    page.text(0.08, 0.3, "\n".join(steps), size=10, va="top", linespacing=1.7)
    page.savefig(path, format=path.suffix.lower()[1:], dpi=150)


def strips(maze: Maze) -> list[Line]:
    """The straight pieces of tape, which join the centres of neighbouring cells."""
    floor = set(_floor(maze))
    return _joined(
        ((col, row), (col + right, row + down))
        for row, col in floor
        for down, right in ((0, 1), (1, 0))
        if (row + down, col + right) in floor
    )


def wall_faces(maze: Maze) -> list[Line]:
    """The straight pieces of wall that face the floor."""
    faces = []
    for down, right in FOUR_MOVES.values():
        half_x, half_y = abs(down) / 2, abs(right) / 2
        cells = (c for c in _floor(maze) if maze.symbol((c[0] + down, c[1] + right)) == WALL)
        middles = ((col + right / 2, row + down / 2) for row, col in cells)
        faces += _joined(((x - half_x, y - half_y), (x + half_x, y + half_y)) for x, y in middles)
    return faces


def _floor(maze: Maze) -> list[Cell]:
    cells = ((row, col) for row in range(maze.rows) for col in range(maze.cols))
    return [cell for cell in cells if maze.symbol(cell) != WALL]


def _joined(pieces: Iterable[Line]) -> list[Line]:
    """Pieces that run east or south, made one wherever they go straight on."""
    joined = []
    for _, group in groupby(sorted(pieces, key=_is_level), _is_level):
        starts: dict[Point, Point] = {}  # By where each line ends so far.
        for start, end in sorted(group):
            starts[end] = starts.pop(start, start)
        joined += [(start, end) for end, start in starts.items()]
    return joined


def _is_level(line: Line) -> bool:
    return line[0][1] == line[1][1]


def _cells_long(line: Line) -> float:
    return line[1][0] - line[0][0] + line[1][1] - line[0][1]


def _steps(maze: Maze, settings: Settings, lines: list[Line]) -> list[str]:
    cell_cm, taped = settings.cell_mm / 10, settings.floor == "tape"
    total_cm = sum(map(_cells_long, lines)) * cell_cm
    space = f"{maze.cols * cell_cm:g} × {maze.rows * cell_cm:g} cm"
    steps = [f"Clear {space} of hard, plain floor. All lengths on this sheet are in cm."]
    if taped:
        metres = ceil((total_cm + 2 * _SPARE_CM * len(lines)) / 100)
        steps += [
            f"Take {metres} m of matt tape, 15 to 50 mm wide: black on light, or white on dark.",
            f"Lay the {len(lines)} strips, each {_SPARE_CM} cm past its end dots. The dots are "
            f"{cell_cm:g} cm apart, give or take 1 cm.",
        ]
    else:
        steps += [
            f"Stand {total_cm / 100:g} m of wall on the black lines, give or take 1 cm.",
            "Use boxes, foam board or wood: upright, flat, at least 15 cm high, and weighted.",
        ]
    if maze.goals:
        steps.append("On G, tape down a green card of 8 × 8 cm, or a reward tag. This is the food.")
    if maze.doors:
        how = "stand a box on its dot" if taped else "fill its cell with a box"
        shut = f" Begin with {_letters(maze.shut_doors)} shut." if maze.shut_doors else ""
        steps.append(f"To shut a door ({_letters(maze.doors)}), {how}.{shut}")
    if taped and maze.rounded:
        steps.append(
            f"Cut each corner with a curve, from {cell_cm / 2:g} cm before to as far after."
        )
    if cards := [f"{x} ({name})" for x, (kind, name) in maze.named.items() if kind == "cards"]:
        steps.append(f"Tape down a card of 8 × 8 cm on {_letters(cards)}.")
    things = {x: maze.named.get(x, Thing("tags", "")) for x in maze.tags}
    if tags := [f"{x} {name}".strip() for x, (kind, name) in things.items() if kind != "cards"]:
        where = "under the tape at" if taped else "in the middle of"
        steps.append(f"Stick an NFC tag {where} each circle ({_letters(tags)}).")
    ini = f"floor = {settings.floor}, cell_mm = {settings.cell_mm:g}"
    if maze.start:
        ini += f", start = {place(maze.start)}, heading = {settings.heading}"
        steps.append("Put the robot's axle over S, facing as the arrow does.")
    return [*steps, f"In robot.ini, set {ini}."]


def _letters(letters: Iterable[str]) -> str:
    return ", ".join(sorted(letters))


class _Drawing:
    def __init__(self, axes: Axes, maze: Maze, settings: Settings) -> None:
        self._axes, self._maze, self._settings = axes, maze, settings
        self._points = min(90, 470 / (max(maze.rows, maze.cols) + 1))  # Of one cell, on the page.
        self._size = max(3.0, min(10.0, self._points / 4))
        reach = 470 / self._points / 2
        axes.set_xlim((maze.cols - 1) / 2 - reach, (maze.cols - 1) / 2 + reach)
        axes.set_ylim((maze.rows - 1) / 2 + reach, (maze.rows - 1) / 2 - reach)
        axes.set_aspect("equal")
        axes.set_axis_off()

    def draw(self, lines: list[Line]) -> None:
        maze, axes, taped = self._maze, self._axes, self._settings.floor == "tape"
        cell_cm = self._settings.cell_mm / 10
        self._rulers(0 if taped else 0.5, cell_cm)
        for row in range(maze.rows):
            for col in range(maze.cols):
                if maze.symbol((row, col)) != WALL:
                    axes.add_patch(
                        Circle((col, row), 0.025, color="w" if taped else _INK, zorder=3)
                    )
                elif not taped:
                    axes.add_patch(Rectangle((col - 0.5, row - 0.5), 1, 1, color=_PALE, lw=0))
        width = self._points * (0.09 if taped else 0.04)
        for line in lines:
            (x, y), (to_x, to_y) = line
            axes.plot((x, to_x), (y, to_y), color=_INK, lw=width, solid_capstyle="projecting")
            # The length stands between two dots, where nothing else is drawn.
            along = _cells_long(line) // 2 + (0.5 if _cells_long(line) % 2 else -0.5)
            at = (x + along, y) if _is_level(line) else (x, y + along)
            box = {"boxstyle": "round,pad=0.2", "fc": "w", "ec": _INK, "lw": 0.5}
            self._write(at, f"{_cells_long(line) * cell_cm:g}", bbox=box)
        for (row, col), (down, right) in maze.curves().items() if taped else ():
            axes.add_patch(Rectangle((col - 0.5, row - 0.5), 1, 1, fc="w", alpha=0.8, zorder=2.5))
            towards = degrees(atan2(-down, -right))
            ends: dict[str, Any] = {"theta1": towards - 45, "theta2": towards + 45, "zorder": 3}
            axes.add_patch(Arc((col + right / 2, row + down / 2), 1, 1, lw=width, **ends))
        self._marks(0.5 if taped else 0.9)

    def _rulers(self, edge: float, cell_cm: float) -> None:
        """Faint lines, with their distances from the top left one."""
        maze, extra = self._maze, round(2 * edge)
        far_x, far_y = maze.cols - 1 + edge, maze.rows - 1 + edge
        style: dict[str, Any] = {"color": "#aaaaaa", "lw": 0.5, "ls": ":", "zorder": 1}
        for index in range(maze.cols + extra):
            self._axes.plot([index - edge] * 2, (-edge - 0.2, far_y), **style)
            self._write((index - edge, -edge - 0.4), f"{index * cell_cm:g}", color="#555555")
        for index in range(maze.rows + extra):
            self._axes.plot((-edge - 0.2, far_x), [index - edge] * 2, **style)
            self._write((-edge - 0.45, index - edge), f"{index * cell_cm:g}", color="#555555")

    def _marks(self, door_side: float) -> None:
        maze = self._maze
        for cell in maze.goals:
            self._mark(cell, "G", _GREEN, 0.3)
        for letter, cells in maze.doors.items():
            for cell in cells:
                self._mark(cell, letter, _BROWN, door_side, shut=letter in maze.shut_doors)
        for letter, cells in maze.tags.items():
            for cell in cells:
                self._mark(cell, letter, "w")
        if maze.start:
            (row, col), (down, right) = maze.start, FOUR_MOVES[self._settings.heading.upper()]
            arrow: dict[str, Any] = {"width": 0.05, "head_width": 0.16, "head_length": 0.12}
            self._axes.arrow(col, row, right * 0.22, down * 0.22, fc=_BLUE, lw=0, zorder=4, **arrow)
            self._mark(maze.start, "S", "#cfe0fa")

    def _mark(self, cell: Cell, letter: str, fill: str, side: float = 0, shut: bool = True) -> None:
        """A square of this side, or else a circle."""
        row, col = cell
        style: dict[str, Any] = {"fc": fill, "ec": _INK, "zorder": 4, "ls": "-" if shut else "--"}
        corner = col - side / 2, row - side / 2
        style["alpha"] = 1 if shut else 0.75
        self._axes.add_patch(
            Rectangle(corner, side, side, **style) if side else Circle((col, row), 0.16, **style)
        )
        self._write((col, row), letter, weight="bold", size=self._size * 1.2)

    def _write(self, at: Point, text: str, **style: Any) -> None:
        style.setdefault("size", self._size)
        self._axes.text(*at, text, ha="center", va="center_baseline", zorder=5, **style)
