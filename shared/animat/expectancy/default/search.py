"""Searching outwards from where the agent is, for something worth going to (A*)."""

from heapq import heappop, heappush

from animat.expectancy.costs import Costs
from animat.expectancy.default.chart import Chart
from animat.expectancy.hypotheses import INFINITY, SOUND, Link, Option, Sign
from animat.expectancy.policy_map import PolicyMap
from animat.hints import Any, Callable, Iterator, Job

MOST_ANCHORS = 8


class Search:
    """Of actions that tie, the first in `order` is taken."""

    def __init__(self, here: Sign, costs: Costs, chart: Chart, order: "list[int]") -> None:
        self.here, self.costs, self.chart, self.order = here, costs, chart, order
        self.step = min(costs.of_actions)

    def reach(
        self, came_by: "dict[Sign, Link]", floor: "Any" = None, safely: bool = False
    ) -> "Iterator[tuple[float, float, Sign]]":
        """The signs that sound links reach, as (cost + floor, cost, sign), the lowest first."""
        costs, queue, number = {self.here: 0.0}, [(0.0, -0.0, 0, self.here)], 0
        while queue:
            bound, cost, _, sign = heappop(queue)
            cost = -cost  # Of equals the farthest comes first, which ends a guided search soonest.
            if cost > costs[sign]:
                continue
            yield bound, cost, sign
            for action in self.order:
                for link in sign.options[action].links:
                    if link.moves and link.cm >= SOUND:
                        outcome, onward = link.outcome, cost + self.costs.of_link(link)
                        if onward < costs.get(outcome, INFINITY) and not (
                            safely and self.costs.toll(link.option) >= self.step
                        ):
                            costs[outcome], came_by[outcome], number = onward, link, number + 1
                            bound = onward + floor(outcome) if floor else onward
                            heappush(queue, (bound, -onward, number, outcome))

    def find(
        self,
        appraise: "Callable[[Sign, float], tuple[float, Option | None]]",
        limit: float = INFINITY,
        floor: "Any" = None,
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

    def floor(self, policy: PolicyMap) -> "Callable[..., float]":
        """A function for the least cost to the goal from a sign, or after an action there."""
        chart, goal = self.chart, policy.goal
        places = [s for s in self.costs.network.containing.get(goal[0], ()) if s.has(goal)]
        places += [link.outcome for link in self.costs.network.prized if link.brings(goal)]
        anchors = {point for point in map(chart.point, places) if point is not None}
        anchors = anchors if chart.paired and len(anchors) <= MOST_ANCHORS else set()

        def at_best(sign: Sign, action: "int | None" = None) -> float:
            point = chart.point(sign, action)
            moves = [chart.distance(point, anchor) for anchor in anchors] if point else []
            return min([each for each in moves if each is not None], default=0) * self.step

        return at_best

    def if_open(self, option: Option, policy: PolicyMap) -> "float | None":
        """The cost to the goal by a blocked option, if it opened. None if that is unknown."""
        signs = self.chart.far_side(option)
        costs = [n * self.step + policy.values.get(sign, INFINITY) for sign, n in signs or ()]
        return None if signs is None else min(costs, default=INFINITY)
