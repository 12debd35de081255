"""The mind's changed records as numbered deltas, a few encoded on each tick."""

import json
from collections import OrderedDict
from itertools import repeat

from animat.memory.memory_file import encode_record
from animat.messages import encode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat.memory.records import Recorded

RECORDS_A_TICK = 4
_FULL_BYTES = 1400  # One packet, which costs the brick about as much as a telemetry message.
_SHORT_LINE_BYTES = 48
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
        lines, size = [], 0  # type: tuple[list[bytes], int]
        while self._waiting and size < _FULL_BYTES:
            key, changed_at = self._waiting.popitem(last=False)
            lines.append(self._lines.get(key) or encode_record(key, None))
            t, size = min(t, changed_at), size + len(lines[-1])
        if with_snapshot:  # A busy mind must not leave it no room.
            lines += self._next_part(max(_FULL_BYTES - size, _FULL_BYTES // 2))
        self.number, self._t = self.number + 1, max(self._t, t)
        marks = ('"reset":true,' if self._reset else "") + ("" if self._unsent else '"whole":true,')
        self._reset = False
        return '{{"boot":"{}","n":{},"t":{:.2f},{}"records":{}}}'.format(
            boot, self.number, self._t, marks, _as_object(lines)
        )

    def _next_part(self, room: int) -> "list[bytes]":
        count = room // _SHORT_LINE_BYTES
        while True:
            lines = list(filter(None, map(self._lines.get, self._unsent[-count:])))
            if count == 1 or sum(map(len, lines)) <= room:
                del self._unsent[-count:]
                return lines
            count = count * 3 // 4


def _as_object(lines: "list[bytes]") -> str:
    """Lines of `["key",record]` as `{"key":record,...}`. A loop in Python would be too slow."""
    pairs = b",".join(lines)
    if b'\\"' in pairs or b'[",' in pairs:  # The first `",` of a line may not end its key.
        return encode(dict(json.loads("[" + pairs.decode() + "]")))
    members = map(bytes.replace, lines, repeat(b'",'), repeat(b'":'), repeat(1))
    return "{" + b"\n".join(members).replace(b"]\n[", b",")[1:-1].decode() + "}"
