"""Keeps the memory file up with a running mind.

Encoding holds the GIL, so it is done here, a few changed records a tick. The lines are joined
in another tick, and a thread writes and syncs them.
"""

import sys
from collections import deque

from animat.memory import memory_file
from animat_robot.loop import Observer
from animat_robot.settings import LEARNERS
from animat_robot.storage.card import Writer, cannot_save
from animat_robot.storage.memory_store import SETTINGS_KEY, MemoryStore

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable  # noqa: F401
    from typing import Any

    from animat.mind import Mind
    from animat_robot.body import Reading
    from animat_robot.settings import Settings

SAVE_EVERY_S = 3.0
RECORDS_A_TICK = 4
BURST_TICKS = 40  # However many records change at once, they are encoded within this many ticks.
_ENCODING_S, _SAVING_S, _PATIENCE = 0.018, 0.03, 10  # See Slack.
_WARN_EVERY_S = 60.0


class Memory(Observer):
    """Make the mind from `records`, then add `follow(mind, settings)` to the loop's observers.

    A learner's setting may erase learning, at once or by degrees, as a lower max_links does. So a
    backup is made whenever one has changed, in this run or since the last, and before forgetting.
    """

    def __init__(self, path: str) -> None:
        self._store = MemoryStore(path)
        self.records = self._store.load()
        self.lines = self._store.lines  # Each record as last encoded.
        #: Is given the lines that changed, or with True all the lines that there now are.
        self.on_lines = lambda lines, whole: None  # type: Callable[[Iterable[bytes], bool], None]
        self._queue = deque()  # type: deque[str]
        self._queued = set()  # type: set[str]
        self._rate = RECORDS_A_TICK
        self._backups = deque()  # type: deque[list[bytes]]
        self._writer = Writer()
        self._unsaved = self._store.needs_repair
        self._save_due = 0.0
        self._put_off = 0
        self._joined = None  # type: bytes | None  # The lines of the next save.
        self._warned_at = None  # type: float | None

    def follow(self, mind: "Mind", settings: "Settings") -> "Memory":
        self._mind, self._settings = mind, settings
        self._learners = self._store.settings
        self._backed_up = []  # type: list[bytes]
        self._note_settings()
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
            elif event["kind"] == "setting":
                self._note_settings()
        if changed:
            self._enqueue(changed)
        if self._queue and self.slack.allows("records", _ENCODING_S, _PATIENCE):
            self._encode(self._rate)
        if not self._writer.busy:
            if self._writer.error or self._warned_at is not None:
                self._report(reading.t)
            due = (self._unsaved or self._writer.error) and reading.t >= self._save_due
            if due and self._joined is None:
                self._put_off += 1
                ready = not self._queue and self.slack.allows("join", _ENCODING_S, _PATIENCE)
                if ready or self._backups or self._put_off > _PATIENCE:  # Forgetting cannot wait.
                    self._save_due, self._put_off = reading.t + SAVE_EVERY_S, 0
                    self._join()
            if self._joined is not None and (
                self._backups or self.slack.allows("save", _SAVING_S, _PATIENCE)
            ):
                self.slack.book(_SAVING_S)
                self._save()

    def close(self) -> None:
        self._enqueue(self._mind.take_changes())  # Those of a tick that an exception cut short.
        self._encode(len(self._queue))
        self._writer.wait()
        if self._unsaved or self._writer.error or self._joined is not None:
            self._join()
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
                self.on_lines((line or memory_file.encode_record(key, None),), False)
        if not self._queue:
            self._rate = RECORDS_A_TICK

    def _forget(self) -> "list[str]":
        """Drop all that the mind dropped at once, so that no save holds half of it."""
        keys = self._mind.record_keys()
        kept = {key: self.lines[key] for key in [*keys, SETTINGS_KEY] if key in self.lines}
        if len(kept) < len(self.lines):
            self._back_up()
        self.lines, self._unsaved, self._save_due = kept, True, 0.0
        self.on_lines(kept.values(), True)
        self._queue.clear()
        self._queued.clear()
        return keys

    def _note_settings(self) -> None:
        learners = {name: dict(getattr(self._settings, name)) for name in LEARNERS}
        now = dict(learners, preset=self._settings.preset)  # type: Any
        if now["preset"] == "default" and not any(learners.values()):
            now = None
        if now != self._learners:
            self._back_up()
            self._learners, self._unsaved = now, True
            self.lines.pop(SETTINGS_KEY, None)
            if now:
                self.lines[SETTINGS_KEY] = memory_file.encode_record(SETTINGS_KEY, now)

    def _back_up(self) -> None:
        """Have the memory as it is now backed up before the next save, unless it just was."""
        learned = self.lines.copy()
        learned.pop(SETTINGS_KEY, None)
        lines = list(learned.values())
        if lines and lines != self._backed_up:
            self._backed_up = lines
            self._backups.append(list(self.lines.values()))
            self._joined = None

    def _join(self) -> None:
        self._joined, self._unsaved = b"\n".join(self.lines.values()), False

    def _save(self) -> None:
        lines, backups = [self._joined] if self._joined else [], len(self._backups)
        self._joined = None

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
