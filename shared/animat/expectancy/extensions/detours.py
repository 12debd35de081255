"""`search_before_giving_up`: an unvalenced period is spent in search of a way round.

It tries every wall that the goal could lie behind, and ends once a way is found. Ω cancels the goal
only after more such searches than slips could have spoilt. So a goal in reach is not given up.
"""

from animat.expectancy.extensions.common import patience, way
from animat.expectancy.extensions.curiosity import LIKELY_WALL, UNTRIED, Curiosity, Errand
from animat.expectancy.paper.goals import Goal
from animat.expectancy.paper.hypotheses import INFINITY, Option
from animat.expectancy.paper.model import Plan
from animat.hints import Work


class Detours(Curiosity):
    def _searched(self, goal: Goal) -> bool:
        return goal.rests > 0 and self.errand.notes.get("searched") == (goal.name, goal.rest_began)

    def searches_left(self, goal: Goal) -> int:
        begun = goal.resting and not self._searched(goal)
        return max(patience(self.slip_rate) - goal.rests, 0) + begun

    def extinguish(self, goal: Goal, cost: float) -> Goal:
        settings = self.settings
        hopeless = cost > settings.cancellation_level
        if not (hopeless or goal.resting or goal.vbp is None or cost >= goal.vbp):
            return goal
        if hopeless and not self.searches_left(goal):
            return goal.but(cancelled="searched")
        if goal.resting and cost < goal.cost_at_break / 2:  # A way round: extinction starts afresh.
            return Goal(goal.elements, goal.priority).pursued(cost, settings)
        if goal.resting:
            over = self._searched(goal) and self.now - goal.rest_began >= goal.rest_steps
            return goal.pursued(cost, settings) if over else goal
        if goal.vbp is None:
            return goal.pursued(cost, settings)
        failed = self.following is not None
        return goal.suppressed(cost, self.now, settings) if failed or cost >= goal.vbp else goal

    def explore(self, errand: Errand, plan: Plan) -> "Work":
        goal, policy = plan.goal, plan.policy

        def rank(option: Option) -> float:
            """From the second rest on, even the walls with nothing behind them are tried."""
            assert goal and policy
            if option.last_tried >= goal.rest_began or way(option) or option in self.barred:
                return INFINITY
            if (self.if_open(option, policy) or 0) < goal.cost_at_break / 2:
                return 0.0
            novelty = self.novelty(option)
            if goal.rests > 1:
                return min(novelty, LIKELY_WALL)
            return novelty if novelty <= UNTRIED else INFINITY

        if goal is not None and goal.resting and not self._searched(goal):
            errand.route = yield from self.nearest(rank)
            if errand.route:
                errand.reason, errand.repeats = "detour", self.bumps - 1
                return
            errand.notes["searched"] = goal.name, goal.rest_began
        yield from super().explore(errand, plan)
