"""What passes between a body and the controller, once a tick.

Wheels count forward as positive. Angles are compass-wise: clockwise from above is positive.
"""

from animat.hints import Any, Sequence

TICK_S = 0.1
MOST_RAW = 1020  # Of each colour of `floor_rgb`.


class Reading:
    """Everything that the controller knows of the world. Every field is ready for JSON."""

    # In the order of the arguments, which is also that of a line in the log.
    __slots__ = (  # noqa: RUF023
        "t",
        "left_deg",
        "right_deg",
        "range_mm",
        "gyro_deg",
        "bumped",
        "stalled",
        "tags",
        "buttons",
        "orders",
        "faults",
        "battery_v",
        "floor_rgb",
        "missing",
        "proximity",
        "arm_deg",
    )

    def __init__(
        self,
        t: float,
        left_deg: int,
        right_deg: int,
        range_mm: "int | None" = None,
        gyro_deg: "int | None" = None,
        bumped: bool = False,
        stalled: bool = False,
        tags: "Sequence[str]" = (),
        buttons: "Sequence[str]" = (),
        orders: "Sequence[dict[str, Any]]" = (),
        faults: "Sequence[str]" = (),
        battery_v: "float | None" = None,
        floor_rgb: "Sequence[int] | None" = None,
        missing: "Sequence[str]" = (),
        proximity: "int | None" = None,
        arm_deg: "int | None" = None,
    ) -> None:
        self.t = t  # Monotonic seconds since the run began.
        self.left_deg = left_deg  # Wheel counts go on unbroken when a motor is plugged in again.
        self.right_deg = right_deg
        self.range_mm = range_mm  # The latest, which may be a repeat. None: no echo, or a bad read.
        self.gyro_deg = gyro_deg  # Turned since the run began. None with no gyro.
        self.bumped = bumped  # The touch sensor is pressed.
        self.stalled = stalled  # A wheel is powered and does not turn.
        self.tags = tags  # All that the readers see now, such as "tag:04A1B2C3" and "colour:green".
        self.buttons = buttons  # Gone down this tick, such as "enter", or "red up" on the remote.
        self.orders = orders  # The operator's commands, each a dict with "do" and its arguments.
        self.faults = faults  # A line for each lost part that the robot needs. It halts.
        self.battery_v = battery_v
        self.floor_rgb = floor_rgb  # The colour sensor's raw red, green and blue, each 0 to 1020.
        self.missing = missing  # A line for each lost part that the robot can go on without.
        self.proximity = proximity  # The infrared sensor: 0 is near, 100 is far. Not a distance.
        self.arm_deg = arm_deg  # The count of the third motor. None if there is none.

    def but(self, **changes: "Any") -> "Reading":
        """A copy with some fields changed."""
        return Reading(*[changes.get(name, getattr(self, name)) for name in self.__slots__])


class Command:
    """What the body does until the next tick. A body stops the wheels if no next command comes."""

    __slots__ = ("arm_dps", "left_dps", "light", "right_dps", "screen", "sound")

    def __init__(
        self,
        left_dps: int,
        right_dps: int,
        light: str,
        sound: "str | None",
        screen: "tuple[str, ...]",
        arm_dps: int = 0,
    ) -> None:
        self.left_dps = left_dps  # Wheel speeds in degrees a second. Both 0 is a stop.
        self.right_dps = right_dps
        self.light = light  # "off", "green", "amber" or "red".
        self.sound = sound  # One to start: "cue", "alert", "reward", "beep" or "help".
        self.screen = screen  # Short lines.
        self.arm_dps = arm_dps  # The speed of the third motor.


class Body:
    """The brick, the virtual brick or the simulated rover."""

    def read(self) -> Reading:
        raise NotImplementedError

    def apply(self, command: Command) -> None:
        raise NotImplementedError
