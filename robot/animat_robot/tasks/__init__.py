"""What the robot can be asked to do. A task is a file with `async def main(robot)`.

Ours are in this folder, and in the catalogue. A task of one's own goes by its file's name.
"""

import os

from animat.typed_values import text_of
from animat_robot.catalogue import BUILT_IN, NAMES, Task, checked_task

FOLDER = "tasks"  # Beside main.py on the brick, for task files.
MAX_BYTES = 100000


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
