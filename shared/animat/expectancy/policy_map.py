"""The Dynamic Policy Map (section 5): the least estimated cost from every sign to one goal.

Activation spreads from the goal, as in the paper. The map is then repaired where a link changed,
by the method of Lifelong Planning A* with no heuristic, and ends with the values of a new one.
"""

from heapq import heappop, heappush

from animat.expectancy.network import INFINITY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from animat.expectancy.network import Link, Option, Sign

DEAD_END_FACTOR = 10.0  # An outcome with no way on counts as this many times the best one.


class PolicyMap:
    def __init__(self, goal: "tuple[str, ...]", signs: "Iterable[Sign]") -> None:
        self.goal = goal
        self.seeds = set()  # type: set[Sign]  # The signs that satisfy the goal.
        self.values = {}  # type: dict[Sign, float]  # Pv, of the signs that have one.
        self.stale = set()  # type: set[Sign]  # Those whose own links have changed.
        self.queue = []  # type: list[tuple[float, int, Sign]]
        self._offers = {}  # type: dict[Sign, float]  # What Pv should be, given the neighbours'.
        for sign in signs:
            self.offer(sign)

    def offer(self, sign: "Sign") -> None:
        """Make the sign a seed if it has every element of the goal."""
        if all(element in sign.elements for element in self.goal):
            self.seeds.add(sign)
            self.stale.add(sign)

    def repair(self) -> "Iterator[None]":
        """Bring every Pv up to date (eqn. 4), yielding after each sign. It can stop anywhere."""
        values, offers, queue = self.values, self._offers, self.queue
        while self.stale:
            self._reconsider(self.stale.pop())
            yield
        while queue:
            level, _, sign = heappop(queue)
            value = values.get(sign, INFINITY)
            offer = offers[sign]
            if offer == level < value:
                values[sign] = offer
                for link in sign.incoming:
                    cost = link.ce + offer
                    context = link.context
                    if cost < offers.get(context, INFINITY):
                        offers[context] = cost
                        heappush(queue, (cost, context.serial, context))
            elif value == level < offer:
                del values[sign]
                self._reconsider(sign)
                for link in sign.incoming:
                    if offers.get(link.context) == link.ce + value:
                        self._reconsider(link.context)
            else:
                continue
            yield

    def _reconsider(self, sign: "Sign") -> None:
        offer = 0.0 if sign in self.seeds else self.best((sign,))[1]
        self._offers[sign] = offer
        value = self.values.get(sign, INFINITY)
        if offer != value:
            heappush(self.queue, (offer if offer < value else value, sign.serial, sign))

    def best(self, signs: "Iterable[Sign]") -> "tuple[Link | None, float]":
        """The first link of the cheapest path from any of these signs, and its Pv (section 5.2)."""
        values = self.values
        best, lowest = None, INFINITY
        for sign in signs:
            for option in sign.options:
                for link in option.links:
                    if link.outcome in values:
                        cost = link.ce + values[link.outcome]
                        if cost < lowest:
                            best, lowest = link, cost
        return best, lowest

    def through(self, option: "Option") -> "tuple[Link | None, float]":
        """The same, for the paths that begin with this option."""
        best, lowest = None, INFINITY
        for link in option.links:
            cost = link.ce + self.values.get(link.outcome, INFINITY)
            if cost < lowest:
                best, lowest = link, cost
        return best, lowest

    def safest(self, best: "Link") -> "Link":
        """Choose again, by all that an action may lead to: eqn. 3 takes a failure to cost nothing.

        Only actions that can bring the goal nearer compete, so caution never goes round in circles.
        """
        if best.cm == 1.0 or not best.moves:
            return best
        lowest, value = INFINITY, self.best((best.context,))[1]
        for option in best.context.options:
            link, cost = self.through(option)
            nearer = [k for k in option.links if self.values.get(k.outcome, INFINITY) < value]
            if link is None or not nearer:
                continue
            if link.moves:
                chance = onward = 0.0
                for other in option.links:
                    if other.moves:
                        chance += other.cm
                        onward += other.cm * self.values.get(other.outcome, DEAD_END_FACTOR * value)
                if chance:
                    cost = link.ce * link.cm / min(chance, 1.0) + onward / chance
            if cost < lowest:
                best, lowest = link, cost
        return best

    def valence_levels(self) -> "dict[Sign, int]":
        """How many links the cheapest path from each sign has (section 5.1)."""
        levels = dict.fromkeys(self.seeds, 0)
        for sign in sorted(set(self.values) - self.seeds, key=self.values.__getitem__):
            link = self.best((sign,))[0]
            if link is not None:
                levels[sign] = levels.get(link.outcome, 0) + 1
        return levels
