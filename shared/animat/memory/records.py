"""What is learned, as small keyed records.

The memory file and the desktop's mirror both copy a mind a few records a tick, because the brick
cannot afford to encode it whole. Records copied on different ticks get mixed, so each must make
sense alone: it names things by their names, and holds numbers, strings, lists and dicts only.
"""

from animat.hints import Any, Mapping


class Recorded:
    """Anything that can be copied record by record."""

    def record_keys(self) -> "list[str]":
        """The key of every record."""
        raise NotImplementedError

    def record(self, key: str) -> "Any":
        """The record's present value, ready for JSON, or None if it is gone."""
        raise NotImplementedError

    def take_changes(self) -> "list[str]":
        """The keys added, changed or removed since the last call, in a repeatable order."""
        raise NotImplementedError

    def put_back(self, records: "Mapping[str, Any]") -> None:
        """Give these keys the values that `record` gave earlier. None removes a record."""
        raise NotImplementedError

    def records(self) -> "dict[str, Any]":
        """Every record at once."""
        return {key: self.record(key) for key in self.record_keys()}


class Notes(Recorded):
    """Records that are stored just as they are given."""

    def __init__(self, records: "dict[str, Any] | None" = None) -> None:
        self._values = dict(records or {})
        self._changed = set()  # type: set[str]

    def put(self, key: str, value: "Any") -> None:
        """Store a value that will not be changed in place; None removes the record."""
        if self._values.get(key) == value:
            return
        if value is None:
            del self._values[key]
        else:
            self._values[key] = value
        self._changed.add(key)

    def put_back(self, records: "Mapping[str, Any]") -> None:
        for key in records:
            self.put(key, records[key])

    def record_keys(self) -> "list[str]":
        return sorted(self._values)

    def keys_from(self, start: str) -> "list[str]":
        """The keys that begin so."""
        return sorted([key for key in self._values if key.startswith(start)])

    def record(self, key: str) -> "Any":
        return self._values.get(key)

    def records(self) -> "dict[str, Any]":
        return self._values.copy()

    def take_changes(self) -> "list[str]":
        if not self._changed:  # As on nearly every tick.
            return []
        changed = sorted(self._changed)
        self._changed.clear()
        return changed
