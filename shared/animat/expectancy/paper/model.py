"""The Dynamic Expectancy Model's execution cycle: `sense`, `work_out` and `perform`, in turn."""

from animat.expectancy.costs import Costs
from animat.expectancy.goals import Goal, Goals, Plan
from animat.expectancy.hypotheses import Link, Option, Sign, key_of
from animat.expectancy.paper.differentiation import STEPS_KEPT, Step, doubtful_link, qualifier
from animat.hints import Any, Elements, Work


class Model:
    chores = ()  # It puts no work off.

    def __init__(self, costs: Costs, random: "Any") -> None:
        self.network, self.costs, self.random = costs.network, costs, random
        self.settings = costs.network.settings
        self.goals = Goals(costs)
        self.present = ()  # type: Elements  # What is sensed.
        self.contexts = []  # type: list[Sign]  # The active signs that actions start from.
        self.taken = None  # type: list[Option] | None  # The last action, in each of its contexts.
        self.trace = []  # type: list[list[Option]]  # The activation trace, the latest first.
        self.predictions = []  # type: list[tuple[Link, int]]  # Each with its steps to wait.
        self.following = None  # type: Link | None  # The policy map's link, until it has held.
        self.steps = []  # type: list[Step]
        self.compounds = []  # type: list[Sign]  # Those that goals have called for.

    def sense(self, present: "Elements", reward: float) -> "list[Goal]":
        before, self.present = self.present, present
        self.contexts, others = self._recognise(present)  # Section 3.
        active, satisfied = self.contexts + others, self.goals.satisfy(present)  # Section 4.
        sought = [goal.elements for goal in satisfied] + sorted(self.costs.avoided)
        reached = [sign for each in sought for sign in self._signs_showing(each, active)]
        taken, self.taken = self.taken, None
        if taken is not None:
            self._learn(taken, active, reached)
        if taken and self.settings.differentiate:
            self._differentiate(Step(before, taken, present))
        if satisfied:
            self.following = None
        return satisfied

    # Signs (section 3)

    def _recognise(self, present: "Elements") -> "tuple[list[Sign], list[Sign]]":
        """The contexts, one for each element, and the active signs that are only outcomes."""
        elements = [self._context([element]) for element in present]
        others = [sign for sign in self.compounds if set(sign.elements).issubset(present)]
        contexts = []  # type: list[Sign]
        for sign in elements:
            form = self._specific(sign, present) if "qualifiers" in sign.marks else sign
            contexts += [form] * (form not in contexts)  # Two elements may qualify each other.
            others += [sign] * (form is not sign)
        return contexts, [sign for sign in others if sign not in contexts]

    def _context(self, elements: "list[str]") -> Sign:
        sign = self.network.sign(key_of(elements))
        if "visited" not in sign.marks:
            self.network.mark(sign, "visited", True)
            self.network.mark(sign, "aside", False)
        return sign

    def _specific(self, sign: Sign, present: "Elements") -> Sign:
        for element in sign.marks.get("qualifiers", ()):
            if element in present:
                return self._specific(self._context([*sign.elements, element]), present)
        return sign

    def _signs_showing(self, elements: "Elements", active: "list[Sign]") -> "list[Sign]":
        """The active signs with all these elements. If none has, a compound sign joins them."""
        signs = [sign for sign in active if set(elements).issubset(sign.elements)]
        if not signs and set(elements).issubset(self.present):
            signs = [self.network.sign(key_of(elements))]
            self.network.mark(signs[0], "aside", True)
            self.compounds = sorted(self.compounds + signs, key=lambda sign: sign.key)
            active += signs
        return signs

    # Learning

    def _learn(self, taken: "list[Option]", active: "list[Sign]", reached: "list[Sign]") -> None:
        self.trace = [taken, *self.trace[: self.settings.max_delay - 1]]
        held = self._corroborate(taken, active)
        for (
            sign
        ) in active:  # Section 6: link each novel or unexpected sign to what was done lately.
            if not any(link.outcome is sign for link in held):
                for delay, options in enumerate(self.trace, 1):
                    held += filter(None, [self._create(o, sign, delay) for o in options])
        for link in held:
            if link is self.following or link.outcome in reached:
                link.proven, self.following = True, None
        for option in taken:
            self.network.note_try(option, option.context in active)

    def _corroborate(self, taken: "list[Option]", active: "list[Sign]") -> "list[Link]":
        """Section 3.1. Every link of the action just made predicts. Test all that are due, ± τ."""
        due = [(link, wait - 1) for link, wait in self.predictions if link in link.option.links]
        due += [(link, link.delay - 1) for option in taken for link in option.links]
        self.predictions, held = [], []
        alpha, beta = self.settings.reinforcement_rate, self.settings.extinction_rate
        for link, wait in due:
            self.network.changed.add(link.option)
            if wait <= self.settings.delay_tolerance and link.outcome in active:
                link.hits, link.misses, link.failures = (
                    link.hits + 1,
                    link.misses + link.failures,
                    0,
                )
                self.network.set_cm(link, link.cm + alpha * (1 - link.cm))  # Eqn. 1.
                held.append(link)
            elif wait > -self.settings.delay_tolerance:
                self.predictions.append((link, wait))
            else:
                link.failures += 1
                self.network.set_cm(link, link.cm - beta * link.cm)  # Eqn. 2.
        return held

    def _create(self, option: Option, outcome: Sign, delay: int) -> "Link | None":
        settings = self.settings
        if option.link_to(outcome, delay, settings.delay_tolerance) or not self.network.has_room():
            return None
        if settings.learning_probability < 1 and self.random() >= settings.learning_probability:
            return None
        link = self.network.add(Link(option, outcome, delay, settings.initial_corroboration))
        link.hits = 1.0
        return link

    def _differentiate(self, step: Step) -> None:
        last = self.steps[-1] if self.steps else None
        step.fresh = not (last and last.before == last.after == step.before == step.after)
        self.steps = [*self.steps[1 - STEPS_KEPT :], step]
        link = next(filter(None, map(doubtful_link, step.options)), None)
        element = qualifier(link, self.steps) if link and len(step.options) > 1 else None
        if link is None or element is None:
            return
        sign = link.context
        self.network.mark(sign, "qualifiers", [*sign.marks.get("qualifiers", ()), element])
        mixed = {option for option in sign.options if len(option.links) > 1}
        for option in mixed:
            self.network.forget(option)
        for old in [old for old in self.steps if mixed.intersection(old.options)]:
            kept = [option for option in old.options if option not in mixed]
            options = [each.options[old.action] for each in self._recognise(old.before)[0]]
            options = [option for option in options if option not in kept]
            self.interrupt()
            self._learn(options, [sign for each in self._recognise(old.after) for sign in each], [])
            old.options = options + kept
        self.interrupt()
        self.contexts = self._recognise(self.present)[0]

    def foresee(self, context: "Elements", action: int, outcome: "Elements") -> None:
        """Learn where an action leads without taking it. Only an attempt overrules experience."""
        network = self.network
        option, end = network.sign(key_of(context)).options[action], network.sign(key_of(outcome))
        for other in [k for k in option.links if k.moves and k.outcome is not end]:
            if option.tries or "visited" in other.outcome.marks:
                return
            network.remove(other)
        link = option.link_to(end) or self._create(option, end, 1)
        if link is not None and link.failures:
            link.failures = 0
            network.set_cm(link, 1.0)

    # Action selection (sections 5 and 7)

    def work_out(self, plan: Plan) -> "Work":
        """Without a route, or in a rest, it walks at random."""
        options = [option for sign in self.contexts for option in sign.options]
        now, settings = self.network.now, self.settings
        yield from self.goals.pursue(plan, options, lambda g, cost, _: g.after(cost, now, settings))
        plan.done = True

    def perform(self, plan: Plan) -> int:
        actions = [plan.option.action] if plan.option else self.costs.safest(self.contexts)
        action = actions[0] if plan.option else actions[int(self.random() * len(actions))]
        self.following, self.taken = plan.link, [sign.options[action] for sign in self.contexts]
        return action

    # What breaks into the cycle

    def set_goal(self, goal: Goal) -> None:
        self.goals.put(goal)
        self.following = None

    def retune(self) -> None:
        """It reads its keywords as it goes."""

    def best_links(self, policy: "Any") -> "dict[Sign, Link]":
        """It keeps to the policy map."""
        return {}

    def seek(self, elements: "Elements") -> None:
        """Every sign is an outcome already."""

    def reconsider(self) -> None:
        """The costs have changed, so the way that was being followed is over."""
        self.following = None

    def interrupt(self) -> None:
        """What comes next is no result of what was done before."""
        self.taken, self.following, self.trace, self.predictions = None, None, [], []

    def carried(self) -> None:
        self.interrupt()
        self.present, self.contexts = (), []

    def resume(self, options: "list[Option] | None" = None) -> None:
        """These options, or any, have been loaded, put back or removed."""
        self.contexts = list(filter(self.network.holds, self.contexts))
        self.taken = self.taken and [o for o in self.taken if self.network.holds(o.context)]
        self.trace, self.predictions, self.steps = [], [], []
        aside = [sign for sign in self.network.signs.values() if "aside" in sign.marks]
        self.compounds = sorted([s for s in aside if len(s.elements) > 1], key=lambda s: s.key)
