"""The robot's own controller and loop, wired to a simulated world."""

from typing import Any

from animat_desktop.sim.body import SimBody
from animat_desktop.sim.experimenters import keeper
from animat_desktop.sim.experimenters.experimenter import Experimenter
from animat_desktop.sim.scene import Scene
from animat_robot.body import Reading
from animat_robot.controller import Controller
from animat_robot.loop import Loop, Observer


class Simulation(Scene, Observer):
    def _build_robot(self, records: dict[str, Any] | None) -> None:
        self.controller = Controller(self.settings, self.seed, records)
        self._name_things_in(self.controller.mind)
        self.keeper = Experimenter(self, keeper.main)
        self.body = SimBody(self.world)
        self.loop = Loop(self.body, self.controller)
        self.loop.observers.append(self)

    def order(self, do: str, **arguments: object) -> None:
        self.body.orders.append({"do": do, **arguments})

    def tag_names(self) -> dict[str, str]:
        book = self.controller.mind.tags
        return {tag_id: book.record(tag_id)["name"] for tag_id in book.record_keys()}

    def telemetry(self) -> dict[str, Any]:
        return self.controller.telemetry()

    def records(self) -> dict[str, Any]:
        return self.controller.mind.records()

    def _tick_robot(self) -> bool:
        self.loop.tick()
        self.body.task = self.controller.task
        self.world.on_floor = self.body.task.on_floor
        return self.body.command.sound == "help" and self.controller.state != "halted"

    def after_tick(self, reading: Reading, events: list[dict[str, Any]]) -> None:
        self._keep(events)
