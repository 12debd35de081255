"""Learning curves: the mean of the seeds, with its standard error."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import ceil
from statistics import fmean, stdev

from animat_desktop.lab.report.results import Figure, Panels, Series
from animat_desktop.lab.tasks.worker import Outcome

MOST_POINTS = 60
MOST_ON_ONE_CHART = 4


def numbers(outcome: Outcome, name: str) -> list[float]:
    return [value for row in outcome.rows if isinstance(value := row.get(name), int | float)]


def learning_curves(number: int, name: str, runs: Mapping[str, Sequence[Outcome]]) -> Panels:
    """One score's curve for each task. A whole class gets a small chart each."""
    runs = {task: [each for each in runs[task] if numbers(each, name)] for task in runs}
    runs = {task: outcomes for task, outcomes in runs.items() if outcomes}
    by_time = any(_is_timed(outcomes, name) for outcomes in runs.values())
    x_label = "seconds" if by_time else "trial"
    series = [_curve(task, [_points(x, name, by_time) for x in runs[task]]) for task in runs]
    caption = f"{name}: the mean of the seeds, and its standard error."
    if len(series) <= MOST_ON_ONE_CHART:
        chart = Figure("", name, x_label, name, series)
        return Panels(f"curves-{number}", caption, [chart], titled=False)
    charts = [Figure("", each.label, x_label, name, [replace(each, label="")]) for each in series]
    return Panels(f"curves-{number}", caption, charts, columns=4)


def _is_timed(outcomes: Sequence[Outcome], name: str) -> bool:
    """A task that plots as many values in every run, and not on every tick, plots trials."""
    counts = {len(numbers(outcome, name)) for outcome in outcomes}
    return outcomes[0].plotted and (len(counts) > 1 or max(counts) > 5 * MOST_POINTS)


def _points(outcome: Outcome, name: str, by_time: bool) -> list[tuple[float, float]]:
    scored = [(n, row) for n, row in enumerate(outcome.rows, 1) if name in row]
    if outcome.plotted:  # Each plot counts its own values.
        scored = [(n, row) for n, (_, row) in enumerate(scored, 1)]
    points = [(row["t"] if by_time else n, row[name]) for n, row in scored]
    return [(x, y) for x, y in points if isinstance(x, int | float) and isinstance(y, int | float)]


def _curve(label: str, seeds: Sequence[list[tuple[float, float]]]) -> Series:
    """A long run is taken in blocks, each of which is drawn at its end."""
    block = ceil(max(points[-1][0] for points in seeds) / MOST_POINTS) or 1
    samples: dict[int, list[float]] = defaultdict(list)
    for points in seeds:
        blocks: dict[int, list[float]] = defaultdict(list)
        for x, y in points:
            blocks[ceil(x / block) * block].append(y)
        for end, values in blocks.items():
            samples[end].append(fmean(values))
    ends = sorted(samples)
    means = [fmean(samples[end]) for end in ends]
    errors = [stdev(x) / len(x) ** 0.5 if len(x) > 1 else 0 for x in map(samples.__getitem__, ends)]
    low, high = ([m + sign * e for m, e in zip(means, errors, strict=True)] for sign in (-1, 1))
    return Series(label, ends, means, low, high)
