"""The tasks and the tag readers that come with animat. The settings choose among them."""

from animat.errors import unknown
from animat.hints import Any

#: Each reader, and how it connects: "serial", "keys" or "i2c". Its module and its class bear its
#: name. `auto` tries them in this order, and stops at the first that answers or cannot be asked.
READERS = (
    ("pn532", "serial"),
    ("keyboard", "keys"),
    ("rdm6300", "serial"),
    ("codatex", "i2c"),
)


class Task:
    def __init__(self, name: str, title: str, **facts: "Any") -> None:
        self.name = name
        self.title = title
        self.path = ""  # Of a task file.
        self.section = ""  # Of robot.ini: the settings that matter to it.
        self.outcomes = ()  # type: tuple[str, ...]  # Those that a teacher may give.
        self.on_floor = False  # It goes from cell to cell, and must be put on the start.
        self.senses = ()  # type: tuple[str, ...]  # Which of "floor_rgb" and "proximity" it reads.
        self.begun_by = ""  # An order that begins it, once its `check(order)` has passed.
        self.person = ""  # Who works with it in the simulator.
        vars(self).update(facts)


# fmt: off
BUILT_IN = (
    Task("condition", "Learn what announces an obstacle",
         section="condition", outcomes=("obstacle", "food"), person="presenter"),
    Task("forage", "Find the way to a goal",
         section="forage", outcomes=("food",), on_floor=True),
    Task("train", "Learn tricks for a reward",
         outcomes=("food",), person="trainer"),
    Task("protocol", "Follow a list of trials",
         section="condition", outcomes=("obstacle",), person="follower of prompts",
         begun_by="protocol"),
)
# fmt: on
NAMES = tuple(task.name for task in BUILT_IN)


def checked_task(name: str) -> str:
    """The name of one of ours, or the path of a file."""
    if name.lower().endswith(".py"):
        return name
    if name.lower() not in NAMES:
        raise unknown("task", name.lower(), [*NAMES, "FILE.py"])
    return name.lower()
