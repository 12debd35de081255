"""A schedule's lines: their words, and which are titles or headings, and not faulty commands."""

import difflib
import re
from collections.abc import Collection

from animat.parameters import PRESETS
from animat.typed_values import SWITCHES
from animat_desktop.lab.grid.steps import FILLERS
from animat_desktop.text_files import cells

HEADINGS = ("command", "commands", "action")
TITLE_WORDS = {"day", "exp", "experiment", "pilot", "schedule", "session", "study", "title", "week"}
BEGIN_PROSE_TOO = ("choose", "food", "forage", "run", "runs", "worth")
LONGEST_COMMAND = 3  # In words, not counting fillers. A longer line is taken for prose.
ARGUMENT = re.compile(r"\d+([.,]\d+)?%?|\w|r\d+c\d+")


def plain_line(line: str, remarks: Collection[int]) -> str:
    """A line as if typed: cells set apart by spaces, and no # comment or columns of `remarks`."""
    if remarks or re.match(r'\s*"|[^\s,;|]*[\t,;|]|\s*[^\s,;|]+[,;|]', line):
        line = " ".join(cell for column, cell in enumerate(cells(line)) if column not in remarks)
    return re.sub(r"(^|\s)#.*", "", line).strip()


def split(line: str) -> list[str]:
    """Commas part words, except between digits, where they may be part of a number."""
    return re.sub(r'[=:;|"]|(?<!\d),|,(?!\d)', " ", line).split()


def is_heading(words: list[str]) -> bool:
    """A spreadsheet's row such as `command, value` or `group, command, value`."""
    return any(words[:1] == [each] or words[:2] == ["group", each] for each in HEADINGS)


def is_title(words: list[str], commands: Collection[str]) -> bool:
    """Whether a line above the first command can be passed over."""
    first, named = words[0], not TITLE_WORDS.isdisjoint(words)
    if first == "maze":  # "Maze experiment", but not "maze week 3.txt".
        return named and "." not in words[-1]
    if first in BEGIN_PROSE_TOO and len(words) > 2:  # "Food in the left arm".
        prose = sum(len(word) > 2 and word.isalpha() for word in words[1:])
        return named or 2 * prose >= len(words)
    if difflib.get_close_matches(first, commands, 1, 0.75):
        return False
    said = [word for word in words[first == "a" :] if word not in (*FILLERS, "the")]
    arguments = (ARGUMENT.fullmatch(word) or word in (*PRESETS, *SWITCHES) for word in said)
    return named or len(said) > LONGEST_COMMAND or not any(arguments)
