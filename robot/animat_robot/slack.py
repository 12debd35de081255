"""The one thing that rations a tick's time. The controller goes first, and chores get the rest."""

from animat.hints import Callable

#: Each chore: about how many seconds it takes the brick, how many of those fall to a thread, and
#: for how many ticks it can be put off.
CHORES = {
    "telemetry": (0.03, 0.0, 2),
    "records": (0.018, 0.0, 10),
    "send an answer": (0.03, 0.01, 2),
    "send telemetry": (0.015, 0.01, 2),
    "send events": (0.03, 0.01, 6),
    "send the status": (0.03, 0.01, 8),
    "send changes": (0.03, 0.01, 10),
    "send a snapshot": (0.03, 0.01, 30),
    "log": (0.015, 0.0, 20),
    "write the log": (0.025, 0.025, 20),
    "join the memory": (0.018, 0.0, 10),
    "save the memory": (0.03, 0.03, 10),
}
_ASKS_WITHIN = 4  # Ticks.


class Slack:
    """The time that a tick has left. It is endless until a body that keeps real time begins one.

    A chore that does not fit waits for a quieter tick. When it has been put off for as long as it
    can be, it is done all the same, so a slow brick keeps up too.
    """

    def __init__(self, clock: "Callable[[], float]" = float) -> None:
        self._clock, self._end, self._tick = clock, float("inf"), 0
        self._misfits = {}  # type: dict[str, tuple[int, int]]  # Its first tick, and its latest.

    def begin(self, seconds: float) -> None:
        self._end = self._clock() + seconds
        self._tick += 1
        if self._misfits:  # A chore that has stopped asking is done.
            oldest = self._tick - _ASKS_WITHIN
            self._misfits = {name: at for name, at in self._misfits.items() if at[1] >= oldest}

    def allows(self, chore: str, gives_way: bool = False) -> bool:
        """Whether to do it now. It may give way to others that wait."""
        seconds, in_a_thread, patience = CHORES[chore]
        first, _ = self._misfits.pop(chore, (self._tick, 0))
        if self._clock() + seconds > self._end or (gives_way and self._misfits):
            self._misfits[chore] = first, self._tick
            if self._tick - first < patience:
                return False
        self._end -= in_a_thread  # The clock does not show that yet.
        return True
