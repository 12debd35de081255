"""Summing up seeds: as a curve, as a finding, or against a control."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import ceil
from statistics import NormalDist, fmean, median, quantiles, stdev
from typing import Literal

from animat_desktop.lab.report.contents import Finding, Series

SIGNIFICANCE = 0.01

Points = Sequence[tuple[float, float | None]]  # One seed's, in order of x.


def spread(values: Sequence[float]) -> tuple[float, float]:
    """The 10th and 90th percentiles."""
    if len(values) == 1:
        return values[0], values[0]
    low, *_, high = quantiles(values, n=10, method="inclusive")
    return low, high


def median_and_spread(values: Sequence[float]) -> tuple[float, float, float]:
    return median(values), *spread(values)


def mean_and_error(values: Sequence[float]) -> tuple[float, float, float]:
    """The mean, and one standard error below and above it."""
    mean, error = fmean(values), stdev(values) / len(values) ** 0.5 if values[1:] else 0
    return mean, mean - error, mean + error


def curve(
    label: str,
    seeds: Sequence[Points],
    sum_up: Callable[[list[float]], tuple[float, float, float]],
    most_points: int,
) -> Series:
    """The seeds' values at each x, as a line in a band. Where all are None, there is a gap.

    A long run is taken in blocks, each of which is drawn at its end.
    """
    last = ceil(max(points[-1][0] for points in seeds if points))
    block = ceil(last / most_points) or 1
    samples: dict[int, list[float]] = {}
    for points in seeds:
        blocks: dict[int, list[float]] = {}
        for x, y in points:
            end = min(ceil(x / block) * block, last)
            samples.setdefault(end, [])
            if y is not None:
                blocks.setdefault(end, []).append(y)
        for end, values in blocks.items():
            samples[end].append(fmean(values) if values[1:] else values[0])
    ends = sorted(samples)
    summed = (sum_up(samples[end]) if samples[end] else [None] * 3 for end in ends)
    middle, low, high = zip(*summed, strict=True)
    return Series(label, ends, middle, low, high)


def finding(
    claim: str,
    paper: str,
    group: Sequence[float],
    control: Sequence[float] = (),
    unit: str = "",
    average: Callable[[Sequence[float]], float] = median,
) -> Finding:
    """The average and the spread of a group and of its control. It has no verdict yet."""
    ours, theirs = (average(each) if each else None for each in (group, control))
    our_spread, their_spread = (spread(each) if each[1:] else None for each in (group, control))
    return Finding(claim, paper, ours, None, unit, our_spread, theirs, their_spread)


def measured(
    claim: str, paper: str, values: Sequence[float], within: tuple[float, float], unit: str = ""
) -> Finding:
    """A figure of a paper's, reproduced if our median lies `within` a range."""
    low, high = within
    test = f"median of {low:,g}" if low == high else f"median from {low:,g} to {high:,g}"
    shown = bool(values) and low <= median(values) <= high
    return replace(finding(claim, paper, values, (), unit), shown=shown, test=test, source="paper")


def against_control(
    claim: str,
    paper: str,
    group: Sequence[float],
    control: Sequence[float],
    expect: Literal["above", "below"],
    unit: str = "",
    source: Literal["paper", "ours"] = "paper",
) -> Finding:
    """An effect, shown if the group lies on the expected side of its control, beyond chance."""
    p = rank_sum_p(group, control) if expect == "above" else rank_sum_p(control, group)
    chance = "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
    test = f"{expect} its control by rank sum at {SIGNIFICANCE:.0%} ({chance})"
    found = finding(claim, paper, group, control, unit)
    return replace(found, shown=p < SIGNIFICANCE, test=test, source=source)


def rank_sum_p(higher: Sequence[float], lower: Sequence[float]) -> float:
    """Mann and Whitney's one-sided test, in its normal approximation, corrected for ties."""
    pairs, both = len(higher) * len(lower), [*higher, *lower]
    wins = sum((a > b) + (a == b) / 2 for a in higher for b in lower)
    n = len(both)
    ties = sum(both.count(value) ** 3 - both.count(value) for value in set(both))
    variance = pairs / 12 * (n + 1 - ties / (n * (n - 1) or 1))
    if variance <= 0:
        return 1.0
    return NormalDist().cdf((pairs / 2 + 0.5 - wins) / variance**0.5)
