"""Where the middle of the axle is, by dead reckoning."""

from math import cos, degrees, floor, sin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    Number = TypeVar("Number", int, float)


def within(value: "Number", limit: "Number") -> "Number":
    """No further than `limit` from 0. `min` and `max` would take the brick thrice as long."""
    return limit if value > limit else -limit if value < -limit else value


class Pose:
    """x runs east and y south, in millimetres. The heading is radians clockwise from north."""

    def __init__(self) -> None:
        self.x = self.y = self.heading = 0.0
        self._odometer = 0.0, 0.0

    def move(self, ahead_mm: float, turned: float) -> None:
        midway = self.heading + turned / 2
        self.x += ahead_mm * sin(midway)
        self.y -= ahead_mm * cos(midway)
        self.heading += turned

    def follow(self, now: "tuple[float, float]") -> None:
        """Move as the wheels have moved since the last call. `now` is Motion's `odometer`."""
        ahead_mm, heading = before = self._odometer
        self._odometer = now
        if now != before:
            self.move(now[0] - ahead_mm, now[1] - heading)

    def telemetry(self, cell_mm: float) -> "dict[str, float]":
        # `round(value, 2)` goes by way of text, which costs the brick several times as much.
        return {
            "row": floor(self.y / cell_mm * 100 + 0.5) / 100,
            "col": floor(self.x / cell_mm * 100 + 0.5) / 100,
            "heading": round(degrees(self.heading)) % 360,
        }
