"""`probe_share`: a wall is tried now and then, in case it has become a short cut.

This is the aim of Sutton's Dyna-Q+ (1990), with no timer to set. A probe that costs c steps, made
every T steps, finds a short cut T / 2 steps late on average. If that would save a share r of all
steps, the two losses are least when T goes as the root of c / r.
"""

from math import fsum, sqrt

from animat.expectancy.extensions.common import endings, way
from animat.expectancy.extensions.curiosity import Curiosity, Errand
from animat.expectancy.paper.hypotheses import INFINITY, Option, Sign
from animat.expectancy.paper.model import Plan
from animat.hints import Any, Job, Work

DOOR_WEIGHT = 4.0  # What has been open before is likelier to open than a wall is.
UNCHARTED = 0.25  # Blind probes have their gains and their budget cut to this.
NEAREST_FIRST = 0.99  # Of two probes on the way, the nearer is made first.
EARLY = 0.6  # Once out probing, the agent also makes the probes that are this near to being due.
SETTLING_RUNS = 2  # A new route is run this often before its walls are probed.
SURVEYS_KEPT = 8


class Probing(Curiosity):
    def remove_signs(self, signs: "list[Sign]") -> None:
        super().remove_signs(signs)
        if signs:
            self.errand.notes.pop("surveys", None)

    def improve(self, errand: Errand, plan: Plan) -> "Work":
        yield from super().improve(errand, plan)
        if errand.route or self.risks or plan.goal is None:
            return
        surveys = errand.notes.get("surveys", {})
        gaps, effort, basis, made, due = surveys.get(plan.goal.name, (None, 0.0, None, 0, 0.0))
        basis_now = self.version, self.contexts[0].key
        outdated = basis != basis_now and self.now - made >= len(self.signs)
        if errand.setting_out and (gaps is None or outdated):
            (gaps, effort), basis, made = (yield from self._survey(plan)), basis_now, self.now
            due = self.now + min(SETTLING_RUNS * plan.cost / self.step_cost, len(self.signs) - 1)
        elif gaps is None or self.now < due:
            return
        # The world is expected to change about once in a time as long as the agent's life so far.
        pace = max(sqrt(2.0 * self.now * len(gaps)), effort / self.settings.probe_share)
        if errand.setting_out and self.now >= due:
            due = 1e15
            for options, gain, detour in gaps:
                due = min(due, max([o.last_tried for o in options]) + pace * sqrt(detour / gain))
                yield
        if self.now >= due:
            errand.route, errand.reason = (yield from self._probe(gaps, pace, plan)), "probe"
        errand.notes["surveys"] = surveys = dict(surveys if len(surveys) < SURVEYS_KEPT else {})
        surveys[plan.goal.name] = gaps, effort, basis, made, due

    def _probe(self, gaps: "list[Any]", pace: float, plan: Plan) -> "Job[list[Option]]":
        """The way to the nearest probe that is worth its detour from here."""
        assert plan.policy
        values, seeds, step = plan.policy.values, plan.policy.seeds, self.step_cost
        worth = {}  # type: dict[Option, float]  # The longest detour that each is worth by now.
        for options, gain, _ in gaps:
            waited = (self.now - max([option.last_tried for option in options])) / (pace * EARLY)
            if waited * waited * gain >= 1:
                worth.update(dict.fromkeys(options, waited * waited * gain * step))
            yield

        def floor(sign: Sign) -> float:
            return values.get(sign, INFINITY) * NEAREST_FIRST

        def appraise(sign: Sign, cost: float) -> "tuple[float, Option | None]":
            detour = cost + step + values.get(sign, INFINITY) - plan.cost
            for option in sign.options if sign not in seeds and not endings(sign) else ():
                if option in worth and detour <= worth[option] and option not in self.barred:
                    return cost + floor(sign), option
            return INFINITY, None

        if not worth:
            return []
        return (yield from self.find(appraise, plan.cost + max(worth.values()), floor))

    def _survey(self, plan: Plan) -> "Job[tuple[list[Any], float]]":
        """Every wall that would shorten the way to the goal, and the effort of probing them all."""
        assert plan.policy
        values, step, near = plan.policy.values, self.step_cost, []
        costs = {}  # type: dict[Sign, float]
        for _, cost, sign in self.reach({}):
            if cost >= plan.cost:
                break
            costs[sign] = cost
            if values.get(sign) and not (endings(sign) or sign.depth):
                near.append(sign)
            yield
        gaps, covered, blind = [], set(), False  # type: list[Any], set[Option], bool
        for sign in near:
            for option in sign.options:
                if way(option) or option in covered:
                    continue
                yield
                onward = self.if_open(option, plan.policy)
                weight = DOOR_WEIGHT if any(link.moves for link in option.links) else 1.0
                if onward is None:
                    onward, weight, blind = step, UNCHARTED, True
                saving = plan.cost - costs[sign] - onward
                if saving >= step:
                    twins = self.twins(option)
                    shut = weight == DOOR_WEIGHT or not any(map(way, twins))
                    options = [option, *[o for o in twins if shut and o != option and not way(o)]]
                    covered.update(options)
                    ends = [o.context for o in options]
                    around = min([costs.get(s, INFINITY) + values.get(s, INFINITY) for s in ends])
                    detour = 1 + max(0.0, around - plan.cost) / step
                    gaps.append((options, weight * saving / plan.cost, detour))
        effort = fsum([sqrt(gain * detour) for _, gain, detour in gaps])
        return gaps, effort / UNCHARTED if blind else effort
