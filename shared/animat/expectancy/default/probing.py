"""A wall is tried now and then, in case it has become a short cut.

This is the aim of Sutton's Dyna-Q+ (1990), with no timer to set. A probe that costs c steps, made
every T steps, finds a short cut T / 2 steps late on average. If that would save a share r of all
steps, the two losses are least when T goes as the root of c / r.
"""

from math import fsum, sqrt

from animat.expectancy.default.search import Search
from animat.expectancy.goals import Plan
from animat.expectancy.hypotheses import INFINITY, Option, Sign
from animat.hints import Any, Job

DOOR_WEIGHT = 4.0  # What has been open before is likelier to open than a wall is.
UNCHARTED = 0.25  # Blind probes have their gains and their budget cut to this.
NEAREST_FIRST = 0.99  # Of two probes on the way, the nearer is made first.
EARLY = 0.6  # Once out probing, the agent also makes the probes that are this near to being due.
SETTLING_RUNS = 2  # A new route is run this often before its walls are probed.
SURVEYS_KEPT = 8


def probe(errand: "Any", plan: Plan, search: Search) -> "Job[list[Option]]":
    """The way to a probe, if one is due. The errand keeps a survey of the walls for each goal."""
    network, goal = search.costs.network, plan.policy.goal
    now, here = network.now, (network.version, search.here.key)
    gaps, effort, basis, made, due = errand.surveys.get(goal, (None, 0.0, None, 0, 0.0))
    if errand.setting_out and (
        gaps is None or (basis != here and now - made >= len(network.signs))
    ):
        (gaps, effort), basis, made = (yield from _survey(plan, search)), here, now
        due = now + min(SETTLING_RUNS * plan.cost / search.step, len(network.signs) - 1)
    elif gaps is None or now < due:
        return []
    # The world is expected to change about once in a time as long as the agent's life so far.
    pace = max(sqrt(2.0 * now * len(gaps)), effort / network.settings.probe_share)
    if errand.setting_out and now >= due:
        due = 1e15
        for options, gain, detour in gaps:
            due = min(due, max([o.last_tried for o in options]) + pace * sqrt(detour / gain))
            yield
    errand.surveys = dict(errand.surveys if len(errand.surveys) < SURVEYS_KEPT else {})
    errand.surveys[goal] = gaps, effort, basis, made, due
    return (yield from _nearest(gaps, pace, plan, search)) if now >= due else []


def _nearest(gaps: "list[Any]", pace: float, plan: Plan, search: Search) -> "Job[list[Option]]":
    """The way to the nearest probe that is worth its detour from here."""
    values, now = plan.policy.values, search.costs.network.now
    worth = {}  # type: dict[Option, float]  # The longest detour that each is worth by now.
    for options, gain, _ in gaps:
        waited = (now - max([option.last_tried for option in options])) / (pace * EARLY)
        if waited * waited * gain >= 1:
            worth.update(dict.fromkeys(options, waited * waited * gain * search.step))
        yield

    def floor(sign: Sign) -> float:
        return values.get(sign, INFINITY) * NEAREST_FIRST  # type: ignore[no-any-return]

    def appraise(sign: Sign, cost: float) -> "tuple[float, Option | None]":
        detour = cost + search.step + values.get(sign, INFINITY) - plan.cost
        for option in sign.options if values.get(sign) and "endings" not in sign.marks else ():
            if detour <= worth.get(option, -INFINITY) and option not in search.costs.network.barred:
                return cost + floor(sign), option
        return INFINITY, None

    return (
        (yield from search.find(appraise, plan.cost + max(worth.values()), floor)) if worth else []
    )


def _survey(plan: Plan, search: Search) -> "Job[tuple[list[Any], float]]":
    """Every wall that would shorten the way to the goal, and the effort of probing them all."""
    values, step, near = plan.policy.values, search.step, []
    costs = {}  # type: dict[Sign, float]
    for _, cost, sign in search.reach({}):
        if cost >= plan.cost:
            break
        costs[sign] = cost
        if values.get(sign) and not ("endings" in sign.marks or sign.notes):
            near.append(sign)
        yield
    gaps, covered, blind = [], set(), False  # type: list[Any], set[Option], bool
    for option in [option for sign in near for option in sign.options]:
        if option.way() or option in covered:
            continue
        yield
        onward = search.if_open(option, plan.policy)
        weight = DOOR_WEIGHT if any(link.moves for link in option.links) else 1.0
        if onward is None:
            onward, weight, blind = step, UNCHARTED, True
        saving = plan.cost - costs[option.context] - onward
        if saving >= step:
            twins = search.chart.approaches(option.context, option.action)
            shut = weight == DOOR_WEIGHT or not any(twin.way() for twin in twins)
            options = [option, *[o for o in twins if shut and o != option and not o.way()]]
            covered.update(options)
            ends = [o.context for o in options]
            around = min([costs.get(s, INFINITY) + values.get(s, INFINITY) for s in ends])
            detour = 1 + max(0.0, around - plan.cost) / step
            gaps.append((options, weight * saving / plan.cost, detour))
    effort = fsum([sqrt(gain * detour) for _, gain, detour in gaps])
    return gaps, effort / UNCHARTED if blind else effort
