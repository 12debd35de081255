"""The Dynamic Expectancy Model's execution cycle. Start at `Model.cycle`."""

from animat.expectancy.paper.goals import Goal
from animat.expectancy.paper.hypotheses import (
    INFINITY,
    Link,
    Option,
    Sign,
    key_of,
    strengthened,
    weakened,
)
from animat.expectancy.paper.network import Network
from animat.expectancy.paper.policy_map import PolicyMap  # noqa: F401
from animat.hints import Any, Elements, Iterable, Iterator, Work


class Plan:
    """The next choice. Working it out changes nothing, so it can be dropped at any point."""

    given_up = ()  # type: tuple[tuple[Goal, float], ...]  # Each with its last cost.
    goal = None  # type: Goal | None
    policy = None  # type: PolicyMap | None
    cost = INFINITY  # The lowest Pv of the active signs.
    link = None  # type: Link | None  # What the chosen action is expected to do.
    option = None  # type: Option | None  # None for a random action.
    reason = "random"
    done = False
    toward = None  # type: Sign | None  # Where an action that is not on the route is heading.
    errand = values = None  # type: Any  # Room for the work of extensions.


class Model(Network):
    def start(self) -> None:
        """Set up what is under way, as against what is learned."""
        self.now = 0  # Steps taken.
        self.present = ()  # type: Elements  # What is sensed.
        self.contexts = []  # type: list[Sign]  # The active signs that actions start from.
        self.conjunctions = []  # type: list[Sign]  # Compound signs that goals have called for.
        self.taken = None  # type: list[Option] | None  # The last action, in each of its contexts.
        self.trace = []  # type: list[list[Option]]  # The activation trace, the latest first.
        self.predictions = []  # type: list[tuple[Link, int]]  # Each with its steps to wait.
        self.goals = []  # type: list[Goal]  # The top-goal first.
        self.following = None  # type: Link | None  # The policy map's link, until it has held.
        self.planning = None  # type: tuple[Plan, Work] | None

    def cycle(self, present: "Elements") -> "Iterator[Any]":
        """One cycle. It yields the goals that are satisfied, and then the action with its plan.

        Between the two the caller may set goals.
        """
        active = self.perceive(present)  # Section 3.
        satisfied, reached = self.satisfied_goals(active)  # Section 4.
        if self.taken is not None:
            taken, self.taken = self.taken, None
            held = self.corroborate(taken, active)  # Section 3.1.
            self.create_links(active, held, reached)  # Section 6.
            self.note_trial(taken, active)
        for name in satisfied:
            self.drop_goal(name)
        if self.full:
            self.remove_useless(self.contexts)  # Section 6.
        yield satisfied
        yield self.select_action()  # Sections 5 and 7.

    # Signs

    def perceive(self, present: "Elements") -> "list[Sign]":
        """Take in the elements that are sensed, and give every active sign."""
        self.present = present
        self.contexts, others = self.recognise(present)
        for sign in self.contexts:
            if "visited" not in sign.marks:
                sign.marks["visited"] = True
                self.changed.add(sign)
        return self.contexts + others

    def recognise(self, present: "Elements") -> "tuple[list[Sign], list[Sign]]":
        """The contexts, which are the elements one by one, and the signs that are only outcomes."""
        known = self.signs.get(present[0]) if len(present) == 1 else None
        if known is not None and known.elements == present and not (known.aside or known.depth):
            return [known], []  # As on nearly every step.
        return [self.context([element]) for element in present], self.compounds(present)

    def context(self, elements: "list[str]") -> Sign:
        sign = self.sign(key_of(elements))
        if sign.aside:
            self.set_aside(sign, False)
        return sign

    def compounds(self, present: "Elements") -> "list[Sign]":
        return [s for s in self.conjunctions if s.aside and set(s.elements).issubset(present)]

    def satisfied_goals(self, active: "list[Sign]") -> "tuple[list[str], list[Sign]]":
        """The goals whose elements are all present, and the signs that show it."""
        satisfied, reached = [], []
        for goal in self.goals:
            if goal.elements[0] in self.present and set(goal.elements).issubset(self.present):
                satisfied.append(goal.name)
                reached += self.signs_showing(goal.elements, active)
        return satisfied, reached

    def signs_showing(self, elements: "Elements", active: "list[Sign]") -> "list[Sign]":
        """The active signs with all these elements. If none has, a compound sign joins them."""
        signs = [sign for sign in active if set(elements).issubset(sign.elements)]
        if not signs and key_of(elements) not in self.signs:
            signs = [self.sign(key_of(elements), aside=True)]
            self.conjunctions = sorted(self.conjunctions + signs, key=lambda sign: sign.key)
            active += signs
        return signs

    # Tactical learning

    def corroborate(self, taken: "list[Option]", active: "list[Sign]") -> "list[Link]":
        """Every link of the action just made predicts its outcome. Test all that are due, ± τ."""
        self.trace = [taken, *self.trace[: self.settings.max_delay - 1]]
        due = []  # type: list[tuple[Link, int]]
        if self.predictions:
            due = [(k, wait - 1) for k, wait in self.predictions if k in k.option.links]
            self.changed.update([link.option for link, _ in due])
            self.predictions = []
        for option in taken:
            for link in option.links:
                due.append((link, link.delay - 1))
        tolerance, held = self.settings.delay_tolerance, []
        for link, wait in due:
            if wait <= tolerance and link.outcome in active:
                self.confirm(link)
                held.append(link)
            elif wait > -tolerance:
                self.predictions.append((link, wait))
            else:
                self.refute(link, active)
        return held

    def confirm(self, link: Link) -> None:
        link.hits, link.misses, link.failures = link.hits + 1, link.misses + link.failures, 0
        link.guessed = False
        if link.cm != 1:
            self.set_cm(link, strengthened(link.cm, self.settings.reinforcement_rate))

    def refute(self, link: Link, active: "list[Sign]") -> None:
        link.failures += 1
        self.set_cm(link, weakened(link.cm, self.settings.extinction_rate))

    # Structural learning

    def create_links(self, active: "list[Sign]", held: "list[Link]", reached: "list[Sign]") -> None:
        """Link each novel or unexpected sign to what was done lately."""
        for sign in active:
            for link in held:
                if link.outcome is sign and sign not in reached:
                    break
            else:
                causes = self.causes(sign, held, sign in reached)
                for delay, options in enumerate(causes, 1):
                    held += filter(None, [self.create(o, sign, delay) for o in options])
        for link in held:
            if link is self.following or link.outcome in reached:
                link.proven, self.following = True, None

    def causes(self, sign: Sign, held: "list[Link]", wanted: bool) -> "list[list[Option]]":
        """The part of the activation trace to link a sign to: all of it, unless it was foretold."""
        return [] if any(link.outcome is sign for link in held) else self.trace

    def create(self, option: Option, outcome: Sign, delay: int) -> "Link | None":
        settings = self.settings
        known = option.link_to(outcome, delay, settings.delay_tolerance)
        if known or self.link_count >= settings.max_links:
            return None
        if settings.learning_probability < 1 and self.random() >= settings.learning_probability:
            return None
        link = self.add_link(option, outcome, delay, settings.initial_corroboration)
        link.hits = 1.0
        return link

    def note_trial(self, taken: "list[Option]", active: "list[Sign]") -> None:
        for option in taken:
            option.tries += 1
            option.stays = option.stays + 1 if option.context in active else 0
            option.last_tried = self.now
            self.changed.add(option)

    def remove_signs(self, signs: "list[Sign]") -> None:
        super().remove_signs(signs)
        if signs:
            self.contexts = list(filter(self.holds, self.contexts))
            self.conjunctions = list(filter(self.holds, self.conjunctions))
            self.taken = self.taken and [o for o in self.taken if self.holds(o.context)]
            self.trace, self.predictions = [], []
            self.reconsider()

    # Goals and action selection

    def set_goal(self, goal: Goal) -> None:
        """Of goals with equal priority, the one that was set first is served first."""
        self.drop_goal(goal.name)
        if goal.priority:
            self.goals = sorted([*self.goals, goal], key=lambda each: -each.priority)
            if self.goals[0] is goal:
                self.reconsider()

    def drop_goal(self, name: str) -> None:
        if self.goals and self.goals[0].name == name:
            self.reconsider()
        self.goals = [goal for goal in self.goals if goal.name != name]

    def reconsider(self) -> None:
        """The top-goal or the place has changed, so the way that was being followed is over."""
        self.following = None

    def interrupt(self) -> None:
        """What comes next is no result of what was done before."""
        self.taken, self.trace, self.predictions = None, [], []
        self.reconsider()

    def carried(self) -> None:
        self.interrupt()
        self.present, self.contexts = (), []

    def select_action(self) -> "tuple[int, Plan]":
        plan, work = self.planning or self.begin_plan()
        for _ in work:
            pass
        return self.perform(plan), plan

    def begin_plan(self) -> "tuple[Plan, Work]":
        plan = Plan()
        self.planning = plan, self.work_out(plan)
        return self.planning

    def work_out(self, plan: Plan) -> "Work":
        """Find the first goal that is not extinguished, and choose an action for it."""
        for goal in self.goals:
            policy = self.policy_map(goal.elements)
            if policy.stale or policy.queue:
                yield from policy.spread()
            link, cost = policy.best(self.contexts)
            if link is not None:
                goal = self.extinguish(goal, cost)
            if not goal.cancelled:
                plan.goal, plan.policy, plan.cost = goal, policy, cost
                if link is not None and not goal.resting:
                    plan.link, plan.option, plan.reason = link, link.option, "route"
                break
            plan.given_up += ((goal, cost),)
        yield from self.choose(plan)
        plan.done = True

    def extinguish(self, goal: Goal, cost: float) -> Goal:
        return goal.after(cost, self.now, self.settings)

    def choose(self, plan: Plan) -> "Iterable[None]":
        """The paper leaves the way of exploring open (section 4), and walks at random."""
        return ()

    def random_action(self) -> int:
        return int(self.random() * len(self.actions))

    def perform(self, plan: Plan) -> int:
        """Carry out the plan, and give its action."""
        if plan.given_up:
            del self.goals[: len(plan.given_up)]
        if plan.goal is not None:
            self.goals[0] = plan.goal
        action = self.random_action() if plan.option is None else plan.option.action
        self.following = plan.link if plan.reason == "route" else None
        self.taken = []
        for sign in self.contexts:
            self.taken.append(sign.options[action])
        self.planning = None
        self.now += 1
        if self.settings.fatigue_increment or self.fatigue:
            self.tire(action)
        return action
