"""The expected cost (Bellman, 1957), where a goal, a toll, a risk and a reward are all terms.

    V(sign) = the least, over its options, of  effort + Σ Cm × (V(outcome) - gain)

While each option has one way to go and nothing pays, that is the policy map's Pv, and there is
nothing to do here. Otherwise V is mended a little at each step, starting from Pv.
"""

from animat.expectancy.costs import Costs
from animat.expectancy.default.counts import Counts
from animat.expectancy.goals import Plan
from animat.expectancy.hypotheses import INFINITY, Link, Option, Sign
from animat.expectancy.policy_map import PolicyMap
from animat.hints import Elements, Work

LOST = 1000  # A trial that ends without the goal costs as much as this many of the dearest action.
DISCOUNT = 0.97  # What comes after a gain counts for this much, and so does each step with no goal.
BACKUPS_A_STEP = 16
BACKUPS_FOR_NEWS = 200  # After an option's first try; half as many after its second, and so on.
HOPE = 0.95  # An unseen outcome is hoped to cost this share of the best one that is near.
OPTIMISM = 3.0  # The odds of an unseen outcome are taken to be this many times what they are.


class Expected:
    """V for one goal, or for none. A plan works on a copy."""

    def __init__(self, goal: "Elements", hopeful: bool, signs: "set[Sign]") -> None:
        self.goal = goal
        self.hopeful = hopeful  # Chance is so common that hope takes the place of the explorer.
        self.values = {}  # type: dict[Sign, float]
        self.stale = signs
        self.credit = 100.0 * len(signs)  # The backups that can be afforded now.


class Planner:
    def __init__(self, costs: Costs, counts: Counts) -> None:
        self.network, self.costs, self.counts = costs.network, costs, counts

    @property
    def pays(self) -> bool:
        return self.counts.rewarded or bool(self.costs.wanted)

    def tried(self, option: Option) -> None:
        if self.network.expected:
            self.network.expected.stale.add(option.context)
            self.network.expected.credit += BACKUPS_A_STEP + BACKUPS_FOR_NEWS // (option.tries or 1)

    def choose(self, plan: Plan, here: Sign, order: "list[int]") -> "Work":
        """Take the option with the least expected cost. In a rest, only what pays is sought."""
        policy = plan.policy if plan.goal and not plan.goal.resting else None
        if policy or self.pays:
            expected = plan.expected = self._begin(policy.goal if policy else ())
            expected.stale.add(here)
            yield from self.mend(expected, policy)
            prices = plan.prices = self.prices(here, expected, policy)
            option = here.options[min(order, key=prices.__getitem__)]
            if min(prices) < INFINITY and (policy or any(prices)):
                known = option.links and (policy is None or policy.best([option])[0])
                plan.option = option
                plan.link = max(option.links, key=lambda k: (not k.idle, k.cm), default=None)
                plan.reason = ("route" if policy else "reward") if known else "untried"

    def best_links(self, policy: PolicyMap) -> "dict[Sign, Link | None]":
        """The link that it would follow from each sign of a map."""
        expected, links = Expected(policy.goal, False, set(self.network.signs.values())), {}
        list(self.mend(expected, policy))
        for sign in policy.values:
            prices = self.prices(sign, expected, policy)
            links[sign] = policy.best([sign.options[prices.index(min(prices))]])[0]
        return links

    def _begin(self, goal: "Elements") -> Expected:
        old, signs = self.network.expected, self.network.signs
        curious = self.network.settings.curious and not self.costs.risks
        hopeful = curious and len(self.counts.forks) * 10 > len(signs)
        if old is None or (old.goal, old.hopeful) != (goal, hopeful):
            return Expected(goal, hopeful, set(signs.values()))
        expected = Expected(goal, hopeful, set(old.stale))
        expected.values, expected.credit = dict(old.values), old.credit
        return expected

    def mend(self, expected: Expected, policy: "PolicyMap | None") -> "Work":
        """Value iteration, the cheapest first, over the signs that a change has reached."""
        values, stale, pv = expected.values, expected.stale, policy.values if policy else {}
        lost, step = LOST * max(self.costs.of_actions), min(self.costs.of_actions)
        while 0 < len(stale) <= expected.credit:
            signs = sorted(stale, key=lambda s: (values.get(s, pv.get(s, INFINITY)), s.key))
            expected.credit -= len(signs)
            yield from [None] * (len(signs) // 20)
            for sign in signs:
                stale.discard(sign)
                old, new = values.get(sign, pv.get(sign, 0.0)), 0.0
                if not (policy and sign.has(policy.goal)):
                    new = min(self.prices(sign, expected, policy))
                if policy:
                    new = min(new, lost + pv.get(sign, 0.0))
                elif new == INFINITY:
                    new = 0.0
                changed = abs(new - old) > min(0.2 * step, (0.01 if policy else 0.002) * abs(new))
                values[sign] = new if changed else old
                if changed:
                    stale.update([link.context for link in sign.incoming if link.moves])
                yield from (None, None, None)  # A backup is worth three of the policy map's steps.
        expected.credit = min(expected.credit, len(stale) + BACKUPS_FOR_NEWS)

    def prices(self, sign: Sign, expected: Expected, policy: "PolicyMap | None") -> "list[float]":
        """The expected cost by each of a sign's options."""
        values, pv, pays = expected.values, policy.values if policy else {}, self.pays
        if "endings" in sign.marks or (policy and not (expected.hopeful or pays or sign in pv)):
            return [INFINITY] * len(sign.options)
        # Each link's cost, and the share of this sign's own cost that comes back with it.
        terms = {}  # type: dict[Link, tuple[float, float]]
        for link in [link for option in sign.options for link in option.links]:
            gain = self.costs.gain(link) if pays and link.option not in self.network.spent else 0.0
            share = DISCOUNT if gain > 0 or not policy else 1.0
            if policy and link.prizes and policy.is_met_by(link):
                terms[link] = -gain, 0.0
            elif link.moves:
                value = values[link.outcome] if link.outcome in values else pv.get(link.outcome, 0)
                terms[link] = share * value - gain, 0.0
            else:
                terms[link] = -gain, share
        near = min(
            [cost for k, (cost, back) in terms.items() if k.cm > 0.01 and not back], default=0.0
        )
        if policy:
            hope = HOPE * near if sign in pv else 0.0
        else:
            ends = [sign] + [link.outcome for link in terms]
            hope = DISCOUNT * min([values.get(end, 0.0) for end in ends]) - self._best_gain()
        free = 0.0 if policy else min(self.costs.of_actions)  # With no goal, time passes anyway.
        hazard = min(self.counts.cut_short / (self.network.now + 100), 0.1) if policy else 0.0
        lost = LOST * max(self.costs.of_actions)  # The hazard is that a step is the trial's last.
        odds, prices = OPTIMISM * self.counts.variety * expected.hopeful, []
        if expected.hopeful and not self.counts.forks.isdisjoint(sign.options):
            odds = max(odds, 1.0 if sign.notes else OPTIMISM)  # One with a past is mostly known.
        shared = self.counts.shared(sign)
        walls = {o.action: o.tries for o in shared if o.stays == o.tries}
        for option in sign.options:
            bumps = walls.get(option.action, 0)
            unseen, cost, back = self._unseen(option, odds, bumps), 0.0, 0.0
            for link in option.links:
                cost += link.cm * terms[link][0]
                back += link.cm * (terms[link][1] - 1)
            leaves = unseen - (1 - unseen) * back
            if leaves > 1e-12:
                effort = self.costs.effort(option) - free + hazard * lost
                cost, leaves = cost * (1 - hazard), leaves + (1 - leaves) * hazard
                best = hope
                if not (option.links or bumps):
                    best = min(hope, 0.0) + self.counts.danger * bool(policy)
                    if shared and sign in pv:  # It may go where it does from a look-alike.
                        ends = self._ends_of_like(option)
                        best = min([pv[end] for end in ends if end in pv], default=best)
                prices.append((effort + (1 - unseen) * cost + unseen * best) / leaves)
            else:
                prices.append(INFINITY)
        return prices

    def _ends_of_like(self, option: Option) -> "list[Sign]":
        alike = [form.options[option.action] for form in self.network.forms(option.context)]
        return [link.outcome for each in alike for link in each.links if link.moves]

    def _best_gain(self) -> float:
        return max([self.counts.best_reward, *self.costs.wanted.values()])

    def _unseen(self, option: Option, odds: float, bumps: int) -> float:
        """The chance of an outcome that has never been seen, which may be a good one."""
        if not odds and self.network.settings.curious and option in self.counts.forks:
            odds = OPTIMISM
        if not odds:
            return 0.0
        tries = least = max(sum([link.hits or 1.0 for link in option.links]), bumps)
        for link in option.links:
            if link.cm * tries < link.hits / 2:  # It is shut.
                least = min(least, link.failures)
        return odds / (odds + least)
