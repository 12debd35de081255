"""`curious`: exploring on purpose, in the manner of R-max (Brafman and Tennenholtz, 2002).

With no route to a goal, the agent goes to the nearest untried move, and when none is left it
patrols what it knows. With a route, it first tries any untried move that could shorten it.
"""

from animat.expectancy.extensions.common import DEAD_END, endings, way
from animat.expectancy.extensions.search import Searching
from animat.expectancy.paper.hypotheses import INFINITY, Link, Option, Sign
from animat.expectancy.paper.model import Plan
from animat.hints import Any, Callable, Iterable, Job, Work  # noqa: F401

UNTRIED = 0.5  # In steps: an untried move may meet a wall, so an unvisited sign comes first.
SPELL = 64  # Steps.
LIKELY_WALL = 20.0  # A move that is probably blocked comes after those, however far off.


class Errand:
    """What the agent is out to try, and what it need not ask again. A plan works on a copy."""

    def __init__(self) -> None:
        self.route = []  # type: list[Option]  # Still to take. The last is the point of it.
        self.reason = ""
        self.repeats = 0  # More tries that the last is to have, if it changes nothing.
        self.version = -1  # Of the network, when `route` and `barren` were worked out.
        self.barren = set()  # type: set[str]  # Searches that found nothing.
        self.alert = True  # Something has happened that calls for a fresh look.
        self.setting_out = True  # No step has been taken towards the goal yet.
        self.patrols, self.patrol_began = 0, -1
        self.notes = {}  # type: dict[str, Any]  # For the extensions that build on this one.


class Curiosity(Searching):
    def start(self) -> None:
        super().start()
        self.errand = Errand()

    def reconsider(self) -> None:
        super().reconsider()
        self.errand.route, self.errand.alert, self.errand.setting_out = [], True, True

    def learned_of(self, option: Option, link: "Link | None") -> None:
        super().learned_of(option, link)
        self.errand.alert = True
        if self.errand.route[-1:] == [option]:
            self.errand.route = []

    def passed(self, signs: "list[Sign]") -> None:
        """A sign where the agent is never asked to act is no place to explore. It only leads on."""
        for sign in filter(self.holds, signs) if len(self.contexts) == 1 else ():
            if sign not in self.contexts and not any(option.tries for option in sign.options):
                for option in sign.options:
                    if not option.links and self.link_count < self.settings.max_links:
                        self.add_link(option, self.contexts[0], 1, 1.0).guessed = True

    def _follow(self, errand: Errand, plan: Plan) -> bool:
        """Take the route's next option, if it still holds. A move that slipped is made again."""
        for option in errand.route[:2] if errand.version == self.version else ():
            if option.context in self.contexts:
                plan.option, plan.link, plan.reason = option, way(option), errand.reason
                return True
        return False

    def choose(self, plan: Plan) -> "Iterable[None]":
        old, goal = self.errand, plan.goal
        turned = plan.given_up or (goal is not None and goal.resting != self.goals[0].resting)
        if not turned and old.route and self._follow(old, plan):
            return ()
        if turned or not plan.link or old.alert or old.version != self.version:
            return self._new_errand(plan)
        return ()

    def _new_errand(self, plan: Plan) -> "Work":
        old = self.errand
        errand = plan.errand = Errand.__new__(Errand)
        vars(errand).update(vars(old), route=[], repeats=0, alert=False, version=self.version)
        errand.barren = set(old.barren if old.version == self.version else ())
        errand.notes = dict(old.notes)
        yield from self.improve(errand, plan) if plan.link else self.explore(errand, plan)
        self._follow(errand, plan)

    def perform(self, plan: Plan) -> int:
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
        if option and not option.tries and len(self.present) > 1 and self._nothing_recurs():
            self.order.sort(key=lambda _: self.random())
        return super().perform(plan)

    def _nothing_recurs(self) -> bool:
        """Whether nearly every try has led elsewhere. One fixed order would repeat one action."""
        return sum([tries - 10 * (tries - moves) for tries, moves in self.firsts.values()]) > 5

    def novelty(self, option: Option) -> float:
        """How far down the list an option comes, in steps: infinitely far if it is known."""
        if option.tries > option.stays or option in self.barred:
            return INFINITY
        if option.links:
            wall = option.tries and not any(link.moves for link in option.links)
            return LIKELY_WALL if wall and option.tries < self.bumps else INFINITY
        if option.context.depth:  # A wall is one however it was come to.
            general = self.general(option)
            if general.stays == general.tries > 0:
                return LIKELY_WALL if general.tries < self.bumps else INFINITY
        if endings(option.context) or self.seldom_works(option):
            return LIKELY_WALL + 1
        for twin in self.twins(option):
            if twin.links and way(twin) is None:
                return LIKELY_WALL + 1
        return UNTRIED

    def nearest(
        self, rank: "Callable[[Option], float]", safely: bool = False
    ) -> "Job[list[Option]]":
        """The route to an unvisited sign, or to the option whose rank and distance are least."""

        def appraise(sign: Sign, cost: float) -> "tuple[float, Option | None]":
            if "visited" not in sign.marks:
                return cost, None
            best, lowest = None, INFINITY
            for action in self.order if endings(sign) < DEAD_END else ():
                value = rank(sign.options[action])
                if value < lowest:
                    best, lowest = sign.options[action], value
            return cost + self.step_cost * (1 + lowest), best

        return self.find(appraise, safely=safely)

    def explore(self, errand: Errand, plan: Plan) -> "Work":
        """With no route to follow. A toll is paid only to reach the unknown, for a goal's sake."""
        errand.reason = "untried"
        for question, rank in (
            ("new", lambda o: UNTRIED if self.novelty(o) <= UNTRIED else INFINITY),
            ("doubtful", lambda o: -1 if self.novelty(o) < INFINITY else INFINITY),
        ):
            if question + str(not plan.goal) not in errand.barren:
                errand.route = yield from self.nearest(rank, safely=not plan.goal)
                if errand.route:
                    return
                errand.barren.add(question + str(not plan.goal))
        if plan.goal and self.branching and self.now // SPELL % 2:
            return  # Where places look alike a patrol can miss one for ever. A random walk cannot.
        errand.reason = "probe"
        for _ in range(3):
            errand.route = yield from self._patrol(errand, bool(plan.goal))
            if errand.route:
                return
            errand.patrols, errand.patrol_began = errand.patrols + 1, self.now

    def _patrol(self, errand: Errand, seeking: bool) -> "Job[list[Option]]":
        """The way to the nearest thing left on a patrol: of every sign, or of every move."""
        signs_only, began = errand.patrols % 2, errand.patrol_began

        def affordable(option: Option) -> bool:
            """A toll is paid again once the search since has cost more than all its tries did."""
            waited = (self.now - option.last_tried) / max(option.tries, 1) if seeking else 0
            return self.toll(option) < self.step_cost * max(waited, 1)

        def appraise(sign: Sign, cost: float) -> "tuple[float, Option | None]":
            left = [sign.options[a] for a in self.order if sign.options[a].last_tried <= began]
            if cost and endings(sign) >= DEAD_END:
                return INFINITY, None
            if signs_only:
                return (cost if cost and len(left) == len(sign.options) else INFINITY), None
            left = [o for o in left if o not in self.barred and affordable(o)]
            return (cost, left[0]) if left else (INFINITY, None)

        return self.find(appraise, safely=True)

    def improve(self, errand: Errand, plan: Plan) -> "Work":
        """On the way to a goal: try what is untried, if it could be shorter."""
        assert plan.goal and plan.policy
        question, seeds = plan.goal.name + "|" + self.contexts[0].key, plan.policy.seeds
        if self.risks or question in errand.barren:  # A warned animat keeps to what it knows.
            return
        floor = self.floor(plan.policy)

        def appraise(sign: Sign, cost: float) -> "tuple[float, Option | None]":
            best, lowest = None, INFINITY
            for action in self.order if endings(sign) < DEAD_END and sign not in seeds else ():
                if self.novelty(sign.options[action]) <= LIKELY_WALL:
                    hope = self.costs[action] + floor(sign, action)
                    if hope < lowest:
                        best, lowest = sign.options[action], hope
            return cost + lowest, best

        errand.reason = "untried"
        errand.route = yield from self.find(appraise, plan.cost - self.step_cost / 2, floor)
        if not errand.route:
            errand.barren.add(question)
