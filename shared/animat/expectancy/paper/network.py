"""The network of signs and links: their costs (section 5.1), and their removal (sections 6, 10)."""

from animat.expectancy.paper.hypotheses import Link, Option, Sign, cost_estimate, key_of
from animat.expectancy.paper.policy_map import PolicyMap
from animat.hints import Any, Callable  # noqa: F401

MAPS_KEPT = 3  # An animat tends to alternate between a few goals.


class Network:
    """Every change goes through these methods, so that the policy maps and records hear of it."""

    def __init__(self, costs: "list[tuple[str, float]]", settings: "Any", random: "Any") -> None:
        self.settings, self.random = settings, random  # type: Any, Callable[[], float]
        self.actions = [name for name, _ in costs]
        self.action_keys = [key_of([name]) for name in self.actions]
        self.costs = [cost for _, cost in costs]
        self.fatigue = {}  # type: dict[int, float]  # fm, of the actions where it is above 1.
        self.signs = {}  # type: dict[str, Sign]
        self.containing = {}  # type: dict[str, list[Sign]]  # By element.
        self.link_count = 0
        self.full = False  # The cap has been reached since useless links were last removed.
        self.changed = set()  # type: set[Option | Sign | str]  # Since records were last copied.
        self.copied = False  # Someone has records, and needs to hear of those that go.
        self.maps = []  # type: list[PolicyMap]

    def sign(self, key: str, aside: bool = False) -> Sign:
        """The sign with this key, made if it is novel."""
        sign = self.signs.get(key)
        if sign is None:
            self.full = self.full or len(self.signs) > 2 * self.settings.max_links
            sign = self.signs[key] = Sign(key, len(self.actions))
            sign.aside = aside
            for element in sign.elements:
                self.containing.setdefault(element, []).append(sign)
            self.changed.add(sign)
            for policy in self.maps:
                policy.admit(sign)
        return sign

    def set_aside(self, sign: Sign, aside: bool) -> None:
        sign.aside = aside
        self.changed.add(sign)
        self.maps = []
        for link in sign.incoming:
            link.moves = link.delay == 1 and link.context is not sign and not aside

    def holds(self, sign: Sign) -> bool:
        return self.signs.get(sign.key) is sign

    def sorted_signs(self) -> "list[Sign]":
        return [self.signs[key] for key in sorted(self.signs)]

    def links(self) -> "list[Link]":
        signs = self.sorted_signs()
        return [link for sign in signs for option in sign.options for link in option.links]

    def policy_map(self, goal: "tuple[str, ...]") -> PolicyMap:
        for policy in self.maps:
            if policy.goal == goal:
                return policy
        self.maps = [PolicyMap(goal, self.containing.get(goal[0], ())), *self.maps][:MAPS_KEPT]
        return self.maps[0]

    def add_link(self, option: Option, outcome: Sign, delay: int, cm: float) -> Link:
        link = Link(option, outcome, delay, cm)
        option.links.append(link)
        outcome.incoming.append(link)
        self.link_count += 1
        self.full = self.full or self.link_count >= self.settings.max_links
        self.set_cm(link, cm)
        return link

    def set_cm(self, link: Link, cm: float) -> None:
        link.cm = cm
        self.changed.add(link.option)
        self.update_cost(link)

    def cost_of(self, link: Link) -> float:
        """Each step of a delay costs what the action does."""
        action = link.option.action
        return cost_estimate(self.costs[action] * link.delay, self.fatigue.get(action, 1), link.cm)

    def update_cost(self, link: Link) -> None:
        ce = self.cost_of(link)
        if ce != link.ce:
            link.ce = ce
            for policy in self.maps if link.outcome is not link.context else ():
                if not link.outcome.aside or link.outcome in policy.seeds:
                    policy.stale.add(link.context)

    def tire(self, action: "int | None", steps: int = 1) -> None:
        """The action that is made tires by FIR. The others recover by FRR for each step."""
        recovery = steps * self.settings.fatigue_recovery
        fatigue = {each: level - recovery for each, level in self.fatigue.items()}
        if action is not None:
            fatigue[action] = self.fatigue.get(action, 1.0) + self.settings.fatigue_increment
        self.set_fatigue(fatigue)

    def set_fatigue(self, fatigue: "dict[int, float]") -> None:
        fatigue = {action: level for action, level in fatigue.items() if level > 1}
        if fatigue != self.fatigue:
            self.fatigue = fatigue
            self.update_costs()

    def update_costs(self) -> None:
        self.maps = []  # With so many changes, a new map is quicker than a repair.
        for sign in self.signs.values():
            for link in sign.incoming:
                link.ce = self.cost_of(link)

    def remove_link(self, link: Link) -> None:
        link.option.links.remove(link)
        link.outcome.incoming.remove(link)
        self.link_count -= 1
        self.changed.add(link.option)
        for policy in self.maps:
            policy.stale.add(link.context)

    def forget(self, option: Option) -> None:
        """Make an option untried again."""
        for link in option.links[:]:
            self.remove_link(link)
        option.tries = option.stays = option.last_tried = 0
        self.changed.add(option)

    def remove_signs(self, signs: "list[Sign]") -> None:
        for sign in signs:
            for link in sign.incoming[:]:
                self.remove_link(link)
            for option in sign.options:
                self.forget(option)
            for element in sign.elements:
                self.containing[element].remove(sign)
                if not self.containing[element]:
                    del self.containing[element]
            del self.signs[sign.key]
            self.changed.add(sign)
            if not self.copied:  # Or an agent that nobody copies would hold on to it for ever.
                self.changed.difference_update([sign], sign.options)
            self.maps = []

    def remove_useless(self, in_use: "list[Sign]") -> None:
        """Free a tenth of the cap, the weakest links first, and then the signs left without any.

        The best link between two signs stays if it has ever worked on the way to a goal.
        """

        def usefulness(link: Link) -> "tuple[bool, float, int]":
            return link.outcome is not link.context, link.cm * link.hits, link.option.last_tried

        chains = set()  # type: set[tuple[Sign, Sign]]
        spare = []
        for link in sorted(self.links(), key=usefulness, reverse=True):
            if link.proven and (link.context, link.outcome) not in chains:
                chains.add((link.context, link.outcome))
            else:
                spare.append(link)
        for link in spare[max(0, self.settings.max_links * 9 // 10 - len(chains)) :]:
            self.remove_link(link)
        self.full = False
        kept = {end for link in self.links() for end in (link.context, link.outcome)}.union(in_use)
        self.remove_signs([sign for sign in self.sorted_signs() if sign not in kept])
