"""Where the segments of one run lie in a recording."""

from array import array
from bisect import bisect_right
from typing import NamedTuple


class Segment(NamedTuple):
    start: int  #: The offset of its opening record.
    end: int  #: The offset of its closing record, or of the end of the file.
    closed: bool


class Track:
    """Costs 24 bytes a minute. `called` is what the monitor called the robot, if that is known."""

    def __init__(self, name: str, boot: str, called: str = "") -> None:
        self.name, self.boot, self.called = name, boot, called
        self._times, self._starts, self._ends = array("d"), array("q"), array("q")

    def open(self, t: float, offset: int) -> None:
        if len(self._ends) < len(self._starts):  # Its closing record was damaged.
            self._ends.append(-offset)
        self._times.append(t)
        self._starts.append(offset)

    def close(self, offset: int) -> None:
        if len(self._ends) < len(self._starts):
            self._ends.append(offset)

    def segments(self, since: float, until: float, size: int, margin: int = 0) -> list[Segment]:
        """Those that hold these times, and `margin` more each side, in a file of `size` bytes."""
        first, last = (max(bisect_right(self._times, t) - 1, 0) for t in (since, until))
        first, last = max(first - margin, 0), last + margin
        found = []
        for n, start in enumerate(self._starts[first : last + 1], first):
            end = self._ends[n] if n < len(self._ends) else -size
            if start < size:
                found.append(Segment(start, min(abs(end), size), 0 < end < size))
        return found
