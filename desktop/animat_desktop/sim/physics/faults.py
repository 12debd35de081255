"""The ways in which a part can be made to fail, and when."""

from math import inf
from typing import NamedTuple

_WHEEL = dict.fromkeys(("mirrored", "stalled", "unplugged"), None) | {"slipping": 0.5}

#: Each part's faults. A number is the usual size of a fault that has one.
KINDS: dict[str, dict[str, float | None]] = {
    "motors": {"swapped": None},
    "left": _WHEEL,
    "right": _WHEEL,
    "arm": {"stalled": None, "unplugged": None},
    "gyro": {"stuck": None, "inverted": None, "drifting": 1.0, "unplugged": None},
    "sonar": {"silent": None, "stuck": None, "late": 0.15, "unplugged": None},
    "infrared": {"stuck": None, "unplugged": None},
    "touch": {"stuck": None, "dead": None, "unplugged": None},
    "colour": {"stuck": None, "misread": 0.2, "unplugged": None},
    "reader": {"deaf": None, "unplugged": None},
}


class Fault(NamedTuple):
    """`size` is degrees a second for drifting, seconds for late, and a share for the others."""

    part: str
    kind: str
    size: float = 0.0
    begins: float = 0.0
    ends: float = inf


class Faults:
    """`now` gives the size of each fault that holds, by a name such as "gyro:stuck"."""

    def __init__(self) -> None:
        self.now: dict[str, float] = {}
        self.next_change = inf
        self.planned: list[Fault] = []

    def update(self, t: float) -> None:
        self.planned = [fault for fault in self.planned if t < fault.ends]
        self.now = {f"{f.part}:{f.kind}": f.size for f in self.planned if f.begins <= t}
        times = (f.begins if t < f.begins else f.ends for f in self.planned)
        self.next_change = min(times, default=inf)
