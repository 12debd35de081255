"""The brick's motors, sensors and panel, through ev3dev. This file alone imports no driver."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container

#: Each part as robot.ini calls it, and as messages do.
NAMES = {
    "left": "left motor",
    "right": "right motor",
    "arm": "third motor",
    "sonar": "ultrasonic sensor",
    "infrared": "infrared sensor",
    "gyro": "gyro",
    "touch": "touch sensor",
    "colour": "colour sensor",
    "reader": "tag reader",
}


def needed(part: str, on_tape: bool, kit: "Container[str]") -> bool:
    """Whether the robot must halt without this part. `kit` has all the parts that it ever had."""
    if on_tape:
        return part in ("left", "right", "colour")
    eye = "infrared" if "infrared" in kit and "sonar" not in kit else "sonar"
    return part in ("left", "right", eye)
