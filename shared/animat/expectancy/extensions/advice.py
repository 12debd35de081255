"""What the caller knows and the agent cannot: signs to avoid, risks, and actions not allowed.

Both presets have it, and it changes nothing until the caller gives some advice.
"""

from math import fsum

from animat.expectancy.extensions.foresight import Foresight
from animat.expectancy.paper.hypotheses import INFINITY, Link, Option, Sign, cost_estimate
from animat.hints import Elements, Iterable


class Advice(Foresight):
    def start(self) -> None:
        super().start()
        self.allowed = []  # type: list[int]  # The actions allowed just now; empty for all.

    def toll(self, option: Option) -> float:
        """The cost of each sign to avoid, times the chance that the option brings it."""
        costs = []
        for elements, cost in self.avoided.items():
            links = [k for k in option.links if set(elements).issubset(k.outcome.elements)]
            at_once = fsum([link.cm for link in links if link.delay == 1])
            costs.append(cost * min(max([at_once] + [link.cm for link in links]), 1.0))
        return fsum(costs)

    def effort(self, option: Option, delay: int = 1) -> float:
        if not (self.avoided or self.risks):
            return super().effort(option, delay)
        elements = option.context.elements  # A risk may name the whole context, or one element.
        risk = max([self.risks.get((e, option.action), 0.0) for e in (elements, *zip(elements))])
        return cost_estimate(super().effort(option, delay) + self.toll(option), 1, 1 - risk)

    def cost_of(self, link: Link) -> float:
        """Eqn. 3, where a toll adds to the action's cost, and a risk lowers Cm."""
        if not (self.avoided or self.risks or self.barred):
            return super().cost_of(link)
        cost = cost_estimate(self.effort(link.option, link.delay), 1, link.cm)
        return INFINITY if link.option in self.barred else cost

    def update_cost(self, link: Link) -> None:
        """One link's Cm may change the toll of all the others."""
        for each in link.option.links if self.avoided else (link,):
            super().update_cost(each)

    def remove_link(self, link: Link) -> None:
        super().remove_link(link)
        if self.avoided:
            self.update_cost(link)

    def _reprice(self, options: "Iterable[Option]") -> None:
        for option in options:
            for link in option.links:
                self.update_cost(link)
        self.version += 1

    def avoid(self, elements: "Elements", cost: float) -> None:
        if cost != self.avoided.get(elements, 0.0):
            self.avoided.pop(elements, None)
            self.avoided.update({elements: cost} if cost else {})
            signs = self.containing.get(elements[0], ())
            self._reprice({link.option for sign in signs for link in sign.incoming})

    def set_risks(self, risks: "dict[tuple[Elements, int], float]") -> None:
        if risks != self.risks:
            moves, self.risks = set(self.risks).union(risks), risks
            self._reprice([s.options[a] for e, a in moves for s in self.containing.get(e[0], ())])
            self.reconsider()

    def allow(self, actions: "list[int]") -> None:
        """Bar the other actions in the present contexts, until the agent next acts in those."""
        self.allowed = actions
        here = {option for sign in self.contexts for option in sign.options}
        barred = self.barred - here | {o for o in here if actions and o.action not in actions}
        if barred != self.barred:
            changed, self.barred, self.planning = barred ^ self.barred, barred, None
            self._reprice(changed)

    def carried(self) -> None:
        """A new trial begins with no bar on what has worked before."""
        super().carried()
        if self.barred:
            lifted = {option for option in self.barred if option.links}
            self.barred = self.barred - lifted
            self._reprice(lifted)

    def random_action(self) -> int:
        """One of the allowed actions with the least toll."""
        if not (self.avoided or self.allowed):
            return super().random_action()
        actions = self.allowed or range(len(self.actions))
        tolls = [fsum([self.toll(sign.options[a]) for sign in self.contexts]) for a in actions]
        safest = [a for a, toll in zip(actions, tolls) if toll < min(tolls) + self.step_cost]
        return safest[int(self.random() * len(safest))]

    def satisfied_goals(self, active: "list[Sign]") -> "tuple[list[str], list[Sign]]":
        """The cause of a sign to avoid is sought as keenly as a goal's."""
        satisfied, reached = super().satisfied_goals(active)
        for elements in sorted(self.avoided) if self.avoided else ():
            if set(elements).issubset(self.present):
                reached += self.signs_showing(elements, active)
        return satisfied, reached
