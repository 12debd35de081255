"""Maze experiments from Python. `animat maze` runs them in the same way."""

from collections import deque
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from animat.errors import AnimatError, unknown
from animat_desktop.lab.grid import parameters, results
from animat_desktop.lab.grid import schedule as schedules
from animat_desktop.lab.grid.log import Decision, Run
from animat_desktop.lab.grid.results import MazeResults
from animat_desktop.lab.grid.schedule import EXAMPLES, Schedule
from animat_desktop.lab.grid.steps import MAX_STEPS
from animat_desktop.lab.grid.study import FIRST_SEED, Study
from animat_desktop.lab.parameters import Sweep, combinations, read_settings, read_sweep
from animat_desktop.lab.runner import ROVER_SEEDS, running, seeds_from
from animat_desktop.maze import BUILT_IN, EIGHT_MOVES, FOUR_MOVES, RANDOM_NAME, Maze, place
from animat_desktop.tables import write_csv
from animat_desktop.text_files import blaming, read_text

MAX_DECISION_ROWS = 5_000_000

Source = str | Path  # A file, a built-in name, or text of more than one line.


def maze(
    source: Source | Maze,
    schedule: Source | None = None,
    *,
    sweep: Sweep | None = None,
    first_seed: int = FIRST_SEED,
    rover: str | None = None,
    executor: Executor | None = None,
    **settings: Any,
) -> MazeResults:
    """Run a schedule that names its maze, a maze and a schedule, or a maze alone.

    `settings` are `seeds`, `preset`, `moves`, `sense` and the agent's parameters; they replace the
    schedule's own. `sweep` makes a condition of each combination of values. With `rover` as
    "walls" or "tape", the simulated rover makes the moves. An `executor` spreads the runs.
    """
    given = {name: value for name, value in settings.items() if value is not None}
    return run_study(plan_study(source, schedule, sweep or {}, given, rover), first_seed, executor)


def plan_study(
    source: Source | Maze,
    schedule: Source | None,
    sweep: Sweep,
    settings: Mapping[str, Any],
    rover: str | None = None,
) -> Study:
    """The study, checked. It has the arguments of `maze`."""
    given = read_settings(parameters.find_setting, settings)
    swept = read_sweep(parameters.find_sweepable, sweep)
    combinations(swept, given)
    grid, planned = _read(source, schedule)
    if rover:
        given.setdefault("seeds", min(planned.seeds, ROVER_SEEDS))
    swept = swept or {name: each for name, each in planned.sweep.items() if name not in given}
    options = {name: given.pop(name) for name in parameters.OPTIONS if name in given}
    planned = replace(planned, sweep=swept, **options)
    if grid and schedule is None:
        with blaming(planned.maze):
            _check_solvable(grid, planned.moves == "8")
    study = Study((grid or planned.named_maze()).text(), planned, given, rover)
    study.check()
    return study


def run_study(
    study: Study,
    first_seed: int = FIRST_SEED,
    executor: Executor | None = None,
    decisions: Path | None = None,
) -> MazeResults:
    """`decisions` is a CSV file, which gets a row for each."""
    if decisions and study.least_steps() > MAX_DECISION_ROWS:
        raise AnimatError(f"That is over the limit of {MAX_DECISION_ROWS:,} rows. Use fewer seeds.")
    seeds, traced = seeds_from(first_seed, study.schedule.seeds), MAX_STEPS if decisions else 0
    jobs = [(partial(study.run, each, traced=traced), seeds) for each in study.conditions()]
    runs: dict[str, list[Run]] = {each.label: [] for each in study.conditions()}

    def decision_rows() -> Iterator[list[object]]:
        """Do the runs. Each one's decisions are passed on as it ends, as they would fill memory."""
        with running(jobs, "animats", executor) as done:
            for group, ended in zip(runs.values(), done, strict=True):
                for _, run in ended:
                    group.append(replace(run, decisions=[]))
                    yield from (results.row(run, each.step, each) for each in run.decisions)

    if decisions:
        write_csv(decisions, results.header(Decision._fields), decision_rows())
    else:
        deque(decision_rows(), maxlen=0)
    return MazeResults(study, runs)


def _read(source: Source | Maze, schedule: Source | None) -> tuple[Maze | None, Schedule]:
    """The maze is None if the schedule is to name it."""
    if not isinstance(source, Maze) and _is_schedule(source):
        if schedule is not None:
            raise AnimatError("Both are schedules. Give the maze first, then the schedule.")
        return None, schedules.load(source)
    grid = Maze.load(source)
    planned = schedules.plain(grid) if schedule is None else schedules.load(schedule)
    named = not isinstance(source, Maze) and "\n" not in str(source)
    return grid, replace(planned, maze=str(source) if named else "as given")


def _is_schedule(source: Source) -> bool:
    if "\n" in (name := str(source).lower()):
        return schedules.is_schedule(name)
    if (path := schedules.locate(source)).is_file():
        with blaming(path):
            return schedules.is_schedule(read_text(path))
    if name not in BUILT_IN and not RANDOM_NAME.match(name):
        hint = unknown("example", name, [*BUILT_IN, *EXAMPLES])
        raise AnimatError(f"There is no file {path}. {hint}")
    return False


def _check_solvable(grid: Maze, diagonals: bool) -> None:
    if not grid.goals:
        raise AnimatError("The maze has no G to seek. Mark one, or give a schedule.")
    reach = grid.distances(grid.goals, EIGHT_MOVES if diagonals else FOUR_MOVES)
    for start in [grid.start] if grid.start else grid.free_cells():
        if start not in reach:
            hint = "" if diagonals else " If moves may be diagonal, add --moves 8."
            raise AnimatError(f"No path leads to G from the start {place(start)}.{hint}")
