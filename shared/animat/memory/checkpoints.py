"""The store of all that is learned, which can go back to how it was at a checkpoint.

Nothing is copied at a checkpoint. The last value of each record is at hand, and when a record
changes, that value is left with the latest checkpoint. So the cost is by the change, not the size.
"""

from collections import defaultdict
from itertools import repeat

from animat.hints import Any, Mapping
from animat.memory.records import Notes, Recorded


class Checkpoint:
    """A moment to go back to. Keep it for as long as you may need it, and then just drop it."""

    def __init__(self) -> None:
        # By part, the earlier value of each record that changed before the next checkpoint.
        self.before = {}  # type: dict[str, dict[str, Any]]
        self.next = None  # type: Checkpoint | None


class RecordStore(Recorded):
    """A record's key is its part's prefix, a colon, and its key within the part.

    A part is kept as plain Notes until a learner takes its place. `notes` is for what no learner
    holds, such as the chart of a floor.
    """

    def __init__(self, records: "Mapping[str, Any]") -> None:
        self._last_read = defaultdict(dict)  # type: dict[str, dict[str, Any]]  # By prefix.
        keys = map(str.partition, records, repeat(":"))
        for (prefix, _, name), value in zip(keys, records.values()):
            self._last_read[prefix][name] = value
        self.parts = {p: Notes(part) for p, part in self._last_read.items()}  # type: dict[str, Any]
        self.notes = self.parts.setdefault("n", Notes())  # type: Notes
        self._changed = set()  # type: set[str]  # For `take_changes`.
        self._unread = set()  # type: set[tuple[str, str]]
        self._latest = None  # type: Checkpoint | None

    def records_of(self, prefix: str) -> "dict[str, Any]":
        return self.parts[prefix].records() if prefix in self.parts else {}

    def record_keys(self) -> "list[str]":
        parts = sorted(self.parts.items())
        return [prefix + ":" + key for prefix, part in parts for key in part.record_keys()]

    def record(self, key: str) -> "Any":
        prefix, _, name = key.partition(":")
        return self.parts[prefix].record(name) if prefix in self.parts else None

    def take_changes(self) -> "list[str]":
        self._gather_changes()
        if not self._changed:  # As on nearly every tick.
            return []
        changed, self._changed = sorted(self._changed), set()
        return changed

    def replace(self, prefix: str, part: Recorded) -> None:
        """Put in a part that was made from the old one's records.

        Any that it has brought up to date are saved as they now are, and no rollback undoes that.
        """
        self._gather_changes()
        self.parts[prefix] = part
        for key in part.take_changes():
            self._changed.add(prefix + ":" + key)
            self._last_read[prefix][key] = part.record(key)

    def erase(self, keep: str) -> None:
        """Empty every part but one."""
        for prefix in set(self.parts) - {keep, "n"}:
            self._note(prefix, self.parts[prefix].record_keys())
            self.replace(prefix, Notes())
        self.notes.put_back(dict.fromkeys(self.notes.record_keys()))

    def checkpoint(self) -> Checkpoint:
        """This moment, for `earlier`."""
        self._gather_changes()
        self.read_changes(len(self._unread))
        checkpoint = Checkpoint()
        if self._latest:
            self._latest.next = checkpoint
        self._latest = checkpoint
        return checkpoint

    def drop_checkpoints(self) -> None:
        self._latest = None

    def earlier(self, checkpoint: Checkpoint) -> "dict[str, dict[str, Any]]":
        """By part, what each record that has changed since the checkpoint was then."""
        self.checkpoint()
        since = [checkpoint]
        while since[-1].next:
            since.append(since[-1].next)
        records = {}  # type: dict[str, dict[str, Any]]
        for each in reversed(since):
            for prefix, before in each.before.items():
                records.setdefault(prefix, {}).update(before)
        return records

    def read_changes(self, most: int) -> None:
        """Do some of the next checkpoint's work now."""
        while self._unread and most:
            most -= 1
            prefix, key = self._unread.pop()
            known, value = self._last_read[prefix], self.parts[prefix].record(key)
            before = known.pop(key, None)
            if value is not None:
                known[key] = value
            if self._latest:
                self._latest.before.setdefault(prefix, {}).setdefault(key, before)

    def _gather_changes(self) -> None:
        for prefix, part in self.parts.items():
            keys = part.take_changes()
            if keys:
                self._note(prefix, keys)

    def _note(self, prefix: str, keys: "list[str]") -> None:
        for key in keys:
            self._changed.add(prefix + ":" + key)
            self._unread.add((prefix, key))
