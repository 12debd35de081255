"""A study's runs as rows, tables, figures and JSON, with the seed and parameters of each."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, fields
from functools import partial
from operator import attrgetter
from typing import Any

from animat.expectancy import PARAMETERS
from animat_desktop.lab.grid import figures, summary
from animat_desktop.lab.grid.log import Run, Trial
from animat_desktop.lab.grid.study import Study
from animat_desktop.lab.report.contents import Drawing, Figure, Table
from animat_desktop.lab.results import Results, Rows
from animat_desktop.lab.runner import on_all_cores

MAX_TRACED = 4  # Conditions whose first run is drawn step by step.
_PLAIN = [field.name for field in fields(Trial) if field.name not in ("entries", "lever_presses")]


def header(columns: Iterable[str]) -> list[str]:
    return ["group", "seed", *columns, "preset", *PARAMETERS]


def row(run: Run, step: int, cells: Iterable[object]) -> list[object]:
    parameters = map(run.parameters_at(step).get, PARAMETERS)
    return [run.group, run.seed, *cells, run.preset, *parameters]


def _phases_of(run: Run) -> Iterator[Trial]:
    for phase in run.phases.values():
        cells: dict[str, Any] = dict.fromkeys(_PLAIN)
        cells.update(phase=phase.name, steps=phase.steps, presses=len(phase.presses))
        cells.update(end_step=phase.start_step + phase.steps)
        yield Trial(**cells)


class MazeResults(Results):
    """There is a row for each trial. A run that had none has a row for each phase instead."""

    _to_have_curves = "Add a line such as 'trials 10'."

    def __init__(self, study: Study, runs: summary.Runs) -> None:
        self.study, self.runs, self.about, self.notes = study, runs, study.about(), []

    @property
    def summary(self) -> list[dict[str, object]]:
        """A row for each condition, phase and goal."""
        return summary.summary_rows(self.runs)

    def _rows(self) -> Rows:
        """Each of several levers has a column of its presses."""
        runs = (run for group in self.runs.values() for run in group)
        every = [(run, t) for run in runs for t in run.trials or _phases_of(run)]
        levers = sorted({name for _, trial in every for name in trial.lever_presses})
        plain = attrgetter(*_PLAIN)

        def cells(trial: Trial) -> list[object]:
            return [*plain(trial), " ".join(trial.entries), *map(trial.lever_presses.get, levers)]

        rows = (row(run, trial.end_step, cells(trial)) for run, trial in every)
        return header([*_PLAIN, "entries", *(f"presses_{name}" for name in levers)]), rows

    def tables(self) -> list[Table]:
        return [summary.summary_table(self.summary)]

    def _curves(self) -> list[Figure]:
        return list(figures.trial_curves(self.runs))

    def _details(self) -> list[Drawing]:
        """The first run of some conditions is done again, with its decisions noted."""
        tried = any(run.trials for group in self.runs.values() for run in group)
        drawn: list[Drawing] = [figures.cumulative_goals(self.runs)] if tried else []
        again = partial(self.study.run, traced=figures.MAX_DRAWN_DECISIONS)
        conditions = self.study.conditions()[:MAX_TRACED]
        jobs = [partial(again, each, self.runs[each.label][0].seed) for each in conditions]
        for index, run in enumerate(on_all_cores(jobs)):
            drawn += figures.of_one_run(index + 1, conditions[index].label, run)
        return drawn

    def as_json(self) -> dict[str, Any]:
        conditions = [
            {
                "condition": label or None,
                "group": runs[0].group,
                "preset": runs[0].preset,
                "parameters": runs[0].parameters_at(0),
                "runs": [{"seed": run.seed, "trials": [*map(asdict, run.trials)]} for run in runs],
            }
            for label, runs in self.runs.items()
        ]
        method = {"maze": self.study.maze.splitlines(), "preset": self.study.schedule.preset}
        return {**method, "summary": self.summary, "conditions": conditions}
