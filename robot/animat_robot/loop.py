"""The one loop, the same on every body."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from animat_robot.body import Body, Reading
    from animat_robot.controller import Controller


class Slack:
    """The time that a tick has left for chores, such as sending and saving. It is endless at first.

    A chore that does not fit waits for a quieter tick. If none comes within its `patience`, it is
    done all the same, and then without waiting until it has fitted once more.
    """

    def __init__(self, clock: "Callable[[], float]" = float) -> None:
        self._clock, self._end = clock, float("inf")
        self._misses = {}  # type: dict[str, int]

    def begin(self, seconds: float) -> None:
        self._end = self._clock() + seconds

    def allows(self, chore: str, seconds: float, patience: int) -> bool:
        """`seconds` is about what the chore takes the brick, and `patience` is in ticks."""
        fits = self._clock() + seconds <= self._end
        misses = self._misses[chore] = 0 if fits else self._misses.get(chore, 0) + 1
        return not 0 < misses <= patience

    def book(self, seconds: float) -> None:
        """This much has been left to a thread, so the clock does not show it yet."""
        self._end -= seconds


class Observer:
    """Follows a run without steering it: the telemetry link, the memory file, the log."""

    slack = Slack()  # A body that keeps real time gives its own.

    def take_orders(self) -> "list[dict[str, Any]]":
        """Operator commands that came since the last tick."""
        return []

    def after_tick(
        self, reading: "Reading", events: "list[dict[str, Any]]", changed: "list[str]"
    ) -> None:
        """Note a tick, with its events and the keys of the mind's changed records. Never waits."""

    def close(self) -> None:
        """The run is over."""


class Loop:
    """body.read() -> Reading -> controller.step() -> Command -> body.apply()."""

    def __init__(self, body: "Body", controller: "Controller") -> None:
        self.body = body
        self.controller = controller
        self.observers = []  # type: list[Observer]

    def tick(self) -> None:
        reading = self.body.read()
        for observer in self.observers:
            orders = observer.take_orders()
            if orders:
                reading.orders = (*reading.orders, *orders)
        self.body.apply(self.controller.step(reading))
        events, changed = self.controller.take_events(), self.controller.mind.take_changes()
        for observer in self.observers:
            observer.after_tick(reading, events, changed)

    def close(self) -> None:
        for observer in self.observers:
            observer.close()
