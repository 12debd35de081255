"""A live robot that acts out a script, until the viewer takes it over."""

from collections.abc import Callable
from typing import Any

from animat_desktop.sim.live import LiveRobot
from animat_desktop.sim.person import Script
from animat_desktop.sim.simulation import Simulation

TAKEN_OVER = "You are in charge now, and it goes on learning."
_ASTRAY_SPEED = 25
_OVER = object()
_WATCHING = ("start", "pause", "stop", "sim.speed")  # Orders that leave a story true.


class StoryRobot(LiveRobot):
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
        self._telling = False
        self.held = False  #: The story waits for its audience.
        simulation.people.append(self._go_on)

    def _go_on(self) -> None:
        if not (self.held or self.simulation.controller.paused):
            self._telling = next(self._script, _OVER) is not _OVER

    @property
    def speed_now(self) -> float:
        """A search for its place is no part of the story, so it is passed over quickly."""
        astray = self._telling and self.simulation.telemetry().get("place", "") is None
        return self._chosen_speed or (_ASTRAY_SPEED if astray else self.speed)

    def _obeyed(self, order: dict[str, Any]) -> None:
        super()._obeyed(order)
        if order["do"] not in _WATCHING:
            self._script.close()
            self.tell(TAKEN_OVER, self._own_speed)
