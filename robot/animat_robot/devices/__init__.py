"""The brick's motors, sensors and panel, through ev3dev. This file alone imports no driver."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container

    from animat_robot.catalogue import Task
    from animat_robot.settings import Settings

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
#: The remote's keys, and the buttons that they stand for. "enter" is a reward.
REMOTE = {"red up": "red up", "red down": "red down", "blue up": "blue up", "blue down": "enter"}
_TAG_SOURCES = {"reader": "tag", "colour": "colour"}


def needed(part: str, settings: "Settings", task: "Task", kit: "Container[str]") -> bool:
    """Whether the robot must halt without this part. `kit` has all the parts that it ever had."""
    seeks_food = task.on_floor and settings.goal == "food" and part in kit
    if seeks_food and part in _TAG_SOURCES and settings.faces_floor(_TAG_SOURCES[part], True):
        return True  # Or it would learn that the food has gone.
    if gives_raw_light(settings, task):
        return part in ("left", "right", "colour")
    among_walls = task.on_floor and settings.floor == "walls"  # Only the sonar will do there.
    eye = "infrared" if "infrared" in kit and "sonar" not in kit and not among_walls else "sonar"
    return part in ("left", "right", eye)


def gives_raw_light(settings: "Settings", task: "Task") -> bool:
    """The colour sensor gives either that or the names of colours, and is slow to change over."""
    faces_floor = settings.faces_floor("colour", task.on_floor or "floor_rgb" in task.senses)
    return faces_floor and settings.floor == "tape"


def hears_remote(remote: str, task: "Task") -> bool:
    """The infrared sensor needs a second to change modes, so a task has the remote or its eye."""
    return remote == "yes" or (remote == "auto" and task.person == "trainer")
