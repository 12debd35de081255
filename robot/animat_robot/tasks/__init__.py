"""What the robot can be asked to do. A task is a file with `async def main(robot)`.

Ours are in this folder, and are listed here. A task of one's own goes by its file's name.
"""

import os

from animat.errors import unknown
from animat.hints import Any
from animat.typed_values import text_of

FOLDER = "tasks"  # Beside main.py on the brick, for task files.
MAX_BYTES = 100000


class Task:
    def __init__(self, name: str, title: str, **facts: "Any") -> None:
        self.name = name
        self.title = title
        self.path = ""  # Of a task file.
        self.section = ""  # Of robot.ini: the settings that matter to it.
        self.outcomes = ()  # type: tuple[str, ...]  # Those that a teacher may give.
        self.on_floor = False  # It goes from cell to cell, and must be put on the start.
        self.reads_light = False  # It asks for `robot.floor_rgb`.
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


def titled(name: str, folder: "str | None" = None) -> Task:
    """A task without what it needs, which takes the brick a while to find out."""
    name = checked_task(str(name))
    if name in NAMES:
        return BUILT_IN[NAMES.index(name)]
    path = os.path.join(folder or "", name)
    try:
        source = read_source(path).lstrip()
    except OSError:
        source = ""
    name = os.path.basename(path)
    title = source[3:].lstrip().partition("\n")[0].partition('"""')[0].strip(" .")[:80]
    return Task(name, title if title and source.startswith('"""') else name, path=path)


def find(name: str, folder: "str | None" = None) -> Task:
    """A file's path counts from `folder`. One that cannot be read fails when it is begun."""
    task = titled(name, folder)
    if task.path:
        from animat_robot.tasks import needs, syntax

        try:
            tree = syntax.parse(read_source(task.path), task.path)
        except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
            return task
        vars(task).update(needs.needs_of(tree, BUILT_IN))
    return task


def listed(folder: "str | None") -> "list[Task]":
    """Ours, and then the files in a folder."""
    names = sorted(os.listdir(folder)) if folder and os.path.isdir(folder) else []
    files = [name for name in names if name.lower().endswith(".py") and name[0] != "."]
    return [*BUILT_IN, *[titled(name, folder) for name in files]]


def read_source(path: str) -> str:
    with open(path, "rb") as file:
        return text_of(file.read(MAX_BYTES + 1))
