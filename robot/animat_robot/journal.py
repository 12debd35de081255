"""The robot's own log: all that is needed to run its controller again, with no desktop there.

One JSON value a line: a header, the memory file's records, then each Reading, and after it
any decisions that it led to, so that a replay can tell if it has gone another way.
"""

import os
from operator import attrgetter

from animat.messages import encode
from animat.version import __version__
from animat_robot.body import Reading
from animat_robot.loop import Observer
from animat_robot.storage.card import Writer, cannot_save

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from animat_robot.controller import Controller

FORMAT, VERSION = "animat-log", 1
SUFFIX = ".jsonl"
MAX_LOG_BYTES = 24 * 1024 * 1024  # About eleven hours.
MAX_FOLDER_BYTES = 72 * 1024 * 1024
MAX_LOGS = 50
_WRITE_EVERY_TICKS = 10
_MOST_TICKS_WAITING = 6000
_fields = attrgetter(*Reading.__slots__)


def logs_in(folder: str) -> "list[str]":
    """The paths of the logs, oldest first. They are numbered, as the brick has no calendar."""
    names = sorted(name for name in os.listdir(folder) if _number(name))
    return [os.path.join(folder, name) for name in names]


def _number(name: str) -> int:
    digits = name[len("run-") : -len(SUFFIX)]
    return int(digits) if digits.isdecimal() and name == "run-" + digits + SUFFIX else 0


class Journal(Observer):
    """Make it before the first tick, with the memory file's `lines` that the mind was made from.

    A replay needs every Reading from the first, so a log that cannot go on ends; `ended` says why.
    """

    def __init__(
        self,
        folder: str,
        controller: "Controller",
        lines: "Iterable[bytes]" = (),
        max_bytes: int = MAX_LOG_BYTES,
    ) -> None:
        self.path = None  # type: str | None
        self.ended = None  # type: str | None
        self._folder, self._max_bytes = folder, max_bytes
        records = list(lines)
        header = {
            "format": FORMAT,
            "version": VERSION,
            "program": __version__,
            "seed": controller.seed,
            "paused": controller.paused,
            "settings": controller.settings.public(),
            "records": len(records),
        }
        self._waiting = [encode(header).encode(), *records]
        self._bytes = sum(map(len, self._waiting)) + len(self._waiting)
        self._ticks = 0  # Since the last write began.
        self._writer = Writer()

    def after_tick(
        self, reading: Reading, events: "list[dict[str, Any]]", changed: "list[str]"
    ) -> None:
        if not self.ended:
            self._add(_fields(reading))
            for event in events:
                if event["kind"] == "decision":
                    self._add({"decided": event.get("action")})
        self._ticks += 1
        if self._ticks >= _WRITE_EVERY_TICKS and not self._writer.busy:
            self._write()
        elif self._ticks > _MOST_TICKS_WAITING:
            self.ended = self.ended or "The card is too slow."

    def close(self) -> None:
        self._writer.wait()
        self._write()
        self._writer.wait()

    def _add(self, value: "Any") -> None:
        line = encode(value).encode()
        self._bytes += len(line) + 1
        if self._bytes > self._max_bytes:
            self.ended = "The log is full."
        else:
            self._waiting.append(line)

    def _write(self) -> None:
        lines, self._waiting, self._ticks = self._waiting, [], 0
        if self._writer.error:
            self.ended = cannot_save("the log", self._writer.error)
        elif lines:
            self._writer.start(lambda: self._append(lines))

    def _append(self, lines: "list[bytes]") -> None:
        self.path = self.path or self._make_room()
        with open(self.path, "ab") as file:
            file.write(b"\n".join([*lines, b""]))

    def _make_room(self) -> str:
        os.makedirs(self._folder, exist_ok=True)
        logs = logs_in(self._folder)
        number = _number(os.path.basename(logs[-1])) + 1 if logs else 1
        total = self._max_bytes
        for age, path in enumerate(reversed(logs), 1):
            total += os.path.getsize(path)
            if age >= MAX_LOGS or total > MAX_FOLDER_BYTES:
                os.remove(path)
        return os.path.join(self._folder, "run-{:06d}{}".format(number, SUFFIX))
