"""Traces: the memory of recent cues, which turns a stream of events into trials (section 2.3)."""

MAX_TRACES = 128
NEVER = float("inf")
SLACK_S = 1e-6  # Rounding must not push an outcome at the window's very end out of it.


class Trace:
    """A cue is remembered from `start` to `end`. Outcomes not `met` by then are missed at `due`."""

    __slots__ = ("cue", "due", "end", "met", "start")

    def __init__(self, cue: str, start: float, end: float, due: float, met: "list[str]") -> None:
        self.cue, self.start, self.end, self.met = cue, start, end, met
        self.due = due  # NEVER, once it has been judged.

    def overlaps(self, start: float, end: float) -> bool:
        return self.start <= end + SLACK_S and start <= self.end + SLACK_S


class Traces:
    """The traces still to be judged, and those that overlapped them; oldest first."""

    def __init__(self, traces: "list[Trace]", end: float) -> None:
        self.all = traces[-MAX_TRACES:]
        self.end = end  # When the last trace ends, or ended.
        self.reschedule()

    def live(self, at: float) -> "list[Trace]":
        return [trace for trace in self.all if at <= trace.end + SLACK_S]

    def open(self, cue: str, at: float, window: float) -> None:
        """A cue is seen. Seen again within a window, with no outcome between, it is one showing."""
        self.end = max(self.end, at + window)
        for trace in self.live(at):
            repeated = at == trace.start or (not trace.met and at < trace.start + window)
            if trace.cue == cue and repeated:
                trace.end = trace.due = at + window
                break
        else:
            self.all = [*self.all[1 - MAX_TRACES :], Trace(cue, at, at + window, at + window, [])]
        self.reschedule()

    def close(self, judged: "list[Trace]") -> None:
        """These have been judged. Each is kept while one that it overlapped has not."""
        for trace in judged:
            trace.due = NEVER
        waiting = [trace for trace in self.all if trace.due < NEVER]
        self.all = waiting and [t for t in self.all if t.overlaps(waiting[0].start, NEVER)]
        self.reschedule()

    def reschedule(self) -> None:
        self.next_due = min([NEVER] + [trace.due for trace in self.all])
