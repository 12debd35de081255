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
        #: The latest commands by id, each with its acknowledgement once it has one.
        self.answers = OrderedDict()  # type: OrderedDict[str | int, dict[str, Any] | None]

    def note_telemetry(self, t: float) -> None:
        self._times.append(t)

    def order(self, command: "dict[str, Any]") -> "dict[str, Any]":
        """The order that a new command carries, if it is meant for this run and is recent.

        A stop is never too late, and is good for any run of this robot.
        """
        self.answers[command["id"]] = None
        if len(self.answers) > _REMEMBERED_IDS:
            self.answers.popitem(last=False)
        order = dict(command)
        boot, t = order.pop("boot"), order.pop("t", None)
        ours = messages.serial_of(boot or self._boot) == messages.serial_of(self._boot)
        if order["do"] == messages.STOP and ours:
            return order
        if boot != self._boot:
            raise AnimatError("The command was meant for another run of this robot.")
        if not (self._times and messages.is_number(t) and self._times[0] <= t <= self._times[-1]):
            raise AnimatError("The command came too late to be safe. Send it again.")
        return order
