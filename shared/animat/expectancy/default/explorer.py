"""Exploring on purpose, in the manner of R-max (Brafman and Tennenholtz, 2002).

With no route to a goal, the agent goes to the nearest untried move, and when none is left it
patrols what it knows. With a route, it first tries any untried move that could shorten it. It
spends a rest on every wall that the goal could lie behind.
"""

from animat.expectancy.costs import Costs
from animat.expectancy.default.counts import LEAST_PATIENCE, Counts
from animat.expectancy.default.priors import Priors
from animat.expectancy.default.probing import probe
from animat.expectancy.default.search import Search
from animat.expectancy.goals import Goal, Plan
from animat.expectancy.hypotheses import INFINITY, SOUND, Option, Sign
from animat.hints import Any, Callable, Iterable, Job, Work

UNTRIED = 0.5  # In steps: an untried move may meet a wall, so an unvisited sign comes first.
LIKELY_WALL = 20.0  # A move that is probably blocked comes after those, however far off.
SELDOM = 16  # What works in fewer than one of this many first tries is left until last.
SPELL = 64  # Steps.


class Errand:
    """What the agent is out to try, and what it need not ask again. A plan works on a copy."""

    def __init__(self) -> None:
        self.route = []  # type: list[Option]  # Still to take. The last is the point of it.
        self.reason = ""
        self.repeats = 0  # More tries that the last is to have, if it changes nothing.
        self.version = -1  # Of the network, when `route` and `barren` were worked out.
        self.barren = set()  # type: set[Any]  # Searches that found nothing.
        self.alert = True  # Something has happened that calls for a fresh look.
        self.setting_out = True  # No step has been taken towards the goal yet.
        self.patrols, self.patrol_began = 0, -1
        self.searched = ("", 0)  # The goal and the rest whose search for a way round is over.
        self.surveys = {}  # type: dict[Any, Any]


class Explorer:
    def __init__(self, costs: Costs, counts: Counts, priors: Priors) -> None:
        self.network, self.costs, self.counts, self.priors = costs.network, costs, counts, priors
        self.errand = Errand()
        self.order = []  # type: list[int]  # In which actions that tie are taken.
        self.firsts = {}  # type: dict[int, tuple[int, int]]  # Each action's first tries and moves.

    def resume(self, random: "Any") -> None:
        self.errand = Errand()
        added = range(len(self.order), len(self.network.actions))
        self.order += sorted(added, key=lambda _: random())

    def hear_of(self, option: Option) -> None:
        """There is news of an option that was not taken."""
        self.errand.alert = True
        if self.errand.route[-1:] == [option]:
            self.errand.route = []

    def _nothing_recurs(self) -> bool:
        """Whether nearly every try has led elsewhere. One fixed order would repeat one action."""
        return sum([tries - 10 * (tries - moves) for tries, moves in self.firsts.values()]) > 5

    def reconsider(self) -> None:
        errand = self.errand
        errand.route, errand.alert, errand.setting_out = [], True, True
        if errand.barren:  # From another start, other signs may be in reach.
            errand.barren = {each for each in errand.barren if each[0] not in ("new", "doubtful")}

    def tried(self, option: Option) -> None:
        if option.tries == 1:
            tries, moves = self.firsts.get(option.action, (0, 0))
            self.firsts[option.action] = tries + 1, moves + (not option.stays)
        elif option.tries == SELDOM:
            self.network.version += not all(other.links for other in option.context.options)

    def has_searched(self, goal: Goal) -> bool:
        return goal.rests > 0 and self.errand.searched == (goal.name, goal.rest_began)

    def choose(self, plan: Plan, here: Sign, turned: bool) -> "Iterable[None]":
        """Put an errand's action in the route's place, if one is called for."""
        old = self.errand
        if not turned and old.route and self._follow(old, plan, here):
            return ()
        due = not plan.goal and self.network.now > 2 * old.patrol_began + SPELL
        if turned or due or not plan.option or old.alert or old.version != self.network.version:
            return self._new_errand(plan, Search(here, self.costs, self.priors.chart, self.order))
        return ()

    def _follow(self, errand: Errand, plan: Plan, here: Sign) -> bool:
        """Take the route's next option, if it still holds. A move that slipped is made again."""
        for option in errand.route[:2] if errand.version == self.network.version else ():
            if option.context is here:
                plan.option, plan.link, plan.reason = option, option.way(), errand.reason
                return True
        return False

    def perform(self, plan: Plan, here: "Sign | None", random: "Any") -> int:
        """Move the errand on, and give the action."""
        errand = self.errand = plan.errand or self.errand
        route, option, errand.setting_out = errand.route, plan.option, False
        if route:
            on_it = option in route and plan.reason == errand.reason
            errand.route = route[route.index(option) :] if option and on_it else []
            errand.alert = errand.alert or on_it
            if len(errand.route) == 1:  # This is the point of the errand.
                errand.route = errand.route if errand.repeats > 0 else []
                errand.repeats -= 1
            plan.toward = errand.route[-1].context if errand.route else None
        if option is None:
            actions = self.costs.safest([here] if here else [])
            if here and not plan.goal:
                actions = [a for a in actions if not self.is_given_up(here.options[a])] or actions
            return actions[int(random() * len(actions))]
        if not option.tries and len(option.context.elements) > 1 and self._nothing_recurs():
            self.order.sort(key=lambda _: random())
        return option.action

    def _new_errand(self, plan: Plan, search: Search) -> "Work":
        old, version = self.errand, self.network.version
        errand = plan.errand = Errand.__new__(Errand)
        vars(errand).update(vars(old), route=[], repeats=0, alert=False, version=version)
        errand.barren = set(old.barren if old.version == version else ())
        if not (plan.option and plan.goal):
            yield from self._explore(errand, plan, search)
        elif not self.costs.risks:  # A warned animat keeps to what it knows.
            yield from self._improve(errand, plan, search)
        self._follow(errand, plan, search.here)

    def is_given_up(self, option: Option) -> bool:
        """What has been extinguished waits ever longer for its next try."""
        failures = max([k.failures for k in option.links if k.cm < SOUND / 100], default=0)
        return failures > LEAST_PATIENCE and self.network.now - option.last_tried < failures**2

    def novelty(self, option: Option) -> float:
        """How far down the list an option comes, in steps: infinitely far if it is known."""
        if option.tries > option.stays or option in self.network.barred:
            return INFINITY
        if option.links and not option.tries:
            return LIKELY_WALL + 1 if option.links[0].guessed or self.counts.rewarded else INFINITY
        if option.links:
            wall = all(link.idle for link in option.links)
            return LIKELY_WALL if wall and option.tries < self.counts.bumps else INFINITY
        sign, (tries, moves) = option.context, self.firsts.get(option.action, (0, 0))
        seldom = tries >= SELDOM * (moves + 0.5) and all(o.tries < SELDOM for o in sign.options)
        twins = self.priors.chart.approaches(sign, option.action)
        if seldom or "endings" in sign.marks or any(o.links and not o.way() for o in twins):
            return LIKELY_WALL + 1
        return UNTRIED

    def _nearest(
        self, search: Search, rank: "Callable[[Option], float]", safely: bool = False
    ) -> "Job[list[Option]]":
        """The route to an unvisited sign, or to the option whose rank and distance are least."""

        def appraise(sign: Sign, cost: float) -> "tuple[float, Option | None]":
            if "visited" not in sign.marks:
                return cost, None
            best, lowest = None, INFINITY
            for action in () if _is_dead_end(sign) else self.order:
                value = rank(sign.options[action])
                if value < lowest:
                    best, lowest = sign.options[action], value
            return cost + search.step * (1 + lowest), best

        return search.find(appraise, safely=safely)

    def _explore(self, errand: Errand, plan: Plan, search: Search) -> "Work":
        """With no route to follow. A toll is paid only to reach the unknown, for a goal's sake."""
        goal, now, settings = plan.goal, self.network.now, self.network.settings
        if (
            goal
            and goal.resting
            and settings.search_before_giving_up
            and not self.has_searched(goal)
        ):
            errand.route = yield from self._nearest(search, lambda o: self._detour(o, plan, search))
            if errand.route:
                errand.reason, errand.repeats = "detour", self.counts.bumps - 1
                return
            errand.searched = goal.name, goal.rest_began
        errand.reason = "untried"
        for question, rank in (
            (("new", not goal), lambda o: UNTRIED if self.novelty(o) <= UNTRIED else INFINITY),
            (("doubtful", not goal), lambda o: -1 if self.novelty(o) < INFINITY else INFINITY),
        ):
            if question not in errand.barren:
                errand.route = yield from self._nearest(search, rank, safely=not goal)
                if errand.route:
                    return
                errand.barren.add(question)
        if plan.option:  # It has something to earn. What it has never found may be behind a wall.
            errand.reason, errand.route = "probe", (yield from self._shut_ways(errand, search))
            return
        spell = SPELL / 4 + len(self.network.signs)  # A patrol can miss a hidden thing for ever.
        if errand.patrols > 2 and now - errand.patrol_began < spell and not (goal and goal.resting):
            return
        errand.reason = "probe"
        for _ in range(3):
            errand.route = yield from self._patrol(errand, search, bool(goal))
            if errand.route:
                return
            errand.patrols, errand.patrol_began = errand.patrols + 1, now

    def _shut_ways(self, errand: Errand, search: Search) -> "Job[list[Option]]":
        """The way to a move that has done nothing. Each round waits twice as long as the last."""
        if self.network.now > 2 * errand.patrol_began + SPELL:
            missing = not all(map(self.network.bringing, self.costs.wanted))
            errand.patrol_began, errand.patrols = self.network.now, -missing

        def rank(option: Option) -> float:
            due = option.stays and option.last_tried <= errand.patrol_began
            return 0.0 if due and option not in self.network.barred else INFINITY

        route = (yield from self._nearest(search, rank, True)) if errand.patrols < 0 else []
        errand.patrols = errand.patrols if route else 0
        return route

    def _detour(self, option: Option, plan: Plan, search: Search) -> float:
        """From the second rest on, even the walls with nothing behind them are tried."""
        goal = plan.goal
        assert goal
        if option.last_tried >= goal.rest_began or option.way() or option in self.network.barred:
            return INFINITY
        if (search.if_open(option, plan.policy) or 0) < goal.cost_at_break / 2:
            return 0.0
        novelty = self.novelty(option)
        if goal.rests > 1:
            return min(novelty, LIKELY_WALL)
        return novelty if novelty <= UNTRIED else INFINITY

    def _patrol(self, errand: Errand, search: Search, seeking: bool) -> "Job[list[Option]]":
        """The way to the nearest thing left on a patrol: of every sign, or of every move."""
        signs_only, began = errand.patrols % 2, errand.patrol_began

        def is_due(option: Option) -> bool:
            """A toll is paid again once the search since has cost more than all its tries did."""
            waited = (self.network.now - option.last_tried) / max(option.tries, 1)
            affordable = self.costs.toll(option) < search.step * max(waited * seeking, 1)
            return affordable and not self.is_given_up(option)

        def appraise(sign: Sign, cost: float) -> "tuple[float, Option | None]":
            left = [sign.options[a] for a in self.order if sign.options[a].last_tried <= began]
            if cost and _is_dead_end(sign):
                return INFINITY, None
            if signs_only:
                return (cost if cost and len(left) == len(sign.options) else INFINITY), None
            left = [o for o in left if o not in self.network.barred and is_due(o)]
            return (cost, left[0]) if left else (INFINITY, None)

        return search.find(appraise, safely=True)

    def _improve(self, errand: Errand, plan: Plan, search: Search) -> "Work":
        """On the way to a goal: try what is untried, if it could be shorter, or else probe."""
        question, values = (plan.policy.goal, search.here.key), plan.policy.values

        def appraise(sign: Sign, cost: float) -> "tuple[float, Option | None]":
            best, lowest = None, INFINITY
            for action in () if _is_dead_end(sign) or values.get(sign) == 0 else self.order:
                if self.novelty(sign.options[action]) <= LIKELY_WALL:
                    hope = self.costs.of_actions[action] + floor(sign, action)
                    if hope < lowest:
                        best, lowest = sign.options[action], hope
            return cost + lowest, best

        if question not in errand.barren:
            errand.reason, floor = "untried", search.floor(plan.policy)
            errand.route = yield from search.find(
                appraise, plan.cost - search.step * (0.5 + self.counts.danger), floor
            )
        if not errand.route:
            errand.barren.add(question)
            if self.network.settings.probe_share:
                errand.reason, errand.route = "probe", (yield from probe(errand, plan, search))


def _is_dead_end(sign: Sign) -> bool:
    """The agent has been carried off from it twice, and has never acted there."""
    return sign.marks.get("endings", 0) > 1  # type: ignore[no-any-return]
