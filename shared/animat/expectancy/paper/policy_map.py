"""The Dynamic Policy Map (section 5): the least estimated cost from every sign to one goal.

Activation spreads from the goal. When a link changes, only the signs that it affects are worked out
again (Lifelong Planning A*, with no heuristic), and the values are those that a new map would have.
"""

from heapq import heappop, heappush

from animat.expectancy.paper.hypotheses import INFINITY, Link, Option, Sign
from animat.hints import Iterable, Iterator


class PolicyMap:
    def __init__(self, goal: "tuple[str, ...]", signs: "Iterable[Sign]") -> None:
        self.goal = goal
        self.seeds = set()  # type: set[Sign]  # The signs that satisfy the goal.
        self.values = {}  # type: dict[Sign, float]  # Pv, of the signs that have one.
        self.stale = set()  # type: set[Sign]  # Those whose own links have changed.
        self.queue = []  # type: list[tuple[float, str, Sign]]
        self._offers = {}  # type: dict[Sign, float]  # What Pv should be, given the neighbours'.
        for sign in signs:
            self.admit(sign)

    def admit(self, sign: Sign) -> None:
        """Make the sign a seed if it has every element of the goal."""
        if all(element in sign.elements for element in self.goal):
            self.seeds.add(sign)
            self.stale.add(sign)

    def policy_value(self, options: "Iterable[Option]") -> "tuple[Link | None, float]":
        """Eqn. 4, the least sum of Ce along a path that begins with one of these options.

        Gives the path's first link too.
        """
        values, best, lowest = self.values, None, INFINITY
        for option in options:
            for link in option.links:
                if link.outcome in values and link.ce + values[link.outcome] < lowest:
                    best, lowest = link, link.ce + values[link.outcome]
        return best, lowest

    def best(self, signs: "list[Sign]") -> "tuple[Link | None, float]":
        """The active sign with the lowest Pv is the one that acts (section 5.2)."""
        if len(signs) == 1:
            return self.policy_value(signs[0].options)
        return self.policy_value([option for sign in signs for option in sign.options])

    def spread(self) -> "Iterator[None]":
        """Bring every Pv up to date, yielding after each sign. It can be left off anywhere."""
        values, offers, queue = self.values, self._offers, self.queue
        while self.stale:
            self._reconsider(self.stale.pop())
            yield
        while queue:
            level, _, sign = heappop(queue)
            value, offer = values.get(sign, INFINITY), offers[sign]
            if offer == level < value:  # Cheaper than it was: pass that on.
                values[sign] = offer
                for link in sign.incoming:
                    cost, context = link.ce + offer, link.context
                    if cost < offers.get(context, INFINITY):
                        offers[context] = cost
                        heappush(queue, (cost, context.key, context))
                yield
            elif value == level < offer:  # Dearer: all that relied on it must look again.
                del values[sign]
                self._reconsider(sign)
                for link in sign.incoming:
                    if offers.get(link.context) == link.ce + value:
                        self._reconsider(link.context)
                yield

    def _reconsider(self, sign: Sign) -> None:
        offer = 0.0 if sign in self.seeds else self.policy_value(sign.options)[1]
        self._offers[sign] = offer
        value = self.values.get(sign, INFINITY)
        if offer != value:
            heappush(self.queue, (offer if offer < value else value, sign.key, sign))

    def valence_levels(self) -> "dict[Sign, int]":
        """How many links the cheapest path from each sign has (section 5.1)."""
        levels = dict.fromkeys(self.seeds, 0)
        for sign in sorted(set(self.values) - self.seeds, key=self.values.__getitem__):
            link = self.policy_value(sign.options)[0]
            levels[sign] = levels.get(link.outcome, 0) + 1 if link else 0
        return levels
