"""Goals, and their extinction (sections 4 and 7)."""

from animat.expectancy.corroboration import patience
from animat.expectancy.network import INFINITY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat.expectancy.store import Store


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
        self.cost_at_break = 0.0
        self.searched = False  # This rest has tried everything that might be a way round.

    def but(self, **changes: object) -> "Goal":
        goal = Goal.__new__(Goal)
        goal.__dict__ = dict(self.__dict__, **changes)
        return goal

    def after(self, cost: float, failed: bool, store: "Store") -> "Goal":
        """The goal as it stands now that its Pv is `cost`; `failed` if its last link just did.

        With `search_before_giving_up`, a rest lasts until its search is done or has found a way,
        and Ω cancels the goal only after more searches than slips could have spoilt.
        """
        if cost == INFINITY:
            return self
        settings, now = store.settings, store.now
        thorough = settings.search_before_giving_up and settings.curious
        hopeless = cost > settings.cancellation_level
        if hopeless and (
            not thorough or (self.searched and self.rests >= patience(store.slip_rate))
        ):
            return self.but(cancelled=True)
        if self.resting:
            over = now - self.rest_began >= self.rest_steps
            if thorough:
                if cost < self.cost_at_break / 2:  # A way round: extinction starts afresh.
                    return Goal(self.elements, self.priority).after(cost, False, store)
                over = over and self.searched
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
                cost_at_break=cost,
                searched=False,
            )
        return self.but(resting=False, vbp=cost * settings.break_point_factor)
