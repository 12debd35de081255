"""The files that a page of the manual tells its reader to save."""

import re


def save_files(page, folder):
    """A task is saved under the name in the command after it, and other text as the page says."""
    text = page.read_text("utf-8")
    task = r"^```python\n((?:(?!```).)*?async def main.*?)^```.*?--task (\S+\.py)"
    for source, name in re.findall(task, text, re.M | re.S):
        if not (folder / name).exists():
            (folder / name).write_text(source, "utf-8")
    for name, contents in re.findall(r" as `(\S+)`:\n\n```text\n(.*?)^```", text, re.M | re.S):
        (folder / name).write_text(contents, "utf-8")
