"""What might be gained by a move that is not known to work."""

from animat.expectancy.network import INFINITY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat.expectancy.chart import Chart
    from animat.expectancy.network import Option, Sign
    from animat.expectancy.policy_map import PolicyMap
    from animat.expectancy.store import Store

THICKEST_WALL = 8  # In moves.
_THICKNESSES = range(2, THICKEST_WALL + 2)
MOST_ANCHORS = 8
ENOUGH_TRIES = 12


class Prospects:
    """Hopeful estimates of the cost to one goal, from the chart where there is one."""

    def __init__(self, store: "Store", chart: "Chart", policy: "PolicyMap") -> None:
        self._store = store
        self._chart = chart
        self._values = policy.values
        self._step_cost = store.step_cost
        anchors = set()  # type: set[int]  # The points where the goal has been found.
        for seed in policy.seeds if chart.usable else ():
            places = [seed]
            if seed.aside:
                places = [(link.option.way() or link).outcome for link in seed.incoming]
            anchors.update(place.point for place in places if place.point is not None)
        self._anchors = anchors if len(anchors) <= MOST_ANCHORS else set()

    def at_best(self, point: "int | None") -> float:
        """The cost from a point if nothing were in the way."""
        fewest = None
        if point is not None:
            for anchor in self._anchors:
                moves = self._chart.distance(point, anchor)
                if moves is not None and (fewest is None or moves < fewest):
                    fewest = moves
        return (fewest or 0) * self._step_cost

    def if_tried(self, option: "Option") -> float:
        """The cost to the goal by an untried option, at best."""
        store = self._store
        effort = store.costs[option.action]
        known = {link.outcome.elements[0] for link in option.links if link.moves}
        if not option.context.depth or not (known or store.general(option).tries >= ENOUGH_TRIES):
            return effort + self.at_best(self._chart.beyond(option))
        # It will lead to some form of a sign that it has led to after other pasts.
        outcomes = {
            link.outcome.elements[0]
            for variant in store.containing[option.context.elements[0]]
            for link in variant.options[option.action].links
            if link.moves
        }
        forms = [sign for element in outcomes - known for sign in store.containing[element]]
        return effort + min(
            [self._values.get(sign, INFINITY) for sign in forms], default=INFINITY if known else 0.0
        )

    def floor(self, sign: "Sign") -> float:
        return self.at_best(sign.point)

    def if_open(self, option: "Option") -> "float | None":
        """The cost to the goal by a blocked option, if it opened. None if there is no telling."""
        far_side = self._far_side(option)
        if far_side is None:
            return None
        lowest, values = INFINITY, self._values
        for sign, moves in far_side:
            if sign in values and moves * self._step_cost + values[sign] < lowest:
                lowest = moves * self._step_cost + values[sign]
        return lowest

    def _far_side(self, option: "Option") -> "list[tuple[Sign, int]] | None":
        """The signs that a blocked option would join its context to, and in how many moves.

        An outer wall has nothing on its far side.
        """
        found = []
        for link in option.links:
            if link.moves:
                found.append((link.outcome, 1))
        if found:
            return found
        point, at, steps = self._chart.beyond(option), self._chart.at, self._chart.steps
        if point is None:
            return None
        if point in at:
            return [(at[point], 1)]
        for step in steps:
            if point + step in at and at[point + step] is not option.context:
                found.append((at[point + step], 2))
        ahead = steps[option.action]
        for moves in _THICKNESSES:
            point += ahead
            if point in at:
                found.append((at[point], moves))
                break
        return found
