"""The one thing that rations a tick. The controller goes first, and chores get what is left."""

from animat.hints import Callable  # noqa: F401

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
    "save the memory": (0.04, 0.035, 10),
}
_ASKS_WITHIN = 4  # Ticks.


class Slack:
    """No clock may steer the controller, so it counts: it does no large job in a tick that another
    has `taken`. Chores go by the time left, which is endless until a real body `begin`s a tick.

    A chore that does not fit waits for a quieter tick. When it has been put off for as long as it
    can be, it is done all the same, so a slow brick keeps up too.
    """

    def __init__(self) -> None:
        self.clock = float  # type: Callable[[], float]
        self.tick, self.taken = 0, False  # The controller keeps these.
        self._end = float("inf")
        self._done_at = dict.fromkeys(CHORES, -1000)
        self._misfits = {}  # type: dict[str, tuple[int, int]]  # Its first tick, and its latest.

    def begin(self, seconds: float) -> None:
        self._end = self.clock() + seconds
        if self._misfits:  # A chore that has stopped asking is done.
            oldest = self.tick - _ASKS_WITHIN
            self._misfits = {name: at for name, at in self._misfits.items() if at[1] > oldest}

    def allows(self, chore: str, every: int = 0, gives_way: bool = False) -> bool:
        """Whether to do it now, if at most once in `every` ticks. It may give way to others."""
        if self.tick < self._done_at[chore] + every:
            return False
        seconds, in_a_thread, patience = CHORES[chore]
        first, _ = self._misfits.pop(chore, (self.tick, 0))
        if self.clock() + seconds > self._end or (gives_way and self._misfits):
            self._misfits[chore] = first, self.tick
            if self.tick - first < patience:
                return False
        self._end -= in_a_thread  # The clock does not show that yet.
        self._done_at[chore] = self.tick
        return True
