"""Maze experiments from Python. `animat maze` runs them in the same way."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

from animat.errors import AnimatError
from animat.typed_values import read_whole
from animat_desktop.lab.grid import export, figures, summary
from animat_desktop.lab.grid.log import Run
from animat_desktop.lab.grid.planning import plan_study
from animat_desktop.lab.grid.steps import MAX_STEPS
from animat_desktop.lab.grid.study import FIRST_SEED, Condition, Study
from animat_desktop.lab.parallel import run_all
from animat_desktop.lab.report.text import table_text
from animat_desktop.maze import Maze
from animat_desktop.tables import write_csv

if TYPE_CHECKING:
    from matplotlib.figure import Figure

BRIEF_STEPS = 8000
MAX_DECISION_ROWS = 5_000_000


@dataclass(repr=False)
class MazeResults:
    """What came of a study. Printing it gives the summary's table."""

    study: Study
    runs: dict[Condition, list[Run]]

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        """A row for each trial, with its group, seed and parameters: `pandas.DataFrame(rows)`."""
        header, rows = export.trial_table(self.study, self.runs)
        return [dict(zip(header, row, strict=True)) for row in rows]

    @property
    def summary(self) -> list[dict[str, object]]:
        """A row for each condition, phase and goal."""
        return summary.summary_rows(self.runs)

    def figure(self) -> "Figure":
        """The learning curves of all conditions, as a matplotlib figure."""
        from animat_desktop.lab.report.drawing import canvas  # matplotlib is slow to import.

        curves = figures.trial_curves(self.runs)
        if not curves:
            raise AnimatError("There are no trials to draw. Add a line such as 'trials 10'.")
        return canvas(curves)

    def to_csv(self, path: str | Path) -> None:
        write_csv(path, *export.trial_table(self.study, self.runs))

    def __repr__(self) -> str:
        return table_text(summary.summary_table(self.runs))


def maze(
    source: str | Path | Maze,
    schedule: str | Path | None = None,
    *,
    sweep: Mapping[str, Iterable[Any]] | None = None,
    first_seed: int = FIRST_SEED,
    executor: Executor | None = None,
    **settings: Any,
) -> MazeResults:
    """Run a schedule that names its maze, a maze and a schedule, or a maze alone.

    Each is a file, a built-in name, or text of more than one line. `settings` are `seeds`,
    `preset`, `moves`, `sense` and the agent's parameters; they replace the schedule's own.
    `sweep` makes a condition of each combination of values. An `executor` spreads the runs.
    """
    return run_study(plan_study(source, schedule, sweep, settings), first_seed, executor)


def run_study(
    study: Study,
    first_seed: int = FIRST_SEED,
    executor: Executor | None = None,
    all_cores: bool = False,
    drawn: bool = False,
    decisions: Path | None = None,
) -> MazeResults:
    """If the results will be `drawn` in a report, the first runs keep their decisions."""
    if decisions and study.least_steps() > MAX_DECISION_ROWS:
        raise AnimatError(f"That is over the limit of {MAX_DECISION_ROWS:,} rows. Use fewer seeds.")
    first = read_whole("The first seed", first_seed)
    runs: dict[Condition, list[Run]] = {condition: [] for condition in study.conditions()}
    plan = list(product(runs, range(first, first + study.schedule.seeds)))
    traced = [(condition, first) for condition in runs if drawn][: figures.MAX_TRACED]
    kept = [figures.MAX_DRAWN_DECISIONS * (each in traced) for each in plan]
    jobs = [
        partial(study.run, *each, traced=MAX_STEPS if decisions else count)
        for each, count in zip(plan, kept, strict=True)
    ]

    def finished() -> Iterator[tuple[Condition, Run]]:
        brief = study.least_steps() <= BRIEF_STEPS
        with closing(run_all(jobs, "animats", brief, executor, all_cores)) as results:
            for (condition, _), count, run in zip(plan, kept, results, strict=True):
                yield condition, run
                runs[condition].append(replace(run, decisions=run.decisions[:count]))

    if decisions:
        export.write_decisions(decisions, study, finished())
    else:
        deque(finished(), maxlen=0)
    return MazeResults(study, runs)
