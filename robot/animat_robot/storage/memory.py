"""Keeps the memory file up with a running mind.

Encoding holds the GIL, so it is done here, a few changed records a tick. The lines are joined
in another tick, and a thread writes and syncs them.
"""

from collections import deque

from animat.memory import memory_file
from animat_robot.loop import Observer
from animat_robot.storage.card import Writer, cannot_save
from animat_robot.storage.memory_store import PARAMETERS_KEY, MemoryStore

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable  # noqa: F401
    from typing import Any

    from animat.mind import Mind
    from animat_robot.body import Reading

SAVE_EVERY_S = 3.0
RECORDS_A_TICK = 4
BURST_TICKS = 40  # However many records change at once, they are encoded within this many ticks.
_ENCODING_S, _SAVING_S, _PATIENCE = 0.018, 0.03, 10  # See Slack.
_WARN_EVERY_S = 60.0


class Memory(Observer):
    """Make the mind from `records`, then add `follow(mind)` to the loop's observers.

    All that is learned reaches the card through here, so this is where backups are made. One comes
    before forgetting. Another comes before a learner's records change under new parameters, as
    these may erase learning, whether they came from robot.ini, an order or a task.
    """

    def __init__(self, path: str) -> None:
        self._store = MemoryStore(path)
        self.records = self._store.load()
        self.lines = self._store.lines  # Each record as last encoded.
        self.lines.pop(PARAMETERS_KEY, None)
        self._parameters = self._store.parameters
        self._parameters_line = memory_file.encode_record(PARAMETERS_KEY, self._parameters)
        self._retuned = set()  # type: set[tuple[str, str]]  # Each has had its backup.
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

    def follow(self, mind: "Mind") -> "Memory":
        self._mind = mind
        self._backed_up = []  # type: list[bytes]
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
            elif event["kind"] in ("setting", "task"):
                self._retuned.clear()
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
            self._writer.finish("the memory")

    def _enqueue(self, keys: "list[str]") -> None:
        for prefix in {key.partition(":")[0] for key in keys}:
            parameters = getattr(self._mind.parts[prefix], "parameters", None)
            if parameters and parameters != self._parameters.get(prefix):
                self._note_parameters(prefix, parameters)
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
        kept = {key: self.lines[key] for key in keys if key in self.lines}
        if len(kept) < len(self.lines):
            self._back_up()
        self.lines, self._unsaved, self._save_due = kept, True, 0.0
        self.on_lines(kept.values(), True)
        self._queue.clear()
        self._queued.clear()
        return keys

    def _note_parameters(self, prefix: str, parameters: "dict[str, Any]") -> None:
        """A task that turns one parameter again and again gets one backup for it, not thousands."""
        before = self._parameters.get(prefix, {})
        changed = {(prefix, name) for name in parameters if parameters[name] != before.get(name)}
        if changed - self._retuned and any(key.startswith(prefix + ":") for key in self.lines):
            self._back_up()
        if before:
            self._retuned |= changed
        self._parameters[prefix] = parameters
        self._parameters_line = memory_file.encode_record(PARAMETERS_KEY, self._parameters)

    def _back_up(self) -> None:
        """Have the memory as it is now backed up before the next save, unless it just was."""
        lines = list(self.lines.values())
        if lines != self._backed_up:
            self._backed_up = lines
            self._backups.append(self._all_lines())
            self._joined, self._unsaved = None, True

    def _all_lines(self) -> "list[bytes]":
        return [*self.lines.values(), self._parameters_line]

    def _join(self) -> None:
        self._joined, self._unsaved = b"\n".join(self._all_lines()), False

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
