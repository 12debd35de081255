"""The one loop, the same on every body."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from animat_robot.body import Body, Reading
    from animat_robot.controller import Controller

_ASKS_WITHIN = 4  # Ticks.


class Slack:
    """The time that a tick has left for chores, such as sending and saving. It is endless at first.

    A chore that does not fit waits for a quieter tick. If it has not fitted for `patience` ticks,
    it is done all the same, so a slow brick keeps up too.
    """

    def __init__(self, clock: "Callable[[], float]" = float) -> None:
        self._clock, self._end, self._tick = clock, float("inf"), 0
        self._misfits = {}  # type: dict[str, tuple[int, int]]  # Its first tick, and its latest.

    def begin(self, seconds: float) -> None:
        self._end = self._clock() + seconds
        self._tick += 1
        if self._misfits:  # A chore that has stopped asking is done.
            oldest = self._tick - _ASKS_WITHIN
            self._misfits = {name: at for name, at in self._misfits.items() if at[1] >= oldest}

    def allows(self, chore: str, seconds: float, patience: int, gives_way: bool = False) -> bool:
        """`seconds` is about what it takes the brick. It may give way to others that wait."""
        first, _ = self._misfits.pop(chore, (self._tick, 0))
        if self._clock() + seconds <= self._end and not (gives_way and self._misfits):
            return True
        self._misfits[chore] = first, self._tick
        return self._tick - first >= patience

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
