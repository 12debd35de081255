"""The runs of some tasks as rows, a ranking, learning curves and JSON."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from math import ceil
from pathlib import Path
from statistics import fmean
from typing import Any

from animat_desktop.lab.report.contents import Figure, Panels, Table
from animat_desktop.lab.report.seeds import Points, curve, mean_and_error, spread
from animat_desktop.lab.report.text import spread_text
from animat_desktop.lab.results import Results, Rows
from animat_desktop.lab.tasks.outcome import Outcome
from animat_desktop.lab.tasks.setup import Setup

MOST_POINTS = 60
MOST_ON_ONE_CHART = 4


class TaskResults(Results):
    """There is a row for each trial, and one with its `error` for each run that failed."""

    _to_have_curves = "Call room.score or robot.plot with a number."

    def __init__(self, setup: Setup, seeds: range, runs: dict[str, dict[int, Outcome]]) -> None:
        self.runs, self._ranked = runs, bool(setup.experimenter)
        every = [outcome for outcomes in runs.values() for outcome in outcomes.values()]
        names = dict.fromkeys(name for each in every for row in each.rows for name in row)
        self._columns = [name for name in names if name != "t"]
        self._measures = [x for x in self._columns if any(each.numbers(x) for each in every)]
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
            self.notes.append(f"There are no curves. {self._to_have_curves}")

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
            seeds = [values for each in outcomes if (values := each.numbers(name))]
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

    def as_json(self) -> dict[str, Any]:
        return {"summary": self.summary, "notes": self.notes, "rows": self.rows}

    def _curves(self) -> list[Figure | Panels]:
        return [self._curves_of(x, f"curves-{n}") for n, x in enumerate(self._measures, 1)]

    def _curves_of(self, score: str, name: str) -> Figure | Panels:
        """A curve for each task, in the order of their ranks. A whole class gets a chart each."""
        tasks = dict.fromkeys(row["task"] for row in self.summary)
        runs = {task: [x for x in self.runs[task].values() if x.numbers(score)] for task in tasks}
        timed = any(_is_timed(outcomes, score) for outcomes in runs.values() if outcomes)
        series = [
            curve(task, [_points(x, score, timed) for x in outcomes], mean_and_error, MOST_POINTS)
            for task, outcomes in runs.items()
            if outcomes
        ]
        caption = f"{score}: the mean of the seeds, and its standard error."
        chart = Figure(name, caption, "seconds" if timed else "trial", score, series)
        if len(series) <= MOST_ON_ONE_CHART:
            return chart
        charts = [replace(chart, caption=x.label, series=[replace(x, label="")]) for x in series]
        return Panels(name, caption, charts, columns=4)


def _is_timed(outcomes: list[Outcome], score: str) -> bool:
    """A task that plots as many values in every run, and not on every tick, plots trials."""
    counts = {len(outcome.numbers(score)) for outcome in outcomes}
    return outcomes[0].plotted and (len(counts) > 1 or max(counts) > 5 * MOST_POINTS)


def _points(outcome: Outcome, score: str, timed: bool) -> Points:
    """Each plot counts its own values, whereas the scores of one trial share its number."""
    rows: list[Any] = [row for row in outcome.rows if score in row or not outcome.plotted]
    points = ((row["t"] if timed else n, row.get(score)) for n, row in enumerate(rows, 1))
    return [(x, y) for x, y in points if isinstance(y, int | float)]
