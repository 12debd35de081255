"""Decides which commands from the network may be acted on."""

from collections import OrderedDict, deque

from animat import messages
from animat.errors import AnimatError
from animat.hints import Any

#: A command must echo the `t` of one of this many latest telemetry messages: about 5 s.
FRESH_MESSAGES = 13
_REMEMBERED_IDS = 64


class Commands:
    def __init__(self, boot: str) -> None:
        self._boot = boot
        self._times = deque(maxlen=FRESH_MESSAGES)  # type: deque[float]
        # When the latest stop was given, by its sender's clock, and the `t` at which it came.
        self._stop_given = self._stop_t = 0.0
        #: The latest commands by id, each with its acknowledgement once it has one.
        self.answers = OrderedDict()  # type: OrderedDict[str | int, dict[str, Any] | None]

    def note_telemetry(self, t: float) -> None:
        self._times.append(t)

    def order(self, command: "dict[str, Any]") -> "dict[str, Any]":
        """The order that a new command carries, if it is meant for this run and is recent.

        A stop is never too late, and is good for any run of this robot. A start that a stop has
        overtaken on its way is refused.
        """
        self.answers[command["id"]] = None
        if len(self.answers) > _REMEMBERED_IDS:
            self.answers.popitem(last=False)
        order = dict(command)
        boot, t = order.pop("boot"), order.pop("t", None)
        given = order.pop("given", None)
        ours = messages.serial_of(boot or self._boot) == messages.serial_of(self._boot)
        if order["do"] == messages.STOP and ours:
            if messages.is_number(given) and self._times:
                self._stop_given, self._stop_t = max(given, self._stop_given), self._times[-1]
            return order
        if boot != self._boot:
            raise AnimatError("The command was meant for another run of this robot.")
        if not (self._times and messages.is_number(t) and self._times[0] <= t <= self._times[-1]):
            raise AnimatError("The command came too late to be safe. Send it again.")
        # Another monitor's clock may be behind. A `t` from after the stop shows that it came later.
        earlier = messages.is_number(given) and given < self._stop_given and t <= self._stop_t
        if order["do"] == messages.START and earlier:
            raise AnimatError("A later Stop has overtaken it.")
        return order
