"""The runs of some tasks as rows, a ranking, learning curves and JSON."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from math import ceil
from pathlib import Path
from statistics import fmean
from typing import Any

from animat.errors import AnimatError
from animat_desktop.lab.report.results import Panels, Result, Table
from animat_desktop.lab.report.spread import spread
from animat_desktop.lab.report.text import spread_text
from animat_desktop.lab.results import Results, Rows
from animat_desktop.lab.tasks.curves import learning_curves, numbers
from animat_desktop.lab.tasks.setup import Setup
from animat_desktop.lab.tasks.worker import Outcome


class TaskResults(Results):
    """There is a row for each trial, and one with its `error` for each run that failed."""

    def __init__(self, setup: Setup, seeds: range, runs: dict[str, dict[int, Outcome]]) -> None:
        self.runs, self._ranked = runs, bool(setup.experimenter)
        every = [outcome for outcomes in runs.values() for outcome in outcomes.values()]
        names = dict.fromkeys(name for each in every for row in each.rows for name in row)
        self._columns = [name for name in names if name != "t"]
        self._measures = [x for x in self._columns if any(numbers(each, x) for each in every)]
        self.failed = all(outcome.error for outcome in every)
        self.about = f"Seeds {seeds[0]} to {seeds[-1]}" if len(seeds) > 1 else f"Seed {seeds[0]}"
        self.about += " of the simulated robot and its room"
        self.about += f", scored by {Path(setup.experimenter).name}." if setup.experimenter else "."
        self.notes = [
            f"{task}, in {count} of {len(outcomes)} runs: {note}"
            for task, outcomes in runs.items()
            for note, count in Counter(x for each in outcomes.values() for x in each.notes).items()
        ]
        if not (self._measures or self.failed):
            self.notes.append("There are no curves. Call room.score or robot.plot with a number.")

    def _rows(self) -> Rows:
        def rows() -> Iterator[list[object]]:
            for task, outcomes in self.runs.items():
                for seed, outcome in outcomes.items():
                    for trial, row in enumerate(outcome.rows, 1):
                        yield [task, seed, trial, *map(row.get, self._columns), row["t"], None]
                    if outcome.error:
                        yield [task, seed, None, *[None] * len(self._columns), None, outcome.error]

        return ["task", "seed", "trial", *self._columns, "t", "error"], rows()

    @cached_property
    def summary(self) -> list[dict[str, Any]]:
        """A row for each task and score. With an experimenter, the first score ranks the tasks.

        The highest mean comes first, and a task that failed in any run has no rank.
        """
        by_task = [self._summary_of(task) for task in self.runs]
        if self._ranked:
            sound = [r[0] for r in by_task if r[0]["mean"] is not None and not r[0]["failed"]]
            for row in sound:
                row["rank"] = 1 + sum(other["mean"] > row["mean"] for other in sound)
            by_task.sort(key=lambda rows: rows[0]["rank"] or len(self.runs) + 1)
        return [row for rows in by_task for row in rows]

    def _summary_of(self, task: str) -> list[dict[str, Any]]:
        outcomes = self.runs[task].values()
        errors = [outcome.error for outcome in outcomes if outcome.error]
        about = {"rank": None, "task": task, "runs": len(outcomes), "failed": len(errors)}
        rows = []
        for name in self._measures or [""]:
            seeds = [values for each in outcomes if (values := numbers(each, name))]
            row = dict.fromkeys(("trials", "mean", "low", "high", "last_quarter"))
            if seeds:
                means = [fmean(values) for values in seeds]
                row["trials"], row["mean"] = fmean(map(len, seeds)), fmean(means)
                row["low"], row["high"] = spread(means)
                row["last_quarter"] = fmean(fmean(x[-ceil(len(x) / 4) :]) for x in seeds)
            rows.append(about | {"score": name} | row | {"error": next(iter(errors), None)})
        if self._ranked:
            return rows[:1] + [row for row in rows[1:] if row["trials"]]
        return [row for row in rows if row["trials"]] or [rows[0] | {"score": ""}]

    def tables(self) -> list[Table]:
        header = ["rank", "task", "score", "trials", "mean", "80% of seeds", "last quarter"]
        rows = []
        for row in (row for row in self.summary if row["trials"]):
            middle = spread_text((row["low"], row["high"]))
            rows.append([*map(row.get, header[:5]), middle, row["last_quarter"]])
        first = 0 if self._ranked else 1
        tables = [Table("", header[first:], [row[first:] for row in rows])] if rows else []
        failures = {
            row["task"]: [row["task"], f"{row['failed']} of {row['runs']}", row["error"]]
            for row in self.summary
            if row["failed"]
        }
        if failures:
            tables.append(Table("Failed", ["task", "runs", "why"], list(failures.values())))
        return tables

    def _curves(self) -> list[Panels]:
        in_order = dict.fromkeys(row["task"] for row in self.summary)
        runs = {task: list(self.runs[task].values()) for task in in_order}
        return [learning_curves(n, name, runs) for n, name in enumerate(self._measures, 1)]

    def _panels(self) -> Panels:
        if not self._measures:
            raise AnimatError("Nothing was scored or plotted, so there is nothing to draw.")
        curves = self._curves()
        charts = [chart for panels in curves for chart in panels.charts]
        return Panels("curves", "", charts, curves[0].columns, curves[0].titled)

    def for_report(self) -> Result:
        return Result([], self._curves(), self.tables(), self.notes)

    def as_json(self) -> dict[str, Any]:
        return {"summary": self.summary, "notes": self.notes, "rows": self.rows}
