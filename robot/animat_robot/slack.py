"""The one thing that rations a tick. The controller goes first, and chores get what is left."""

from animat.hints import Callable  # noqa: F401

#: Each chore: about how many seconds it takes the brick, how many of those fall to a thread, and
#: for how many ticks it can be put off.
CHORES = {
    "telemetry": (0.025, 0.0, 2),
    "records": (0.018, 0.0, 10),
    "send an answer": (0.02, 0.006, 2),
    "send telemetry": (0.012, 0.006, 2),
    "send events": (0.022, 0.006, 6),
    "send the status": (0.025, 0.006, 8),
    "send changes": (0.022, 0.006, 10),
    "send a snapshot": (0.03, 0.012, 30),
    "log": (0.012, 0.0, 20),
    "write the log": (0.012, 0.01, 20),
    "join the memory": (0.02, 0.0, 10),
    "save the memory": (0.032, 0.03, 10),
}
_OVERRUN_S = 0.03  # What a chore may add to a tick once it can be put off no longer.
_ASKS_WITHIN = 4  # Ticks.


class Slack:
    """No clock may steer the controller, so it counts: it does no large job in a tick that another
    has `taken`. Chores go by the time left, which is endless until a real body `begin`s a tick.

    A chore that does not fit waits for a quieter tick. When it has been put off for as long as it
    can be, it may make the tick late, by more and more. So a slow brick keeps up too.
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
        overrun_s = self.clock() + seconds - self._end
        if overrun_s > 0 or (gives_way and self._misfits):
            self._misfits[chore] = first, self.tick
            waited = (self.tick - first) / patience
            if waited < 1 or overrun_s > _OVERRUN_S * waited**2:
                return False
        self._end -= in_a_thread  # The clock does not show that yet.
        self._done_at[chore] = self.tick
        return True
