"""The mind's changed records as numbered deltas, a few encoded on each tick."""

from animat.messages import encode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from animat.memory.records import Recorded

RECORDS_A_TICK = 4
_SNAPSHOT_RECORDS_A_TICK = 2
_FULL_BYTES = 2000
# A snapshot takes what telemetry leaves of 2 KB/s, and can save up for a few seconds.
_SNAPSHOT_BYTES_A_S, _BURST_S = 650, 8.0


class Deltas:
    """Only keys wait their turn, so a slow link skips values and memory stays bounded.

    A snapshot is a delta marked `reset`, then every record, up to a delta marked `whole`.
    """

    def __init__(self, mind: "Recorded", keys: "Iterable[str] | None" = None) -> None:
        """`keys` are those of the mind's records, if they are at hand."""
        self.number = 0
        self._mind = mind
        self._changed = set()  # type: set[str]
        self._encoded = {}  # type: dict[str, str]
        self._bytes = 0
        self._paid_until = float("-inf")
        self._keep(mind.record_keys() if keys is None else keys)

    def _keep(self, keys: "Iterable[str]") -> None:
        """Listing the keys takes the brick more than a tick, so they are kept for snapshots."""
        self._keys = set(keys)
        self._most_keys = 4 * len(self._keys) + 5000
        self.restart()

    def restart(self) -> None:
        """Begin a snapshot."""
        self._unsent = list(self._keys)
        self._changed.clear()
        self._reset = True

    def note(self, changed: "list[str]") -> None:
        self._changed.update(changed)
        self._keys.update(changed)
        if len(self._keys) > self._most_keys:  # With no link, removed keys pile up.
            self._keep(self._mind.record_keys())

    @property
    def waiting(self) -> bool:
        return bool(self._encoded or self._reset)

    @property
    def in_snapshot(self) -> bool:
        return bool(self._unsent)

    @property
    def full(self) -> bool:
        return self._bytes >= _FULL_BYTES

    def encode_some(self, t: float) -> None:
        """Changes go first, but always leave room for a snapshot to get on."""
        for turn in range(RECORDS_A_TICK):
            room = turn < (1 if self._changed else _SNAPSHOT_RECORDS_A_TICK)
            old = room and self._unsent and self._paid_until <= t
            if old:
                key = self._unsent.pop()
            elif self._changed:
                key = self._changed.pop()
            else:
                return
            record = self._mind.record(key)
            if record is None:
                self._keys.discard(key)
            self._encoded[key] = text = encode({key: record})[1:-1]
            self._bytes += len(text)
            if old:
                since = max(self._paid_until, t - _BURST_S)
                self._paid_until = since + len(text) / _SNAPSHOT_BYTES_A_S

    def take(self, boot: str, t: float) -> str:
        """The next delta's payload."""
        self.number += 1
        payload = '{{"boot":"{}","n":{},"t":{:.2f},{}{}"records":{{{}}}}}'.format(
            boot,
            self.number,
            t,
            '"reset":true,' if self._reset else "",
            "" if self._unsent else '"whole":true,',
            ",".join(self._encoded.values()),
        )
        self._encoded, self._bytes, self._reset = {}, 0, False
        return payload
