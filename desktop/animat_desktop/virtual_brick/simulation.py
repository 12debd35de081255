"""A Simulation whose robot is the bundle, running on the virtual brick."""

import json
import signal
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from animat.errors import AnimatError
from animat_desktop.deploy.bundle import write_bundle
from animat_desktop.sim.simulation import Simulation
from animat_desktop.sim.world import FOOD_TAG
from animat_desktop.virtual_brick import readers
from animat_desktop.virtual_brick.brick import VirtualBrick
from animat_desktop.virtual_brick.hardware import Hardware
from animat_robot.settings import LEARNERS, SETTINGS
from animat_robot.storage import MEMORY_FILE
from animat_robot.storage.memory_store import MemoryStore
from animat_robot.storage.settings_file import update_settings

_HELP_HERTZ = 660  # The first note of the call for help.


class BrickSimulation(Simulation):
    """A context manager. `home` is the bundle, and `brick` runs it.

    The controller that a Simulation makes only prepares the memory which the robot starts with.
    """

    def __init__(self, *arguments: Any, hardware: Hardware | None = None, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.settings, self._seed = self.world.settings, self.controller.seed
        named = self.settings.reader
        hardware = hardware or Hardware(
            reader=Hardware.reader if named in ("auto", "none") else named, seed=self._seed
        )
        self._reader = readers.KINDS[hardware.reader]
        self._records = self.controller.mind.records()
        if food := self._records.get("t:" + FOOD_TAG):
            self._records["t:" + self._as_read(FOOD_TAG)] = food
        del self.controller, self.body, self.loop
        self.brick = VirtualBrick(self.world, hardware)
        self.brick.services["report"] = self._take_report
        self.changed: dict[str, Any] = {}  # The records that the last tick changed.
        self._telemetry: dict[str, Any] = {}
        self._orders: list[dict[str, object]] = []
        self._closing = ExitStack()

    def __enter__(self) -> "BrickSimulation":
        with ExitStack() as closing:
            self.home = Path(closing.enter_context(tempfile.TemporaryDirectory(prefix="bundle")))
            write_bundle(self.home)
            values = {setting.name: getattr(self.settings, setting.name) for setting in SETTINGS}
            for learner in LEARNERS:
                values |= {f"{learner}.{k}": v for k, v in getattr(self.settings, learner).items()}
            update_settings(str(self.home), values)
            MemoryStore(self.home / MEMORY_FILE).replace(self._records)
            closing.enter_context(self.brick)
            self.start("--run")
            self._closing = closing.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        with self._closing:
            if self.brick.running:
                self.brick.stop(signal.SIGTERM)
            self._records = MemoryStore(self.home / MEMORY_FILE).load()

    def start(self, *options: str) -> None:
        """Start the program, as entering does, and wait for its first tick."""
        self._telemetry = {}
        self.brick.start(self.home, "--seed", str(self._seed), *options, watched=True)
        while not self._telemetry:
            self._step()

    def order(self, do: str, **arguments: object) -> None:
        if isinstance(tag := arguments.get("tag"), str) and tag.startswith("tag:"):
            arguments["tag"] = self._as_read(tag)
        self._orders.append({"do": do, **arguments})

    def _as_read(self, tag_id: str) -> str:
        return "tag:" + self._reader.fitted(bytes.fromhex(tag_id.partition(":")[2])).hex().upper()

    def telemetry(self) -> dict[str, Any]:
        return self._telemetry

    def records(self) -> dict[str, Any]:
        """What the robot had saved when it ended."""
        return self._records

    def tick(self) -> None:
        for person in self.people:
            person()
        began = self.brick.kernel.clock.now
        self._step()
        tones = self.brick.kernel.panel.tones
        if self.keeper and not self._telemetry["fault"]:
            calling = tones and tones[-1][0] > began and tones[-1][1] == _HELP_HERTZ
            self.keeper.attend("help" if calling else None)

    def _step(self) -> None:
        self.changed = {}
        self.brick.tick()
        if not self.brick.running:
            said = (self.home / "main.py.err.log").read_text(errors="replace").strip()
            raise AnimatError(f"The robot's program ended: {said}")

    def _take_report(self, report: str) -> str:
        events, self._telemetry, changed = json.loads(report)
        self.events.extend(events)
        self.changed |= changed
        self.world.task = self._telemetry["task"]
        orders, self._orders = self._orders, []
        return json.dumps(orders)
