"""Every robot that is heard from: mirrored, recorded, and given orders."""

import asyncio
import secrets
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass

from animat import messages
from animat.errors import AnimatError
from animat.messages import COMMAND, EVENTS, STATUS, TELEMETRY, WORLD
from animat_desktop.monitor.mirror import Json, Mirror
from animat_desktop.monitor.recording.recorder import Recorder
from animat_robot.link import Connection

MAX_RUNS = 250
SILENT_S = 3.0
ACK_S = 5
_ASK_AGAIN_S = 2.0


@dataclass(eq=False)
class Robot:
    """One run of a robot. It has an `id`, and is listed, from its first telemetry."""

    mirror: Mirror
    id: str | None = None
    heard: float = float("-inf")
    asked: float = float("-inf")

    @property
    def age_s(self) -> float:
        return time.monotonic() - self.heard

    @property
    def gone(self) -> bool:
        return (self.mirror.status or {}).get("online") is False


class Fleet:
    def __init__(self, connection: Connection, recorder: Recorder) -> None:
        self.connection = connection
        self.recorder = recorder
        self.listed: dict[str, Robot] = {}
        #: Each is called with the robot, the kind and the message, for all but repeats.
        self.listeners: set[Callable[[Robot, str, Json], None]] = set()
        self._runs: dict[tuple[str, str], Robot] = {}
        self._acks: dict[tuple[str, str], asyncio.Future[Json]] = {}
        self._malformed = 0

    @property
    def malformed(self) -> int:
        return self._malformed + self.connection.overflow

    def find(self, robot_id: object) -> Robot:
        if not isinstance(robot_id, str) or robot_id not in self.listed:
            raise AnimatError(f"No robot called {str(robot_id)[:80]!r} has been heard from.")
        return self.listed[robot_id]

    # Hearing

    def read_messages(self) -> None:
        for topic, payload, retained in self.connection.take_messages():
            try:
                name, kind = messages.split_topic(topic)
                # Only these two are ever rightly retained; an empty payload clears them.
                if payload if kind in (STATUS, WORLD) else not retained:
                    self._hear(name, kind, payload)
            except AnimatError:
                self._malformed += 1

    def _hear(self, name: str, kind: str, payload: bytes) -> None:
        message = messages.decode(kind, payload)
        robot = self._runs.get((name, message["boot"])) or self._admit(name, message["boot"])
        if not robot.mirror.apply(kind, message):
            return
        self.recorder.add(robot.mirror, kind, message, payload, time.time_ns())
        if kind == TELEMETRY:
            self._note_heartbeat(robot)
        elif kind == EVENTS:
            for event in message["events"]:
                ack = self._acks.get((robot.mirror.boot, str(event.get("id"))))
                if ack and not ack.done():
                    ack.set_result(event)
        for listener in self.listeners:
            listener(robot, kind, message)

    def _admit(self, name: str, boot: str) -> Robot:
        if len(self._runs) >= MAX_RUNS:
            key, quietest = min(self._runs.items(), key=lambda item: item[1].heard)
            if quietest.age_s < SILENT_S:
                raise AnimatError(f"No more than {MAX_RUNS} robots can be followed at once.")
            del self._runs[key]
            self.listed.pop(quietest.id or "", None)
        robot = self._runs[name, boot] = Robot(Mirror(name, boot))
        return robot

    def _note_heartbeat(self, robot: Robot) -> None:
        mirror, now = robot.mirror, time.monotonic()
        if robot.id is None:
            self._list(robot)
        robot.heard = now
        lacking = not mirror.following or "settings" not in (mirror.status or {})
        # A robot that has sent no delta yet is about to send a snapshot unasked.
        if lacking and (mirror.telemetry or {}).get("delta") and now - robot.asked > _ASK_AGAIN_S:
            robot.asked = now
            _, topic, payload = self._command(robot, {"do": messages.SNAPSHOT})
            self.connection.publish(topic, payload)

    def _list(self, robot: Robot) -> None:
        """A new run takes over its robot's name. If the old one goes on, it is a namesake."""
        name = robot.mirror.name
        robot.id = numbered(name, self.listed) if robot.heard > float("-inf") else name
        if robot.id in self.listed:
            self.listed[robot.id].id = None
        self.listed[robot.id] = robot

    # Ordering

    def _command(self, robot: Robot, order: Json) -> tuple[str, str, str]:
        """The command's id, topic and payload."""
        mirror, command_id = robot.mirror, secrets.token_hex(6)
        command = {**order, "id": command_id, "boot": mirror.boot, "t": mirror.t}
        return command_id, messages.topic(mirror.name, COMMAND), messages.encode(command)

    async def order(self, robot: Robot, order: Json) -> None:
        """Returns when the robot has obeyed, and raises AnimatError if it has not."""
        command_id, topic, payload = self._command(robot, order)
        messages.decode(COMMAND, payload.encode())
        key = robot.mirror.boot, command_id
        ack = self._acks[key] = asyncio.get_running_loop().create_future()
        try:
            for second in range(ACK_S):
                # Only a stop is safe to send again: a late start could undo a later stop.
                if order["do"] == "stop" or second == 0:
                    sent = self.connection.publish(topic, payload)
                    if not sent and order["do"] != "stop":
                        raise AnimatError("The broker is out of reach, so nothing was sent.")
                await asyncio.wait([ack], timeout=1)
                if ack.done():
                    break
            else:
                raise AnimatError(f"The robot gave no answer in {ACK_S} s.")
        finally:
            del self._acks[key]
        if not ack.result().get("ok"):
            raise AnimatError(str(ack.result().get("error")))


def numbered(name: str, taken: Collection[str]) -> str:
    """`name`, or else the first free one of "name #2", "name #3" and so on."""
    candidates = (f"{name} #{n}" if n > 1 else name for n in range(1, len(taken) + 2))
    return next(candidate for candidate in candidates if candidate not in taken)
