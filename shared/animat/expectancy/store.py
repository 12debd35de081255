"""The μ-hypothesis store: every sign and link, their costs (eqn. 3) and their removal."""

from animat.expectancy.network import SOUND, Link, Sign, escape
from animat.expectancy.policy_map import PolicyMap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from types import SimpleNamespace

    from animat.expectancy.network import Option

HIGHEST_COST = 1e12  # Above any Ω, and low enough that adding a step to it still tells.
MAPS_KEPT = 3


class Store:
    """Every change goes through here, so that policy maps and records hear of it."""

    def __init__(self, costs: "list[tuple[str, float]]", settings: "SimpleNamespace") -> None:
        self.settings = settings
        self.actions = [name for name, _ in costs]
        self.action_keys = [escape(name) for name in self.actions]
        self.costs = [cost for _, cost in costs]
        self.order = list(range(len(costs)))  # In which exploring takes actions that tie.
        self.step_cost = min(self.costs)
        self.fatigue = [1.0] * len(costs)
        self.tired = False
        self.risks = {}  # type: dict[Option, float]  # The chance that each fails just now.
        self.signs = {}  # type: dict[str, Sign]
        self.containing = {}  # type: dict[str, list[Sign]]
        self.link_count = 0
        self.slip_rate = 0.0  # How often a move that can be made changes nothing.
        self.now = 0  # Steps taken.
        self.version = 0  # Rises whenever a way opens or closes.
        self.changed = set()  # type: set[Option | Sign]
        self.copied = False  # Someone has records, and needs to hear of those that go.
        self.full = False  # The cap has been reached since useless links were last removed.
        self.removals = False  # Signs have left, and others may still refer to them.
        self._maps = []  # type: list[PolicyMap]
        self._serial = 0

    def sign(self, key: str) -> Sign:
        """The sign with this key, made if it is novel."""
        sign = self.signs.get(key)
        if sign is None:
            self._serial += 1
            self.full = self.full or len(self.signs) > 2 * self.settings.max_links
            sign = self.signs[key] = Sign(key, self._serial, len(self.actions))
            for element in sign.elements:
                self.containing.setdefault(element, []).append(sign)
            self.changed.add(sign)
            for policy in self._maps:
                policy.offer(sign)
        return sign

    def general(self, option: "Option") -> "Option":
        """The same action in the same sign, whatever its past."""
        context = option.context
        return self.signs.get(context.key.partition("<")[0], context).options[option.action]

    def holds(self, sign: Sign) -> bool:
        return self.signs.get(sign.key) is sign

    def sorted_signs(self) -> "list[Sign]":
        return [self.signs[key] for key in sorted(self.signs)]

    def links(self) -> "list[Link]":
        signs = self.sorted_signs()
        return [link for sign in signs for option in sign.options for link in option.links]

    def policy_map(self, goal: "tuple[str, ...]") -> PolicyMap:
        """The map for a goal. The last few are kept, as an animat tends to alternate."""
        for policy in self._maps:
            if policy.goal == goal:
                return policy
        policy = PolicyMap(goal, self.containing.get(goal[0], ()))
        self._maps = [policy, *self._maps[: MAPS_KEPT - 1]]
        return policy

    def add_link(self, option: "Option", outcome: Sign, delay: int, cm: float) -> Link:
        link = Link(option, outcome, delay, cm)
        option.links.append(link)
        outcome.incoming.append(link)
        self.link_count += 1
        if self.link_count >= self.settings.max_links:
            self.full = True
        if link.moves:
            self.version += 1
            if len(option.links) > 1 and option.varies():
                link.context.chancy = True
        self.changed.add(option)
        self.estimate_cost(link)
        return link

    def copy_link(self, link: Link, option: "Option", outcome: Sign) -> None:
        """Give what a link has learned to another pair of ends, unless they have their own."""
        if option.link_to(outcome, link.delay) is None:
            copy = self.add_link(option, outcome, link.delay, link.cm)
            copy.hits, copy.misses, copy.failures = link.hits, link.misses, link.failures
            copy.guessed, copy.proven = link.guessed, link.proven

    def set_corroboration(self, link: Link, cm: float) -> None:
        if link.moves and (cm >= SOUND) != (link.cm >= SOUND):
            self.version += 1
        link.cm = cm
        self.changed.add(link.option)
        self.estimate_cost(link)

    def estimate_cost(self, link: Link) -> None:
        """Eqn. 3. Each step of a delay costs what the action does, and a risk lowers the odds."""
        action, chance = link.option.action, link.cm
        effort = self.costs[action] * self.fatigue[action] * link.delay
        if self.risks:
            chance *= 1.0 - self.risks.get(link.option, 0.0)
        ce = effort / chance if chance * HIGHEST_COST > effort else HIGHEST_COST
        if ce != link.ce:
            link.ce = ce
            if self._maps and link.outcome is not link.context:
                for policy in self._maps:
                    policy.stale.add(link.context)

    def set_risks(self, risks: "dict[Option, float]") -> None:
        changed = set(self.risks).union(risks)
        self.risks = risks
        for option in changed:
            for link in option.links:
                self.estimate_cost(link)

    def tire(self, action: int) -> None:
        """The action that is made tires by FIR, and the others recover by FRR (section 5.1)."""
        fatigue = self.rested(1)
        fatigue[action] = self.fatigue[action] + self.settings.fatigue_increment
        self.set_fatigue(fatigue)

    def rested(self, steps: int) -> "list[float]":
        """What the fatigue measures fall to in that many steps of disuse."""
        return [max(1.0, level - steps * self.settings.fatigue_recovery) for level in self.fatigue]

    def set_fatigue(self, fatigue: "list[float]") -> None:
        if fatigue != self.fatigue:
            self.fatigue = fatigue
            self.tired = max(fatigue) > 1
            self._maps = []  # Nearly every cost moves, so a new map is quicker than a repair.
            for sign in self.signs.values():
                for link in sign.incoming:
                    self.estimate_cost(link)

    def remove_link(self, link: Link) -> None:
        link.option.links.remove(link)
        link.outcome.incoming.remove(link)
        self.link_count -= 1
        self.version += link.moves
        if link.context.chancy:
            link.context.chancy = any(option.varies() for option in link.context.options)
        self.changed.add(link.option)
        for policy in self._maps:
            policy.stale.add(link.context)

    def forget(self, option: "Option") -> None:
        """Make an option untried again."""
        for link in list(option.links):
            self.remove_link(link)
        option.tries = option.stays = option.last_tried = 0
        self.version += 1
        self.changed.add(option)

    def remove_sign(self, sign: Sign) -> None:
        for link in list(sign.incoming):
            self.remove_link(link)
        for option in sign.options:
            self.forget(option)
            self.risks.pop(option, None)
        for element in sign.elements:
            self.containing[element].remove(sign)
            if not self.containing[element]:
                del self.containing[element]
        del self.signs[sign.key]
        self.changed.add(sign)
        if not self.copied:  # Or an agent that nobody copies would hold on to it for ever.
            self.changed.difference_update([sign], sign.options)
        self.removals = True
        self._maps = []

    def remove_useless(self, in_use: "Iterable[Sign]") -> None:
        """Free a tenth of the cap (section 6), weakest links first, then signs left without any.

        A link that has worked on the way to a goal stays, however often it has failed since, if it
        is the best such link that its context has to that outcome (section 10).
        """
        links = sorted(self.links(), key=_usefulness, reverse=True)
        chains = set()  # type: set[tuple[Sign, Sign]]
        spare = []
        for link in links:
            if link.proven and (link.context, link.outcome) not in chains:
                chains.add((link.context, link.outcome))
            else:
                spare.append(link)
        for link in spare[max(0, self.settings.max_links * 9 // 10 - len(chains)) :]:
            self.remove_link(link)
        self.full = False
        kept = set(in_use)
        for sign in self.sorted_signs():
            if not (sign.incoming or sign in kept or any(option.links for option in sign.options)):
                self.remove_sign(sign)


def _usefulness(link: Link) -> "tuple[bool, float, int]":
    return link.outcome is not link.context, link.cm * link.hits, link.option.last_tried
