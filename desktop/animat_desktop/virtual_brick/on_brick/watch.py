"""Runs a bundle's main.py with one more observer, which reports to the virtual brick."""

import json
import os
import runpy
import sys

from sitecustomize import LINE  # type: ignore[import-not-found]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

del sys.argv[0]
sys.path.insert(0, os.path.dirname(sys.argv[0]))

from animat_robot import loop  # noqa: E402


class Watcher(loop.Observer):
    def __init__(self, controller: "Any") -> None:
        self._controller = controller
        self._orders = "[]"

    def take_orders(self) -> "Any":
        return json.loads(self._orders)

    def after_tick(self, reading: "Any", events: "Any", changed: "list[str]") -> None:
        records = {key: self._controller.mind.record(key) for key in changed}
        report = [events, self._controller.telemetry(), records]
        self._orders = LINE.call("report", json.dumps(report))


class WatchedLoop(loop.Loop):
    def __init__(self, body: "Any", controller: "Any") -> None:
        super().__init__(body, controller)
        self.observers.append(Watcher(controller))


loop.Loop = WatchedLoop  # type: ignore[misc]
runpy.run_path(sys.argv[0], run_name="__main__")
