"""Decides which commands from the network may be acted on."""

from collections import deque

from animat import messages
from animat.errors import AnimatError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

#: A command must echo the `t` of one of this many latest telemetry messages: about 5 s.
FRESH_MESSAGES = 13
_REMEMBERED_IDS = 64


class Commands:
    def __init__(self, boot: str) -> None:
        self._boot = boot
        self._times = deque(maxlen=FRESH_MESSAGES)  # type: deque[float]
        self._ids = deque(maxlen=_REMEMBERED_IDS)  # type: deque[str | int]

    def note_telemetry(self, t: float) -> None:
        self._times.append(t)

    def read(self, payload: bytes, retained: bool) -> "dict[str, Any] | None":
        """The command, or None for one to pass over in silence: retained, malformed or repeated."""
        if retained:
            return None
        try:
            command = messages.decode(messages.COMMAND, payload)
        except AnimatError:
            return None
        if command["id"] in self._ids:
            return None
        self._ids.append(command["id"])
        return command

    def order(self, command: "dict[str, Any]") -> "dict[str, Any]":
        """The order that a command carries, if it is meant for this run and is recent."""
        order = dict(command)
        boot, t = order.pop("boot"), order.pop("t", None)
        if boot != self._boot:
            raise AnimatError("The command was meant for another run of this robot.")
        if not (self._times and messages.is_number(t) and self._times[0] <= t <= self._times[-1]):
            raise AnimatError("The command came too late to be safe. Send it again.")
        return order
