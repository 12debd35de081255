"""A study's runs as rows, tables, figures and JSON, with the seed and parameters of each."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, fields
from operator import attrgetter
from typing import Any

from animat.errors import AnimatError
from animat.expectancy import PARAMETERS
from animat_desktop.lab.grid import figures, summary
from animat_desktop.lab.grid.log import Run, Trial
from animat_desktop.lab.grid.study import Condition, Study
from animat_desktop.lab.report.results import Panels, Result, Table
from animat_desktop.lab.results import Results, Rows

_PLAIN = [field.name for field in fields(Trial) if field.name not in ("entries", "lever_presses")]


def header(columns: Iterable[str]) -> list[str]:
    return ["group", "seed", *columns, "preset", *PARAMETERS]


def row(condition: Condition, run: Run, step: int, cells: Iterable[object]) -> list[object]:
    parameters = map(run.parameters_at(step).get, PARAMETERS)
    return [condition.group, run.seed, *cells, run.preset, *parameters]


def _phases_of(run: Run) -> Iterator[Trial]:
    for phase in run.phases.values():
        cells: dict[str, Any] = dict.fromkeys(_PLAIN)
        cells.update(phase=phase.name, steps=phase.steps, presses=len(phase.presses))
        cells.update(end_step=phase.start_step + phase.steps)
        yield Trial(**cells)


class MazeResults(Results):
    """There is a row for each trial. A run that had none has a row for each phase instead."""

    def __init__(self, study: Study, runs: dict[Condition, list[Run]]) -> None:
        self.study, self.runs, self.about, self.notes = study, runs, study.about(), []

    @property
    def summary(self) -> list[dict[str, object]]:
        """A row for each condition, phase and goal."""
        return summary.summary_rows(self.runs)

    def _rows(self) -> Rows:
        """Each of several levers has a column of its presses."""
        runs = [(each, run) for each in self.runs for run in self.runs[each]]
        every = [(each, run, t) for each, run in runs for t in run.trials or _phases_of(run)]
        levers = sorted({name for _, _, trial in every for name in trial.lever_presses})
        plain = attrgetter(*_PLAIN)

        def cells(trial: Trial) -> list[object]:
            return [*plain(trial), " ".join(trial.entries), *map(trial.lever_presses.get, levers)]

        rows = (row(each, run, trial.end_step, cells(trial)) for each, run, trial in every)
        return header([*_PLAIN, "entries", *(f"presses_{name}" for name in levers)]), rows

    def _panels(self) -> Panels:
        if not (curves := figures.trial_curves(self.runs)):
            raise AnimatError("There are no trials to draw. Add a line such as 'trials 10'.")
        return Panels("trials", "", curves, titled=False)

    def tables(self) -> list[Table]:
        return [summary.summary_table(self.summary)]

    def for_report(self) -> Result:
        return Result([], figures.for_report(self.runs), self.tables())

    def as_json(self) -> dict[str, Any]:
        conditions = [
            {
                "condition": condition.label or None,
                "group": condition.group,
                "preset": runs[0].preset,
                "parameters": runs[0].parameters_at(0),
                "runs": [{"seed": run.seed, "trials": [*map(asdict, run.trials)]} for run in runs],
            }
            for condition, runs in self.runs.items()
        ]
        method = {"maze": self.study.maze.splitlines(), "preset": self.study.schedule.preset}
        return {**method, "summary": self.summary, "conditions": conditions}
