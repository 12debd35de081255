"""The one measure of whether something matters: a Bayes factor (Jeffreys, 1939).

It asks how much better each outcome is foretold from the earlier ones of its own group than by
chance. After n outcomes, a group repeats one of them, or with odds of `variety` to n draws a new
one: a Dirichlet process. Weights are the logarithms of odds.
"""

from collections import Counter
from math import exp, fsum, lgamma, log

from animat.hints import Any, Iterable, Job, Sequence, Work

ODDS = 5.0  # What one idea needs to be believed. The best of n ideas needs n times as much.
LAWFUL, CHANCY = 0.1, 2.0  # Varieties.
ROWS_A_UNIT = 10
WINDOWS = (1.5, 4, 10)  # Where chances drift, only about so many of the latest outcomes count.


def price(ideas: float) -> float:
    return log(ODDS * max(ideas, 1))


def weight(groups: "Sequence[Any]", outcomes: "Sequence[Any]", variety: float) -> float:
    """The weight of evidence that outcomes go by their groups."""
    totals, pairs, sizes = Counter(outcomes), Counter(zip(groups, outcomes)), Counter(groups)
    terms = [lgamma(1 + variety) - lgamma(n + variety) for n in sizes.values() if n > 1]
    for (_, outcome), n in pairs.items():
        if n > 1:
            p = totals[outcome] / len(outcomes)
            terms.append(lgamma(n + variety * p) - lgamma(1 + variety * p) - (n - 1) * log(p))
    return fsum(terms) + (len(pairs) - len(sizes)) * log(variety)


def drift(groups: "Iterable[Any]", outcomes: "Sequence[Any]", window: float) -> float:
    """The same, if each group's earlier outcomes fade."""
    totals, terms, tables = Counter(outcomes), [], {}  # type: Any, list[float], Any
    for group, outcome in zip(groups, outcomes):
        counts, total, unit = tables.get(group, ({}, 0.0, 1.0))
        p, variety, n = totals[outcome] / len(outcomes), unit * window / 4, counts.get(outcome, 0)
        terms.append(log((n / p + variety) / (total + variety)))
        counts[outcome] = n + unit
        tables[group] = counts, total + unit, unit * (1 + 1 / window)
    return fsum(terms)


class Cell:
    """The rows of one context and action, whose outcomes differ."""

    def __init__(self, rows: "list[int]", outcomes: "list[Any]") -> None:
        self.rows, self.outcomes = rows, outcomes
        self.may_reverse = False  # Ask if the groups drift, even where the whole does not.
        self.rent = 0.0  # The weight that any groups must have before they count.
        self.drifts = [drift([0] * len(rows), outcomes, w) if len(rows) > 5 else 0 for w in WINDOWS]

    def uncertainty(self) -> float:
        """The weight of groups that would leave nothing to chance."""
        return fsum([n * log(len(self.rows) / n) for n in Counter(self.outcomes).values()])

    def gain(self, groups: "Sequence[Any]") -> float:
        """The evidence that these groups explain it, where half of all cells are not theirs to."""
        kinds = len(set(groups))
        if not 1 < kinds < len(groups):
            return 0.0
        weights = [weight(groups, self.outcomes, variety) for variety in (LAWFUL, CHANCY)]
        rival = max(self.drifts) - 1
        if rival > 0 or (self.may_reverse and len(groups) > 12):
            window = WINDOWS[self.drifts.index(max(self.drifts)) if rival > 0 else 0]
            weights.append(drift(groups, self.outcomes, window))
        logs = [0.0] * len(weights) + [each - max(rival, 0) - self.rent for each in weights]
        return max(logs) + log(fsum([exp(each - max(logs)) for each in logs]) / len(logs))

    def clashes(self, groups: "Sequence[Any]") -> bool:
        """Whether some group still has two outcomes."""
        return len(set(zip(groups, self.outcomes))) > len(set(groups))


def spend(rows: int) -> "Work":
    """So many rows have been gone over. Work is counted in units of about equal length."""
    return iter([None] * (1 + rows // ROWS_A_UNIT))


def cells(keys: "Iterable[tuple[int, Any]]", outcomes: "Any", most: int = 300) -> "Job[list[Cell]]":
    """Sort (row, key) pairs by key. Gives the `most` latest rows of each whose outcomes differ."""
    by_key, found = {}, []  # type: dict[Any, list[int]], list[Cell]
    for row, key in keys:
        by_key.setdefault(key, []).append(row)
    for rows in sorted(by_key.values()):
        own = [outcomes[row] for row in rows[-most:]]
        if len(set(own)) > 1:
            found.append(Cell(rows[-most:], own))
            yield from spend(4 * len(own))
    return found


def weigh(found: "list[Cell]", groups: "list[list[Any]]") -> "Job[float]":
    """The evidence that these groups matter in many of the cells, or else in just one."""
    gains = []
    for cell, each in zip(found, groups):
        gains.append(cell.gain(each))
        yield from spend(len(each))
    return max(fsum(gains), max(gains) - log(len(gains))) if gains else 0.0
