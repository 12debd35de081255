"""How much a way of sorting trials into groups tells of their outcomes."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Hashable

VAGUENESS = 0.2  # The prior count of each outcome: low, as most contexts have just one.


def _likelihood(groups: "list[Hashable]", outcomes: "list[Hashable]") -> float:
    """The chance of the outcomes, each foretold from the earlier ones of its group."""
    kinds = len(set(outcomes))
    totals = {}  # type: dict[Hashable, int]
    counts = {}  # type: dict[Hashable, int]
    chance = 1.0
    for pair in zip(groups, outcomes):
        total, count = totals.get(pair[0], 0), counts.get(pair, 0)
        chance *= (count + VAGUENESS) / (total + kinds * VAGUENESS)
        totals[pair[0]], counts[pair] = total + 1, count + 1
    return chance


def odds(groups: "list[Hashable]", outcomes: "list[Hashable]") -> float:
    """How much better the grouping foretells the outcomes than none does."""
    return _likelihood(groups, outcomes) / _likelihood([None] * len(outcomes), outcomes)
