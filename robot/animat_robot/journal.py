"""The robot's own log: all that is needed to run its controller again, with no desktop there.

One JSON value a line: a header, the memory file's records, then each Reading, and after it
any decisions that it led to, so that a replay can tell if it has gone another way.
"""

import os
import threading
from collections import deque

from animat.messages import encode
from animat.version import __version__
from animat_robot.loop import Observer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, BinaryIO

    from animat_robot.body import Reading
    from animat_robot.controller import Controller

FORMAT, VERSION = "animat-log", 1
SUFFIX = ".jsonl"
MAX_LOG_BYTES = 24 * 1024 * 1024  # About eleven hours.
MAX_FOLDER_BYTES = 72 * 1024 * 1024
MAX_LOGS = 50
_MAX_WAITING = 6000
_WRITE_EVERY = 10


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
        self._folder, self._room = folder, max_bytes
        self._lines = list(lines)
        self._header = encode(
            {
                "format": FORMAT,
                "version": VERSION,
                "program": __version__,
                "seed": controller.seed,
                "paused": controller.paused,
                "settings": controller.settings.public(),
                "records": len(self._lines),
            }
        )
        self._waiting = deque()  # type: deque[Any]
        self._wake = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def after_tick(
        self, reading: "Reading", events: "list[dict[str, Any]]", changed: "list[str]"
    ) -> None:
        if self.ended:
            return
        self._waiting.append(reading)
        for event in events:
            if event["kind"] == "decision":
                self._waiting.append({"decided": event.get("action")})
        if len(self._waiting) > _MAX_WAITING:
            self.ended = "The card is too slow."
        elif len(self._waiting) >= _WRITE_EVERY:
            self._wake.set()

    def close(self) -> None:
        self.ended = self.ended or "The run is over."
        self._wake.set()
        self._thread.join(2.0)

    def _run(self) -> None:
        self._wake.wait()  # Start-up has better things to do.
        try:
            self.path = self._make_room()
            with open(self.path, "xb") as file:
                self._write(file)
        except OSError as error:
            self.ended = "The log cannot be written: {}.".format(error.strerror)
        self._waiting.clear()

    def _make_room(self) -> str:
        os.makedirs(self._folder, exist_ok=True)
        logs = logs_in(self._folder)
        number = _number(os.path.basename(logs[-1])) + 1 if logs else 1
        total = self._room
        for age, path in enumerate(reversed(logs), 1):
            total += os.path.getsize(path)
            if age >= MAX_LOGS or total > MAX_FOLDER_BYTES:
                os.remove(path)
        return os.path.join(self._folder, "run-{:06d}{}".format(number, SUFFIX))

    def _write(self, file: "BinaryIO") -> None:
        """Each line is encoded alone, so the control loop never waits long for the interpreter."""
        self._room -= file.write(b"\n".join([self._header.encode(), *self._lines, b""]))
        self._lines = []
        while True:
            self._wake.clear()
            last = self.ended
            while self._waiting:
                line = encode(self._waiting.popleft()) + "\n"
                if len(line) > self._room:
                    self.ended = "The log is full."
                    return
                self._room -= file.write(line.encode())
            file.flush()
            if last:
                return
            self._wake.wait()
