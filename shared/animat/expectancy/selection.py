"""Action selection (sections 4, 5.2 and 7)."""

from itertools import islice

from animat.expectancy.intent import Intent
from animat.expectancy.network import INFINITY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from random import Random

    from animat.expectancy.exploration import Explorer
    from animat.expectancy.goals import Goal
    from animat.expectancy.network import Link, Sign
    from animat.expectancy.policy_map import PolicyMap
    from animat.expectancy.store import Store

    # Goals cancelled, the top-goal after that, its map, its best link, Pv, and what to try.
    Plan = tuple[int, Goal | None, PolicyMap | None, Link | None, float, Intent]
    # The action, the reason, the link expected to hold, the contexts, and the plan behind it.
    Choice = tuple[int, str, Link | None, list[Sign], Plan]

EXPLORING = "exploring"
GOAL_DIRECTED = "goal-directed"
UNVALENCED = "unvalenced"


def period_of(goal: "Goal | None", cost: float) -> str:
    if goal is not None and goal.resting:
        return UNVALENCED
    return EXPLORING if cost == INFINITY else GOAL_DIRECTED


class Selection:
    """A choice is planned, in slices if need be, and then made. Only making it changes anything."""

    def __init__(self, store: "Store", explorer: "Explorer", random: "Random") -> None:
        self._store = store
        self._settings = store.settings
        self._explorer = explorer
        self._random = random
        if store.settings.curious:
            store.order.sort(key=lambda _: random.random())
        self.goals = []  # type: list[Goal]  # The top-goal first.
        self.intent = Intent()
        self.following = None  # type: Link | None  # The policy map's link, if it was chosen.
        self.failed = False  # The last link followed did not hold.
        self.planned = None  # type: Plan | None

    def set_goal(self, goal: "Goal") -> None:
        """Of goals with equal priority, the one set first is served first."""
        self.drop_goal(goal.name)
        if goal.priority:
            self.goals.append(goal)
            if len(self.goals) > 1:
                self.goals.sort(key=lambda each: -each.priority)
            if self.goals[0] is goal:
                self.interrupt()

    def drop_goal(self, name: str) -> None:
        for index, goal in enumerate(self.goals):
            if goal.name == name:
                del self.goals[index]
                if not index:
                    self.interrupt()
                return

    def interrupt(self) -> None:
        self.following, self.failed = None, False
        self.intent.interrupt()

    def drop_removed(self) -> None:
        self.intent.surveys = {}
        self.interrupt()

    def judge(self, confirmed: "list[Link]", reached: "list[Sign]") -> None:
        """Note whether the link that was followed held, and which links have served a goal."""
        self.failed = self.following is not None
        for link in confirmed:
            if link is self.following or link.outcome in reached:
                link.proven = True
                self.failed = False
        self.following = None

    def mend_map(self, budget: int) -> bool:
        """Do some of the repair of the top-goal's policy map. True once none is left."""
        if not self.goals:
            return True
        policy = self._store.policy_map(self.goals[0].elements)
        if policy.stale or policy.queue:
            for _ in islice(policy.repair(), budget):
                pass
        return not (policy.stale or policy.queue)

    def plan(self, here: "list[Sign]") -> "Generator[None, None, None]":
        """Work out the next choice and leave it in `planned`, yielding after each unit of work."""
        store, settings = self._store, self._settings
        cancelled = 0
        for before in self.goals:
            policy = store.policy_map(before.elements)
            if policy.stale or policy.queue:
                yield from policy.repair()
            link, cost = policy.best(here)
            goal = before.after(cost, self.failed, store)
            if not goal.cancelled:
                break
            cancelled += 1
        else:
            intent = self.intent
            if settings.curious and (cancelled or not intent.next_option(here, store.version)):
                intent = yield from self._explorer.explore(intent, here)
            self.planned = cancelled, None, None, None, INFINITY, intent
            return
        intent = self.intent
        if settings.curious:
            turned = cancelled or goal.resting != before.resting
            if link is not None and not goal.resting:
                if turned or (
                    (intent.alert or intent.version != store.version)
                    and not intent.next_option(here, store.version)
                ):
                    intent = yield from self._explorer.improve(intent, here, goal, policy, cost)
            elif turned or not intent.next_option(here, store.version):
                searching = goal.resting and settings.search_before_giving_up and not goal.searched
                if searching:
                    intent = yield from self._explorer.seek_detour(intent, here, goal, policy)
                    if not intent.route:
                        goal, searching = goal.but(searched=True), False
                if not searching:
                    intent = yield from self._explorer.explore(intent, here)
        self.planned = cancelled, goal, policy, link, cost, intent

    def choose(self, here: "list[Sign]") -> "Choice":
        """Carry out the plan."""
        assert self.planned is not None
        cancelled, goal, policy, link, _, intent = plan = self.planned
        if cancelled:
            del self.goals[:cancelled]
        if goal is not None:
            self.goals[0] = goal
        self.intent = intent
        self.following = None
        intent.setting_out = False
        option = intent.next_option(here, self._store.version) if intent.route else None
        if option is not None:
            intent.took(option)
            return option.action, intent.reason, option.way(), here, plan
        intent.route = []
        if goal is not None and policy is not None and link is not None and not goal.resting:
            if link.cm < 1 and self._settings.weigh_outcomes:
                link = policy.safest(link)
            self.following = link
            return link.option.action, "route", link, here, plan
        return int(self._random.random() * len(self._store.actions)), "random", None, here, plan
