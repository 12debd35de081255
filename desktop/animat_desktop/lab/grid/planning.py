"""Makes a checked study from what a user gives: a maze, a schedule, and settings over them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from animat.errors import AnimatError, unknown
from animat_desktop.lab import amounts
from animat_desktop.lab.grid import schedule as schedules
from animat_desktop.lab.grid import words
from animat_desktop.lab.grid.schedule import CHOICES, EXAMPLES, Schedule
from animat_desktop.lab.grid.study import Study
from animat_desktop.maze import BUILT_IN, EIGHT_MOVES, FOUR_MOVES, RANDOM_NAME, Maze, place
from animat_desktop.typed import blaming, read_text

GIVEN_MAZE = "as given"


def plan_study(
    source: str | Path | Maze,
    schedule: str | Path | None,
    sweep: Mapping[str, Iterable[Any]] | None,
    settings: Mapping[str, Any],
) -> Study:
    """A setting of None is left as the schedule has it."""
    given = {name: value for name, value in settings.items() if value is not None}
    options: dict[str, Any] = {
        name: schedules.choice(name, given.pop(name)) for name in CHOICES if name in given
    }
    if "seeds" in given:
        options["seeds"] = amounts.seeds(given.pop("seeds"))
    keywords = dict(words.setting([name, value]) for name, value in given.items())
    swept = dict(words.swept(name, values) for name, values in (sweep or {}).items())
    for name in sorted(set(swept) & {*keywords, *options}):
        raise AnimatError(f"{name} is both set and swept. Choose one.")

    maze, planned = _read(source, schedule)
    own = {name: each for name, each in planned.sweep.items() if name not in {*keywords, *options}}
    planned = replace(planned, sweep=swept or own, **options)
    study = Study(maze.text(), planned, keywords) if maze else Study.of(planned, keywords)
    if maze and schedule is None:
        with blaming(planned.maze):
            _check_solvable(maze, planned.moves == "8")
    study.check()
    return study


def _read(source: str | Path | Maze, schedule: str | Path | None) -> tuple[Maze | None, Schedule]:
    """The maze is None if the schedule is to name it."""
    if not isinstance(source, Maze) and _is_schedule(source):
        if schedule is not None:
            raise AnimatError("Both are schedules. Give the maze first, then the schedule.")
        return None, _schedule(source)
    if isinstance(source, Maze):
        maze, name = source, GIVEN_MAZE
    elif _is_text(source):
        maze, name = Maze.parse(str(source)), GIVEN_MAZE
    else:
        maze, name = Maze.load(source), str(source)
    planned = schedules.plain(maze) if schedule is None else _schedule(schedule)
    return maze, replace(planned, maze=name)


def _is_text(source: str | Path) -> bool:
    return isinstance(source, str) and "\n" in source


def _schedule(source: str | Path) -> Schedule:
    return schedules.parse(str(source)) if _is_text(source) else schedules.load(source)


def _is_schedule(source: str | Path) -> bool:
    if _is_text(source):
        return schedules.is_schedule(str(source))
    path, name = schedules.locate(source), str(source).lower()
    if path.is_file():
        with blaming(path):
            return schedules.is_schedule(read_text(path))
    if name in BUILT_IN or RANDOM_NAME.match(name):
        return False
    raise AnimatError(
        f"There is no file {path}. {unknown('example', name, [*BUILT_IN, *EXAMPLES])}"
    )


def _check_solvable(maze: Maze, diagonals: bool) -> None:
    if not maze.goals:
        raise AnimatError("The maze has no G to seek. Mark one, or give a schedule.")
    reach = maze.distances(maze.goals, EIGHT_MOVES if diagonals else FOUR_MOVES)
    for start in [maze.start] if maze.start else maze.free_cells():
        if start not in reach:
            hint = "" if diagonals else " If moves may be diagonal, add --moves 8."
            raise AnimatError(f"No path leads to G from the start {place(start)}.{hint}")
