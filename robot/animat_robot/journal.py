"""The robot's own log: all that it read and all that it reported, with no desktop there.

It is JSON Lines (docs/stored.md). Showing it needs no controller, so any later release can.
"""

import sys
from collections import deque
from operator import attrgetter

from animat.messages import encode
from animat.version import __version__
from animat_robot.body import TICK_S, Reading
from animat_robot.loop import Observer
from animat_robot.storage.card import Writer, cannot_save
from animat_robot.storage.log_files import LogFiles
from animat_robot.tally import CHANGE_STATUS, Tally

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from animat_robot.controller import Controller
    from animat_robot.storage.memory import Memory

FORMAT, VERSION = "animat-log", 2
GAP = "gap"  # What a heading comes after, if lines were lost before it.
TELEMETRY_EVERY_S = 0.4
MOST_TICKS_HELD = 3000  # While the card takes nothing, the first five minutes wait, in 0.7 MB.
_WRITE_EVERY_TICKS = 10
_ENCODING_S, _WRITING_S, _PATIENCE = 0.015, 0.025, 20  # See Slack.
_FIELDS = ("t", *sorted(set(Reading.__slots__) - {"t"}))
_values_of = attrgetter(*_FIELDS)
_WHOLE_MIND = b'{"mind":"whole"}'  # The records that follow are all that the mind has.


class Journal(Observer):
    """Make it before the first tick, and put it before `memory` among the loop's observers.

    It encodes little: records come encoded from `memory`, and telemetry from the link if there is
    one.
    """

    def __init__(self, folder: str, controller: "Controller", memory: "Memory") -> None:
        self.files = LogFiles(folder)
        self._controller, self._memory = controller, memory
        memory.on_lines = self._note_records
        self._writer = Writer()
        self._queue = deque()  # type: deque[Any]  # Values to encode, and lines, in their order.
        self._lines = self._heading(None)  # Those that are not yet on the card.
        self._tally = Tally()
        self._t = self._telemetry_due = 0.0
        self._ticks = self._ticks_held = 0
        self._failing = self._took_telemetry = self._in_gap = False

    def note_telemetry(self, payload: str) -> None:
        """The link has encoded this tick's telemetry."""
        self._queue.append(b'{"telemetry":' + payload.encode() + b"}")
        self._telemetry_due = self._t + TELEMETRY_EVERY_S + 2.5 * TICK_S  # It will again.

    def after_tick(
        self, reading: Reading, events: "list[dict[str, Any]]", changed: "list[str]"
    ) -> None:
        self._t = reading.t
        self._queue.append(_values_of(reading))
        if events:
            self._note_events(events)
        self._ticks += 1
        if not self.slack.allows("log", _ENCODING_S, _PATIENCE):
            return
        # A tick does one of three jobs. However slow the ticks are, telemetry leaves room.
        self._took_telemetry = self._t >= self._telemetry_due and not self._took_telemetry
        if self._took_telemetry:
            self._note_own_telemetry()
        elif self._ticks >= _WRITE_EVERY_TICKS and self.slack.allows(
            "write", _WRITING_S, _PATIENCE
        ):
            self.slack.book(_WRITING_S)
            self._write()
        else:
            self._encode(1 + len(self._queue) // 12)

    def close(self) -> None:
        self._writer.wait()
        self._end_gap()
        self._note_own_telemetry()
        error = sys.exc_info()[1]
        self._queue.append({"end": "stopped" if error is None else repr(error)[:200]})
        self._encode(len(self._queue))
        self._write(last=True)
        self._writer.finish("the log")

    def _heading(self, after: "str | None") -> "list[bytes]":
        """All that a reader needs in order to begin here."""
        controller, records = self._controller, self._memory.lines
        self._status = controller.status()
        heading = {
            "format": FORMAT,
            "version": VERSION,
            "program": __version__,
            "robot": controller.settings.name,
            "seed": controller.seed,
            "after": after,
            "fields": _FIELDS,
        }
        lines = [encode(heading).encode(), encode({"status": self._status}).encode()]
        return [*lines, _WHOLE_MIND, *records.values()]

    def _note_records(self, lines: "Iterable[bytes]", whole: bool) -> None:
        self._queue.append(b"\n".join([_WHOLE_MIND, *lines] if whole else lines))

    def _note_events(self, events: "list[dict[str, Any]]") -> None:
        self._queue.append({"events": events})
        kinds = set()
        for event in events:
            self._tally.note(event)
            kinds.add(event["kind"])
        if not kinds.isdisjoint(CHANGE_STATUS):
            status = self._controller.status()
            if status != self._status:
                self._status = status
                self._queue.append({"status": status})
        link_just_sent = self._telemetry_due > self._t + TELEMETRY_EVERY_S
        if "decision" in kinds and not link_just_sent:  # A decision is shown with its own moment.
            self._note_own_telemetry()

    def _note_own_telemetry(self) -> None:
        self._telemetry_due = self._t + TELEMETRY_EVERY_S - TICK_S / 2
        self._queue.append({"telemetry": dict(self._controller.telemetry(), **self._tally.counts)})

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
        self._ticks_held += self._ticks
        self._ticks = 0
        if not self._writer.busy:
            self._review_last_write()
        self._in_gap = self._ticks_held > MOST_TICKS_HELD
        if not self._writer.busy:
            lines, count = self._lines, len(self._lines)

            def write() -> None:
                if self.files.append(b"\n".join([*lines[:count], b""]), last):
                    del lines[:count]

            self._writer.start(write)

    def _review_last_write(self) -> None:
        files, error = self.files, self._writer.error
        if files.deleted:
            self._tell("The card is nearly full. Deleted " + ", ".join(files.deleted) + ".")
            files.deleted = []
        if files.finished:
            self._lines[:0] = self._heading(files.finished)
            files.finished = None
        if error is None:
            self._ticks_held = 0
            self._end_gap()
        if self._failing != (error is not None):
            self._failing = error is not None
            self._tell(cannot_save("the log", error) if error else "The log is being saved again.")

    def _end_gap(self) -> None:
        if self._in_gap:
            self._in_gap = False
            self._queue.clear()
            self._lines += self._heading(GAP)

    def _tell(self, text: str) -> None:
        self._controller.mind.emit("notice", text=text)
