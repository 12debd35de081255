"""The one test of whether a difference is real: a Bayes factor (Jeffreys, 1939).

It decides whether a move has slipped or is blocked, whether an element matters, and whether two
places only look alike. Weights are the logarithms of odds.
"""

from math import fsum, lgamma, log

from animat.hints import Any, Callable, Mapping

ODDS = 30.0  # What one idea needs to be believed. The best of n ideas needs n times as much.
VARIETY = 0.2  # The odds of a new outcome at the second try, where one is thought to be the rule.
LONGEST_RUN = 100


def is_real(weight: float, ideas: float = 1) -> bool:
    return weight > log(ODDS * max(ideas, 1))


def weight(
    trials: "Mapping[tuple[Any, Any], float]", chance: "Callable[[Any, Any], float]", variety: float
) -> float:
    """How much better each group of trials foretells its own outcomes than `chance` does.

    `trials` counts each (group, outcome). After n trials, a group repeats one of its outcomes, or
    with odds of `variety` to n draws one by `chance(group, outcome)`: a Dirichlet process.
    """
    terms, sizes = [], {}  # type: list[float], dict[Any, float]
    for (group, outcome), count in trials.items():
        sizes[group] = sizes.get(group, 0) + count
        if count > 1:
            p = chance(group, outcome)
            terms.append(
                lgamma(count + variety * p) - lgamma(1 + variety * p) - (count - 1) * log(p)
            )
    terms += [lgamma(1 + variety) - lgamma(size + variety) for size in sizes.values() if size > 1]
    return fsum(terms) + (len(trials) - len(sizes)) * log(variety)


def count(items: "list[Any]") -> "dict[Any, float]":
    counts = {}  # type: dict[Any, float]
    for item in items:
        counts[item] = counts.get(item, 0) + 1
    return counts


def tells(groups: "list[Any]", outcomes: "list[Any]", variety: float) -> float:
    """The weight of evidence that these trials' outcomes go by their groups, and not by chance."""
    totals = count(outcomes)
    trials = count(list(zip(groups, outcomes)))
    return weight(trials, lambda _, outcome: totals[outcome] / len(outcomes), variety)


def longest_run(rate: float, ideas: float = 1) -> int:
    """The most failures in a row that are no real evidence of a block, if each has this chance."""
    if not 0 < rate < 1:
        return LONGEST_RUN if rate else 0
    return min(int(log(ODDS * ideas) / -log(rate)), LONGEST_RUN)
