"""What a task has asked for, for the controller to pass on."""

from animat import checks
from animat.errors import AnimatError
from animat.events import Events
from animat.hints import Any, Callable  # noqa: F401
from animat.tags import checked_name

MAX_PLOTS = 20
MAX_KEPT_A_TICK = 80  # Printed lines, and plotted values of one name.
_FLOOD = "Only {} values or lines are kept between two awaits. Add await robot.wait(0.1)."


class TaskOutputs:
    def __init__(self, events: Events) -> None:
        self._events = events
        self.mode = "running"  # A word or two for onlookers.
        self.light = "green"
        self.sound = None  # type: str | None  # It is played once.
        self.text = ""
        self.arm_dps = 0
        self.plots = {}  # type: dict[str, float | None]
        self.orders = {}  # type: dict[str, Callable[[dict[str, Any]], None]]
        self.each_tick = []  # type: list[Callable[[], object]]
        self.when_stopped = []  # type: list[Callable[[], object]]
        self.telemetry = []  # type: list[Callable[[], dict[str, Any]]]
        self._told = set()  # type: set[str]

    def tell_once(self, text: str) -> None:
        """Say that something asked for will not happen."""
        if text not in self._told:
            self._told.add(text)
            self._events.notify(text)

    def plot(self, name: str, value: "float | None") -> None:
        """Telemetry is only a sample, so each value is an event too. A tick's names share one."""
        field, events = "plot." + str(name), self._events.pending
        if field not in self.plots:
            checked_name(name)
            if len(self.plots) == MAX_PLOTS:
                raise AnimatError("At most {} names can be plotted.".format(MAX_PLOTS))
        if value is not None:
            value = checks.number(value, "What is plotted", -1e15, 1e15)
        self.plots[field] = value
        if events and events[-1]["kind"] == "plot" and field not in events[-1]:
            events[-1][field] = value
        else:
            self._keep("plot", **{field: value})

    def print(self, *values: object, **keywords: "Any") -> None:
        """A task file's `print`. The brick has no terminal, so the line goes to the log too."""
        print(*values, **keywords)
        if keywords.get("file") is None:
            self._keep("print", text=(keywords.get("sep") or " ").join(map(str, values))[:200])

    def _keep(self, kind: str, **fields: "Any") -> None:
        if len(self._events.pending) < MAX_KEPT_A_TICK:
            self._events.emit(kind, **fields)
        else:
            self.tell_once(_FLOOD.format(MAX_KEPT_A_TICK))
