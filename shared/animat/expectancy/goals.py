"""Goals, and their extinction (sections 4 and 7)."""

from animat.expectancy.network import INFINITY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import SimpleNamespace

SEARCHES = 2  # With `search_before_giving_up`, the rests that must come before cancellation.


class Goal:
    """A goal and how its pursuit stands. Planning works on copies, so that it can be abandoned."""

    def __init__(self, elements: "tuple[str, ...]", priority: float) -> None:
        self.elements = elements
        self.name = " & ".join(elements)
        self.priority = priority
        self.vbp = None  # type: float | None  # The valence break point.
        self.cancelled = False
        self.resting = False  # In an unvalenced period.
        self.rests = 0
        self.rest_steps = 0.0
        self.rest_began = 0
        self.first_rest_began = 0
        self.cost_at_break = 0.0
        self.searched = False  # This rest has tried everything that might be a way round.

    def but(self, **changes: object) -> "Goal":
        goal = Goal(self.elements, self.priority)
        vars(goal).update(vars(self), **changes)
        return goal

    def after(self, cost: float, failed: bool, now: int, settings: "SimpleNamespace") -> "Goal":
        """The goal as it stands now that its Pv is `cost`; `failed` if its last link just did."""
        if cost == INFINITY:
            return self
        thorough = settings.search_before_giving_up and settings.curious
        hopeless = cost > settings.cancellation_level
        if hopeless and (not thorough or (self.rests >= SEARCHES and self.searched)):
            return self.but(cancelled=True)
        if self.resting:
            over = now - self.rest_began >= self.rest_steps
            if thorough:
                over = (over and self.searched) or cost < self.cost_at_break / 2
            if not over:
                return self
        elif self.vbp is not None:
            if cost < self.vbp and not (hopeless and failed):
                return self
            return self.but(
                resting=True,
                rests=self.rests + 1,
                rest_steps=self.rest_steps * settings.rest_growth or settings.rest_steps,
                rest_began=now,
                first_rest_began=self.first_rest_began if self.rests else now,
                cost_at_break=cost,
                searched=False,
            )
        return self.but(resting=False, vbp=cost * settings.break_point_factor)
