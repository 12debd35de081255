"""The observer that tells monitors what the robot does, and brings it their orders."""

import os
from binascii import crc32
from collections import deque

from animat import messages
from animat.errors import AnimatError
from animat.messages import COMMAND, DELTA, EVENTS, STATUS, TELEMETRY, WORLD, encode
from animat_robot.link.commands import Commands
from animat_robot.link.deltas import Deltas
from animat_robot.loop import Observer
from animat_robot.stream import Follower

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable  # noqa: F401
    from typing import Any

    from animat_robot.body import Reading
    from animat_robot.link.connection import Connection
    from animat_robot.stream import Change, Stream

_MAX_EVENTS = 200
_EVENTS_A_MESSAGE, _CHANGES_A_MESSAGE = 8, 32
_APOLOGY_EVERY_S = 60.0
_PLOTS_LEFT_OUT = "The link could not carry every plotted value. A brick's own log has them all."
_BOARD_INFO = "/sys/class/board-info/board0/uevent"


def serial_of_brick(home: str) -> str:
    """The same at every start of this program on this brick, and different on a cloned card."""
    board = b""
    if os.path.exists(_BOARD_INFO):
        with open(_BOARD_INFO, "rb") as file:
            board = file.read()
    return "{:08x}".format(crc32(board + os.fsencode(os.path.abspath(home))))


class Link(Observer, Follower):
    """Sends the stream as the tick's slack allows, each kind of message about once an interval.

    An acknowledgement goes at once. A snapshot goes on only when the broker has taken its last
    part, so nothing has to queue behind it on a slow network.
    """

    def __init__(
        self, stream: "Stream", connection: "Connection", serial: "str | None" = None
    ) -> None:
        """With no `serial`, it is a robot that has never run before."""
        self.connection = connection
        self.boot = "{}-{}".format(serial or os.urandom(4).hex(), os.urandom(3).hex())
        self.dropped = 0
        #: Carries out a simulator's "sim." orders, or raises AnimatError.
        self.on_sim_order = None  # type: Callable[[dict[str, Any]], None] | None
        self._stream, self._clock = stream, stream.controller.events
        stream.follow(self)
        settings = stream.controller.settings
        name = messages.robot_of(settings.user) or settings.name
        self._topics = {kind: messages.topic(name, kind) for kind in messages.KINDS}
        self._commands = Commands(self.boot)
        self._deltas = Deltas(stream.lines)
        self._events = deque()  # type: deque[dict[str, Any]]
        self._acks = []  # type: list[dict[str, Any]]
        self._telemetry = ""  # The latest, until it is sent.
        self._event_number = 0
        self._next_apology_t = 0.0
        self._decided = False  # The changes that led to a decision have yet to be sent.
        self._retained = {}  # type: dict[str, dict[str, Any]]
        self._retained_due = set()  # type: set[str]
        self._session = None  # type: int | None
        self.hear_status(stream.status)

    def publish_world(self, world: "dict[str, Any]") -> None:
        """A simulator's truth, not to be changed in place. Sent with telemetry, if it differs."""
        self._retain(WORLD, world)

    def take_orders(self) -> "list[dict[str, Any]]":
        orders = []
        for topic, payload, retained in self.connection.take_messages():
            if retained or topic != self._topics[COMMAND]:
                continue
            try:
                command = messages.decode(COMMAND, payload)
            except AnimatError:
                continue
            if command["id"] in self._commands.answers:  # Its sender may have missed the answer.
                answer = self._commands.answers[command["id"]]
                if answer:
                    self._acknowledge(command, answer["error"])
                continue
            try:
                order = self._commands.order(command)
                if order["do"] == messages.SNAPSHOT:
                    self._deltas.restart(self._stream.lines)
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

    def hear_tick(self, reading: "Reading", events: "list[dict[str, Any]]") -> None:
        for event in events:
            self._note_event(event)

    def hear_status(self, status: "dict[str, Any]") -> None:
        self._retain(STATUS, dict(status, online=True))

    def hear_telemetry(self, payload: str, t: float) -> None:
        self._commands.note_telemetry(t)
        self._telemetry = payload

    def hear_records(self, changes: "list[Change]") -> None:
        self._deltas.note(changes)

    def hear_forgetting(self, kept: "dict[str, bytes]") -> None:
        """So few records are left that a snapshot is far quicker than removing the others."""
        self._deltas.restart(kept)

    def after_tick(self, reading: "Reading", events: "list[dict[str, Any]]") -> None:
        if self._session != self.connection.session:
            self._begin_session()
        if not self.connection.ready:
            self.dropped += bool(self._telemetry and self.connection.session)
            self._telemetry = ""
            return
        interval = self._stream.interval_ticks
        if self._acks:
            if self._may("send an answer"):
                self._send_events()
        elif self._events:
            full = len(self._events) >= _EVENTS_A_MESSAGE
            if self._may("send events", 0 if full else interval):
                self._send_events()
        if self._telemetry and self._may("send telemetry"):
            self._send_telemetry()
        if STATUS in self._retained_due and self._may("send the status", interval):
            self._send_retained(STATUS)
        self._send_mind()

    def close(self) -> None:
        while (self._events or self._acks) and self.connection.ready:
            self._send_events()
        self._stream.flush()
        while self._deltas.waiting and self.connection.ready:
            self._send(DELTA, self._deltas.take(self.boot, self._clock.t, False))
        farewell = {"online": False, "ended": True, "boot": self.boot}
        self._send(STATUS, encode(farewell), retain=True)
        self.connection.close()

    def _begin_session(self) -> None:
        if self._session is None:
            will = self._topics[STATUS], encode({"online": False, "boot": self.boot})
            self.connection.start([self._topics[COMMAND]], will)
        self._session = self.connection.session
        self._retained_due.update(self._retained)

    def _retain(self, kind: str, message: "dict[str, Any]") -> None:
        if message != self._retained.get(kind):
            self._retained[kind] = message
            self._retained_due.add(kind)

    def _acknowledge(self, command: "dict[str, Any]", error: "str | None") -> None:
        t = round(self._clock.t, 2)
        self._note_event(
            {"t": t, "kind": "ack", "id": command["id"], "ok": error is None, "error": error}
        )

    def _note_event(self, event: "dict[str, Any]") -> None:
        kind = event["kind"]
        if kind == "ack":
            if event["id"] in self._commands.answers:
                self._commands.answers[event["id"]] = event
            self._acks = [*self._acks[-_MAX_EVENTS:], event]
            return
        if kind == "decision":
            self._decided = True
        elif kind == "plot" and len(self._events) >= _MAX_EVENTS // 2:  # They would oust the rest.
            self._leave_out(event)
            return
        if len(self._events) == _MAX_EVENTS:  # The oldest go as a message that was lost.
            self._take_events()
            self.dropped += 1
        self._events.append(event)

    def _leave_out(self, plotted: "dict[str, Any]") -> None:
        self.dropped += 1
        if plotted["t"] >= self._next_apology_t:
            self._next_apology_t = plotted["t"] + _APOLOGY_EVERY_S
            self._note_event({"t": plotted["t"], "kind": "notice", "text": _PLOTS_LEFT_OUT})

    def _may(self, chore: str, every: int = 0, gives_way: bool = False) -> bool:
        return self._stream.slack.allows(chore, every, gives_way) and self.connection.ready

    def _send(self, kind: str, payload: str, **how: bool) -> None:
        if not self.connection.publish(self._topics[kind], payload, **how):
            self.dropped += 1

    def _send_retained(self, kind: str) -> None:
        self._retained_due.remove(kind)
        message = dict(self._retained[kind], boot=self.boot, t=round(self._clock.t, 2))
        self._send(kind, encode(message), retain=True)

    def _send_telemetry(self) -> None:
        if WORLD in self._retained_due:
            self._send_retained(WORLD)
        own = ',"boot":"{}","delta":{},"dropped":{}}}'
        payload = self._telemetry[:-1] + own.format(self.boot, self._deltas.number, self.dropped)
        self._telemetry = ""
        self._send(TELEMETRY, payload)

    def _send_mind(self) -> None:
        deltas = self._deltas
        urgent = deltas.waiting >= _CHANGES_A_MESSAGE or (self._decided and not self._stream.stale)
        snapshot = (
            deltas.in_snapshot
            and self.connection.idle
            and self._may("send a snapshot", gives_way=True)
        )
        every = 0 if urgent else self._stream.interval_ticks
        if snapshot or (deltas.waiting and self._may("send changes", every)):
            self._send(DELTA, deltas.take(self.boot, self._clock.t, snapshot), confirm=snapshot)
        self._decided = self._decided and bool(self._stream.stale or deltas.waiting)

    def _take_events(self) -> "list[dict[str, Any]]":
        self._event_number += 1
        return [self._events.popleft() for _ in range(min(len(self._events), _EVENTS_A_MESSAGE))]

    def _send_events(self) -> None:
        """Acknowledgements do not wait behind the events that a lost link has left."""
        events, self._acks = self._take_events() + self._acks, []
        message = {"boot": self.boot, "n": self._event_number, "events": events}
        self._send(EVENTS, encode(message))
