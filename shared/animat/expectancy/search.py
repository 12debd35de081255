"""Searching outwards from where the agent is, for something worth going to."""

from heapq import heappop, heappush

from animat.expectancy.network import INFINITY, SOUND

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator, Iterator

    from animat.expectancy.network import Link, Option, Sign
    from animat.expectancy.store import Store

    Appraisal = Callable[[Sign, float], "tuple[float, Option | None]"]
    Route = list[Option]


def spread(
    store: "Store",
    sources: "list[Sign]",
    came_by: "dict[Sign, Link]",
    floor: "Callable[[Sign], float] | None",
) -> "Iterator[tuple[float, float, Sign]]":
    """The signs that sound links reach, as (cost + floor, cost, sign), the lowest first."""
    costs = dict.fromkeys(sources, 0.0)
    queue = [(0.0, -0.0, order, sign) for order, sign in enumerate(sources)]
    order = len(queue)
    while queue:
        bound, cost, _, sign = heappop(queue)
        cost = -cost  # Of equals the farthest comes first, which ends a guided search soonest.
        if cost > costs[sign]:
            continue
        yield bound, cost, sign
        for action in store.order:
            for link in sign.options[action].links:
                if link.moves and link.cm >= SOUND:
                    outcome, onward = link.outcome, cost + link.ce
                    if onward < costs.get(outcome, INFINITY):
                        costs[outcome] = onward
                        came_by[outcome] = link
                        order += 1
                        bound = onward + floor(outcome) if floor else onward
                        heappush(queue, (bound, -onward, order, outcome))


def find(
    store: "Store",
    sources: "list[Sign]",
    appraise: "Appraisal",
    limit: float = INFINITY,
    floor: "Callable[[Sign], float] | None" = None,
) -> "Generator[None, None, Route]":
    """The route to the target with the lowest score under `limit`, yielding after each sign.

    `appraise(sign, cost of getting there)` gives a score, no lower than that cost plus the sign's
    `floor`, and the option to try there; or no option, if the sign itself is the target.
    """
    came_by = {}  # type: dict[Sign, Link]
    best = None
    for bound, cost, sign in spread(store, sources, came_by, floor):
        if bound >= limit:
            break
        score, option = appraise(sign, cost)
        if score < limit:
            limit, best = score, (sign, option)
        yield
    if best is None:
        return []
    sign, option = best
    route = [] if option is None else [option]
    while sign in came_by:
        route.append(came_by[sign].option)
        sign = came_by[sign].context
    return route[::-1]
