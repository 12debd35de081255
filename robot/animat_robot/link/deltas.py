"""The mind's changed records as numbered deltas."""

import json
from collections import OrderedDict
from itertools import repeat

from animat.memory.memory_file import encode_record
from animat.messages import encode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from animat_robot.stream import Change

_FULL_BYTES = 1400  # One packet, which costs the brick about as much as a telemetry message.
_SHORT_LINE_BYTES = 48
_MAX_WAITING = 200  # Past this many changes, a snapshot is sent in their place.


class Deltas:
    """`lines` are the stream's, so a snapshot costs the brick little.

    Only keys wait their turn, so a slow link skips values and memory stays bounded. A snapshot is
    a delta marked `reset`, then every record, up to a delta marked `whole`.
    """

    def __init__(self, lines: "dict[str, bytes]") -> None:
        self.number = 0
        self._lines = lines
        self._waiting = OrderedDict()  # type: OrderedDict[str, float]  # With when each changed.
        self._t = 0.0
        self.restart(lines)

    def restart(self, keys: "Iterable[str]") -> None:
        """Begin a snapshot of these records."""
        self._unsent = list(keys)
        self._waiting.clear()
        self._reset = True

    def note(self, changes: "list[Change]") -> None:
        if len(self._waiting) > _MAX_WAITING:
            self.restart(self._lines)
        for key, _, t in changes:
            self._waiting.setdefault(key, t)

    @property
    def waiting(self) -> int:
        """How many changes are ready to be sent."""
        return len(self._waiting)

    @property
    def in_snapshot(self) -> bool:
        return self._reset or bool(self._unsent)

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
