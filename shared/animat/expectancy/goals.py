"""Goals, and their extinction (Witkowski, sections 4 and 7)."""

from types import SimpleNamespace

from animat.expectancy.costs import Costs
from animat.expectancy.hypotheses import INFINITY, Link, Option, Sign  # noqa: F401
from animat.expectancy.policy_map import map_for
from animat.hints import Any, Elements, Work


class Goal:
    """A goal and how its pursuit stands. Changes are made on copies, so a plan can be dropped."""

    def __init__(self, elements: "Elements", priority: float) -> None:
        self.elements = elements
        self.name = " & ".join(elements)
        self.priority = priority
        self.vbp = None  # type: float | None  # The valence break point.
        self.cancelled = ""  # Why it was given up.
        self.resting = False  # In an unvalenced period.
        self.rests = self.rest_began = 0
        self.rest_steps = self.cost_at_break = 0.0

    def but(self, **changes: object) -> "Goal":
        goal = Goal.__new__(Goal)
        goal.__dict__ = dict(self.__dict__, **changes)
        return goal

    def after(self, cost: float, now: int, settings: "SimpleNamespace") -> "Goal":
        """The goal as it stands now that its policy value is `cost`."""
        if cost > settings.cancellation_level:
            return self.but(cancelled="omega")
        if self.vbp is None or (self.resting and now - self.rest_began >= self.rest_steps):
            return self.pursued(cost, settings)
        if not self.resting and cost >= self.vbp:
            return self.suppressed(cost, now, settings)
        return self

    def pursued(self, cost: float, settings: "SimpleNamespace") -> "Goal":
        """A goal-directed period begins, with VBP = Pv × VBPF."""
        return self.but(resting=False, vbp=cost * settings.break_point_factor)

    def suppressed(self, cost: float, now: int, settings: "SimpleNamespace") -> "Goal":
        """An unvalenced period begins. Each is longer than the last, as the GRR falls."""
        steps = self.rest_steps * settings.rest_growth or settings.rest_steps
        return self.but(
            resting=True, rests=self.rests + 1, rest_steps=steps, rest_began=now, cost_at_break=cost
        )


class Plan:
    """The next choice. Working it out changes nothing, so it can be dropped at any point."""

    given_up = ()  # type: tuple[tuple[Goal, float], ...]  # Each with its last cost.
    goal = None  # type: Goal | None
    policy = None  # type: Any  # The policy map that it is made by.
    cost = INFINITY  # The lowest Pv of the active signs.
    link = None  # type: Link | None  # What the chosen action is expected to do.
    option = None  # type: Option | None  # None for a random action.
    reason = "random"
    toward = None  # type: Sign | None  # Where an action that is not on the route is heading.
    errand = expected = None  # type: Any  # The default's explorer and planner work on copies.
    prices = None  # type: list[float] | None  # Each action's expected cost, if it chose by them.
    searches_left = None  # type: int | None  # Past Ω: those still to come before it gives up.
    done = False


class Goals:
    """The goals that are set, with the top-goal first."""

    def __init__(self, costs: Costs) -> None:
        self.costs = costs
        self.queue = []  # type: list[Goal]

    @property
    def top_name(self) -> "str | None":
        return self.queue[0].name if self.queue else None

    def put(self, goal: Goal) -> None:
        """Of goals with equal priority, the one that was set first is served first."""
        self.queue = [each for each in self.queue if each.name != goal.name]
        if goal.priority:
            self.queue = sorted([*self.queue, goal], key=lambda each: -each.priority)

    def satisfy(self, present: "Elements") -> "list[Goal]":
        """Drop the goals whose elements are all present, and give them."""
        met = []
        for goal in self.queue:
            if goal.elements[0] in present and set(goal.elements).issubset(present):
                met.append(goal)
                self.queue = [each for each in self.queue if each is not goal]
        return met

    def pursue(self, plan: Plan, options: "list[Option]", extinguish: "Any") -> "Work":
        """Find the first goal that is not extinguished, and the policy map's route to it."""
        for goal in self.queue:
            policy = map_for(goal.elements, self.costs)
            if policy.stale or policy.queue:
                yield from policy.mend()
            link, cost = policy.best(options)
            goal = extinguish(goal, cost, plan) if link else goal
            if not goal.cancelled:
                plan.goal, plan.policy, plan.cost = goal, policy, cost
                if link and not goal.resting:
                    plan.link, plan.option, plan.reason = link, link.option, "route"
                return
            plan.given_up += ((goal, cost),)

    def follow(self, plan: Plan) -> None:
        if plan.given_up:
            del self.queue[: len(plan.given_up)]
        if plan.goal is not None:
            self.queue[0] = plan.goal
