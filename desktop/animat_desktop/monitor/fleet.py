"""Every robot that is heard from: mirrored, recorded, and given orders."""

import secrets
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from animat import messages
from animat.errors import AnimatError
from animat.messages import COMMAND, EVENTS, START, STATUS, TELEMETRY, WORLD
from animat_desktop.monitor import incoming
from animat_desktop.monitor.mirror import Json, Mirror
from animat_desktop.monitor.recording.names import Run, earlier_name, free_name
from animat_desktop.monitor.recording.recorder import Recorder
from animat_desktop.monitor.recording.recording import Recording
from animat_desktop.monitor.robot import SILENT_S, FollowedRobot, OnAnswer
from animat_desktop.monitor.wishes import EVERYONE, Wishes
from animat_robot.link import Connection

MAX_RUNS = 250
MAX_RUN_BYTES, MAX_FLEET_BYTES = 8 << 20, 64 << 20
_MAX_EARLY_BYTES = 2 << 20
_ASK_AGAIN_S = 2.0
_NO_BROKER = "The broker is out of reach, so nothing was sent."


def _new_id() -> str:
    return secrets.token_hex(6)


class Fleet:
    def __init__(
        self, connection: Connection, recorder: Recorder, wishes: Wishes | None = None
    ) -> None:
        self.wishes = wishes or Wishes()
        self.connection = connection
        self.recorder = recorder
        self.started = time.time()
        #: Every run by its id, from its first telemetry.
        self.listed: dict[str, FollowedRobot] = {}
        #: Each is called with the robot, the kind and the message, for all but repeats.
        self.listeners: set[Callable[[FollowedRobot, str, Json], None]] = set()
        self._runs: dict[Run, FollowedRobot] = {}
        # What came before a run's first telemetry. Most is retained from runs that are long over.
        self._early: deque[tuple[Run, str, bytes]] = deque(maxlen=4 * MAX_RUNS)
        self._full_until = 0.0
        self._malformed = 0

    @property
    def malformed(self) -> int:
        return self._malformed + self.connection.overflow

    @property
    def warning(self) -> str | None:
        if time.monotonic() < self._full_until:
            limit = f"{MAX_RUNS} robots, or {MAX_FLEET_BYTES >> 20} MB of their minds"
            return f"Some robots are not shown, as the limit is {limit}. Stop all reaches them too."
        return self.wishes.problem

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
        self._follow_orders(run, kind, message)
        if run not in self._runs:
            if kind != TELEMETRY:
                self._early.append((run, kind, payload))
                while sum(len(held) for _, _, held in self._early) > _MAX_EARLY_BYTES:
                    self._early.popleft()
                return
            if not self._admit(run, message["t"]):
                return
        robot = self._runs[run]
        sizes = robot.sizes_in(kind, message, payload)
        # Telemetry only replaces the last, and shows that the robot is there.
        if kind != TELEMETRY and not self._make_room(robot, robot.growth(sizes)):
            return
        if not robot.mirror.apply(kind, message):
            return
        robot.grow(sizes)
        self.recorder.add(robot.mirror, kind, message, payload, time.time_ns(), robot.id)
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
            self._send(robot.run, {"do": messages.SNAPSHOT, "id": _new_id(), "t": robot.t})

    # Listing

    def recall(self, recordings: list[Recording]) -> None:
        """List the runs that earlier monitors recorded, as their robots may be driving still."""
        runs = [(each, track) for each in recordings for track in each.tracks.values()]
        for recording, track in runs[-MAX_RUNS // 2 :]:
            mirror = recording.last_mirror(track)
            if mirror and mirror.telemetry:
                age_s = time.time() - recording.path.stat().st_mtime
                heard = time.monotonic() - max(age_s, SILENT_S)
                self._list(FollowedRobot(mirror, heard=heard, t=mirror.t, recording=recording))
        for robot in [r for r in self.listed.values() if r.ended and not r.superseded]:
            self._set_aside(self.listed.pop(robot.id))

    def _admit(self, run: Run, t: float) -> bool:
        robot = FollowedRobot(Mirror(*run), t=t)
        if not self._make_room(robot, 0):
            return False
        self._runs[run] = robot
        self._list(robot)
        for early in [early for early in self._early if early[0] == run]:
            with suppress(AnimatError):
                self._early.remove(early)
                self._hear(run[0], *early[1:])
        return True

    def _list(self, robot: FollowedRobot) -> None:
        """A new run takes over its own robot's id. A namesake gets another id."""
        same = [other for other in self.listed.values() if other.key == robot.key]
        before = next((other for other in same if not other.superseded), None)
        if before:
            robot.id = before.id
            self._set_aside(before)
        else:
            robot.id = free_name(robot.mirror.name, self.listed)
        self.listed[robot.id] = robot

    def _set_aside(self, robot: FollowedRobot) -> None:
        """List it as an earlier run."""
        robot.id = earlier_name(robot.id, self.listed)
        robot.superseded = True
        self.listed[robot.id] = robot

    def _make_room(self, robot: FollowedRobot, growth: int) -> bool:
        """Forget the longest silent runs, ended ones first. False if that is not enough."""
        if robot.size + growth > MAX_RUN_BYTES:
            raise AnimatError(f"No more than {MAX_RUN_BYTES} bytes are kept of one robot.")
        while (not robot.id and len(self.listed) >= MAX_RUNS) or (
            growth > 0 and growth + sum(r.size for r in self.listed.values()) > MAX_FLEET_BYTES
        ):
            silent = [r for r in self.listed.values() if r.age_s >= SILENT_S and r is not robot]
            if not silent:
                self._full_until = time.monotonic() + SILENT_S
                return False
            self._forget(min(silent, key=lambda other: (not other.ended, other.heard)))
        return True

    def _forget(self, robot: FollowedRobot) -> None:
        del self.listed[robot.id]
        if robot.recording is None:
            del self._runs[robot.run]

    def remove(self, robot: FollowedRobot) -> None:
        """Take a run off the list, until it is heard from again."""
        if robot.online:
            raise AnimatError("It is still connected.")
        self._forget(robot)

    # Ordering

    def _send(self, run: Run, command: Json) -> bool:
        payload = messages.encode({**command, "boot": run[1]})
        messages.decode(COMMAND, payload.encode())
        return self.connection.publish(messages.topic(run[0], COMMAND), payload)

    def _send_owed_stop(self, run: Run) -> None:
        if stop := self.wishes.command_due(run):
            self._send(run, stop)

    def _follow_orders(self, run: Run, kind: str, message: Json) -> None:
        """This comes before all limits and checks, so that none of them can block a Stop."""
        robot = self._runs.get(run)
        if kind == TELEMETRY:
            if robot:
                robot.t = message["t"]
            else:
                self.wishes.note_new_run(run, message["t"])
            if message.get("state") == "running":
                self.wishes.note_running(run)
            self._send_owed_stop(run)
        elif kind == EVENTS:
            for ack in (event for event in message["events"] if event["kind"] == "ack"):
                if ok := ack.get("ok") is True:
                    self.wishes.note_answer(run, ack.get("id"))
                if robot and (on_answer := robot.unanswered.pop(str(ack.get("id")), None)):
                    on_answer(ok=ok, error=None if ok else str(ack.get("error"))[:500])

    def stop(self, key: str) -> None:
        """Stop the robot of this key, or EVERYONE, even if it is first heard from later."""
        robots = [robot for robot in self.listed.values() if key in (robot.key, EVERYONE)]
        self.wishes.stop(key, [robot.run for robot in robots])
        for robot in robots:
            if not robot.ended:
                self._send_owed_stop(robot.run)
        self.wishes.save()

    def lift_stops(self) -> None:
        """Start all begins with this, which also covers the robots that are not listed."""
        if not self.connection.ready:
            raise AnimatError(_NO_BROKER)
        self.wishes.start(EVERYONE)
        self.wishes.save()

    def give(self, robot: FollowedRobot, fields: Json, on_answer: OnAnswer) -> None:
        """Send an order once."""
        if robot.ended:
            raise AnimatError("Its program has ended.")
        order: Json = fields | {"id": _new_id(), "t": robot.t, "given": self.wishes.next_given()}
        if not self._send(robot.run, order):
            raise AnimatError(_NO_BROKER)
        robot.await_answer(order["id"], on_answer)
        if order["do"] == START:
            self.wishes.start(robot.key)
            self.wishes.save()
