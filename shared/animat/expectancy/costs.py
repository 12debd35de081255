"""What an attempt costs: effort and fatigue (Witkowski, section 5.1), and what the caller adds."""

from math import fsum

from animat.expectancy.hypotheses import INFINITY, Link, Option, Sign
from animat.expectancy.network import Network
from animat.hints import Elements, Iterable

HIGHEST_COST = 1e12  # Above any Ω, and low enough that adding a step to it still changes it.


def cost_estimate(effort: float, cm: float) -> float:
    """Eqn. 3, the cost of the attempts that a link needs on average: action cost × fm / Cm."""
    return effort / cm if cm * HIGHEST_COST > effort else HIGHEST_COST


class Costs:
    def __init__(self, network: Network, of_actions: "list[float]") -> None:
        self.network = network
        self.of_actions = of_actions
        self.fatigue = {}  # type: dict[int, float]  # fm, of the actions where it is above 1.
        self.avoided = {}  # type: dict[Elements, float]  # The cost of meeting each.
        self.wanted = {}  # type: dict[Elements, float]  # The worth of meeting each.
        self.risks = {}  # type: dict[tuple[Elements, int], float]  # Each move's chance to fail.
        self.allowed = []  # type: list[int]  # The actions allowed just now; empty for all.
        self.plain = True  # An attempt costs what its action does.

    def toll(self, option: Option) -> float:
        """The cost of each sign to avoid, times the chance that the option brings it."""
        return fsum([cost * _chance(option, sign) for sign, cost in self.avoided.items()])

    def gain(self, link: Link) -> float:
        """What a link's outcome is worth: its reward, and the wanted signs in it."""
        if not self.wanted:
            return link.reward
        return fsum([link.reward] + [w for sign, w in self.wanted.items() if link.brings(sign)])

    def effort(self, option: Option, delay: int = 1) -> float:
        """The cost of one attempt. A toll adds to it, and a risk counts as Cm does in eqn. 3."""
        action, elements = option.action, option.context.elements
        effort = self.of_actions[action] * delay
        if self.plain:
            return effort
        if option in self.network.barred:
            return INFINITY
        effort = effort * self.fatigue.get(action, 1) + (self.toll(option) if self.avoided else 0)
        risk = self.risks.get((elements, action), 0.0)
        for element in elements if self.risks and elements[1:] else ():  # A risk may name just one.
            risk = max(risk, self.risks.get(((element,), action), 0.0))
        return cost_estimate(effort, 1 - risk) if risk else effort

    def of_link(self, link: Link) -> float:
        """Ce. Each step of a delay costs what the action does."""
        if self.plain and link.cm > 0.001:  # As nearly always.
            return self.of_actions[link.option.action] * link.delay / link.cm
        effort = self.effort(link.option, link.delay)
        return effort if link.cm == 1 or effort == INFINITY else cost_estimate(effort, link.cm)

    def tire(self, action: "int | None", steps: int = 1) -> None:
        """The action that is made tires by FIR. The others recover by FRR for each step."""
        settings = self.network.settings
        fatigue = {a: fm - steps * settings.fatigue_recovery for a, fm in self.fatigue.items()}
        if action is not None:
            fatigue[action] = self.fatigue.get(action, 1.0) + settings.fatigue_increment
        self.set_fatigue(fatigue)

    def set_fatigue(self, fatigue: "dict[int, float]") -> None:
        fatigue = {action: level for action, level in fatigue.items() if level > 1}
        if fatigue != self.fatigue:
            self.fatigue, expected = fatigue, self.network.expected
            self.network.drop_maps()
            self.network.expected = expected  # It is mended, as this comes at every step.
            self.refresh(self.network.signs.values() if expected else ())

    def set_worth(self, table: "dict[Elements, float]", sign: "Elements", worth: float) -> None:
        """`table` is `avoided` or `wanted`."""
        if table.pop(sign, 0.0) != worth:
            self.network.drop_maps()
        table.update({sign: worth} if worth else {})
        self.refresh(())

    def set_risks(self, risks: "dict[tuple[Elements, int], float]") -> None:
        moves, self.risks = set(self.risks).union(risks), risks
        self.refresh([s for e, _ in moves for s in self.network.containing.get(e[0], ())])

    def allow(self, actions: "list[int]", contexts: "list[Sign]") -> bool:
        """Bar the other actions here, until the agent next acts here. True if that is a change."""
        self.allowed, before = actions, self.network.barred
        here = {option for sign in contexts for option in sign.options}
        self.network.barred = before - here | {
            o for o in here if actions and o.action not in actions
        }
        self.refresh([option.context for option in before ^ self.network.barred])
        return before != self.network.barred

    def lift_bars(self) -> None:
        """A new trial begins with no bar on what has worked before."""
        if self.network.barred:
            lifted = {option for option in self.network.barred if any(k.hits for k in option.links)}
            self.network.barred = self.network.barred - lifted
            self.refresh([option.context for option in lifted])

    def safest(self, contexts: "list[Sign]") -> "list[int]":
        """The allowed actions with the least toll."""
        actions = self.allowed or range(len(self.of_actions))
        if not self.avoided:
            return list(actions)
        tolls = [fsum([self.toll(sign.options[a]) for sign in contexts]) for a in actions]
        return [a for a, toll in zip(actions, tolls) if toll < min(tolls) + min(self.of_actions)]

    def refresh(self, signs: "Iterable[Sign]") -> None:
        self.plain = not (self.fatigue or self.avoided or self.risks or self.network.barred)
        for sign in signs:
            self.network.disturb(sign)
            self.network.version += 1


def _chance(option: Option, elements: "Elements") -> float:
    links = [link for link in option.links if link.brings(elements)]
    at_once = fsum([link.cm for link in links if link.delay == 1])
    return min(max([at_once] + [link.cm for link in links]), 1.0)
