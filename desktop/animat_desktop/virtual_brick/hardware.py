"""What is plugged in where, and how badly it behaves."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Hardware:
    """The World's Kit says which of these the robot has."""

    ports: dict[str, str] = field(
        default_factory=lambda: {
            "left": "B",
            "right": "C",
            "arm": "A",
            "touch": "1",
            "gyro": "2",
            "colour": "3",
            "sonar": "4",
            "infrared": "4",
            "reader": "1",  # Only a Codatex takes a port.
        }
    )
    sonar: str = "ev3"  # Or "nxt".
    reader: str = "pn532"  # Or "rdm6300", "codatex" or "keyboard".
    gyro_sticks: bool = True  # At 32767 degrees. Others wrap round.
    remote_channel: int = 1
    floor_colour: str = "brown"
    battery_v: float = 7.8
    #: The share of sensor reads that fail and of reader frames that are garbled. Twenty times as
    #: many mode changes time out, and as many frames arrive in two parts.
    trouble: float = 0.01
    seed: int = 0
