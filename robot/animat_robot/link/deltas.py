"""The mind's changed records as numbered deltas, a few encoded on each tick."""

from collections import OrderedDict

from animat.memory.memory_file import encode_record
from animat.messages import encode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat.memory.records import Recorded

RECORDS_A_TICK = 4
_FULL_BYTES = 2000
_MAX_WAITING = 200  # Past this many changes, a snapshot is sent in their place.


class Deltas:
    """Keeps every record encoded, so that a snapshot costs the brick little.

    Only keys wait their turn, so a slow link skips values and memory stays bounded. A snapshot is
    a delta marked `reset`, then every record, up to a delta marked `whole`.
    """

    def __init__(self, mind: "Recorded", lines: "dict[str, bytes] | None" = None) -> None:
        """`lines` are the mind's records as the memory file has them, if they are at hand."""
        self.number = 0
        self._mind = mind
        if lines is None:
            lines = {key: encode_record(key, record) for key, record in mind.records().items()}
        self._lines = dict(lines)
        self._lines.pop("s:settings", None)  # It is in the file, but is no part of the mind.
        # Each changed key, with the time of its change: first to be encoded, then to be sent.
        self._stale = OrderedDict()  # type: OrderedDict[str, float]
        self._waiting = OrderedDict()  # type: OrderedDict[str, float]
        self._t = 0.0
        self.restart()

    def restart(self) -> None:
        """Begin a snapshot."""
        self._unsent = list(self._lines)
        self._waiting.clear()
        self._reset = True

    def note(self, changed: "list[str]", t: float) -> None:
        for key in changed:
            self._stale.setdefault(key, t)

    def note_forgetting(self, t: float) -> None:
        """So few records are left that a snapshot is far quicker than removing the others."""
        keys = self._mind.record_keys()
        self._lines = {key: self._lines[key] for key in keys if key in self._lines}
        self._stale.clear()
        self.note(keys, t)
        self.restart()

    @property
    def encoding(self) -> bool:
        return bool(self._stale)

    @property
    def waiting(self) -> int:
        """How many changes are ready to be sent."""
        return len(self._waiting)

    @property
    def in_snapshot(self) -> bool:
        return self._reset or bool(self._unsent)

    def encode_some(self) -> None:
        for _ in range(min(RECORDS_A_TICK, len(self._stale))):
            key, t = self._stale.popitem(last=False)
            record = self._mind.record(key)
            if record is None:
                self._lines.pop(key, None)
            else:
                self._lines[key] = encode_record(key, record)
            self._waiting.setdefault(key, t)
        if len(self._waiting) > _MAX_WAITING:
            self.restart()

    def take(self, boot: str, t: float, with_snapshot: bool) -> str:
        """The next delta's payload. Its time is that of its oldest change."""
        members = {}  # type: dict[str, bytes]
        size = 0
        while self._waiting and size < _FULL_BYTES:
            key, changed_at = self._waiting.popitem(last=False)
            members[key] = self._member(key)
            t, size = min(t, changed_at), size + len(members[key])
        full = max(_FULL_BYTES, size + _FULL_BYTES // 2)  # A busy mind must not hold it up.
        while with_snapshot and self._unsent and size < full:
            key = self._unsent.pop()
            members[key] = member = self._member(key)
            size += len(member)
        self.number, self._t = self.number + 1, max(self._t, t)
        marks = ('"reset":true,' if self._reset else "") + ("" if self._unsent else '"whole":true,')
        self._reset = False
        return '{{"boot":"{}","n":{},"t":{:.2f},{}"records":{{{}}}}}'.format(
            boot, self.number, self._t, marks, b",".join(members.values()).decode()
        )

    def _member(self, key: str) -> bytes:
        """The line `["key",record]` as `"key":record`."""
        line = self._lines.get(key) or encode_record(key, None)
        comma = len(encode(key)) + 1 if '"' in key else line.index(b'",', 2) + 1
        return line[1:comma] + b":" + line[comma + 1 : -1]
