"""Exploring on purpose. The paper leaves the strategy open (section 4), and walks at random."""

from animat.expectancy.corroboration import bumps_to_believe
from animat.expectancy.network import DEAD_END, INFINITY
from animat.expectancy.probing import survey
from animat.expectancy.prospects import Prospects
from animat.expectancy.search import find

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator

    from animat.expectancy.chart import Chart
    from animat.expectancy.goals import Goal
    from animat.expectancy.intent import Intent
    from animat.expectancy.network import Option, Sign
    from animat.expectancy.policy_map import PolicyMap
    from animat.expectancy.search import Route
    from animat.expectancy.store import Store

UNTRIED = 0.5  # In steps: an untried move may meet a wall, so an unvisited sign comes first.
RETRY = 3.0  # A move worth trying again comes after the untried ones nearby.
TRIES_IF_ALIKE = 4  # One try does not settle a move where places look alike,
TRIES_IF_CHANCY = 8  # nor where outcomes vary by chance.
LIKELY_WALL = 20.0  # A move that is probably blocked comes after those, however far off.
SETTLING_RUNS = 2  # A new route is run this often before its walls are probed.
SURVEYS_KEPT = 8


class Explorer:
    def __init__(self, store: "Store", chart: "Chart") -> None:
        self._store = store
        self._chart = chart

    def _fresh(self, old: "Intent") -> "Intent":
        intent = old.copy()
        intent.route = []
        intent.repeats = 0
        intent.alert = False
        if intent.version != self._store.version:
            intent.version = self._store.version
            intent.barren = frozenset()
        return intent

    def _novelty(self, option: "Option") -> float:
        """How far down the list an option comes, in steps: infinitely far if it is known."""
        leads_on = option.tries > option.stays
        for link in option.links:
            leads_on = leads_on or link.moves
        if leads_on:
            sign = option.context
            enough = TRIES_IF_ALIKE if sign.depth else TRIES_IF_CHANCY if sign.chancy else 0
            return RETRY if option.tries < enough else INFINITY
        if option.tries:
            believed = option.tries >= bumps_to_believe(self._store.slip_rate)
            return INFINITY if believed else LIKELY_WALL
        if option.links:
            return INFINITY
        if option.context.depth:  # A wall is one however it was come to.
            general = self._store.general(option)
            if general is not option and general.stays == general.tries > 0:
                return self._novelty(general)
        point = self._chart.beyond(option)
        if point is not None:
            for other in self._chart.approaches(point):
                if other.links and other.way() is None:
                    return LIKELY_WALL + 1
        return UNTRIED

    def explore(self, old: "Intent", here: "list[Sign]") -> "Generator[None, None, Intent]":
        """With no route to a goal: go to the nearest untried move, else go over the known again."""
        intent = self._fresh(old)
        intent.reason = "untried"
        for question, worst in (("new", RETRY), ("doubtful", LIKELY_WALL + 1)):
            if question not in intent.barren:
                intent.route = yield from self._try_untried(here, worst)
                if intent.route:
                    return intent
                intent.barren |= {question}
        intent.reason = "probe"
        for _ in range(3):
            intent.route = yield from self._patrol(here, intent.patrols, intent.patrol_began)
            if intent.route:
                break
            intent.patrols, intent.patrol_began = intent.patrols + 1, self._store.now
        return intent

    def _try_untried(self, here: "list[Sign]", worst: float) -> "Generator[None, None, Route]":
        def appraise(sign: "Sign", way: float) -> "tuple[float, Option | None]":
            if not sign.visited:
                return way, None
            best, lowest = None, INFINITY
            for action in self._store.order if sign.endings < DEAD_END else ():
                novelty = self._novelty(sign.options[action])
                if novelty < lowest and novelty <= worst:
                    best, lowest = sign.options[action], novelty
            if worst > RETRY and best is not None:
                return way, best  # All are long shots, so the nearest will do.
            return way + self._store.step_cost * (lowest + 1), best

        return find(self._store, here, appraise)

    def _patrol(
        self, here: "list[Sign]", number: int, began: int
    ) -> "Generator[None, None, Route]":
        """The way to the nearest thing left on a patrol: of every sign, or of every move."""

        def appraise(sign: "Sign", way: float) -> "tuple[float, Option | None]":
            if way and sign.endings >= DEAD_END:
                return INFINITY, None
            left = [a for a in self._store.order if sign.options[a].last_tried <= began]
            if number % 2:
                return (way, None) if way and len(left) == len(sign.options) else (INFINITY, None)
            return (way, sign.options[left[0]]) if left else (INFINITY, None)

        return find(self._store, here, appraise)

    def seek_detour(
        self, old: "Intent", here: "list[Sign]", goal: "Goal", policy: "PolicyMap"
    ) -> "Generator[None, None, Intent]":
        """In a rest: try all that is untried, and each wall that the goal could lie behind.

        From the second rest on, every other wall is tried as well.
        """
        intent = self._fresh(old)
        prospects = Prospects(self._store, self._chart, policy)

        def appraise(sign: "Sign", way: float) -> "tuple[float, Option | None]":
            if not sign.visited:
                return way, None
            best, lowest = None, INFINITY
            for action in self._store.order if sign.endings < DEAD_END else ():
                option = sign.options[action]
                if option.last_tried >= goal.rest_began or option.way() is not None:
                    continue
                rank = self._novelty(option)
                if (prospects.if_open(option) or 0) < goal.cost_at_break / 2:
                    rank = 0.0
                elif goal.rests > 1:
                    rank = min(rank, LIKELY_WALL)
                elif rank > UNTRIED:
                    continue
                if rank < lowest:
                    best, lowest = option, rank
            return way + self._store.step_cost * (1 + lowest), best

        intent.route, intent.reason = (yield from find(self._store, here, appraise)), "detour"
        intent.repeats = bumps_to_believe(self._store.slip_rate) - 1
        return intent

    def improve(
        self, old: "Intent", here: "list[Sign]", goal: "Goal", policy: "PolicyMap", cost: float
    ) -> "Generator[None, None, Intent]":
        """On the way to a goal: try what is untried if it could be shorter, or probe a wall."""
        intent = self._fresh(old)
        if self._store.risks:
            return intent  # A warned animat keeps to what it knows.
        question = goal.name + "|" + here[0].key
        if question not in intent.barren:
            intent.route = yield from self._try_shorter(here, policy, cost)
            if intent.route:
                intent.reason = "untried"
                return intent
            intent.barren |= {question}
        if self._store.settings.probe_share:
            yield from self._probe(intent, here, goal, policy, cost)
        return intent

    def _try_shorter(
        self, here: "list[Sign]", policy: "PolicyMap", cost: float
    ) -> "Generator[None, None, Route]":
        prospects = Prospects(self._store, self._chart, policy)

        def appraise(sign: "Sign", way: float) -> "tuple[float, Option | None]":
            best, lowest = None, INFINITY
            if sign.endings < DEAD_END and sign not in policy.seeds:
                for action in self._store.order:
                    option = sign.options[action]
                    if self._novelty(option) <= LIKELY_WALL:
                        hope = prospects.if_tried(option)
                        if hope < lowest:
                            best, lowest = option, hope
            return way + lowest, best

        return (
            yield from find(
                self._store, here, appraise, cost - self._store.step_cost / 2, prospects.floor
            )
        )

    def _probe(
        self, intent: "Intent", here: "list[Sign]", goal: "Goal", policy: "PolicyMap", cost: float
    ) -> "Generator[None, None, None]":
        store = self._store
        gaps, due = intent.surveys.get(goal.name, (None, 0.0))
        if intent.setting_out and (
            gaps is None
            or (
                (gaps.version != store.version or gaps.origin != here[0].key)
                and store.now - gaps.made >= len(store.signs)
            )
        ):
            prospects = Prospects(store, self._chart, policy)
            gaps = yield from survey(store, self._chart, prospects, here, policy, cost)
            due = store.now + min(SETTLING_RUNS * cost / store.step_cost, len(store.signs) - 1)
        elif gaps is None or store.now < due:
            return
        elif intent.setting_out:
            due = yield from gaps.next_due(store)
        if store.now >= due:
            intent.route = yield from gaps.probe(store, here, policy, cost)
            intent.reason = "probe"
        intent.surveys = dict(intent.surveys if len(intent.surveys) < SURVEYS_KEPT else {})
        intent.surveys[goal.name] = gaps, due
