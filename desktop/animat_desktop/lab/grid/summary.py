"""A study's runs, summed up as a table."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import attrgetter
from statistics import fmean, median
from typing import Any

from animat_desktop.lab.grid.log import GAVE_UP, REACHED, Run, Trial
from animat_desktop.lab.report.contents import Table
from animat_desktop.lab.report.seeds import spread

Runs = Mapping[str, Sequence[Run]]  # By their condition's label.
Measure = Callable[[Trial], Any]  # None where it does not apply.

MOST_SHARES = 4


def _summed_up(trials: Iterable[Trial], measure: Measure, by: Callable[[list[Any]], Any]) -> Any:
    known = [value for value in map(measure, trials) if value is not None]
    return by(known) if known else None


def percent_correct(trial: Trial) -> int | None:
    return trial.correct and 100


def _shares(names: Iterable[str]) -> str | None:
    """The commonest, as percentages: "L 80, R 20"."""
    counts = Counter(names)
    commonest = sorted(counts.most_common(MOST_SHARES))
    return ", ".join(f"{name} {100 * n / counts.total():.0f}" for name, n in commonest) or None


def _press_shares(presses: list[dict[str, int]]) -> str | None:
    return _shares(name for each in presses for name in Counter(each).elements())


#: For each key of the summary: its heading, what is measured in a trial, and how that is summed up.
COLUMNS: dict[str, tuple[str, Measure, Callable[[list[Any]], Any]]] = {
    "reached_percent": ("reached %", lambda trial: 100 * (trial.outcome == REACHED), fmean),
    "gave_up_percent": ("gave up %", lambda trial: 100 * (trial.outcome == GAVE_UP), fmean),
    "median_steps": ("steps", attrgetter("steps"), median),
    "steps_p10": ("10%", attrgetter("steps"), lambda steps: spread(steps)[0]),
    "steps_p90": ("90%", attrgetter("steps"), lambda steps: spread(steps)[1]),
    "median_shortest": ("shortest", attrgetter("shortest"), median),
    "median_door_attempts": ("at doors", attrgetter("door_attempts"), median),
    "median_presses": ("presses", attrgetter("presses"), median),
    "press_shares": ("pressed %", attrgetter("lever_presses"), _press_shares),
    "mean_pellets": ("pellets", attrgetter("pellets"), fmean),
    "first_choices": ("first choice %", attrgetter("first_choice"), _shares),
    "correct_percent": ("correct %", percent_correct, fmean),
    "mean_errors": ("errors", attrgetter("errors"), fmean),
    "mean_re_entries": ("re-entries", attrgetter("re_entries"), fmean),
}
_HEADINGS = {key: column[0] for key, column in COLUMNS.items()} | {"median_links": "links"}
_SHOWN_IF_0 = ("reached_percent", "correct_percent", "mean_errors", "mean_re_entries")


def summary_rows(runs: Runs) -> list[dict[str, object]]:
    """A row for each condition, phase and goal. `trials` is the mean number in a run."""
    rows = []
    for label, group in runs.items():
        phases: dict[str, dict[str, list[Trial]]] = {n: {} for run in group for n in run.phases}
        for trial in (trial for run in group for trial in run.trials):
            phases[trial.phase].setdefault(trial.goal, []).append(trial)
        for phase, by_goal in phases.items():
            links = median(run.phases[phase].links for run in group if phase in run.phases)
            for goal, trials in sorted(by_goal.items()) or [("", [])]:
                row = {"condition": label or None, "phase": phase, "goal": goal or None}
                measures = {key: _summed_up(trials, *column[1:]) for key, column in COLUMNS.items()}
                count = len(trials) / len(group) or None
                rows.append({**row, "trials": count, **measures, "median_links": links})
    return rows


def summary_table(rows: list[dict[str, object]]) -> Table:
    """The summary's rows, less the columns that say nothing."""
    told = {
        key for row in rows for key in row if row[key] or (row[key] == 0 and key in _SHOWN_IF_0)
    }
    headings = {key: _HEADINGS.get(key, key) for row in rows[:1] for key in row if key in told}
    caption = "Medians over trials and seeds, with the 10th and 90th percentiles of the steps"
    if means := [headings[key] for key in headings if key.startswith("mean_")]:
        caption += f"\nMeans: {', '.join(means)}"
    return Table(caption, list(headings.values()), [[row[key] for key in headings] for row in rows])
