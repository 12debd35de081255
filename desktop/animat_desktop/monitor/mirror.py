"""All that the monitor knows of one run of one robot, built from its messages alone."""

from dataclasses import dataclass, field, replace
from typing import Any

from animat.errors import AnimatError
from animat.messages import DELTA, EVENTS, STATUS, TELEMETRY

MAX_RECORDS = 100_000
_MAX_EVENT_KINDS = 64

Json = dict[str, Any]


@dataclass
class Mirror:
    """Every field is ready for JSON. Messages and records are never changed in place."""

    name: str
    boot: str
    t: float = 0.0
    status: Json | None = None
    telemetry: Json | None = None
    world: Json | None = None
    goal: str | None = None  #: The latest, which outlasts its own end.
    last: Json = field(default_factory=dict)  #: The latest event of each kind.
    records: Json = field(default_factory=dict)
    unconfirmed: Json = field(default_factory=dict)  #: Keys that a snapshot has yet to send again.
    delta: int = 0
    events: int = 0
    following: bool = False  #: No delta has been missed since a snapshot began.
    whole: bool = False  #: And that snapshot has ended.
    lost: int = 0

    def copy(self) -> "Mirror":
        return replace(
            self, last={**self.last}, records={**self.records}, unconfirmed={**self.unconfirmed}
        )

    def apply(self, kind: str, message: Json) -> bool:
        """Take in a decoded message. False for a repeat, which changes nothing."""
        if kind == TELEMETRY:
            return self._apply_telemetry(message)
        if kind == DELTA:
            return self._apply_delta(message)
        if kind == EVENTS:
            return self._apply_events(message)
        if kind == STATUS and message.get("online") is False:  # A will says no more than that.
            message = {**(self.status or {}), **message}
        if message == getattr(self, kind):
            return False
        setattr(self, kind, message)
        return True

    def _apply_telemetry(self, message: Json) -> bool:
        if self.telemetry:
            if message["seq"] <= self.telemetry["seq"] or message["t"] < self.telemetry["t"]:
                return False
            self.lost += message["seq"] - self.telemetry["seq"] - 1
        self.telemetry, self.t = message, message["t"]
        if message.get("delta", 0) > self.delta:
            self.following = self.whole = False
        if isinstance(message.get("goal"), str):
            self.goal = message["goal"]
        if self.status and self.status.get("online") is False:  # The will was an old link's.
            self.status = {**self.status, "online": True}
        return True

    def _apply_events(self, message: Json) -> bool:
        if message["n"] <= self.events:
            return False
        self.lost += message["n"] - self.events - 1 if self.events else 0
        self.events = message["n"]
        for event in message["events"]:
            self.note(event)
        return True

    def note(self, event: Json) -> None:
        if event["kind"] in self.last or len(self.last) < _MAX_EVENT_KINDS:
            self.last[event["kind"]] = event
        goal = event.get("goal")
        if event["kind"] == "decision" and event["t"] >= self.t and isinstance(goal, str):
            self.goal = goal

    def _apply_delta(self, message: Json) -> bool:
        """What is known stays on show during a snapshot, and what it lacks goes at its end."""
        number, records = message["n"], message["records"]
        if number <= self.delta:
            return False
        if len(self.records) + len(records) > MAX_RECORDS:
            raise AnimatError(f"A mind may have at most {MAX_RECORDS} records.")
        self.lost += number - self.delta - 1 if self.delta else 0
        if message.get("reset"):
            self.following, self.whole = True, False
            self.unconfirmed = dict.fromkeys(self.records)
        elif number != self.delta + 1:
            self.following = self.whole = False
        self.delta = number
        for key, record in records.items():
            self.unconfirmed.pop(key, None)
            if record is None:
                self.records.pop(key, None)
            else:
                self.records[key] = record
        if self.following and message.get("whole"):
            for key in self.unconfirmed:
                del self.records[key]
            self.unconfirmed, self.whole = {}, True
        return True
