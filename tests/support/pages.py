"""The task files that a page of the manual tells its reader to save."""

import re


def save_tasks(page, folder):
    """A task is saved under the name in the command after it."""
    text = page.read_text("utf-8")
    task = r"^```python\n((?:(?!```).)*?async def main.*?)^```.*?--task (\S+\.py)"
    for source, name in re.findall(task, text, re.M | re.S):
        if not (folder / name).exists():
            (folder / name).write_text(source, "utf-8")
