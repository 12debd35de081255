"""Goals, and their extinction (sections 4 and 7)."""

from types import SimpleNamespace


class Goal:
    """A goal and how its pursuit stands. Changes are made on copies, so a plan can be dropped."""

    def __init__(self, elements: "tuple[str, ...]", priority: float) -> None:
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
