"""A study's runs, summed up as a table and figures."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from statistics import mean, median

from animat_desktop.lab.grid.log import GAVE_UP, REACHED, Decision, Run, Trial
from animat_desktop.lab.grid.study import Condition
from animat_desktop.lab.report.results import Figure, MazeFigure, Result, Series, Table
from animat_desktop.lab.report.spread import band, spread

Runs = Mapping[Condition, Sequence[Run]]

MAX_POINTS = 400
MAX_MARKS = 8
MAX_POLICY_MAPS = 4
MAX_TRACED = 4  # Conditions whose first run is drawn step by step.
MAX_DRAWN_DECISIONS = 50_000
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
    "median_links": "links",
}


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
    return {
        "goal": trials[0].goal,
        "trials": len(trials) / seeds,
        "reached_percent": 100 * mean(trial.outcome == REACHED for trial in trials),
        "gave_up_percent": 100 * mean(trial.outcome == GAVE_UP for trial in trials),
        "median_steps": median(steps),
        "steps_p10": low,
        "steps_p90": high,
        "median_shortest": median(shortest) if shortest else None,
        "median_door_attempts": median(trial.door_attempts for trial in trials),
        "median_presses": median(trial.presses for trial in trials),
    }


def summary_table(runs: Runs) -> Table:
    """The summary's rows, less the columns that say nothing."""
    rows = summary_rows(runs)
    keys = [key for key in COLUMNS if any(row[key] for row in rows) or key == "reached_percent"]
    caption = "Medians over trials and seeds, with the 10th and 90th percentiles of the steps"
    return Table(caption, [COLUMNS[key] for key in keys], [[row[k] for k in keys] for row in rows])


def result(runs: Runs) -> Result:
    """The table, and whichever figures have something to show. First runs must be traced."""
    figures: list[Figure | MazeFigure] = []
    if any(run.trials for group in runs.values() for run in group):
        figures += [learning_curve("steps", runs), cumulative_goals("goals", runs)]
    for index, (condition, (run, *_)) in enumerate(list(runs.items())[:MAX_TRACED], 1):
        who = f"Seed {run.seed}" + (f", {condition.label}" if condition.label else "")
        if len(run.decisions) == MAX_DRAWN_DECISIONS:
            who += f", first {MAX_DRAWN_DECISIONS:,} decisions"
        if any(decision.cost for decision in run.decisions):
            caption = f"{who}: the estimated cost of the goal, and the break point."
            figures.append(cost_record(f"cost-{index}", caption, run))
        if any(decision.pressed for decision in run.decisions):
            caption = f"{who}: the cumulative record of presses."
            figures.append(press_record(f"presses-{index}", caption, run))
        drawn = [phase for phase in run.phases.values() if phase.policy]
        for number, phase in enumerate(drawn[-MAX_POLICY_MAPS:], 1):
            caption = f"{who}: the policy map at the end of {phase.name!r}."
            figures.append(
                MazeFigure(f"policy-{index}-{number}", caption, phase.maze, phase.policy)
            )
    return Result(figures=figures, tables=[summary_table(runs)])


def _thinned(count: int) -> list[int]:
    """At most MAX_POINTS of 1 to `count`, evenly spaced."""
    return sorted({1 + (count - 1) * i // (MAX_POINTS - 1) for i in range(MAX_POINTS)})[:count]


def phase_marks(run: Run, first_step: int = 0) -> list[tuple[float, str]]:
    starts = [(p.start_step, p.name) for p in run.phases.values() if p.start_step > first_step]
    return list(starts) if len(starts) <= MAX_MARKS else []


def learning_curve(name: str, runs: Runs) -> Figure:
    series = []
    for condition, group in runs.items():
        numbers = _thinned(max(len(run.trials) for run in group))
        steps = [
            [run.trials[n - 1].steps for run in group if len(run.trials) >= n] for n in numbers
        ]
        series += [band(condition.label, numbers, steps)] if numbers else []
    wide = max(max(each.high) for each in series) > 30 * min(min(each.low) for each in series) > 0
    caption = "Steps on each trial: the median, and the middle 80% of seeds."
    return Figure(name, caption, "trial", "steps", series, log_y=wide)


def goals_by(run: Run, times: Iterable[int]) -> list[int]:
    ends = [trial.end_step for trial in run.trials if trial.outcome == REACHED]
    return [bisect_right(ends, time) for time in times]


def cumulative_goals(name: str, runs: Runs) -> Figure:
    series = []
    for condition, group in runs.items():
        times = _thinned(max(sum(p.steps for p in run.phases.values()) for run in group) or 1)
        counts = list(zip(*(goals_by(run, times) for run in group), strict=True))
        series.append(band(condition.label, times, counts))
    caption = "Goals reached so far: the median, and the middle 80% of seeds."
    return Figure(name, caption, "step", "goals reached", series)


def cost_record(name: str, caption: str, run: Run) -> Figure:
    """As figures 6 and 8: the cost (Pv) and the break point (VBP). Each trial is a curve."""
    points: list[tuple[int, Decision | None]] = []
    ends = {trial.end_step for trial in run.trials}
    for decision in (each for each in run.decisions if each.goal):
        points += [(decision.step, decision)] + [(decision.step, None)] * (decision.step in ends)
    steps = [step for step, _ in points]
    series = [
        Series(label, steps, [d.cost if d and d.period == period else None for _, d in points])
        for period, label in [("goal-directed", "cost"), ("unvalenced", "cost while unvalenced")]
    ]
    series.insert(
        1, Series("break point", steps, [d.vbp if d else None for _, d in points], style="dashed")
    )
    series = [each for each in series if any(each.y)]
    marks = phase_marks(run, steps[0])
    return Figure(name, caption, "step", "cost", series, log_y=True, marks=marks)


def press_record(name: str, caption: str, run: Run) -> Figure:
    """As figure 1: each press raises the curve, and a dot is a reward."""
    presses = [decision.step for decision in run.decisions if decision.pressed]
    rewards = [decision.step for decision in run.decisions if decision.reached]
    times = [0, *presses, run.decisions[-1].step]
    series = [
        Series("presses", times, [*range(len(presses) + 1), len(presses)], style="steps"),
        Series("rewards", rewards, [bisect_right(presses, t) for t in rewards], style="points"),
    ]
    return Figure(name, caption, "step", "presses so far", series, marks=phase_marks(run))
