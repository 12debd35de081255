"""Keeps the memory file up with a running mind.

The stream's lines are joined in one tick, and in another a thread writes and syncs them.
"""

from collections import deque

from animat.memory import memory_file
from animat_robot.loop import Observer
from animat_robot.storage.card import Writer
from animat_robot.storage.memory_store import PARAMETERS_KEY, MemoryStore
from animat_robot.stream import Follower

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from animat_robot.body import Reading
    from animat_robot.stream import Change, Stream

SAVE_EVERY_S = 3.0
_MOST_PUT_OFF = 10  # Ticks for which a save waits for all that has changed to be encoded.


class Memory(Observer, Follower):
    """Make the mind from `records`, then add `follow(stream)` to the loop's observers.

    All that is learned reaches the card through here, so this is where backups are made. One comes
    before forgetting. Another comes before a learner's records change under new parameters, as
    these may erase learning, whether they came from robot.ini, an order or a task.
    """

    def __init__(self, path: str) -> None:
        self._store = MemoryStore(path)
        self.records = self._store.load()
        self._store.lines.pop(PARAMETERS_KEY, None)
        self._parameters = self._store.parameters
        self._parameters_line = memory_file.encode_record(PARAMETERS_KEY, self._parameters)
        self._retuned = set()  # type: set[tuple[str, str]]  # Each has had its backup.
        self._backups = deque()  # type: deque[list[bytes]]
        self._unsaved = self._store.needs_repair
        self._save_due = 0.0
        self._put_off = 0
        self._joined = []  # type: list[bytes]  # The lines of the next save, as one.

    def follow(self, stream: "Stream") -> "Memory":
        """It must be the stream's first follower."""
        self._stream, notify = stream, stream.controller.events.notify
        self._writer = Writer("the memory", notify)
        stream.follow(self, self._store.lines)
        self._backed_up = []  # type: list[bytes]
        self.records = {}  # The mind has them now, and the brick has no room for two copies.
        if self._store.notices:
            kept = " What was damaged is set aside." if self._store.needs_repair else ""
            notify(" ".join(self._store.notices) + kept)
        return self

    def hear_tick(self, reading: "Reading", events: "list[dict[str, Any]]") -> None:
        for event in events:
            if event["kind"] in ("setting", "task"):
                self._retuned.clear()

    def hear_records(self, changes: "list[Change]") -> None:
        for prefix in {key.partition(":")[0] for key, _, _ in changes}:
            parameters = getattr(self._stream.controller.store.parts[prefix], "parameters", None)
            if parameters and parameters != self._parameters.get(prefix):
                self._note_parameters(prefix, parameters)
        self._unsaved = True

    def hear_forgetting(self, kept: "dict[str, bytes]") -> None:
        if len(kept) < len(self._stream.lines):
            self._back_up()
        self._unsaved, self._save_due = True, 0.0

    def after_tick(self, reading: "Reading", events: "list[dict[str, Any]]") -> None:
        stream, writer = self._stream, self._writer
        if not writer.is_free(reading.t):
            return
        if self._backups and self._unsaved and reading.t >= self._save_due:  # It cannot wait.
            self._join(reading.t)
            self._save()
        elif self._joined:
            if stream.slack.allows("save the memory"):
                self._save()
        elif (self._unsaved or writer.error) and reading.t >= self._save_due:
            self._put_off += 1
            is_quiet = not stream.stale and stream.slack.allows("join the memory")
            if is_quiet or self._put_off > _MOST_PUT_OFF:
                self._join(reading.t)

    def close(self) -> None:
        self._stream.flush()
        self._writer.wait()
        if self._unsaved or self._writer.error or self._joined:
            self._join(0.0)
            self._save()
            self._writer.finish()

    def _note_parameters(self, prefix: str, parameters: "dict[str, Any]") -> None:
        """A task that turns one parameter again and again gets one backup for it, not thousands."""
        before = self._parameters.get(prefix, {})
        changed = {(prefix, name) for name in parameters if parameters[name] != before.get(name)}
        if changed - self._retuned and any(
            key.startswith(prefix + ":") for key in self._stream.lines
        ):
            self._back_up()
        if before:
            self._retuned |= changed
        self._parameters[prefix] = parameters
        self._parameters_line = memory_file.encode_record(PARAMETERS_KEY, self._parameters)

    def _back_up(self) -> None:
        """Have the memory as it is now backed up before the next save, unless it just was."""
        lines = list(self._stream.lines.values())
        if lines != self._backed_up:
            self._backed_up = lines
            self._backups.append(self._all_lines())
            self._joined, self._unsaved = [], True

    def _all_lines(self) -> "list[bytes]":
        return [*self._stream.lines.values(), self._parameters_line]

    def _join(self, t: float) -> None:
        self._joined, self._unsaved = [b"\n".join(self._all_lines())], False
        self._save_due, self._put_off = t + SAVE_EVERY_S, 0

    def _save(self) -> None:
        lines, backups, self._joined = self._joined, len(self._backups), []

        def write() -> None:
            for _ in range(backups):
                self._store.back_up(memory_file.assemble(self._backups[0]))
                self._backups.popleft()
            data = memory_file.assemble(lines)
            self._store.save(data)
            if backups:  # Damage must not bring the forgotten mind back from the save before.
                self._store.save(data)

        self._writer.start(write)
