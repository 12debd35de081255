"""A study's runs as figures."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise
from math import ceil
from operator import attrgetter

from animat_desktop.lab.grid.log import REACHED, Decision, Run, Trial
from animat_desktop.lab.grid.summary import Measure, Runs, percent_correct
from animat_desktop.lab.report.contents import Figure, MazeFigure, Series
from animat_desktop.lab.report.seeds import curve, mean_and_error, median_and_spread

MAX_POINTS = 400
MAX_MARKS = 8
MAX_POLICY_MAPS = 4
MAX_DRAWN_DECISIONS = 50_000


def of_one_run(index: int, label: str, run: Run) -> Iterator[Figure | MazeFigure]:
    """Whichever figures have something to show of a run that was traced."""
    who = f"Seed {run.seed}" + (f", {label}" if label else "")
    if len(run.decisions) == MAX_DRAWN_DECISIONS:
        who += f", first {MAX_DRAWN_DECISIONS:,} decisions"
    if any(decision.cost for decision in run.decisions):
        caption = f"{who}: the estimated cost of the goal, and the break point."
        yield cost_record(f"cost-{index}", caption, run)
    if any(decision.pressed for decision in run.decisions):
        yield press_record(f"presses-{index}", f"{who}: the cumulative record of presses.", run)
    drawn = [phase for phase in run.phases.values() if phase.policy]
    for number, phase in enumerate(drawn[-MAX_POLICY_MAPS:], 1):
        name, caption = f"policy-{index}-{number}", f"{who}: the policy after {phase.name!r}."
        yield MazeFigure(name, caption, phase.maze, phase.policy)


def _phase_marks(run: Run, first_step: int = 0) -> list[tuple[float, str]]:
    starts = [(p.start_step, p.name) for p in run.phases.values() if p.start_step > first_step]
    return list(starts) if len(starts) <= MAX_MARKS else []


def trial_curves(runs: Runs) -> Iterator[Figure]:
    """Steps, and any measures of choice, trial by trial. Each condition is a curve."""
    trials = [trial for group in runs.values() for run in group for trial in run.trials]
    if trials:
        yield learning_curve("steps", runs)
    if any(trial.correct is not None for trial in trials):
        yield _mean_curve("correct", "correct first choices, %", runs, percent_correct)
    if any((trial.errors or 0) > 1 for trial in trials):  # Or it says the same as `correct`.
        yield _mean_curve("errors", "errors", runs, attrgetter("errors"))
    if any(trial.re_entries for trial in trials):
        yield _mean_curve("re-entries", "re-entries", runs, attrgetter("re_entries"))
    if len(ends := sorted(set(filter(None, map(_end_of, trials))))) > 1:
        what = f"runs that end at {ends[0]}, %"
        yield _mean_curve("ends", what, runs, partial(_percent_ending_at, ends[0]))
    if lever := next((min(trial.lever_presses) for trial in trials if trial.lever_presses), ""):
        what = f"presses of {lever}, %"
        yield _mean_curve("levers", what, runs, partial(_percent_of_presses, lever))


def _end_of(trial: Trial) -> str | None:
    """The site at which a trial with no goal has ended."""
    is_whole_run = not trial.goal and trial.outcome == REACHED and trial.entries
    return trial.entries[-1] if is_whole_run else None


def _percent_ending_at(site: str, trial: Trial) -> int | None:
    return 100 * (_end_of(trial) == site) if _end_of(trial) else None


def _percent_of_presses(lever: str, trial: Trial) -> float | None:
    return 100 * trial.lever_presses.get(lever, 0) / trial.presses if trial.presses else None


def _by_trial(runs: Runs, measure: Measure, medians: bool = False) -> list[Series]:
    sum_up = median_and_spread if medians else mean_and_error
    return [
        curve(label, [[(t.trial, measure(t)) for t in r.trials] for r in group], sum_up, MAX_POINTS)
        for label, group in runs.items()
        if any(run.trials for run in group)
    ]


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
    caption = f"{what[0].upper()}{what[1:]}: the mean of the seeds, and its standard error."
    series, scale = _by_trial(runs, measure), (-3, 103) if what.endswith("%") else None
    return Figure(name, caption, "trial", what, series, y_range=scale, marks=_trial_marks(runs))


def learning_curve(name: str, runs: Runs) -> Figure:
    series = _by_trial(runs, attrgetter("steps"), medians=True)
    heights = [y for each in series for y in (*each.low, *each.high) if y is not None]
    wide = max(heights) > 30 * min(heights) > 0
    caption = "Steps on each trial: the median, and the middle 80% of seeds."
    return Figure(name, caption, "trial", "steps", series, log_y=wide, marks=_trial_marks(runs))


def goals_by(run: Run, times: Iterable[int]) -> list[int]:
    ends = [trial.end_step for trial in run.trials if trial.outcome == REACHED]
    return [bisect_right(ends, time) for time in times]


def cumulative_goals(runs: Runs) -> Figure:
    series = []
    for label, group in runs.items():
        last = max(sum(p.steps for p in run.phases.values()) for run in group) or 1
        times = range(last, 0, -ceil(last / MAX_POINTS))[::-1]
        seeds = [list(zip(times, goals_by(run, times), strict=True)) for run in group]
        series.append(curve(label, seeds, median_and_spread, last))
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
