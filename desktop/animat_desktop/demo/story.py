"""A live robot that acts out a story, until the viewer takes it over."""

from collections.abc import Callable, Coroutine
from typing import Any

from animat_desktop.sim.experimenters.experimenter import Experimenter
from animat_desktop.sim.experimenters.room import Room
from animat_desktop.sim.live import LiveRobot
from animat_desktop.sim.simulation import Simulation

TAKEN_OVER = "You are in charge now, and it goes on learning."
_ASTRAY_SPEED = 25
_WATCHING = ("start", "pause", "stop", "sim.speed")  # Orders that leave a story true.


class StoryRobot(LiveRobot):
    """`own_speed` is the speed at which the viewer is given it."""

    def __init__(
        self,
        simulation: Simulation,
        title: str,
        story: Callable[[Room], Coroutine[None, None, None]],
        own_speed: float,
    ) -> None:
        super().__init__(simulation, title)
        self._story, self._own_speed = Experimenter(simulation, story), own_speed

    def begin_story(self) -> None:
        self.simulation.experimenter = self._story

    @property
    def speed_now(self) -> float:
        """A search for its place is no part of the story, so it is passed over quickly."""
        scene = self.simulation
        telling = scene.experimenter is self._story and not self._story.ended
        astray = telling and scene.telemetry().get("place", "") is None
        return self._chosen_speed or (_ASTRAY_SPEED if astray else scene.speed)

    def _obeyed(self, order: dict[str, Any]) -> None:
        super()._obeyed(order)
        if order["do"] not in _WATCHING:
            self._story.ended = True
            self._story.room.say(TAKEN_OVER, self._own_speed)
