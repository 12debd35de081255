"""How the simulated hardware errs. These are assumptions, not measurements of a brick."""

from dataclasses import dataclass, fields
from math import radians


@dataclass(frozen=True)
class Noise:
    """`sd` is a standard deviation. A bias is drawn once a run, evenly within its limit."""

    turn_bias: float = 0.02
    quarter_turn_sd: float = radians(1.5)
    wheel_bias: float = 0.005  # One wheel's size against the other's.
    distance_sd: float = 0.01  # Drawn anew for each straight run.
    placing_sd_mm: float = 15.0
    placing_heading_sd: float = radians(3)
    sonar_sd_mm: float = 10.0
    wild_share: float = 0.02
    missed_share: float = 0.1
    gyro_drift: float = radians(1) / 60  # A second. This and the next are always in full.
    gyro_scale: float = 0.01

    def times(self, factor: float) -> "Noise":
        return Noise(*(getattr(self, field.name) * factor for field in fields(self)))
