"""One run of one robot, as the monitor follows it, and the orders that it has been given."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from animat import messages
from animat.messages import DELTA, EVENTS
from animat_desktop.monitor.mirror import Json, Mirror
from animat_desktop.monitor.recording.names import Run
from animat_desktop.monitor.recording.recording import Recording
from animat_desktop.monitor.wishes import key_of

SILENT_S = 3.0
_REMEMBERED_ORDERS = 50
_BYTES_AN_ENTRY = 100  # What keeping even the smallest thing costs.

OnAnswer = Callable[..., None]  #: It is called with the keywords `ok` and `error`.


@dataclass(eq=False)
class FollowedRobot:
    """Its `id` is what people call it. A later run of the same robot takes that over."""

    mirror: Mirror
    id: str = ""
    heard: float = float("-inf")
    asked: float = float("-inf")
    t: float = 0.0  #: Of the telemetry that came last, which a command must echo.
    superseded: bool = False
    recording: Recording | None = None  #: Given for a run that is read from an earlier recording.
    unanswered: dict[str, OnAnswer] = field(default_factory=dict)  #: By the order's id.
    sizes: dict[tuple[str, str], int] = field(default_factory=dict)  #: Of all that it holds.
    size: int = 0

    @property
    def run(self) -> Run:
        return self.mirror.name, self.mirror.boot

    @property
    def key(self) -> str:
        return key_of(self.run)

    @property
    def age_s(self) -> float:
        return time.monotonic() - self.heard

    @property
    def online(self) -> bool:
        return self.age_s < SILENT_S and (self.mirror.status or {}).get("online") is not False

    @property
    def ended(self) -> bool:
        """Whether its program is known to be over. A robot that is only silent may drive on."""
        said = (self.mirror.status or {}).get("ended") is True
        return not self.online and (said or self.superseded)

    def await_answer(self, order_id: str, on_answer: OnAnswer) -> None:
        self.unanswered[order_id] = on_answer
        if len(self.unanswered) > _REMEMBERED_ORDERS:
            del self.unanswered[next(iter(self.unanswered))]

    def sizes_in(self, kind: str, message: Json, payload: bytes) -> dict[tuple[str, str], int]:
        """The bytes of each thing that the mirror would keep of this message."""
        if kind == DELTA:
            kept = message["records"].items()
        elif kind == EVENTS:
            kept = [(event["kind"], event) for event in message["events"]]
        else:
            return {(kind, ""): len(payload)}
        return {(kind, pair[0]): _BYTES_AN_ENTRY + len(messages.encode(pair)) for pair in kept}

    def growth(self, sizes: dict[tuple[str, str], int]) -> int:
        return sum(size - self.sizes.get(key, 0) for key, size in sizes.items())

    def grow(self, sizes: dict[tuple[str, str], int]) -> None:
        """Count what the mirror has just taken in, and no longer the records that it has lost."""
        self.size += self.growth(sizes)
        self.sizes.update(sizes)
        records = self.mirror.records
        if len(self.sizes) > len(records) + len(self.mirror.last) + len(messages.FROM_ROBOT):
            for kind, key in list(self.sizes):
                if kind == DELTA and key not in records:
                    self.size -= self.sizes.pop((kind, key))

    def entry(self) -> Json:
        """Its line in a page's list of runs."""
        mirror = self.mirror
        return {
            "id": self.id,
            "key": self.id,  # In a replay each run stands alone.
            "name": mirror.name,
            "boot": mirror.boot,
            "simulated": mirror.world is not None,
            "telemetry": mirror.telemetry,
        }

    def standing(self) -> Json:
        """What that line adds for a robot that is followed live."""
        return {
            "key": self.key,
            "online": self.online,
            "age_s": round(self.age_s, 1),
            "ended": self.ended,
            "earlier": self.superseded and not self.online,
        }
