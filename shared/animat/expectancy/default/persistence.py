"""How the pursuit is going, and when to rest from a goal or give it up (Witkowski, section 7).

A rest is spent in search of a way round, and ends once one is found. Ω cancels the goal only after
more such searches than slips could have spoilt. So a goal in reach is not given up.
"""

from animat.expectancy.default.counts import LEAST_PATIENCE, RARE_RUN, Counts, longest_run
from animat.expectancy.default.explorer import SPELL, Explorer
from animat.expectancy.goals import Goal, Plan
from animat.expectancy.hypotheses import SOUND, Link  # noqa: F401

STUCK_LOSSES = 4
FORGIVEN = 0.6  # Each win leaves this share of the losses.


class Persistence:
    def __init__(self, counts: Counts, explorer: Explorer) -> None:
        self.network, self.counts, self.explorer = counts.network, counts, explorer
        self.following = None  # type: Link | None  # The route's link, until it has held.
        self.set_out = 0  # When the trial began, or something was last won.
        self.won = False  # In this trial.
        self.losses = 0.0  # Trials that have been lost lately.

    def win(self) -> None:
        self.losses, self.won, self.set_out = self.losses * FORGIVEN, True, self.network.now

    def spells(self) -> int:
        """How long it has gone with no result, beyond a step for each sign."""
        return max(self.network.now - self.set_out - len(self.network.signs), 0) // SPELL

    def is_stuck(self) -> bool:
        return self.losses >= STUCK_LOSSES or self.spells() > 0

    def extinguish(self, goal: Goal, cost: float, plan: Plan) -> Goal:
        """The goal as it stands now that its policy value is `cost`."""
        settings, now = self.network.settings, self.network.now
        hopeless = cost > settings.cancellation_level
        if not (hopeless or goal.resting or goal.vbp is None or cost >= goal.vbp):
            return goal
        if not (settings.search_before_giving_up and settings.curious):
            return goal.after(cost, now, settings)
        searched = self.explorer.has_searched(goal)
        searches = max(longest_run(self.counts.slip_rate, RARE_RUN), LEAST_PATIENCE)
        left = max(searches - goal.rests, 0) + (goal.resting and not searched)
        plan.searches_left = left if hopeless and left else None
        if hopeless and not left:
            return goal.but(cancelled="searched")
        if goal.resting and cost < goal.cost_at_break / 2:  # A way round: extinction starts afresh.
            return Goal(goal.elements, goal.priority).pursued(cost, settings)
        if goal.resting:
            over = searched and now - goal.rest_began >= goal.rest_steps
            return goal.pursued(cost, settings) if over else goal
        if self.following and self.following.cm < SOUND and (hopeless or goal.vbp is not None):
            return goal.suppressed(cost, now, settings)
        return goal if goal.vbp and self.following else goal.pursued(cost, settings)
