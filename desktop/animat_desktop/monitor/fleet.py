"""Every robot that is heard from: mirrored, recorded, and given orders."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Container, Iterable
from contextlib import suppress
from itertools import count
from math import inf

from animat import messages
from animat.errors import AnimatError
from animat.messages import COMMAND, EVENTS, STATUS, STOP, TELEMETRY, WORLD
from animat_desktop.monitor import incoming
from animat_desktop.monitor.mirror import Json, Mirror
from animat_desktop.monitor.recording.recorder import Recorder
from animat_desktop.monitor.recording.recording import Recording
from animat_desktop.monitor.robot import SILENT_S, FollowedRobot, Order
from animat_robot.link import Connection

MAX_RUNS = 250
MAX_RUN_BYTES, MAX_FLEET_BYTES = 8 << 20, 64 << 20
ACK_S = 5
_MAX_EARLY_BYTES = 2 << 20
_ASK_AGAIN_S, _STOP_AGAIN_S = 2.0, 0.5
_ENDED = "Its program had ended."


class Fleet:
    def __init__(self, connection: Connection, recorder: Recorder) -> None:
        self.connection = connection
        self.recorder = recorder
        self.started = time.time()
        #: Every run by its id, from its first telemetry.
        self.listed: dict[str, FollowedRobot] = {}
        #: Each is called with the robot, the kind and the message, for all but repeats.
        self.listeners: set[Callable[[FollowedRobot, str, Json], None]] = set()
        self._runs: dict[tuple[str, str], FollowedRobot] = {}
        # What came before a run's first telemetry. Most is retained from runs that are long over.
        self._early: deque[tuple[tuple[str, str], str, bytes]] = deque(maxlen=4 * MAX_RUNS)
        self._all_stopped_at = -inf
        # When each was given, for robots taken off the list.
        self._owed_stops: dict[str, float] = {}
        self._malformed = 0

    @property
    def malformed(self) -> int:
        return self._malformed + self.connection.overflow

    def find(self, robot_id: object) -> FollowedRobot:
        if not isinstance(robot_id, str) or robot_id not in self.listed:
            raise AnimatError(f"No robot called {str(robot_id)[:80]!r} has been heard from.")
        return self.listed[robot_id]

    # Hearing

    def read_messages(self) -> None:
        for topic, payload, retained in self.connection.take_messages():
            try:
                name, kind = incoming.split_topic(topic)
                # Only these two are ever rightly retained; an empty payload clears them.
                if payload if kind in (STATUS, WORLD) else not retained:
                    self._hear(name, kind, payload)
            except AnimatError:
                self._malformed += 1

    def _hear(self, name: str, kind: str, payload: bytes) -> None:
        message = incoming.decode(kind, payload)
        run = name, message["boot"]
        if run not in self._runs:
            if kind != TELEMETRY:
                self._early.append((run, kind, payload))
                while sum(len(held) for _, _, held in self._early) > _MAX_EARLY_BYTES:
                    self._early.popleft()
                return
            self._admit(run, message["t"])
        robot = self._runs[run]
        self._follow_orders(robot, kind, message)
        sizes = robot.sizes_in(kind, message, payload)
        if kind != TELEMETRY:  # It only replaces the last, and shows that the robot is there.
            self._make_room(robot, robot.growth(sizes))
        if not robot.mirror.apply(kind, message):
            return
        robot.grow(sizes)
        self.recorder.add(robot.mirror, kind, message, payload, time.time_ns())
        if kind == TELEMETRY:
            robot.heard = time.monotonic()
            self._ask_for_what_is_lacking(robot)
        for listener in self.listeners:
            listener(robot, kind, message)

    def _ask_for_what_is_lacking(self, robot: FollowedRobot) -> None:
        mirror = robot.mirror
        lacking = not mirror.following or "settings" not in (mirror.status or {})
        # A robot that has sent no delta yet is about to send a snapshot unasked.
        due = (mirror.telemetry or {}).get("delta") and robot.heard - robot.asked > _ASK_AGAIN_S
        if lacking and due:
            robot.asked = robot.heard
            self._send(robot, Order({"do": messages.SNAPSHOT}))

    # Listing

    def recall(self, recording: Recording, age_s: float) -> None:
        """List the runs in the last monitor's recording, as their robots may be driving still."""
        for track in list(recording.tracks.values())[-MAX_RUNS // 2 :]:
            mirror = recording.last_mirror(track)
            if mirror and mirror.telemetry:
                heard = time.monotonic() - max(age_s, SILENT_S)
                self._list(FollowedRobot(mirror, heard=heard, t=mirror.t, recording=recording))
        for robot in [r for r in self.listed.values() if r.ended and not r.superseded]:
            self._set_aside(self.listed.pop(robot.id))

    def _admit(self, run: tuple[str, str], t: float) -> None:
        robot = FollowedRobot(Mirror(*run), t=t)
        self._make_room(robot, 0)
        self._runs[run] = robot
        self._list(robot)
        if robot.began_before(max(self._all_stopped_at, self._owed_stops.pop(robot.key, -inf))):
            self.stop(robot)
        for early in [early for early in self._early if early[0] == run]:
            with suppress(AnimatError):
                self._early.remove(early)
                self._hear(run[0], *early[1:])

    def _list(self, robot: FollowedRobot) -> None:
        """A new run takes over its own robot's id and orders. A namesake gets another id."""
        same = [other for other in self.listed.values() if other.key == robot.key]
        before = next((other for other in same if not other.superseded), None)
        if before:
            robot.id = before.id
            self._set_aside(before)
            robot.orders, robot.stop, before.orders = before.orders, before.stop, {}
            restarted = robot.mirror.boot != before.mirror.boot
            if robot.stop and restarted and not robot.began_before(robot.stop.given):
                robot.stop.settle(True, _ENDED)
            before.stop = None
        else:
            name = robot.mirror.name
            robot.id = first_free(
                (f"{name} #{n}" if n > 1 else name for n in count(1)), self.listed
            )
        self.listed[robot.id] = robot

    def _set_aside(self, robot: FollowedRobot) -> None:
        """List it as an earlier run."""
        robot.id = first_free((f"{robot.id} (run {n})" for n in count(1)), self.listed)
        robot.superseded = True
        self.listed[robot.id] = robot

    def _make_room(self, robot: FollowedRobot, growth: int) -> None:
        """Forget the longest silent runs, those that have ended first, or else refuse."""
        if robot.size + growth > MAX_RUN_BYTES:
            raise AnimatError(f"No more than {MAX_RUN_BYTES} bytes are kept of one robot.")
        while (not robot.id and len(self.listed) >= MAX_RUNS) or (
            growth > 0 and growth + sum(r.size for r in self.listed.values()) > MAX_FLEET_BYTES
        ):
            silent = [r for r in self.listed.values() if r.age_s >= SILENT_S and r is not robot]
            if not silent:
                raise AnimatError("No more robots can be followed at once.")
            self._forget(min(silent, key=lambda other: (not other.ended, other.heard)))

    def _forget(self, robot: FollowedRobot) -> None:
        del self.listed[robot.id]
        if robot.stop and robot.stopping:
            self._owed_stops[robot.key] = robot.stop.given
        if robot.recording is None:
            del self._runs[robot.mirror.name, robot.mirror.boot]

    def remove(self, robot: FollowedRobot) -> None:
        """Take a robot and its earlier runs off the list, until it is heard from again."""
        if robot.online:
            raise AnimatError("It is still connected.")
        for other in list(self.listed.values()):
            if other is robot or (other.key == robot.key and other.ended and not robot.superseded):
                self._forget(other)

    # Ordering

    def _send(self, robot: FollowedRobot, order: Order) -> bool:
        order.sent = time.monotonic()
        payload = messages.encode(
            {**order.fields, "id": order.id, "boot": robot.mirror.boot, "t": robot.t}
        )
        messages.decode(COMMAND, payload.encode())
        return self.connection.publish(messages.topic(robot.mirror.name, COMMAND), payload)

    def _follow_orders(self, robot: FollowedRobot, kind: str, message: Json) -> None:
        """This comes before the mirror's checks, so that no wrong number can block a stop."""
        if kind == TELEMETRY:
            robot.t = message["t"]
            if robot.stop and robot.stopping and time.monotonic() > robot.stop.sent + _STOP_AGAIN_S:
                self._send(robot, robot.stop)
        elif kind == EVENTS:
            for event in message["events"]:
                if event["kind"] == "ack" and (order := robot.orders.get(str(event.get("id")))):
                    ok = event.get("ok") is True
                    order.settle(ok, None if ok else str(event.get("error"))[:500])
        elif kind == STATUS and message.get("ended") is True and robot.stop:
            robot.stop.settle(True, _ENDED)

    def stop(self, robot: FollowedRobot) -> Order:
        """A stop is sent again whenever the robot is heard from, until it answers."""
        order = robot.stop = robot.stop if robot.stop and robot.stopping else Order({"do": STOP})
        order.given = time.monotonic()
        robot.remember(order)
        if robot.ended:
            order.settle(True, _ENDED)
        else:
            self._send(robot, order)
        return order

    def stop_all(self) -> None:
        """Stop every robot that is running now, even one that is first heard from later."""
        self._all_stopped_at = time.monotonic()
        for robot in self.listed.values():
            self.stop(robot)

    async def order(self, robot: FollowedRobot, fields: Json) -> Order:
        """Give an order and wait for its answer. It may have none yet, and get one later."""
        if fields.get("do") == STOP:
            order = self.stop(robot)
        elif robot.ended:
            raise AnimatError("Its program has ended.")
        else:
            # Only a stop is sent again, and never after a later order, which it could undo.
            if robot.stop and robot.stopping:
                self._send(robot, robot.stop)
            robot.remember(order := Order(fields))
            if not self._send(robot, order):
                raise AnimatError("The broker is out of reach, so nothing was sent.")
        try:
            await asyncio.wait_for(order.answered.wait(), ACK_S)
        except asyncio.TimeoutError:
            order.overdue = True
        return order


def first_free(labels: Iterable[str], taken: Container[str]) -> str:
    return next(label for label in labels if label not in taken)
