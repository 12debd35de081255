"""Several recorded parts as one, which can go back to how it was at a checkpoint.

Nothing is copied at a checkpoint. The last value of each record is at hand, and when a record
changes, that value is left with the latest checkpoint. So the cost is by the change, not the size.
"""

from animat.hints import Any, Mapping
from animat.memory.records import Recorded


class Checkpoint:
    """A moment to go back to. Keep it for as long as you may need it, and then just drop it."""

    def __init__(self) -> None:
        # By part, the earlier value of each record that changed before the next checkpoint.
        self.before = {}  # type: dict[str, dict[str, Any]]
        self.next = None  # type: Checkpoint | None


class Parts(Recorded):
    """A record's key is its part's prefix, a colon, and its key within the part."""

    def __init__(self, records: "Mapping[str, Any]") -> None:
        self.parts = {}  # type: dict[str, Recorded]
        self.last_read = {}  # type: dict[str, dict[str, Any]]  # The records, by prefix.
        for key, value in records.items():
            prefix, _, name = key.partition(":")
            self.last_read.setdefault(prefix, {})[name] = value
        self._changed = set()  # type: set[str]  # For `take_changes`.
        self._unread = set()  # type: set[tuple[str, str]]
        self._latest = None  # type: Checkpoint | None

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

    def replace(self, prefix: str, part: Recorded, emptied: bool = False) -> None:
        """Put in a part that has the old one's records, or that has been `emptied` of them."""
        self._gather_changes()
        if emptied:
            self._note(prefix, self.parts[prefix].record_keys())
        self.parts[prefix] = part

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
            known, value = self.last_read.setdefault(prefix, {}), self.parts[prefix].record(key)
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
