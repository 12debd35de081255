"""Keeps the memory file up with a running mind.

Encoding holds the GIL, so it is done here, a few changed records a tick. A thread joins the
encoded lines, writes and syncs. The ticks that learn are the longest, so both are left for later.
"""

import sys
from collections import deque

from animat.memory import memory_file
from animat_robot.loop import Observer
from animat_robot.storage.card import Writer, cannot_save
from animat_robot.storage.memory_store import MemoryStore

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from animat.mind import Mind
    from animat_robot.body import Reading

SAVE_EVERY_S = 3.0
RECORDS_A_TICK = 4
BURST_TICKS = 40  # However many records change at once, they are encoded within this many ticks.
_MOST_PUT_OFF = 5  # Ticks that a save waits for a quiet one.
_WARN_EVERY_S = 60.0


class Memory(Observer):
    """Make the mind from `records`, then add `follow(mind)` to the loop's observers."""

    def __init__(self, path: str) -> None:
        self._store = MemoryStore(path)
        self.records = self._store.load()
        self.lines = self._store.lines  # Each record as last encoded.
        self._queue = deque()  # type: deque[str]
        self._queued = set()  # type: set[str]
        self._rate = RECORDS_A_TICK
        self._backups = deque()  # type: deque[list[bytes]]
        self._writer = Writer()
        self._unsaved = self._store.needs_repair
        self._save_due = 0.0
        self._put_off = 0
        self._warned_at = None  # type: float | None

    def follow(self, mind: "Mind") -> "Memory":
        self._mind = mind
        self.records = {}  # The mind has them now, and the brick has no room for two copies.
        if self._store.notices:
            kept = " What was damaged is set aside." if self._store.needs_repair else ""
            self._tell(" ".join(self._store.notices) + kept)
        return self

    def after_tick(
        self, reading: "Reading", events: "list[dict[str, Any]]", changed: "list[str]"
    ) -> None:
        for event in events:
            if event["kind"] == "forgot":
                changed = self._forget()
        busy = (events or changed or self._queue) and not self._backups  # Forgetting cannot wait.
        if self._queue:
            self._encode(self._rate)
        if changed:
            self._enqueue(changed)
        if not self._writer.busy:
            if self._writer.error or self._warned_at is not None:
                self._report(reading.t)
            if (self._unsaved or self._writer.error) and reading.t >= self._save_due:
                if busy and self._put_off < _MOST_PUT_OFF:
                    self._put_off += 1
                else:
                    self._save_due, self._put_off = reading.t + SAVE_EVERY_S, 0
                    self._save()

    def close(self) -> None:
        self._enqueue(self._mind.take_changes())  # Those of a tick that an exception cut short.
        self._encode(len(self._queue))
        self._writer.wait()
        if self._unsaved or self._writer.error:
            self._save()
            self._writer.wait()
            if self._writer.error:
                print(cannot_save("the memory", self._writer.error), file=sys.stderr)

    def _enqueue(self, keys: "list[str]") -> None:
        for key in keys:
            if key not in self._queued:
                self._queued.add(key)
                self._queue.append(key)
        self._rate = max(self._rate, -(-len(self._queue) // BURST_TICKS))

    def _encode(self, count: int) -> None:
        for _ in range(min(count, len(self._queue))):
            key = self._queue.popleft()
            self._queued.remove(key)
            value = self._mind.record(key)
            line = None if value is None else memory_file.encode_record(key, value)
            if line != self.lines.get(key):
                self._unsaved = True
                if line is None:
                    del self.lines[key]
                else:
                    self.lines[key] = line
        if not self._queue:
            self._rate = RECORDS_A_TICK

    def _forget(self) -> "list[str]":
        """Drop all that the mind dropped at once, so that no save holds half of it."""
        keys = self._mind.record_keys()
        kept = {key: self.lines[key] for key in keys if key in self.lines}
        if len(kept) < len(self.lines):
            self._backups.append(list(self.lines.values()))
        self.lines, self._unsaved, self._save_due = kept, True, 0.0
        self._queue.clear()
        self._queued.clear()
        return keys

    def _save(self) -> None:
        lines, backups = list(self.lines.values()), len(self._backups)
        self._unsaved = False

        def write() -> None:
            for _ in range(backups):
                self._store.back_up(memory_file.assemble(self._backups[0]))
                self._backups.popleft()
            data = memory_file.assemble(lines)
            self._store.save(data)
            if backups:  # Damage must not bring the forgotten mind back from the save before.
                self._store.save(data)

        self._writer.start(write)

    def _report(self, t: float) -> None:
        if self._writer.error is None:
            self._warned_at = None
            self._tell("The memory is being saved again.")
        elif self._warned_at is None or t >= self._warned_at + _WARN_EVERY_S:
            self._warned_at = t
            self._tell(cannot_save("the memory", self._writer.error))

    def _tell(self, text: str) -> None:
        self._mind.emit("notice", text=text)
