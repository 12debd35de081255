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

from animat.errors import AnimatError  # noqa: E402
from animat_robot import loop  # noqa: E402


def obey(order: "dict[str, Any]") -> None:
    refusal = LINE.call("obey", json.dumps(order))
    if refusal:
        raise AnimatError(refusal)


class Watcher(loop.Observer):
    """If the room is attended, the robot's link also carries the room's orders and its news."""

    def __init__(self, watched: "Any") -> None:
        self._loop, self._controller = watched, watched.controller
        self._answer = "[[], null, []]"

    def take_orders(self) -> "Any":
        orders, truth, self._controller.settings.fixed = json.loads(self._answer)
        for observer in self._loop.observers:
            if truth and hasattr(observer, "publish_world"):
                observer.on_sim_order = obey
                observer.publish_world(truth)
        return orders

    def after_tick(self, reading: "Any", events: "Any") -> None:
        records = {key: self._controller.store.record(key) for key in self._loop.changed}
        report = [events, self._controller.telemetry(), records, reading.orders]
        self._answer = LINE.call("report", json.dumps(report))


class WatchedLoop(loop.Loop):
    def __init__(self, *parts: "Any") -> None:
        super().__init__(*parts)
        self.observers.append(Watcher(self))


loop.Loop = WatchedLoop  # type: ignore[assignment, misc]
runpy.run_path(sys.argv[0], run_name="__main__")
