"""The dashboard's hands in the room of a virtual brick."""

import json
import signal
from typing import Any

from animat.errors import AnimatError
from animat_desktop.sim.attendant import Attendant
from animat_desktop.virtual_brick.simulation import BrickSimulation


class BrickAttendant(Attendant):
    """It tells nothing of the maze, so the page draws the robot's own map, as for a real brick."""

    simulation: BrickSimulation

    def __init__(self, simulation: BrickSimulation, path: str | None) -> None:
        super().__init__(simulation, "person", path)
        self.orders["restart"] = self._ask_for_restart
        self._restart_wanted = False
        simulation.brick.services["obey"] = self._refusal
        simulation.on_tick = self.note_orders

    def _refusal(self, order: str) -> str | None:
        try:
            self.obey(json.loads(order))
        except AnimatError as refusal:
            return str(refusal)
        return None

    def _ask_for_restart(self, order: dict[str, Any]) -> None:
        self._restart_wanted = True

    def _attend(self) -> None:
        super()._attend()
        scene = self.simulation
        scene.truth = self.truth() | {"can_restart": True}
        if self._restart_wanted:
            self._restart_wanted = False
            scene.brick.stop(signal.SIGTERM)
            scene.world.carry()
            scene.start()
