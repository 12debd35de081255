"""A study's runs as CSV rows and as JSON, each with the seed and parameters that made it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, fields
from operator import attrgetter
from pathlib import Path
from typing import Any

from animat.expectancy import PARAMETERS
from animat_desktop.lab.grid.log import Decision, Run, Trial
from animat_desktop.lab.grid.study import Condition, Study
from animat_desktop.lab.grid.summary import Runs, summary_rows
from animat_desktop.tables import write_csv

VERSION = 1


def trial_table(study: Study, runs: Runs) -> tuple[list[str], Iterator[list[object]]]:
    """The header, and a row for each trial. Each of several levers has a column of its presses."""
    every = [(condition, run) for condition, group in runs.items() for run in group]
    levers = sorted({name for _, run in every for t in run.trials for name in t.lever_presses})
    plain = [
        field.name for field in fields(Trial) if field.name not in ("entries", "lever_presses")
    ]
    values = attrgetter(*plain)

    def cells(trial: Trial) -> list[object]:
        return [*values(trial), " ".join(trial.entries), *map(trial.lever_presses.get, levers)]

    rows = (
        _row(study, condition, run, trial.end_step, cells(trial))
        for condition, run in every
        for trial in run.trials
    )
    return _header([*plain, "entries", *(f"presses_{name}" for name in levers)]), rows


def write_decisions(path: Path, study: Study, runs: Iterable[tuple[Condition, Run]]) -> None:
    rows = (
        _row(study, condition, run, decision.step, decision)
        for condition, run in runs
        for decision in run.decisions
    )
    write_csv(path, _header(Decision._fields), rows)


def _header(columns: Sequence[str]) -> list[str]:
    return ["group", "seed", *columns, "preset", *PARAMETERS]


def _row(
    study: Study, condition: Condition, run: Run, step: int, cells: Sequence[object]
) -> list[object]:
    parameters = map(run.parameters_at(step).get, PARAMETERS)
    return [condition.group, run.seed, *cells, study.preset_of(condition), *parameters]


def as_json(study: Study, runs: Runs) -> dict[str, Any]:
    return {
        "version": VERSION,
        "maze": study.maze.splitlines(),
        "preset": study.schedule.preset,
        "summary": summary_rows(runs),
        "conditions": [
            {
                "condition": condition.label or None,
                "group": condition.group,
                "preset": study.preset_of(condition),
                "parameters": group[0].parameters_at(0),
                "runs": [
                    {"seed": run.seed, "trials": [asdict(trial) for trial in run.trials]}
                    for run in group
                ],
            }
            for condition, group in runs.items()
        ],
    }
