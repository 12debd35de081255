"""`weigh_outcomes`: choosing by the cost expected over all its outcomes (Bellman, 1957).

Eqn. 4 takes a failed attempt to leave the animat where it was. That is exact while each action has
one way to go, so this extension sleeps until one has two. It then counts where a failure lands, a
dead end, and the chance that the trial is cut short. Extinction still goes by the paper's Pv.
"""

from animat.expectancy.extensions.common import DEAD_END, Extended, endings, way
from animat.expectancy.paper.hypotheses import INFINITY, Link, Option, Sign
from animat.expectancy.paper.model import Plan
from animat.expectancy.paper.policy_map import PolicyMap
from animat.hints import Iterable, Iterator, Work

LOST = 1000  # A trial that ends without the goal costs as much as this many of the dearest action.
BACKUPS_A_STEP = 16
BACKUPS_FOR_NEWS = 200  # After an action's first try; half as many after its second, and so on.
HOPE = 0.95  # An unseen outcome is hoped to cost this share of the best one that is near.
OPTIMISM = 3.0  # The odds of an unseen outcome are taken to be this many times what they are.


class Values:
    """The expected cost from each sign to one goal. A plan works on a copy."""

    def __init__(self, goal: str, signs: "set[Sign]") -> None:
        self.goal = goal
        self.costs = {}  # type: dict[Sign, float]
        self.pending = signs  # Those whose cost may be out of date.
        self.credit = 20.0 * len(signs)  # The backups that can be afforded now.
        self.curious = self.hopeful = False


class ExpectedCost(Extended):
    def start(self) -> None:
        super().start()
        self.values = None  # type: Values | None
        self.cut_short = 0  # Trials that ended on the way to a goal, and not in a dead end.

    def carried(self) -> None:
        if self.goals and any(option.tries for sign in self.contexts for option in sign.options):
            self.cut_short += 1
        self._disturb(self.contexts, 1)
        super().carried()

    def _disturb(self, signs: "list[Sign]", tries: int) -> None:
        if self.values is not None:
            self.values.pending.update(signs)
            self.values.credit += BACKUPS_A_STEP + BACKUPS_FOR_NEWS // max(tries, 1)

    def note_trial(self, taken: "list[Option]", active: "list[Sign]") -> None:
        super().note_trial(taken, active)
        if self.values is not None and taken:
            self._disturb([taken[0].context], taken[0].tries)

    def update_cost(self, link: Link) -> None:
        ce = link.ce
        super().update_cost(link)
        if self.values is not None and link.ce != ce and (link.moves or self.avoided):
            self.values.pending.add(link.context)
            shut = link.ce > 4 * ce and link.failures != 1 and not way(link.option)
            if shut and link.option not in self.branching:
                self.values = None  # To begin again from Pv is quicker than to count up.

    def remove_link(self, link: Link) -> None:
        super().remove_link(link)
        self._disturb([link.context], BACKUPS_FOR_NEWS)

    def remove_signs(self, signs: "list[Sign]") -> None:
        super().remove_signs(signs)
        self.values = None if signs else self.values

    def choose(self, plan: Plan) -> "Iterable[None]":
        if self.branching and plan.goal and not plan.goal.resting and len(self.contexts) == 1:
            return self._choose(plan)
        return super().choose(plan)

    def _choose(self, plan: Plan) -> "Work":
        assert plan.goal and plan.policy
        here, old = self.contexts[0], self.values
        # Where chance is common a route cannot be kept to, so hope takes the place of curiosity.
        curious = self.settings.curious and not self.risks
        hopeful = curious and len(self.branching) * 10 > len(self.signs) - len(self.incidental)
        if old is None or old.goal != plan.goal.name or old.hopeful != hopeful:
            values = Values(plan.goal.name, set(self.signs.values()))
        else:
            values = Values(old.goal, old.pending | {here})
            values.costs, values.credit = dict(old.costs), old.credit
        plan.values, values.curious, values.hopeful = values, curious, hopeful
        yield from self._back_up(values, plan.policy)
        if not hopeful:
            yield from super().choose(plan)
        if hopeful or plan.reason == "route":
            cost, option = self._best(here, values, plan.policy)
            if option is not None and cost < INFINITY:
                known = plan.policy.policy_value([option])[0]
                likeliest = max(option.links, key=lambda k: (k.moves, k.cm), default=None)
                plan.option, plan.link = option, likeliest if option in self.branching else known
                plan.reason = "route" if known and option.tries else "untried"

    def perform(self, plan: Plan) -> int:
        self.values = plan.values or self.values
        return super().perform(plan)

    def _back_up(self, values: Values, policy: "PolicyMap") -> "Work":
        """Value iteration, nearest the goal first, over the signs that a change has reached."""
        costs, lost = values.costs, LOST * max(self.costs)
        while 0 < len(values.pending) <= values.credit:
            signs = sorted(values.pending, key=lambda s: (policy.values.get(s, INFINITY), s.key))
            values.credit -= len(signs)
            for sign in signs:
                values.pending.discard(sign)
                if sign in policy.seeds or sign.aside:
                    continue
                pv = policy.values.get(sign, 0.0)
                old, new = costs.get(sign, pv), min(self._best(sign, values, policy)[0], lost + pv)
                if abs(new - old) > min(0.2 * self.step_cost, 0.01 * new):
                    costs[sign] = new
                    values.pending.update([k.context for k in sign.incoming if k.moves])
                else:
                    costs[sign] = old
                yield
        values.credit = min(values.credit, len(values.pending) + BACKUPS_FOR_NEWS)

    def _best(
        self, sign: Sign, values: Values, policy: "PolicyMap"
    ) -> "tuple[float, Option | None]":
        best, lowest = None, INFINITY
        dead_end = endings(sign) >= (1 if policy.values else DEAD_END)
        if not dead_end and (values.hopeful or sign in policy.values):
            for cost, option in self._prices(sign, values, policy):
                if cost < lowest:
                    best, lowest = option, cost
        return lowest, best

    def _prices(
        self, sign: Sign, values: Values, policy: "PolicyMap"
    ) -> "Iterator[tuple[float, Option]]":
        """Each option's expected cost to the goal. An attempt that changes nothing is repeated."""
        costs, first, lost = values.costs, policy.values, LOST * max(self.costs)
        hazard = min(self.cut_short / (self.now + 100), 0.1)  # That a step is the trial's last.
        variety = OPTIMISM * self.variety if values.hopeful else 0.0
        if variety and not self.branching.isdisjoint(sign.options):
            variety = 1.0 if sign.depth else OPTIMISM  # A sign with a past is mostly known already.
        hope = 0.0
        if values.curious and sign in first:
            near = [costs.get(k.outcome, 0.0) for o in sign.options for k in o.links if k.moves]
            hope = HOPE * min(near, default=0.0)
        for option in sign.options:
            if option in self.barred:
                continue
            moved = onward = arrives = 0.0
            tries, best = option.tries or len(option.links), hope
            direct, counted = INFINITY, values.hopeful or option in self.branching
            for link in option.links:
                outcome = link.outcome
                if link.moves:
                    chance = link.cm
                    if counted and link.hits:  # Cm is rounded. Unless eqn. 2 has cut it, be exact.
                        share = link.hits / (link.hits + link.misses + link.failures)
                        if share < 2 * chance:
                            chance = share
                        else:
                            tries = min(tries, link.failures)
                    moved += chance
                    cost = costs[outcome] if outcome in costs else first.get(outcome, 0.0)
                    onward += chance * cost
                elif link.delay > 1:
                    direct = min(direct, link.ce + costs.get(outcome, first.get(outcome, INFINITY)))
                elif outcome in policy.seeds:
                    arrives = max(arrives, link.cm)
            if moved > 1:
                moved, onward = 1.0, onward / moved
            if sign.depth and not moved:
                general = self.general(option)
                tries = general.tries if general.stays == general.tries else tries
            if not tries:
                forms = self.containing[sign.elements[0]] if sign.depth and sign in first else ()
                ends = [k.outcome for s in forms for k in s.options[option.action].links if k.moves]
                best = min([first[end] for end in ends if end in first], default=0.0)
            # The chance of an outcome that has never been seen, which may be a good one.
            odds = variety or OPTIMISM * (values.curious and option in self.branching)
            unseen = odds / (tries + odds) if odds else 0.0
            going_on = (1 - unseen) * (1 - arrives) * (1 - hazard)
            leaves = 1 - going_on * (1 - moved)
            cost = self.effort(option) + hazard * lost + going_on * onward + unseen * best
            yield min(cost / leaves if leaves > hazard + 1e-12 else INFINITY, direct), option

    def price(self, option: Option, plan: Plan) -> float:
        if plan.values is None or plan.policy is None or plan.values.hopeful:
            return super().price(option, plan)
        prices = self._prices(option.context, plan.values, plan.policy)
        return min([cost for cost, each in prices if each is option], default=INFINITY)

    def best_links(self, policy: "PolicyMap") -> "dict[Sign, Link | None]":
        links = super().best_links(policy)
        if self.branching and self.settings.one_situation:
            values = Values("", set(self.signs.values()))
            values.credit *= 25
            for _ in self._back_up(values, policy):
                pass
            for sign in links:
                option = self._best(sign, values, policy)[1]
                if option is not None and sign not in policy.seeds:
                    links[sign] = policy.policy_value([option])[0]
        return links
