"""A live robot that acts out a script, until the viewer takes it over."""

from collections.abc import Callable
from typing import Any

from animat_desktop.sim.live import LiveRobot
from animat_desktop.sim.person import Script
from animat_desktop.sim.simulation import Simulation
from animat_robot.body import Reading
from animat_robot.loop import Observer

TAKEN_OVER = "You are in charge now, and it goes on learning."
_WATCHING = ("start", "pause", "stop", "sim.speed")  # Orders that leave a story true.


class StoryRobot(LiveRobot, Observer):
    """`own_speed` is the speed at which the viewer is given it."""

    def __init__(
        self,
        simulation: Simulation,
        title: str,
        story: Callable[[LiveRobot], Script[None]],
        own_speed: float,
    ) -> None:
        super().__init__(simulation, title)
        self._script, self._own_speed = story(self), own_speed
        self.held = False  #: The story waits for its audience.
        simulation.people.append(self._go_on)
        simulation.loop.observers.append(self)

    def _go_on(self) -> None:
        if not (self.held or self.simulation.controller.paused):
            next(self._script, None)

    def obey(self, order: dict[str, Any]) -> None:
        super().obey(order)
        self._note(order)

    def after_tick(
        self, reading: Reading, events: list[dict[str, Any]], changed: list[str]
    ) -> None:
        """The script's own orders have no id, and so are never acknowledged."""
        obeyed = [event["id"] for event in events if event["kind"] == "ack" and event["ok"]]
        for order in reading.orders:
            if order.get("id") in obeyed:
                self._note(order)

    def _note(self, order: dict[str, Any]) -> None:
        if order["do"] not in _WATCHING:
            self._script.close()
            self.tell(TAKEN_OVER, self._own_speed)
