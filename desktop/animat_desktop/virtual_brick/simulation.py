"""A Scene whose robot is the bundle, running on the virtual brick."""

import json
import re
import signal
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from animat.errors import AnimatError
from animat.mind import Mind
from animat_desktop.bundle import write_bundle
from animat_desktop.sim.experimenters import keeper
from animat_desktop.sim.experimenters.experimenter import Experimenter
from animat_desktop.sim.scene import Scene
from animat_desktop.task_check import chosen_tasks, write_tasks
from animat_desktop.virtual_brick import readers
from animat_desktop.virtual_brick.brick import VirtualBrick
from animat_desktop.virtual_brick.hardware import Hardware
from animat_robot.settings import LEARNERS, SETTINGS
from animat_robot.storage import LOGS_FOLDER, MEMORY_FILE
from animat_robot.storage.memory_store import MemoryStore
from animat_robot.storage.settings_file import update_settings

_HELP_HERTZ = 660  # The first note of the call for help.
_READABLE = re.compile("tag:([0-9A-F]{2})+", re.IGNORECASE)


class BrickSimulation(Scene):
    """A context manager. `home` is the bundle, and `brick` runs it."""

    def __init__(self, *scene: Any, hardware: Hardware | None = None, **options: Any) -> None:
        self._hardware = hardware
        super().__init__(*scene, **options)

    def _build_robot(self, records: dict[str, Any] | None) -> None:
        settings, seed = self.settings, self.seed
        named = settings.reader
        hardware = self._hardware or Hardware(
            reader=Hardware.reader if named in ("auto", "none") else named,
            remote_channel=settings.remote_channel,
            seed=seed,
        )
        self._reader = readers.KINDS[hardware.reader]
        mind = Mind(settings.preset, seed, records, settings.expectancy, settings.conditioning)
        self._name_things_in(mind)
        self.keeper = Experimenter(self, keeper.main)
        self._records = mind.records()
        self.brick = VirtualBrick(self.world, hardware)
        self.brick.services["report"] = self._take_report
        self.changed: dict[str, Any] = {}  # The records that the last tick changed.
        self.truth: dict[str, Any] | None = None  # For its link to send as the `world` message.
        #: Is called with each tick's orders and events.
        self.on_tick: Callable[[list[Any], list[Any]], None] = lambda orders, events: None
        self._names = _tag_names(self._records)
        self._telemetry: dict[str, Any] = {}
        self._orders: list[dict[str, object]] = []
        self._closing = ExitStack()

    def __enter__(self) -> "BrickSimulation":
        with ExitStack() as closing:
            self.home = Path(closing.enter_context(tempfile.TemporaryDirectory(prefix="bundle")))
            write_bundle(self.home)
            values = {setting.name: getattr(self.settings, setting.name) for setting in SETTINGS}
            values["task"], task_files = chosen_tasks([self.settings.task])
            write_tasks(task_files, self.home)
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
        self.brick.start(self.home, "--seed", str(self.seed), *options, watched=True)
        while not self._telemetry:
            self._step()

    def order(self, do: str, **arguments: object) -> None:
        if isinstance(tag := arguments.get("tag"), str) and _READABLE.fullmatch(tag):
            arguments["tag"] = self.as_read(tag)
        self._orders.append({"do": do, **arguments})

    def as_read(self, tag_id: str) -> str:
        if not (self._reader.ID_BYTES and tag_id.startswith("tag:")):
            return tag_id
        return "tag:" + self._reader.fitted(bytes.fromhex(tag_id.partition(":")[2])).hex().upper()

    def tag_names(self) -> dict[str, str]:
        return self._names

    def telemetry(self) -> dict[str, Any]:
        return self._telemetry

    def records(self) -> dict[str, Any]:
        """What the robot had saved when it ended."""
        return self._records

    def finished_logs(self) -> list[Path]:
        """End the program, and give its logs."""
        if self.brick.running:
            self.brick.stop()
        return sorted((self.home / LOGS_FOLDER).glob("*.jsonl"))

    def _tick_robot(self) -> bool:
        began = self.brick.kernel.clock.now
        self._step()
        tones = self.brick.kernel.panel.tones
        calling = bool(tones) and tones[-1][0] > began and tones[-1][1] == _HELP_HERTZ
        return calling and not self._telemetry["fault"]

    def _step(self) -> None:
        self.changed = {}
        self.brick.tick()
        if not self.brick.running:
            said = (self.home / "main.py.err.log").read_text(errors="replace").strip()
            raise AnimatError(f"The robot's program ended: {said}")

    def _take_report(self, report: str) -> str:
        events, self._telemetry, changed, given = json.loads(report)
        self._keep(events)
        self.changed |= changed
        self._names |= _tag_names(changed)
        self.on_tick(given, events)
        self.world.on_floor = self._telemetry["on_floor"]
        orders, self._orders = self._orders, []
        return json.dumps([orders, self.truth, self.settings.fixed])


def _tag_names(records: dict[str, Any]) -> dict[str, str]:
    return {key[2:]: tag["name"] for key, tag in records.items() if key[:2] == "t:" and tag}
