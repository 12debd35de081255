"""The one loop, the same on every body."""

from animat.hints import Any
from animat_robot.body import Body, Reading
from animat_robot.controller import Controller
from animat_robot.stream import Stream


class Observer:
    """Follows a run without steering it: the telemetry link, the memory file, the log."""

    def take_orders(self) -> "list[dict[str, Any]]":
        """Operator commands that came since the last tick."""
        return []

    def after_tick(self, reading: Reading, events: "list[dict[str, Any]]") -> None:
        """Note a tick, with its events. Never waits."""

    def close(self) -> None:
        """The run is over."""


class Loop:
    """body.read() -> Reading -> controller.step() -> Command -> body.apply()."""

    def __init__(self, body: Body, controller: Controller) -> None:
        self.body = body
        self.controller = controller
        self.stream = Stream(controller)
        self.observers = []  # type: list[Observer]
        self.changed = []  # type: list[str]  # The keys of the records that the last tick changed.

    def tick(self) -> None:
        reading = self.body.read()
        for observer in self.observers:
            orders = observer.take_orders()
            if orders:
                reading.orders = (*reading.orders, *orders)
        self.body.apply(self.controller.step(reading))
        events, self.changed = self.controller.take_events(), self.controller.store.take_changes()
        self.stream.after_tick(reading, events, self.changed)
        for observer in self.observers:
            observer.after_tick(reading, events)

    def close(self) -> None:
        for observer in self.observers:
            observer.close()
