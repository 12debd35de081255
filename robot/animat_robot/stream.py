"""All that a run reports, worked out and encoded once: for the link, the log and the memory file.

The brick cannot afford to encode a whole mind at once, and encoding holds the GIL. So it is done
here, a few changed records a tick.
"""

from collections import OrderedDict

from animat.memory.memory_file import encode_record
from animat.messages import encode
from animat_robot.body import TICK_S

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from animat_robot.body import Reading
    from animat_robot.controller import Controller

    #: A record's key, its new line, and when it changed. The line of one that has gone holds null.
    Change = tuple[str, bytes, float]

INTERVAL_S = 0.4
RECORDS_A_TICK = 4
BURST_TICKS = 40  # However many records change at once, they are encoded within this many ticks.
#: After an event of one of these kinds, the controller's status may be another.
_CHANGE_STATUS = {"task", "setting", "forgot", "state", "prompt", "trial", "fault", "offers"}


class Follower:
    """Hears the stream. It is told of records just before the stream's `lines` change."""

    def hear_tick(self, reading: "Reading", events: "list[dict[str, Any]]") -> None:
        """This comes first in each tick."""

    def hear_status(self, status: "dict[str, Any]") -> None:
        pass

    def hear_telemetry(self, payload: str, t: float) -> None:
        pass

    def hear_records(self, changes: "list[Change]") -> None:
        pass

    def hear_forgetting(self, kept: "dict[str, bytes]") -> None:
        """Only these lines are left."""


class Stream:
    """It does nothing until it is followed. `lines` has each of the mind's records, encoded."""

    def __init__(self, controller: "Controller") -> None:
        self.controller, self.slack = controller, controller.slack
        self.interval_s = INTERVAL_S  # Between telemetry messages, on the robot's clock.
        self.interval_ticks = 0  # The same, as of the last message.
        self.lines = {}  # type: dict[str, bytes]
        self.status = {}  # type: dict[str, Any]
        #: Each changed key that has yet to be encoded, with the time of its change.
        self.stale = OrderedDict()  # type: OrderedDict[str, float]
        self._followers = []  # type: list[Follower]
        self._counts = {"seq": 0, "moves": 0, "reached": 0, "rewards": 0}
        self._rate = RECORDS_A_TICK
        self._worst_tick_s = None  # type: float | None

    def follow(self, follower: Follower, lines: "dict[str, bytes] | None" = None) -> None:
        """The first follower may have the `lines` at hand."""
        if not self._followers:
            if lines is None:
                records = self.controller.store.records()
                lines = {key: encode_record(key, records[key]) for key in records}
            self.lines, self.status = lines, self.controller.status()
        self._followers.append(follower)

    def tick_took(self, seconds: float) -> None:
        """The loop's owner says how long a tick's work took."""
        self._worst_tick_s = max(seconds, self._worst_tick_s or 0.0)

    def after_tick(
        self, reading: "Reading", events: "list[dict[str, Any]]", changed: "list[str]"
    ) -> None:
        if not self._followers:
            return
        for follower in self._followers:
            follower.hear_tick(reading, events)
        if events:
            self._note_events(events, reading.t)
        if changed:
            self._note_changes(changed, reading.t)
        if self.slack.allows("telemetry", self.interval_ticks):
            self.tell_telemetry()
        if self.stale and self.slack.allows("records"):
            self._encode(self._rate)

    def flush(self) -> None:
        """Encode all that has changed, even in a tick that an exception cut short."""
        self._note_changes(self.controller.store.take_changes(), self.controller.events.t)
        self._encode(len(self.stale))

    def tell_telemetry(self) -> None:
        self.interval_ticks = max(2, round(self.interval_s / TICK_S))
        self._counts["seq"] += 1
        worst_s, self._worst_tick_s = self._worst_tick_s, None
        telemetry = self.controller.telemetry()
        telemetry.update(self._counts, tick_ms=None if worst_s is None else round(worst_s * 1000))
        payload = encode(telemetry)
        for follower in self._followers:
            follower.hear_telemetry(payload, telemetry["t"])

    def _note_events(self, events: "list[dict[str, Any]]", t: float) -> None:
        for event in events:
            kind = event["kind"]
            if kind == "decision":
                self._counts["moves"] += 1
            elif kind == "outcome":
                self._counts["rewards"] += 1
            elif kind == "goal" and event["what"] == "reached":
                self._counts["reached"] += 1
            elif kind == "forgot":
                self._forget(t)
        if not _CHANGE_STATUS.isdisjoint([event["kind"] for event in events]):
            status = self.controller.status()
            if status != self.status:
                self.status = status
                for follower in self._followers:
                    follower.hear_status(status)

    def _forget(self, t: float) -> None:
        """Drop all that the mind dropped at once, so that no save holds half of it."""
        keys = self.controller.store.record_keys()
        kept = {key: self.lines[key] for key in keys if key in self.lines}
        for follower in self._followers:
            follower.hear_forgetting(kept)
        self.lines.clear()
        self.lines.update(kept)
        self.stale.clear()
        self._note_changes(keys, t)

    def _note_changes(self, keys: "list[str]", t: float) -> None:
        for key in keys:
            self.stale.setdefault(key, t)
        self._rate = max(self._rate, -(-len(self.stale) // BURST_TICKS))

    def _encode(self, count: int) -> None:
        changes, gone = [], []
        for _ in range(min(count, len(self.stale))):
            key, t = self.stale.popitem(last=False)
            record = self.controller.store.record(key)
            if record is not None or key in self.lines:
                line = encode_record(key, record)
                if line != self.lines.get(key):
                    changes.append((key, line, t))
                    gone += [key] * (record is None)
        if changes:
            for follower in self._followers:
                follower.hear_records(changes)
            self.lines.update([change[:2] for change in changes])
            for key in gone:
                del self.lines[key]
        if not self.stale:
            self._rate = RECORDS_A_TICK
