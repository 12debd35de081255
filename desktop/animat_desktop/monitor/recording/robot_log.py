"""Runs a robot's log through the controller again, to get the messages it would have sent."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tqdm import tqdm

from animat.errors import AnimatError
from animat.version import __version__
from animat_desktop.monitor.digest import NONSENSE
from animat_desktop.monitor.mirror import Json
from animat_robot import journal
from animat_robot.body import Body, Command, Reading
from animat_robot.controller import Controller
from animat_robot.link import Connection, Link
from animat_robot.loop import Loop, Observer
from animat_robot.settings import Settings

MAX_BYTES = 4 * journal.MAX_LOG_BYTES
_MAX_HEADER_BYTES = 64 * 1024


class RobotLog(Body, Observer):
    """The fourth body: it reads from a log, and its wheels go nowhere."""

    def __init__(self, path: Path) -> None:
        self.path = path
        #: The time from which the controller has not decided as the robot did.
        self.diverged_at: float | None = None
        with path.open("rb") as file:
            header = _parsed(file.readline(_MAX_HEADER_BYTES))
            if not isinstance(header, dict) or header.get("format") != journal.FORMAT:
                raise AnimatError(f"{path} is neither a recording (.mcap) nor a robot's log.")
            if header.get("version") != journal.VERSION:
                raise AnimatError(f"{path} was written by a newer animat. Upgrade to open it.")
            if path.stat().st_size > MAX_BYTES:
                raise AnimatError(f"{path} is over {MAX_BYTES >> 20} MB, more than any robot logs.")
            self._lines = file.readlines()
        self.program = str(header.get("program"))[:20]  # The version that wrote it.
        records = dict(map(json.loads, self._lines[: header["records"]]))
        self._move_to(header["records"])
        settings = Settings(**header["settings"])
        self.loop = Loop(self, Controller(settings, header["seed"], records, header["paused"]))
        self.loop.observers.append(self)

    def _move_to(self, number: int) -> None:
        """`_line` becomes a Reading's list, a decision's dict, or None at the end."""
        self._number = number
        self._line = _parsed(self._lines[number]) if number < len(self._lines) else None

    def ticks(self) -> Iterator[Reading]:
        """Run to the end of the log, or to a cut in it."""
        with tqdm(
            total=len(self._lines), desc=self.path.name, delay=1, leave=False, disable=None
        ) as bar:
            while isinstance(line := self._line, list):
                self._move_to(self._number + 1)
                fields: list[Any] = [tuple(v) if isinstance(v, list) else v for v in line]
                self._reading = Reading(*fields)
                self.loop.tick()
                bar.update(self._number - bar.n)
                yield self._reading

    def read(self) -> Reading:
        return self._reading

    def apply(self, command: Command) -> None:
        pass

    def after_tick(self, reading: Reading, events: list[Json], changed: list[str]) -> None:
        logged = []
        while isinstance(line := self._line, dict):
            logged.append(line["decided"])
            self._move_to(self._number + 1)
        made = [event.get("action") for event in events if event["kind"] == "decision"]
        if made != logged and self.diverged_at is None and line is not None:
            self.diverged_at = reading.t


def _parsed(line: bytes) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


class Tap(Connection):
    """Keeps what a link publishes."""

    def __init__(self) -> None:
        self.connected, self.session = True, 1
        self.published: list[tuple[str, bytes]] = []

    def start(self, *_: object, **__: object) -> None:
        pass

    ready = property(lambda _: True)

    def publish(self, topic: str, payload: str, retain: bool = False) -> bool:
        self.published.append((topic, payload.encode()))
        return True

    def take_messages(self) -> list[tuple[str, bytes, bool]]:
        return []

    def close(self) -> None:
        pass


def messages_of_log(path: Path) -> Iterator[tuple[str, bytes, int]]:
    """The topic, payload and time of each message, as far as the replay is true to the run."""
    try:
        log, tap, time_ns = RobotLog(path), Tap(), 0
        link = Link(log.loop.controller, tap)
        link.boot = "log"
        log.loop.observers.append(link)
        for reading in log.ticks():
            if log.diverged_at is not None:
                ours = log.program == __version__
                print(
                    f"animat: {path.name} is shown up to {reading.t:.1f} s only. From there this "
                    f"{'computer' if ours else 'version'} decides otherwise than the robot did."
                    + ("" if ours else f" Open it with animat {log.program!r}, which wrote it."),
                    file=sys.stderr,
                )
                return
            time_ns = round(reading.t * 1e9)
            while tap.published:
                yield *tap.published.pop(0), time_ns
        link.close()
        yield from ((*message, time_ns) for message in tap.published)
    except AnimatError:
        raise
    except NONSENSE:
        raise AnimatError(f"{path} is a damaged log.") from None
