"""The observer that tells monitors what the robot does, and brings it their orders."""

import os
from collections import deque

from animat import messages
from animat.errors import AnimatError
from animat.messages import encode
from animat_robot.body import TICK_S
from animat_robot.link.commands import Commands
from animat_robot.link.deltas import Deltas
from animat_robot.loop import Observer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable  # noqa: F401
    from typing import Any

    from animat_robot.body import Reading
    from animat_robot.controller import Controller
    from animat_robot.link.connection import Connection

INTERVAL_S = 0.4
_MAX_EVENTS = 200
_EVENTS_A_MESSAGE = 8
_CHANGE_STATUS = ("task", "setting", "forgot", "state", "prompt", "trial")


class Link(Observer):
    """Sends at most one message a tick, and encodes nothing while the broker is slow or away."""

    def __init__(
        self,
        controller: "Controller",
        connection: "Connection",
        keys: "Iterable[str] | None" = None,
    ) -> None:
        """`keys` are those of the records that the mind was made from; they save listing them."""
        self.connection = connection
        self.boot = os.urandom(4).hex()
        self.interval_s = INTERVAL_S  # Between telemetry messages, on the robot's clock.
        self.dropped = 0
        #: Carries out a simulator's "sim." orders, or raises AnimatError.
        self.on_sim_order = None  # type: Callable[[dict[str, Any]], None] | None
        self._controller = controller
        self._topics = {
            kind: messages.topic(controller.settings.name, kind)
            for kind in (*messages.FROM_ROBOT, messages.COMMAND)
        }
        self._commands = Commands(self.boot)
        self._deltas = Deltas(controller.mind, keys)
        self._events = deque()  # type: deque[dict[str, Any]]
        self._counts = {"seq": 0, "moves": 0, "reached": 0, "rewards": 0}
        self._event_number = 0
        self._sent_at = dict.fromkeys(messages.FROM_ROBOT, float("-inf"))
        self._retained = {}  # type: dict[str, dict[str, Any]]
        self._retained_due = set()  # type: set[str]
        self._session = None  # type: int | None
        self._worst_tick_s = None  # type: float | None

    def tick_took(self, seconds: float) -> None:
        """The loop's owner says how long a tick's work took."""
        self._worst_tick_s = max(seconds, self._worst_tick_s or 0.0)

    def publish_world(self, world: "dict[str, Any]") -> None:
        """A simulator's truth, not to be changed in place. Sent once an interval, if it differs."""
        self._retain(messages.WORLD, world)

    def take_orders(self) -> "list[dict[str, Any]]":
        orders = []
        for topic, payload, retained in self.connection.take_messages():
            command = self._commands.read(payload, retained)
            if command is None or topic != self._topics[messages.COMMAND]:
                continue
            try:
                order = self._commands.order(command)
                if order["do"] == messages.SNAPSHOT:
                    self._deltas.restart()
                    self._retained_due.update(self._retained)
                elif order["do"].startswith("sim.") and self.on_sim_order:
                    self.on_sim_order(order)
                else:
                    orders.append(order)  # The controller acknowledges these.
                    continue
                self._acknowledge(command, None)
            except AnimatError as refusal:
                self._acknowledge(command, str(refusal))
        return orders

    def after_tick(
        self, reading: "Reading", events: "list[dict[str, Any]]", changed: "list[str]"
    ) -> None:
        if self._session != self.connection.session:
            self._begin_session()
        for event in events:
            self._note_event(event)
        if changed:
            self._deltas.note(changed)
        t = reading.t
        if self._is_due(messages.TELEMETRY, t):
            self._send_telemetry(t)
        elif self.connection.ready:
            self._send_other(t)

    def close(self) -> None:
        t = self._controller.mind.t
        if self._events:
            self._send_events(t)
        if self._deltas.waiting:
            self._send(messages.DELTA, self._deltas.take(self.boot, t), t)
        self._send(messages.STATUS, self._farewell(), t, retain=True)
        self.connection.close()

    def _farewell(self) -> str:
        return encode({"online": False, "boot": self.boot})

    def _begin_session(self) -> None:
        if self._session is None:
            will = self._topics[messages.STATUS], self._farewell()
            self.connection.start([self._topics[messages.COMMAND]], will)
        self._session = self.connection.session
        self._note_status()
        self._retained_due.update(self._retained)

    def _note_status(self) -> None:
        self._retain(messages.STATUS, dict(self._controller.status(), online=True))

    def _retain(self, kind: str, message: "dict[str, Any]") -> None:
        if message != self._retained.get(kind):
            self._retained[kind] = message
            self._retained_due.add(kind)

    def _acknowledge(self, command: "dict[str, Any]", error: "str | None") -> None:
        t = round(self._controller.mind.t, 2)
        self._note_event(
            {"t": t, "kind": "ack", "id": command["id"], "ok": error is None, "error": error}
        )

    def _note_event(self, event: "dict[str, Any]") -> None:
        kind = event["kind"]
        if kind == "decision":
            self._counts["moves"] += 1
        elif kind == "outcome":
            self._counts["rewards"] += 1
        elif kind == "goal" and event["what"] == "reached":
            self._counts["reached"] += 1
        elif kind == "ack":
            self._sent_at[messages.EVENTS] = float("-inf")  # Someone is waiting for it.
        elif kind in _CHANGE_STATUS:
            self._note_status()
        if len(self._events) == _MAX_EVENTS:
            self._events.popleft()
            self.dropped += 1
        self._events.append(event)

    def _is_due(self, kind: str, t: float, intervals: int = 1) -> bool:
        # Telemetry must leave ticks free for the other messages.
        return t - self._sent_at[kind] >= max(intervals * self.interval_s, 2 * TICK_S) - TICK_S / 2

    def _send(self, kind: str, payload: str, t: float, retain: bool = False) -> None:
        self._sent_at[kind] = t
        if not self.connection.publish(self._topics[kind], payload, retain):
            self.dropped += 1

    def _send_telemetry(self, t: float) -> None:
        self._sent_at[messages.TELEMETRY] = t
        self._counts["seq"] += 1
        self._commands.note_telemetry(round(t, 2))
        worst_s, self._worst_tick_s = self._worst_tick_s, None
        if not self.connection.ready:
            self.dropped += self.connection.session > 0
            return
        telemetry = self._controller.telemetry()
        telemetry.update(
            self._counts,
            t=round(t, 2),
            boot=self.boot,
            delta=self._deltas.number,
            dropped=self.dropped,
            tick_ms=None if worst_s is None else round(worst_s * 1000),
        )
        self._send(messages.TELEMETRY, encode(telemetry), t)

    def _send_other(self, t: float) -> None:
        if self._retained_due:
            for kind in sorted(self._retained_due):
                if self._is_due(kind, t):
                    self._retained_due.remove(kind)
                    self._send(kind, encode(dict(self._retained[kind], boot=self.boot)), t, True)
                    return
        if self._events and (
            self._is_due(messages.EVENTS, t) or len(self._events) >= _EVENTS_A_MESSAGE
        ):
            self._send_events(t)
            return
        deltas = self._deltas
        deltas.encode_some(t)
        due = self._is_due(messages.DELTA, t, intervals=3 if deltas.in_snapshot else 1)
        if deltas.waiting and (deltas.full or due):
            self._send(messages.DELTA, deltas.take(self.boot, t), t)

    def _send_events(self, t: float) -> None:
        events = [self._events.popleft() for _ in range(min(len(self._events), _EVENTS_A_MESSAGE))]
        self._event_number += 1
        message = {"boot": self.boot, "n": self._event_number, "events": events}
        self._send(messages.EVENTS, encode(message), t)
