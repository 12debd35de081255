"""The Dynamic Policy Map (Witkowski, section 5): the cost from every sign to one goal.

    Pv(sign) = the least sum of Ce along a path to the goal                (eqn. 4)

Values spread from the goal, the lowest first. When a link changes, only the signs that it affects
are worked out again. A value that rises is dropped and found afresh, so that two signs cannot prop
each other up (Lifelong Planning A*).
"""

from heapq import heappop, heappush

from animat.expectancy.costs import Costs
from animat.expectancy.hypotheses import INFINITY, Link, Option, Sign
from animat.hints import Elements, Iterable, Work

MAPS_KEPT = 3  # An animat tends to alternate between a few goals.


def map_for(goal: "Elements", costs: Costs) -> "PolicyMap":
    """The goal's map, which may need mending."""
    network = costs.network
    for policy in network.maps:
        if policy.goal == goal:
            return policy  # type: ignore[no-any-return]
    network.maps = [PolicyMap(goal, costs), *network.maps][:MAPS_KEPT]
    return network.maps[0]  # type: ignore[no-any-return]


class PolicyMap:
    def __init__(self, goal: "Elements", costs: Costs) -> None:
        self.goal, self.costs = goal, costs
        self.values = {}  # type: dict[Sign, float]  # Pv, of the signs that have one.
        self.stale = set(costs.network.containing.get(goal[0], ()))  # Their own links have changed.
        self.stale.update([link.context for link in costs.network.prized])
        self.queue = []  # type: list[tuple[float, str, Sign]]
        self._offers = {}  # type: dict[Sign, float]  # What Pv should be, given the neighbours'.

    def is_met_by(self, link: Link) -> bool:
        return link.brings(self.goal) and link.option not in self.costs.network.spent

    def beyond(self, link: Link) -> float:
        """Pv after a link has held. The goal may come as a prize."""
        if link.prizes and self.is_met_by(link):
            return 0.0
        return self.values.get(link.outcome, INFINITY)

    def best(self, options: "Iterable[Option]") -> "tuple[Link | None, float]":
        """The first link of the cheapest path by these options, and that path's cost."""
        best, lowest, values = None, INFINITY, self.values
        for option in options:
            for link in option.links:
                cost = self.beyond(link) if link.prizes else values.get(link.outcome, INFINITY)
                if cost < lowest:
                    cost += self.costs.of_link(link)
                    if cost < lowest:
                        best, lowest = link, cost
        return best, lowest

    def mend(self) -> "Work":
        """Bring the values up to date, yielding after each sign. It can be left off anywhere."""
        values, offers, queue = self.values, self._offers, self.queue
        while self.stale:
            self._reconsider(self.stale.pop())
            yield
        while queue:
            level, _, sign = heappop(queue)
            value, offer = values.get(sign, INFINITY), offers[sign]
            if offer == level < value:
                values[sign] = offer
                for link in sign.incoming:
                    cost, context = self.costs.of_link(link) + offer, link.context
                    if cost < offers.get(context, INFINITY):
                        offers[context] = cost
                        heappush(queue, (cost, context.key, context))
                yield
            elif value == level < offer:  # Dearer: all that relied on it must look again.
                del values[sign]
                self._reconsider(sign)
                for link in sign.incoming:
                    if offers.get(link.context) == self.costs.of_link(link) + value:
                        self._reconsider(link.context)
                yield

    def _reconsider(self, sign: Sign) -> None:
        offer = self._offers[sign] = 0.0 if sign.has(self.goal) else self.best(sign.options)[1]
        value = self.values.get(sign, INFINITY)
        if offer != value:
            heappush(self.queue, (offer if offer < value else value, sign.key, sign))
