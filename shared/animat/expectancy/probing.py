"""Trying a wall now and then, in case it has become a short cut.

A probe that costs c steps, made every T steps, finds a short cut T / 2 steps late on average. If
that would save a share r of all steps, the two losses are least when T goes as the root of c / r.
"""

from math import sqrt

from animat.expectancy.network import INFINITY
from animat.expectancy.search import find, spread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator

    from animat.expectancy.chart import Chart
    from animat.expectancy.network import Option, Sign
    from animat.expectancy.policy_map import PolicyMap
    from animat.expectancy.prospects import Prospects
    from animat.expectancy.search import Route
    from animat.expectancy.store import Store

DOOR_WEIGHT = 4.0  # What has been open before is likelier to open than a wall is.
UNCHARTED = 0.25  # With no chart, probes are blind: their gains and their budget are cut to this.
NEAREST_FIRST = 0.99  # Of two probes on the way, the nearer is made first.
NEVER = 1e15
EARLY = 0.6  # Once out probing, the agent also makes the probes that are this near to being due.


class Gap:
    """A place where a short cut could open, and the options that would show it."""

    def __init__(self, options: "list[Option]", gain: float, detour: float) -> None:
        self.options = options
        self.gain = gain  # r
        self.detour = detour  # c, by the handiest of the options.

    def last_tried(self) -> int:
        return max([option.last_tried for option in self.options])


class Survey:
    """The gaps on the way from one sign to one goal. It is never changed once made."""

    def __init__(
        self, gaps: "list[Gap]", charted: bool, origin: str, version: int, made: int
    ) -> None:
        self.gaps = gaps
        self.charted = charted
        self.origin = origin
        self.version = version
        self.made = made
        self._effort = 0.0
        for gap in gaps:
            self._effort += sqrt(gap.detour * gap.gain)

    def pace(self, store: "Store") -> float:
        """T over the root of c / r.

        The world is expected to change about once in a time as long as the agent's life so far,
        so no timer is set in advance. Probes never take more than their share of the steps.
        """
        share = store.settings.probe_share * (1 if self.charted else UNCHARTED)  # type: float
        return max(sqrt(2.0 * store.now * len(self.gaps)), self._effort / share)

    def next_due(self, store: "Store") -> "Generator[None, None, float]":
        pace, due = self.pace(store), NEVER
        for gap in self.gaps:
            due = min(due, gap.last_tried() + pace * sqrt(gap.detour / gap.gain))
            yield
        return due

    def probe(
        self, store: "Store", here: "list[Sign]", policy: "PolicyMap", cost: float
    ) -> "Generator[None, None, Route]":
        """The way to the nearest probe that is worth its detour from here."""
        pace, step = self.pace(store) * EARLY, store.step_cost
        worth = {}  # type: dict[Option, float]  # The longest detour that each is worth by now.
        for gap in self.gaps:
            waited = (store.now - gap.last_tried()) / pace
            if waited * waited * gap.gain >= 1:
                worth.update(dict.fromkeys(gap.options, waited * waited * gap.gain * step))
            yield
        if not worth:
            return []

        def onward(sign: "Sign") -> float:
            return policy.values.get(sign, INFINITY)

        def appraise(sign: "Sign", way: float) -> "tuple[float, Option | None]":
            for option in sign.options:
                if option in worth and not sign.endings:
                    detour = way + step + onward(sign) - cost
                    if detour <= worth[option] and sign not in policy.seeds:
                        return way + onward(sign) * NEAREST_FIRST, option
            return INFINITY, None

        limit = cost + max(worth.values())
        return (yield from find(store, here, appraise, limit, lambda s: onward(s) * NEAREST_FIRST))


def survey(
    store: "Store",
    chart: "Chart",
    prospects: "Prospects",
    here: "list[Sign]",
    policy: "PolicyMap",
    cost: float,
) -> "Generator[None, None, Survey]":
    """Find every wall that would shorten the way from here to the goal."""
    ways = {}  # type: dict[Sign, float]
    near = []
    for _, way, sign in spread(store, here, {}, None):
        if way >= cost:
            break
        ways[sign] = way
        if sign not in policy.seeds and sign in policy.values and not (sign.endings or sign.depth):
            near.append(sign)
        yield
    step = store.step_cost
    gaps = []
    points = set()  # type: set[int]
    for sign in near:
        for option in sign.options:
            if option.way() is not None:
                continue
            onward = prospects.if_open(option)
            weight = DOOR_WEIGHT if any(link.moves for link in option.links) else 1.0
            if onward is None:
                onward, weight = step, UNCHARTED
            saving = cost - ways[sign] - onward
            if saving < step:
                continue
            options = [option]
            point = chart.beyond(option)
            if point is not None and (point not in chart.at or weight == DOOR_WEIGHT):
                if point in points:
                    continue
                points.add(point)
                options += [o for o in chart.approaches(point) if o is not option and not o.way()]
            around = min(
                ways.get(o.context, INFINITY) + policy.values.get(o.context, INFINITY)
                for o in options
            )
            gaps.append(Gap(options, weight * saving / cost, 1 + max(0.0, around - cost) / step))
        yield
    return Survey(gaps, chart.usable, here[0].key, store.version, store.now)
