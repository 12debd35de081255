"""The tasks and experimenters that a page of the manual tells its reader to save."""

import re


def save_tasks(page, folder):
    """Each is saved under the name in the command after it."""
    text = page.read_text("utf-8")
    for given, option in ("robot", "--task"), ("room", "--experimenter"):
        file = rf"^```python\n((?:(?!```).)*?async def main\({given}.*?)^```.*?{option} (\S+\.py)"
        for source, name in re.findall(file, text, re.M | re.S):
            if not (folder / name).exists():
                (folder / name).write_text(source, "utf-8")
