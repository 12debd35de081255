"""A study's runs as figures."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise
from operator import attrgetter
from statistics import fmean

from animat_desktop.lab.grid.log import REACHED, Decision, Run, Trial
from animat_desktop.lab.grid.summary import Measure, Runs, percent_correct, summed_up
from animat_desktop.lab.report.results import Figure, MazeFigure, Series
from animat_desktop.lab.report.spread import band

MAX_POINTS = 400
MAX_MARKS = 8
MAX_POLICY_MAPS = 4
MAX_TRACED = 4  # Conditions whose first run is drawn step by step.
MAX_DRAWN_DECISIONS = 50_000


def for_report(runs: Runs) -> list[Figure | MazeFigure]:
    """Whichever figures have something to show. The first runs must be traced."""
    figures: list[Figure | MazeFigure] = [*trial_curves(runs)]
    if figures:
        figures.append(_cumulative_goals(runs))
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
            name, caption = f"policy-{index}-{number}", f"{who}: the policy after {phase.name!r}."
            figures.append(MazeFigure(name, caption, phase.maze, phase.policy))
    return figures


def _thinned(count: int) -> list[int]:
    """At most MAX_POINTS of 1 to `count`, evenly spaced."""
    return sorted({1 + (count - 1) * i // (MAX_POINTS - 1) for i in range(MAX_POINTS)})[:count]


def _phase_marks(run: Run, first_step: int = 0) -> list[tuple[float, str]]:
    starts = [(p.start_step, p.name) for p in run.phases.values() if p.start_step > first_step]
    return list(starts) if len(starts) <= MAX_MARKS else []


def trial_curves(runs: Runs) -> list[Figure]:
    """Steps, and any measures of choice, trial by trial. Each condition is a curve."""
    trials = [trial for group in runs.values() for run in group for trial in run.trials]
    curves = [learning_curve("steps", runs)] if trials else []
    if any(trial.correct is not None for trial in trials):
        curves.append(_mean_curve("correct", "correct first choices, %", runs, percent_correct))
    if any((trial.errors or 0) > 1 for trial in trials):  # Or it says the same as `correct`.
        curves.append(_mean_curve("errors", "errors", runs, attrgetter("errors")))
    if any(trial.re_entries for trial in trials):
        curves.append(_mean_curve("re-entries", "re-entries", runs, attrgetter("re_entries")))
    if len(ends := {t.entries[-1] for t in trials if _is_whole_run(t)}) > 1:

        def ends_there(trial: Trial) -> float | None:
            return 100 * (trial.entries[-1] == min(ends)) if _is_whole_run(trial) else None

        curves.append(_mean_curve("ends", f"runs that end at {min(ends)}, %", runs, ends_there))
    if lever := next((min(trial.lever_presses) for trial in trials if trial.lever_presses), ""):

        def share(trial: Trial) -> float | None:
            return (
                100 * trial.lever_presses.get(lever, 0) / trial.presses if trial.presses else None
            )

        curves.append(_mean_curve("levers", f"presses of {lever}, %", runs, share))
    return curves


def _is_whole_run(trial: Trial) -> bool:
    return not trial.goal and trial.outcome == REACHED and bool(trial.entries)


def _by_number(runs: Runs) -> Iterator[tuple[str, list[int], list[list[Trial]]]]:
    """Each condition's label, some numbers of trials, and every run's trial of each number."""
    for condition, group in runs.items():
        if numbers := _thinned(max(len(run.trials) for run in group)):
            trials = [[run.trials[n - 1] for run in group if len(run.trials) >= n] for n in numbers]
            yield condition.label, numbers, trials


def _trial_marks(runs: Runs) -> list[tuple[float, str]]:
    """Where each phase begins, if that is at the same trial in every run."""
    found = {
        tuple((b.trial - 0.5, b.phase) for a, b in pairwise(run.trials) if a.phase != b.phase)
        for group in runs.values()
        for run in group
    }
    marks = found.pop()
    return [] if found or len(marks) > MAX_MARKS else list(marks)


def _mean_curve(name: str, what: str, runs: Runs, measure: Measure) -> Figure:
    series = [
        Series(label, numbers, [summed_up(each, measure, fmean) for each in trials])
        for label, numbers, trials in _by_number(runs)
    ]
    caption = f"On each trial, the mean over seeds: {what}."
    scale = (-3, 103) if what.endswith("%") else None
    return Figure(name, caption, "trial", what, series, y_range=scale, marks=_trial_marks(runs))


def learning_curve(name: str, runs: Runs) -> Figure:
    series = [
        band(label, numbers, [[trial.steps for trial in each] for each in trials])
        for label, numbers, trials in _by_number(runs)
    ]
    wide = max(max(each.high) for each in series) > 30 * min(min(each.low) for each in series) > 0
    caption = "Steps on each trial: the median, and the middle 80% of seeds."
    return Figure(name, caption, "trial", "steps", series, log_y=wide, marks=_trial_marks(runs))


def goals_by(run: Run, times: Iterable[int]) -> list[int]:
    ends = [trial.end_step for trial in run.trials if trial.outcome == REACHED]
    return [bisect_right(ends, time) for time in times]


def _cumulative_goals(runs: Runs) -> Figure:
    series = []
    for condition, group in runs.items():
        times = _thinned(max(sum(p.steps for p in run.phases.values()) for run in group) or 1)
        counts = list(zip(*(goals_by(run, times) for run in group), strict=True))
        series.append(band(condition.label, times, counts))
    caption = "Goals reached so far: the median, and the middle 80% of seeds."
    return Figure("goals", caption, "step", "goals reached", series)


def cost_record(name: str, caption: str, run: Run) -> Figure:
    """As figures 6 and 8: the cost (Pv) and the break point (VBP). Each trial is a curve."""
    points: list[tuple[int, Decision | None]] = []
    ends = {trial.end_step for trial in run.trials}
    for decision in (each for each in run.decisions if each.goal):
        points += [(decision.step, decision)] + [(decision.step, None)] * (decision.step in ends)
    steps = [step for step, _ in points]

    def costs(period: str) -> list[float | None]:
        return [each.cost if each and each.period == period else None for _, each in points]

    series = [
        Series("cost", steps, costs("goal-directed")),
        Series("break point", steps, [d.vbp if d else None for _, d in points], style="dashed"),
        Series("cost while unvalenced", steps, costs("unvalenced")),
    ]
    series, marks = [each for each in series if any(each.y)], _phase_marks(run, steps[0])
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
    return Figure(name, caption, "step", "presses so far", series, marks=_phase_marks(run))
