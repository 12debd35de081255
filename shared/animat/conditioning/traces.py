"""Traces: the memory of recent cues, which turns a stream of events into trials (section 2.3)."""

from animat.conditioning import checks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_TRACES = 128
NEVER = float("inf")
SLACK_S = 1e-6  # Rounding must not push an outcome at the window's very end out of it.


class Trace:
    """A cue is remembered from `start` to `end`. Outcomes not `met` by then are missed at `due`."""

    __slots__ = ("cue", "due", "end", "met", "start")

    def __init__(self, cue: str, start: float) -> None:
        self.cue = cue
        self.start = self.end = start
        self.due = start  # type: float  # NEVER, once it has been judged.
        self.met = []  # type: list[str]

    def overlaps(self, start: float, end: float) -> bool:
        return self.start <= end + SLACK_S and start <= self.end + SLACK_S


class Traces:
    """The traces still to be judged, and those that overlapped them; oldest first."""

    def __init__(self) -> None:
        self._traces = []  # type: list[Trace]
        self.next_due = NEVER

    def live(self, at: float) -> "list[Trace]":
        return [trace for trace in self._traces if trace.overlaps(at, at)]

    def open(self, cue: str, at: float, window: float, whole_trials: bool) -> Trace:
        """A cue is seen. Seen again within a window, with no outcome between, it is one showing.

        With `whole_trials`, earlier traces are not judged until this one is: what it announces
        may yet come, and they must not be blamed for holding it back.
        """
        live = self.live(at)
        for trace in live:
            if trace.cue == cue and (
                at == trace.start or (not trace.met and at < trace.start + window)
            ):
                break
        else:
            trace = Trace(cue, at)
            self._traces.append(trace)
            del self._traces[:-MAX_TRACES]
        trace.end = trace.due = at + window
        if whole_trials:
            for earlier in live:
                earlier.due = max(earlier.due, trace.due)
        self._find_next_due()
        return trace

    def close(self, whole_trials: bool) -> "tuple[list[Trace], list[Trace]]":
        """The traces that are due next, and all that count as present with them."""
        at = self.next_due
        due = [trace for trace in self._traces if trace.due == at]
        if whole_trials:
            start, end = due[0].start, max(trace.end for trace in due)
            present = [trace for trace in self._traces if trace.overlaps(start, end)]
        else:
            present = [trace for trace in self._traces if trace.due == at or trace.overlaps(at, at)]
        for trace in due:
            trace.due = NEVER
        needed_from = min([NEVER] + [trace.start for trace in self._traces if trace.due < NEVER])
        self._traces = [trace for trace in self._traces if trace.overlaps(needed_from, NEVER)]
        self._find_next_due()
        return due, present

    def _find_next_due(self) -> None:
        self.next_due = min([NEVER] + [trace.due for trace in self._traces])

    def dump(self) -> "list[Any]":
        return [
            [t.cue, t.start, t.end, t.due if t.due < NEVER else None, list(t.met)]
            for t in self._traces
        ]

    def restore(self, dumped: "list[Any]") -> None:
        for cue, start, end, due, met in dumped[-MAX_TRACES:]:
            trace = Trace(checks.name(cue), checks.seconds(start))
            trace.end = max(trace.start, checks.seconds(end))
            trace.due = NEVER if due is None else max(trace.end, checks.seconds(due))
            trace.met = [checks.name(outcome) for outcome in met]
            self._traces.append(trace)
        self._traces.sort(key=lambda trace: trace.start)
        self._find_next_due()
