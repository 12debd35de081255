"""A study's runs, summed up as a table."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean, median

from animat_desktop.lab.grid.log import GAVE_UP, REACHED, Run, Trial
from animat_desktop.lab.grid.study import Condition
from animat_desktop.lab.report.results import Table
from animat_desktop.lab.report.spread import spread

Runs = Mapping[Condition, Sequence[Run]]

MOST_SHARES = 4
COLUMNS = {
    "condition": "condition",
    "phase": "phase",
    "goal": "goal",
    "trials": "trials",
    "reached_percent": "reached %",
    "gave_up_percent": "gave up %",
    "median_steps": "steps",
    "steps_p10": "10%",
    "steps_p90": "90%",
    "median_shortest": "shortest",
    "median_door_attempts": "at doors",
    "median_presses": "presses",
    "press_shares": "pressed %",
    "mean_pellets": "pellets",
    "first_choices": "first choice %",
    "correct_percent": "correct %",
    "mean_errors": "errors",
    "mean_re_entries": "re-entries",
    "median_links": "links",
}
_SHOWN_IF_0 = ("reached_percent", "correct_percent", "mean_errors", "mean_re_entries")


def summary_rows(runs: Runs) -> list[dict[str, object]]:
    """A row for each condition, phase and goal. `trials` is the mean number in a run."""
    rows = []
    for condition, group in runs.items():
        trials: dict[str, dict[str, list[Trial]]] = {n: {} for run in group for n in run.phases}
        for trial in (trial for run in group for trial in run.trials):
            trials[trial.phase].setdefault(trial.goal, []).append(trial)
        for phase, by_goal in trials.items():
            links = median(run.phases[phase].links for run in group if phase in run.phases)
            common = dict.fromkeys(COLUMNS) | {
                "condition": condition.label or None,
                "phase": phase,
                "median_links": links,
            }
            each_goal = [_of_trials(by_goal[goal], len(group)) for goal in sorted(by_goal)]
            rows += [common | columns for columns in each_goal or [{}]]
    return rows


def _of_trials(trials: list[Trial], seeds: int) -> dict[str, object]:
    steps = [trial.steps for trial in trials]
    shortest = [trial.shortest for trial in trials if trial.shortest is not None]
    low, high = spread(steps)
    presses: Counter[str] = Counter()
    for trial in trials:
        presses.update(trial.lever_presses)
    correct = mean_of(trial.correct for trial in trials)
    return {
        "goal": trials[0].goal,
        "trials": len(trials) / seeds,
        "reached_percent": 100 * fmean(trial.outcome == REACHED for trial in trials),
        "gave_up_percent": 100 * fmean(trial.outcome == GAVE_UP for trial in trials),
        "median_steps": median(steps),
        "steps_p10": low,
        "steps_p90": high,
        "median_shortest": median(shortest) if shortest else None,
        "median_door_attempts": median(trial.door_attempts for trial in trials),
        "median_presses": median(trial.presses for trial in trials),
        "mean_pellets": mean_of(trial.pellets for trial in trials),
        "press_shares": _shares(+presses),
        "first_choices": _shares(Counter(filter(None, (trial.first_choice for trial in trials)))),
        "correct_percent": correct and 100 * correct,
        "mean_errors": mean_of(trial.errors for trial in trials),
        "mean_re_entries": mean_of(trial.re_entries for trial in trials),
    }


def mean_of(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None


def _shares(counts: Counter[str]) -> str | None:
    """The commonest, as percentages: "L 80, R 20"."""
    commonest = sorted(counts.most_common(MOST_SHARES))
    return ", ".join(f"{name} {100 * n / counts.total():.0f}" for name, n in commonest) or None


def summary_table(runs: Runs) -> Table:
    """The summary's rows, less the columns that say nothing."""
    rows = summary_rows(runs)
    keys = [
        key
        for key in COLUMNS
        if any(row[key] or (row[key] == 0 and key in _SHOWN_IF_0) for row in rows)
    ]
    caption = "Medians over trials and seeds, with the 10th and 90th percentiles of the steps"
    if means := [COLUMNS[key] for key in keys if key.startswith("mean_")]:
        caption += f"\nMeans: {', '.join(means)}"
    return Table(caption, [COLUMNS[key] for key in keys], [[row[k] for k in keys] for row in rows])
