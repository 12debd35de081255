"""Many seeds and many tasks, from Python. `animat sim --seeds` runs them in the same way."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from animat.errors import AnimatError
from animat_desktop.lab.runner import running, seeds_from
from animat_desktop.lab.tasks.outcome import Outcome, outcome_of
from animat_desktop.lab.tasks.results import TaskResults
from animat_desktop.lab.tasks.setup import Setup, task_files
from animat_desktop.lab.workers import Workers
from animat_desktop.maze import Maze
from animat_desktop.task_check import check_task
from animat_robot import tasks

MAX_ROWS = 2_000_000
_OPTIONS = "seconds", "moves", "kit", "noise", "room", "faults", "floor_tags", "brick"

Source = str | Path


def sim(
    maze: Source | Maze | None = None,
    task: Source | Iterable[Source] = "forage",
    experimenter: Source | None = None,
    *,
    seeds: int = 1,
    first_seed: int = 1,
    **settings: Any,
) -> TaskResults:
    """Run one task or several on the simulated robot, over seeds, on all cores.

    `maze` is a file, a built-in name or a maze's text. `settings` are those of robot.ini, and
    `seconds`, `moves`, `kit`, `noise`, `room`, `faults`, `floor_tags` and `brick`.
    """
    options = {name: settings.pop(name) for name in _OPTIONS if name in settings}
    setup = Setup(
        Maze.load(maze).text() if maze else None,
        experimenter=str(experimenter) if experimenter else None,
        seed=first_seed,
        settings={name: str(value) for name, value in settings.items()},
        **options,
    )
    given = [task] if isinstance(task, Source) else task
    return run_tasks(setup, task_files([str(each) for each in given], setup.experimenter), seeds)


def run_tasks(setup: Setup, paths: Sequence[str], seeds: object) -> TaskResults:
    """Each task is run in the same rooms, from the setup's own seed on."""
    every_seed = seeds_from(setup.seed, seeds)
    replace(setup, task="condition", moves=None).scene()  # A mistake that all would share.
    refusals = {path: _refusal(path) for path in paths}
    outcomes: dict[str, dict[int, Outcome]] = {path: {} for path in paths}
    hung_at: dict[str, int] = {}
    rows = 0

    def attempt(path: str, seed: int) -> Outcome:
        """A task that has hung is not run again."""
        if refusals[path] or seed > hung_at.get(path, seed):
            return Outcome(error=refusals[path])
        outcome = outcome_of(replace(setup, task=path, seed=seed), workers)
        if outcome.hung:
            hung_at.setdefault(path, seed)
        return outcome

    jobs = [(partial(attempt, path), every_seed) for path in paths]
    with closing(Workers()) as workers, running(jobs, "robots", workers) as done:
        for path, runs in zip(paths, done, strict=True):
            for seed, outcome in runs:
                if not any(earlier.hung for earlier in outcomes[path].values()):
                    outcomes[path][seed] = outcome
                if (rows := rows + len(outcome.rows)) > MAX_ROWS:
                    raise AnimatError(f"That is over {MAX_ROWS:,} rows. Use fewer seeds.")
    return TaskResults(setup, every_seed, {_name(path, paths): outcomes[path] for path in paths})


def _name(path: str, paths: Sequence[str]) -> str:
    """The file's name, with its folders if another has that name too."""
    name = Path(path).name
    return name if sum(Path(other).name == name for other in paths) == 1 else path


def _refusal(path: str) -> str | None:
    """Why a task cannot be run at all."""
    task = tasks.find(path)
    if task.begun_by:
        return "To simulate a protocol, use: animat protocol --rover."
    try:
        if task.path:
            check_task(Path(task.path))
    except (AnimatError, OSError) as mistake:
        return str(mistake)
    return None
