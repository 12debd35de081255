"""Searching outwards from where the agent is, for something worth going to (A*)."""

from heapq import heappop, heappush

from animat.expectancy.extensions.common import SOUND, Extended
from animat.expectancy.paper.hypotheses import INFINITY, Link, Option, Sign
from animat.expectancy.paper.policy_map import PolicyMap
from animat.hints import Callable, Iterator, Job


class Searching(Extended):
    def start(self) -> None:
        super().start()
        self.order = []  # type: list[int]  # In which actions that tie are taken.

    def resume(self, links: "list[Link]") -> None:
        super().resume(links)
        self.order += sorted(range(len(self.order), len(self.actions)), key=lambda _: self.random())

    # With no knowledge of geometry these three have little to say. `chart` says more.

    def twins(self, option: Option) -> "list[Option]":
        """The options that head for the same place as this one."""
        return []

    def floor(self, policy: "PolicyMap") -> "Callable[..., float]":
        """A function for the least cost to the goal from a sign, or after an action there."""
        return lambda sign, action=None: 0.0

    def far_side(self, option: Option) -> "list[tuple[Sign, int]] | None":
        """The signs behind a blocked option, each with its distance. None if that is unknown."""
        return [(link.outcome, 1) for link in option.links if link.moves] or None

    def if_open(self, option: Option, policy: "PolicyMap") -> "float | None":
        """The cost to the goal by a blocked option, if it opened."""
        signs = self.far_side(option)
        costs = [n * self.step_cost + policy.values.get(sign, INFINITY) for sign, n in signs or ()]
        return None if signs is None else min(costs, default=INFINITY)

    def reach(
        self,
        came_by: "dict[Sign, Link]",
        floor: "Callable[..., float] | None" = None,
        safely: bool = False,
    ) -> "Iterator[tuple[float, float, Sign]]":
        """The signs that sound links reach, as (cost + floor, cost, sign), the lowest first."""
        costs = dict.fromkeys(self.contexts, 0.0)
        queue = [(0.0, -0.0, number, sign) for number, sign in enumerate(self.contexts)]
        number = len(queue)
        while queue:
            bound, cost, _, sign = heappop(queue)
            cost = -cost  # Of equals the farthest comes first, which ends a guided search soonest.
            if cost > costs[sign]:
                continue
            yield bound, cost, sign
            for action in self.order:
                for link in sign.options[action].links:
                    if link.moves and link.cm >= SOUND:
                        outcome, onward = link.outcome, cost + link.ce
                        if onward < costs.get(outcome, INFINITY) and not (
                            safely and self.toll(link.option) >= self.step_cost
                        ):
                            costs[outcome], came_by[outcome] = onward, link
                            number += 1
                            bound = onward + floor(outcome) if floor else onward
                            heappush(queue, (bound, -onward, number, outcome))

    def find(
        self,
        appraise: "Callable[[Sign, float], tuple[float, Option | None]]",
        limit: float = INFINITY,
        floor: "Callable[..., float] | None" = None,
        safely: bool = False,
    ) -> "Job[list[Option]]":
        """The route to the target with the lowest score under `limit`, yielding after each sign.

        `appraise(sign, cost of getting there)` gives a score, no lower than that cost plus the
        sign's `floor`, and the option to try there; or no option, if the sign itself is the target.
        """
        came_by = {}  # type: dict[Sign, Link]
        target, route = None, []
        for bound, cost, sign in self.reach(came_by, floor, safely):
            if bound >= limit:
                break
            score, option = appraise(sign, cost)
            if score < limit:
                limit, target, route = score, sign, [option] if option else []
            yield
        while target in came_by:
            route.append(came_by[target].option)
            target = came_by[target].context
        return route[::-1]
