"""The robot's own log: all that it read and all that it reported, with no desktop there.

It is JSON Lines (docs/stored.md). Showing it needs no controller, so any later release can.
"""

import sys
from collections import deque
from operator import attrgetter

from animat.messages import encode
from animat.version import __version__
from animat_robot.body import Reading
from animat_robot.loop import Observer
from animat_robot.storage.card import Writer
from animat_robot.storage.log_files import LogFiles
from animat_robot.stream import Follower

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from animat_robot.stream import Change, Stream

FORMAT, VERSION = "animat-log", 2
GAP = "gap"  # What a heading comes after, if lines were lost before it.
MOST_TICKS_HELD = 3000  # While the card takes nothing, the first five minutes wait, in 0.7 MB.
_ENCODE_EVERY_TICKS, _WRITE_EVERY_TICKS = 3, 9
_FIELDS = ("t", *sorted(set(Reading.__slots__) - {"t"}))
_values_of = attrgetter(*_FIELDS)
_WHOLE_MIND = b'{"mind":"whole"}'  # The records that follow are all that the mind has.


class Journal(Observer, Follower):
    """Writes the stream down, with each Reading. Make it before the first tick."""

    def __init__(self, folder: str, stream: "Stream") -> None:
        self.files = LogFiles(folder)
        self._stream = stream
        stream.follow(self)
        self._writer = Writer("the log", stream.controller.events.notify)
        self._queue = deque()  # type: deque[Any]  # Values to encode, and lines, in their order.
        self._lines = self._heading(None)  # Those that are not yet on the card.
        self._saved_at = 0  # The last tick on which the card was well.
        self._in_gap = False

    def hear_tick(self, reading: Reading, events: "list[dict[str, Any]]") -> None:
        self._queue.append(_values_of(reading))
        if events:
            self._queue.append({"events": events})

    def hear_status(self, status: "dict[str, Any]") -> None:
        self._queue.append({"status": status})

    def hear_telemetry(self, payload: str, t: float) -> None:
        self._queue.append(b'{"telemetry":' + payload.encode() + b"}")

    def hear_records(self, changes: "list[Change]") -> None:
        self._queue.extend([line for _, line, _ in changes])

    def hear_forgetting(self, kept: "dict[str, bytes]") -> None:
        self._queue.append(b"\n".join([_WHOLE_MIND, *kept.values()]))

    def after_tick(self, reading: Reading, events: "list[dict[str, Any]]") -> None:
        slack = self._stream.slack
        if slack.allows("log", _ENCODE_EVERY_TICKS):
            self._encode(1 + len(self._queue) // 6)
            if slack.allows("write the log", _WRITE_EVERY_TICKS):
                self._write()

    def close(self) -> None:
        self._writer.wait()
        self._stream.flush()
        self._end_gap()
        self._stream.tell_telemetry()
        error = sys.exc_info()[1]
        self._queue.append({"end": "stopped" if error is None else repr(error)[:200]})
        self._encode(len(self._queue))
        self._write(last=True)
        self._writer.finish()

    def _heading(self, after: "str | None") -> "list[bytes]":
        """All that a reader needs in order to begin here."""
        stream, controller = self._stream, self._stream.controller
        heading = {
            "format": FORMAT,
            "version": VERSION,
            "program": __version__,
            "robot": controller.settings.name,
            "seed": controller.seed,
            "after": after,
            "fields": _FIELDS,
        }
        lines = [encode(heading).encode(), encode({"status": stream.status}).encode()]
        return [*lines, _WHOLE_MIND, *stream.lines.values()]

    def _encode(self, reports: int) -> None:
        """Encode up to this many reports, and the Readings before them, which cost less."""
        queue = self._queue
        if self._in_gap:
            queue.clear()
        while queue and reports:
            value = queue.popleft()
            reports -= type(value) is dict
            self._lines.append(value if type(value) is bytes else encode(value).encode())

    def _write(self, last: bool = False) -> None:
        is_free = self._writer.is_free(self._stream.controller.events.t)
        if is_free:
            self._review_last_write()
        self._in_gap = self._stream.slack.tick - self._saved_at > MOST_TICKS_HELD
        if is_free:
            lines, count = self._lines, len(self._lines)

            def write() -> None:
                if self.files.append(b"\n".join([*lines[:count], b""]), last):
                    del lines[:count]

            self._writer.start(write)

    def _review_last_write(self) -> None:
        files, tell = self.files, self._stream.controller.events.notify
        if files.deleted:
            tell("The card is nearly full. Deleted " + ", ".join(files.deleted) + ".")
            files.deleted = []
        if files.finished:
            self._lines[:0] = self._heading(files.finished)
            files.finished = None
        if self._writer.error is None:
            self._saved_at = self._stream.slack.tick
            self._end_gap()

    def _end_gap(self) -> None:
        if self._in_gap:
            self._in_gap = False
            self._queue.clear()
            self._lines += self._heading(GAP)
