"""The observer that tells monitors what the robot does, and brings it their orders."""

import os
from binascii import crc32
from collections import deque

from animat import messages
from animat.errors import AnimatError
from animat.messages import COMMAND, DELTA, EVENTS, STATUS, TELEMETRY, WORLD, encode
from animat_robot.body import TICK_S
from animat_robot.link.commands import Commands
from animat_robot.link.deltas import RECORDS_A_TICK, Deltas
from animat_robot.loop import Observer
from animat_robot.tally import CHANGE_STATUS, Tally

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable  # noqa: F401
    from typing import Any

    from animat_robot.body import Reading
    from animat_robot.controller import Controller
    from animat_robot.link.connection import Connection

INTERVAL_S = 0.4
_MAX_EVENTS = 200
_EVENTS_A_MESSAGE = 8
_SENDING_S, _PAHOS_PART_S = 0.03, 0.01  # See Slack.
_PATIENCE, _LONG_PATIENCE = 2, 30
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


class Link(Observer):
    """Sends by a timetable, so that no kind of message can hold up another.

    An acknowledgement goes at once. Telemetry goes once in each interval, and events on the tick
    before it. The ticks between are for the status and the mind. A snapshot goes on only when the
    broker has taken its last part, so nothing has to queue behind it on a slow network.
    """

    def __init__(
        self,
        controller: "Controller",
        connection: "Connection",
        lines: "dict[str, bytes] | None" = None,
        serial: "str | None" = None,
    ) -> None:
        """`lines` are as for Deltas. With no `serial`, it is a robot that has never run before."""
        self.connection = connection
        self.boot = "{}-{}".format(serial or os.urandom(4).hex(), os.urandom(3).hex())
        self.interval_s = INTERVAL_S  # Between telemetry messages, on the robot's clock.
        self.dropped = 0
        #: Carries out a simulator's "sim." orders, or raises AnimatError.
        self.on_sim_order = None  # type: Callable[[dict[str, Any]], None] | None
        #: Is given each telemetry payload, so that the log need not encode its own.
        self.on_telemetry = None  # type: Callable[[str], None] | None
        self._controller = controller
        settings = controller.settings
        name = messages.robot_of(settings.user) or settings.name
        self._topics = {kind: messages.topic(name, kind) for kind in messages.KINDS}
        self._commands = Commands(self.boot)
        self._deltas = Deltas(controller.mind, lines)
        self._events = deque()  # type: deque[dict[str, Any]]
        self._acks = []  # type: list[dict[str, Any]]
        self._tally, self._seq = Tally(), 0
        self._event_number = 0
        self._next_apology_t = 0.0
        self._decided = False  # The changes that led to a decision have yet to be sent.
        self._sent_at = dict.fromkeys(messages.FROM_ROBOT, -1000)  # In ticks.
        self._ticks = 0
        self._mind_waits = False
        self._retained = {}  # type: dict[str, dict[str, Any]]
        self._retained_due = set()  # type: set[str]
        self._session = None  # type: int | None
        self._worst_tick_s = None  # type: float | None

    def tick_took(self, seconds: float) -> None:
        """The loop's owner says how long a tick's work took."""
        self._worst_tick_s = max(seconds, self._worst_tick_s or 0.0)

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
        t = reading.t
        if self._session != self.connection.session:
            self._begin_session()
        if changed:
            self._deltas.note(changed, t)
        for event in events:
            self._note_event(event)
        if not self.slack.allows("send", _SENDING_S, _PATIENCE):
            return  # The timetable stands still.
        self._ticks += 1
        wait = self._wait(TELEMETRY)
        events_due = wait == 1 or (wait > 1 and len(self._events) >= _EVENTS_A_MESSAGE)
        # A tick has time for one message. What has had to wait for that goes out as a second.
        free = True
        if (self._acks or (self._events and events_due)) and self.connection.ready:
            self._send_events()
            free = False
        if wait <= 0:
            if free or wait < 0:
                self._send_telemetry(t)
            return
        status_due = STATUS in self._retained_due and self._wait(STATUS) <= 0
        if status_due and self.connection.ready and (free or self._mind_waits):
            self._send_retained(STATUS, t)
            free = False
        self._mind_waits = not (free or self._mind_waits)
        if not self._mind_waits:
            self._send_mind(t)

    def close(self) -> None:
        t = self._controller.mind.t
        while (self._events or self._acks) and self.connection.ready:
            self._send_events()
        self._deltas.encode_some()
        if self._deltas.waiting:
            self._send(DELTA, self._deltas.take(self.boot, t, False))
        farewell = {"online": False, "ended": True, "boot": self.boot}
        self._send(STATUS, encode(farewell), retain=True)
        self.connection.close()

    def _begin_session(self) -> None:
        if self._session is None:
            will = self._topics[STATUS], encode({"online": False, "boot": self.boot})
            self.connection.start([self._topics[COMMAND]], will)
        self._session = self.connection.session
        self._note_status()
        self._retained_due.update(self._retained)

    def _note_status(self) -> None:
        self._retain(STATUS, dict(self._controller.status(), online=True))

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
        if kind == "ack":
            if event["id"] in self._commands.answers:
                self._commands.answers[event["id"]] = event
            self._acks = [*self._acks[-_MAX_EVENTS:], event]
            return
        self._tally.note(event)
        if kind == "decision":
            self._decided = True
        elif kind == "forgot":
            self._deltas.note_forgetting(event["t"])
        elif kind == "plot" and len(self._events) >= _MAX_EVENTS // 2:  # They would oust the rest.
            self._leave_out(event)
            return
        if kind in CHANGE_STATUS:
            self._note_status()
        if len(self._events) == _MAX_EVENTS:  # The oldest go as a message that was lost.
            self._take_events()
            self.dropped += 1
        self._events.append(event)

    def _leave_out(self, plotted: "dict[str, Any]") -> None:
        self.dropped += 1
        if plotted["t"] >= self._next_apology_t:
            self._next_apology_t = plotted["t"] + _APOLOGY_EVERY_S
            self._note_event({"t": plotted["t"], "kind": "notice", "text": _PLOTS_LEFT_OUT})

    def _wait(self, kind: str) -> int:
        """The ticks until this kind of message is due. Telemetry must leave some for the others."""
        return self._sent_at[kind] + max(2, round(self.interval_s / TICK_S)) - self._ticks

    def _send(self, kind: str, payload: str, **how: bool) -> None:
        self._sent_at[kind] = self._ticks
        self.slack.book(_PAHOS_PART_S)
        if not self.connection.publish(self._topics[kind], payload, **how):
            self.dropped += 1

    def _send_retained(self, kind: str, t: float) -> None:
        self._retained_due.remove(kind)
        message = dict(self._retained[kind], boot=self.boot, t=round(t, 2))
        self._send(kind, encode(message), retain=True)

    def _send_telemetry(self, t: float) -> None:
        self._sent_at[TELEMETRY] = self._ticks
        self._seq += 1
        self._commands.note_telemetry(round(t, 2))
        worst_s, self._worst_tick_s = self._worst_tick_s, None
        if not self.connection.ready:
            self.dropped += self.connection.session > 0
            return
        if WORLD in self._retained_due:
            self._send_retained(WORLD, t)
        telemetry = self._controller.telemetry()
        telemetry.update(
            self._tally.counts,
            seq=self._seq,
            t=round(t, 2),
            boot=self.boot,
            delta=self._deltas.number,
            dropped=self.dropped,
            tick_ms=None if worst_s is None else round(worst_s * 1000),
        )
        payload = encode(telemetry)
        self._send(TELEMETRY, payload)
        if self.on_telemetry:
            self.on_telemetry(payload)

    def _send_mind(self, t: float) -> None:
        connection, deltas = self.connection, self._deltas
        due = self._wait(DELTA) <= 0
        deltas.encode_some()
        snapshot = deltas.in_snapshot and connection.idle
        snapshot = snapshot and self.slack.allows("snapshot", _SENDING_S, _LONG_PATIENCE, True)
        changes = deltas.waiting and (
            due or deltas.waiting >= 8 * RECORDS_A_TICK or (self._decided and not deltas.encoding)
        )
        if (snapshot or changes) and connection.ready:
            self._send(DELTA, deltas.take(self.boot, t, snapshot), confirm=snapshot)
        self._decided = self._decided and deltas.encoding

    def _take_events(self) -> "list[dict[str, Any]]":
        self._event_number += 1
        return [self._events.popleft() for _ in range(min(len(self._events), _EVENTS_A_MESSAGE))]

    def _send_events(self) -> None:
        """Acknowledgements do not wait behind the events that a lost link has left."""
        events, self._acks = self._take_events() + self._acks, []
        message = {"boot": self.boot, "n": self._event_number, "events": events}
        self._send(EVENTS, encode(message))
