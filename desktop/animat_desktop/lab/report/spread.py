"""Summing up seeds: medians, spreads, and the test of a group against its control."""

from collections.abc import Sequence
from statistics import NormalDist, median, quantiles
from typing import Literal

from animat_desktop.lab.report.results import Finding, Series

SIGNIFICANCE = 0.01


def spread(values: Sequence[float]) -> tuple[float, float]:
    """The 10th and 90th percentiles."""
    if len(values) == 1:
        return values[0], values[0]
    low, *_, high = quantiles(values, n=10, method="inclusive")
    return low, high


def band(label: str, x: Sequence[float], samples: Sequence[Sequence[float]]) -> Series:
    """The median and spread of the samples taken at each x."""
    low, high = zip(*map(spread, samples), strict=True)
    return Series(label, x, [median(sample) for sample in samples], low, high)


def measured(
    claim: str, paper: str, values: Sequence[float], within: tuple[float, float], unit: str = ""
) -> Finding:
    """A figure of a paper's, reproduced if our median lies `within` a range."""
    low, high = within
    test = f"median of {low:,g}" if low == high else f"median from {low:,g} to {high:,g}"
    if not values:
        return Finding(claim, paper, None, False, unit, test=test)
    ours = median(values)
    return Finding(claim, paper, ours, low <= ours <= high, unit, spread(values), test=test)


def against_control(
    claim: str,
    paper: str,
    group: Sequence[float],
    control: Sequence[float],
    expect: Literal["above", "below"],
    unit: str = "",
) -> Finding:
    """An effect, shown if the group lies on the expected side of its control, beyond chance."""
    if not group or not control:
        return Finding(claim, paper, None, False, unit, test="no run got as far as the test")
    higher, lower = (group, control) if expect == "above" else (control, group)
    p = rank_sum_p(higher, lower)
    chance = "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
    return Finding(
        claim,
        paper,
        median(group),
        p < SIGNIFICANCE,
        unit,
        spread(group),
        median(control),
        spread(control),
        f"{expect} its control by rank sum at {SIGNIFICANCE:.0%} ({chance})",
    )


def rank_sum_p(higher: Sequence[float], lower: Sequence[float]) -> float:
    """Mann and Whitney's one-sided test, in its normal approximation, corrected for ties."""
    pairs, both = len(higher) * len(lower), [*higher, *lower]
    wins = sum((a > b) + (a == b) / 2 for a in higher for b in lower)
    n = len(both)
    ties = sum(both.count(value) ** 3 - both.count(value) for value in set(both))
    variance = pairs / 12 * (n + 1 - ties / (n * (n - 1)))
    if variance <= 0:
        return 1.0
    return NormalDist().cdf((pairs / 2 + 0.5 - wins) / variance**0.5)
