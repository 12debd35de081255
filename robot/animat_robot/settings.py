"""Every setting of `robot.ini`: its default, its meaning and the values that it may take."""

from animat.errors import AnimatError, unknown
from animat.typed_values import read_number, read_switch, read_whole
from animat_robot.body import MOST_RAW
from animat_robot.catalogue import NAMES, READERS, checked_task
from animat_robot.places import checked_place

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LEARNERS = ("expectancy", "conditioning")  # Sections that hold a learner's own keywords.
CARD_COLOURS = ("red", "yellow", "green", "blue")


class Setting:
    """`allowed` is (lowest, highest) for a number, the choices for a word, or None for text."""

    def __init__(
        self, section: str, name: str, default: "Any", allowed: "Any", meaning: str
    ) -> None:
        self.section, self.name, self.meaning = section, name, meaning
        self.default, self.allowed = default, allowed


_OUT = ("auto", "a", "b", "c", "d")
_IN = ("auto", "1", "2", "3", "4")
_READERS = ("auto", "none", *[kind for kind, _ in READERS])
_FACES = ("auto", "hand", "floor")

# fmt: off
SETTINGS = tuple(Setting(*row) for row in (
    ("robot", "name", "ev3dev", None, "shown on the screen and in the dashboard"),
    ("robot", "task", NAMES[0], None, "offered first: " + ", ".join(NAMES) + " or FILE.py"),
    ("robot", "preset", "default", ("default", "paper"), "paper follows both papers to the letter"),
    ("robot", "speed_mm_s", 200.0, (30, 300), "driving speed"),
    ("build", "wheel_mm", 56.0, (20, 120), "wheel diameter"),
    ("build", "track_mm", 104.0, (50, 300), "distance between the wheels"),
    ("build", "nose_mm", 80.0, (20, 250), "from the axle to the very front"),
    ("build", "tail_mm", 100.0, (20, 250), "from the axle to the very back, with the cables"),
    ("build", "width_mm", 140.0, (60, 300), "the greatest width"),
    ("build", "sonar_ahead_mm", 70.0, (0, 200), "from the axle to the sonar's face"),
    ("build", "colour_ahead_mm", 50.0, (-150, 150), "from the axle to the colour sensor"),
    ("build", "reader_ahead_mm", 0.0, (-150, 150), "from the axle to the tag reader"),
    ("build", "reversed", False, None, "yes if the robot drives backwards"),
    ("build", "mirrored", "none", ("none", "left", "right"), "a motor that runs the other way"),
    ("ports", "left", "auto", _OUT, "left motor"),
    ("ports", "right", "auto", _OUT, "right motor"),
    ("ports", "arm", "auto", (*_OUT, "none"), "a third motor, for tasks of your own"),
    ("ports", "sonar", "auto", _IN, "ultrasonic sensor"),
    ("ports", "infrared", "auto", (*_IN, "none"), "infrared sensor"),
    ("ports", "gyro", "auto", (*_IN, "none"), "gyro sensor"),
    ("ports", "touch", "auto", (*_IN, "none"), "touch sensor"),
    ("ports", "colour", "auto", (*_IN, "none"), "colour sensor"),
    ("tags", "reader", "auto", _READERS, "the kind of tag reader"),
    ("tags", "reader_port", "auto", None, "a device path, or the input port of a Codatex"),
    ("tags", "reader_faces", "auto", _FACES, "auto: the floor in forage, else the hand"),
    ("tags", "colour_faces", "auto", _FACES, "auto: the floor in forage, else the hand"),
    ("tags", "touch_is", "bumper", ("bumper", "cue"), "what a press of the touch sensor is"),
    ("tags", "remote", "auto", ("auto", "yes", "no"), "infrared hears it, blind; auto: in train"),
    ("tags", "remote_channel", 1, (1, 4), "the switch on the remote"),
    *[("cards", name + "_card", "", None, "on tape, its raw red, green and blue; empty for any")
      for name in CARD_COLOURS],
    ("condition", "response", "approach", ("approach", "avoid"), "to an announced obstacle"),
    ("condition", "stay", False, None, "yes to stay in place between trials"),
    ("forage", "floor", "walls", ("walls", "tape"), "what the maze is made of"),
    ("forage", "cell_mm", 300.0, (250, 600), "the side of a floor cell"),
    ("forage", "start", "r0c0", None, "what to call the start cell"),
    ("forage", "heading", "n", ("n", "e", "s", "w"), "the way the robot faces on the start"),
    ("forage", "goal", "food", None, "food (a reward tag), a cell such as r0c3, or none"),
    ("forage", "after_goal", "home", ("home", "wait", "roam"), "wait: to be carried to the start"),
    ("link", "broker", "", None, "the desktop's MQTT broker; empty for none"),
    ("link", "port", 1883, (1, 65535), "its port"),
    ("link", "user", "", None, "the login at the broker"),
    ("link", "password", "", None, "its password"),
    ("link", "ca_file", "", None, "a certificate to trust; turns TLS on"),
))
# fmt: on
BY_NAME = {setting.name: setting for setting in SETTINGS}


def convert(name: str, value: "Any") -> "Any":
    """A setting's value, as typed or as sent, in its own type."""
    if name not in BY_NAME:
        raise unknown("setting", name, BY_NAME)
    default, allowed = BY_NAME[name].default, BY_NAME[name].allowed
    text = str(value).strip()
    if isinstance(default, bool):
        return read_switch(name, value)
    if name == "task":
        return checked_task(text)
    if name in ("start", "goal"):
        return checked_place(name, text, ("food", "none") if name == "goal" else ())
    if BY_NAME[name].section == "cards" and text:
        return "{} {} {}".format(*levels_of(name, text))
    if isinstance(default, str):
        if allowed and text.lower() not in allowed:
            raise unknown(name, text.lower(), allowed)
        return text.lower() if allowed else text
    return (read_whole if isinstance(default, int) else read_number)(name, value, *allowed)


def levels_of(name: str, text: str) -> "list[int]":
    words = text.strip("()[]").replace(",", " ").split()
    if len(words) != 3:
        raise AnimatError("{} needs a red, a green and a blue, as in 45 160 50.".format(name))
    return [read_whole(name, word, 0, MOST_RAW) for word in words]


class Settings:
    """Each of SETTINGS as an attribute, and a dict of keywords for each of LEARNERS."""

    fixed = ()  # type: tuple[str, ...]  # Those that a simulator has built, so no order may change.

    def __init__(self, **values: "Any") -> None:
        self.expectancy = dict(values.pop("expectancy", {}))  # type: dict[str, Any]
        self.conditioning = dict(values.pop("conditioning", {}))  # type: dict[str, Any]
        vars(self).update((setting.name, setting.default) for setting in SETTINGS)
        for name in sorted(values):
            self.set(name, values[name])

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> "Any": ...

    def set(self, name: str, value: "Any") -> None:
        setattr(self, name, convert(name, value))

    def public(self) -> "dict[str, Any]":
        """Keywords that make these settings again, but for the link and its password."""
        names = [setting.name for setting in SETTINGS if setting.section != "link"]
        return {name: getattr(self, name) for name in names + list(LEARNERS)}

    def faces_floor(self, source: str, on_floor: bool) -> bool:
        """Whether the "tag" reader or the "colour" sensor faces down. `on_floor` is the task's."""
        faces = self.colour_faces if source == "colour" else self.reader_faces
        return bool(faces == "floor" or (faces == "auto" and on_floor))
