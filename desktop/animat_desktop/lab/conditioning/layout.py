"""Finds the groups and their phases in a table, as people save or type one."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from animat.errors import AnimatError
from animat_desktop.lab.conditioning.notation import SECONDS
from animat_desktop.text_files import REMARK_HEADING, blaming, cells, numbered_lines

MAX_GROUPS = 200
MAX_PHASES = 1000
MAX_ROWS = 10 * MAX_GROUPS  # With titles, headings and comments.
MAX_LINE = 20_000

# What no heading looks like: a probe, a rest, a signed trial, or a count before its cues.
_PHASE = re.compile(
    r"^((?i:rand\s*/|rest\s*\d)|!\d|#\s*[^\d\s]|\d+[#(]|\d+[A-Z][^\sa-z]*$|\d+[a-z]$)"
    r"|\S\((?i:US)\)|[\w)']\s*[+-]\s*($|[/@+*]|(?<=\+)\([^()]*\)($|[/@*(]))|\w>\(\w+\)"
)
_UNSIGNED = re.compile(r"\d+ ?(?!st|nd|rd|th)([A-Z]+|[a-z]{1,3})")
_BLANK = re.compile(r"[-:]*|NA|n/a", re.IGNORECASE)
_GROUP_HEADING = re.compile(r"(group|condition|label|name)s?([ _.](name|label|id))?", re.IGNORECASE)
_PHASE_HEADING = re.compile(r"(?:p|phase|stage) ?([0-9]{1,4})", re.IGNORECASE)
_SETTING = re.compile(
    r"""(?i)[\s,;|"']*(?:(@)(?=\w.*=)|set[\s,;|"]+(?=[^\W\d][^\s,;|=]*\s*=|\w+[\s,;|"]+[\d.]+\W*$))"""
)

_SIDEWAYS = "This table has a row for each phase. Give each group a row instead."


class Row(NamedTuple):
    number: int
    cells: list[str]
    settings: dict[str, str]  # From the `set` rows above it, and PALMS's as "@name".


@dataclass
class Cell:
    where: str
    text: str
    shuffled: bool = False


@dataclass
class Layout:
    groups: dict[str, list[Cell]] = field(default_factory=dict)
    settings: dict[str, dict[str, str]] = field(default_factory=dict)  # By group, as in `Row`.

    @property
    def has_palms_settings(self) -> bool:
        return any(name.startswith("@") for each in self.settings.values() for name in each)


def looks_like_phase(text: str) -> bool:
    return bool(_PHASE.search(text))


def read_layout(text: str, palms: bool) -> Layout:
    """A row is a group's name, then its phases. Titles and headings may come first."""
    layout, rows = Layout(), _rows(text)
    palms = palms or any(name.startswith("@") for row in rows[-1:] for name in row.settings)
    heading, rows = _heading(rows, palms)
    if not rows:
        raise AnimatError("There are no trials here. A row looks like: Blocking, 10A+, 10AB+, #B")
    for number, row, settings in rows:
        with blaming(f"row {number}"):
            if len(layout.groups) == MAX_GROUPS or len(row) > MAX_PHASES + 1:
                raise AnimatError(f"The limits are {MAX_GROUPS} groups and {MAX_PHASES:,} phases.")
            name, first = _name(row, heading, palms)
            if not name and len(row) == 1 and len(rows) > 1:
                raise AnimatError("A row is a whole group: its name, then its phases side by side.")
            name = name or f"group {len(layout.groups) + 1}"
            probes = row[first + 1 :] and all(text.startswith("#") for text in row[first:])
            if re.fullmatch(r"(phase|stage) ?[0-9]+" + "|test" * bool(probes), name.lower()):
                raise AnimatError(_SIDEWAYS)
            if name in layout.groups:
                raise AnimatError(f"There is a group {name!r} already. Give each one row.")
            layout.groups[name] = _phases(number, row, heading, first)
            layout.settings[name] = settings
            if not any(cell.text for cell in layout.groups[name]):
                raise AnimatError(f"{name!r} has no phases. Begin a comment with //.")
    return layout


def _is_heading(row: list[str]) -> bool:
    named = any(map(_GROUP_HEADING.fullmatch, row))
    return named and len(row) > 1 and not any(map(looks_like_phase, row))


def _heading(rows: list[Row], palms: bool) -> tuple[list[str], list[Row]]:
    """The columns' titles, if they have any, and the rows of the groups."""
    heading: list[str] = []
    for k, (number, row, _) in enumerate(rows):
        titled = any(map(_GROUP_HEADING.fullmatch, heading))
        begun = titled or (palms and not _GROUP_HEADING.fullmatch(row[0]))
        unsigned = any(map(_UNSIGNED.fullmatch, row[1:])) and not _is_heading(row)
        if any(map(looks_like_phase, row)) or unsigned or (begun and len(row) > 1):
            return heading, [each for each in rows[k:] if each.cells != heading]
        if len(row) > 1:
            heading = row
            order = [int(n[1]) for n in map(_PHASE_HEADING.fullmatch, row) if n]
            if order != sorted(order):
                raise AnimatError(f"row {number}: Put the phases in order, from left to right.")
    return heading, []


def _rows(text: str) -> list[Row]:
    rows: list[Row] = []
    settings: dict[str, str] = {}
    last_set = 0
    parted = False  # A line with several cells has come.
    for number, line in numbered_lines(text, MAX_ROWS):
        with blaming(f"row {number}"):
            if len(line) > MAX_LINE:
                raise AnimatError(f"A row can have at most {MAX_LINE:,} characters.")
            line = line.strip(" ")
            if setting := _SETTING.match(line):
                settings = settings | _assignments(setting[1] or "", line[setting.end() :])
                last_set = number
            elif not re.match(r'"?#+ +\w\w', line):  # A comment; a probe has no space.
                row = _cells(line)
                if not parted and sum(map(bool, cells(line))) > 1:
                    parted = True
                    if _is_heading(row):
                        rows.clear()  # Titles, though they may read as "Discrimination A+/B-".
                if any(row):
                    rows.append(Row(number, row, settings))
    if rows and last_set > rows[-1].number:
        raise AnimatError(f"row {last_set}: A setting holds for the groups below it.")
    margin = min((next(k for k, cell in enumerate(row.cells) if cell) for row in rows), default=0)
    return [row._replace(cells=row.cells[margin:]) for row in rows]


def _assignments(prefix: str, text: str) -> dict[str, str]:
    """`a=1; b=2`, or `a 1`. Spreadsheets may have put the parts in cells, and added empty ones."""
    text = text.replace('"', "")
    text = text if "=" in text else re.sub(r"[\s,;|]+", "=", text, count=1)
    before, *parts = re.split(r"([^\s,;|=]+)\s*=", text)
    if before.strip(" \t,;|"):
        raise AnimatError("A setting is written as name=value.")
    names = (n.lower() if n.lower() in ("model", "context", "outcomes") else n for n in parts[::2])
    return {prefix + n: value.strip(" \t,;|") for n, value in zip(names, parts[1::2], strict=True)}


def _cells(line: str) -> list[str]:
    if re.search(r"[\t;|]", line):
        line = re.sub(r"(@\d+),(\d)", r"\1.\2", line)
    row = [cell.removeprefix("'") for cell in cells(line.removeprefix("|"))] or [""]
    name, colon, phase = row[0].rpartition(":")
    if colon and (looks_like_phase(phase.strip()) or _are_phases(_words(phase))):
        row[:1] = [name.strip(), *(_words(phase) if len(row) == 1 else [phase.strip()])]
    elif len(row) == 1:
        words = _words(row[0])
        first = next((k for k, word in enumerate(words) if looks_like_phase(word)), None)
        if first == 0 and len(words) > 1:
            row = words
        elif first and _are_phases(words[first:]):
            if words[first - 1].isdigit() and words[first][0].isalpha():
                return row  # The number is a count.
            row = [" ".join(words[:first]), *words[first:]]
    return ["" if _BLANK.fullmatch(cell) else cell for cell in row]


def _are_phases(words: list[str]) -> bool:
    return bool(words) and all(map(looks_like_phase, words))


def _words(line: str) -> list[str]:
    """The phases of a line that has only spaces between them."""
    line = re.sub(r" ?([/>@]) ?", r"\1", " ".join(line.split()))
    units = "|".join(filter(None, SECONDS))
    rest = rf"\brest \S+(?: (?:{units})(?!\S))?"
    count = r"(?:^|(?<=/)|(?<=[-+] ))\d+ (?=[^\W\d_]|\()"  # Elsewhere it may end a group's name.
    return re.findall(rf"(?i){rest}|(?:\([^()]*\)|{count}|\S)+", line)


def _name(row: list[str], heading: list[str], palms: bool) -> tuple[str, int]:
    """The group's name, if it has one, and the column of its first phase."""
    column = next((k for k, title in enumerate(heading) if _GROUP_HEADING.fullmatch(title)), None)
    if column is None:
        if heading and re.fullmatch(r"(phase|stage)s?", heading[0].lower()):
            raise AnimatError(_SIDEWAYS)
        if looks_like_phase(row[0]) and not (palms and len(row) > 1):
            if len(row) > 1 and re.fullmatch(r"[A-Za-z]+[+-]", row[0]):
                raise AnimatError(f"Is {row[0]!r} a name or a phase? Head the names with Group.")
            return "", 0
        column = 0
    if any(map(looks_like_phase, row[:column])):
        raise AnimatError("The column of the groups' names must come before their phases.")
    name = "".join(filter(str.isprintable, " ".join(row[min(column, len(row) - 1)].split())))
    if not name:
        raise AnimatError("The group has no name.")
    return name[:80], column + 1


def _phases(number: int, row: list[str], heading: list[str], first: int) -> list[Cell]:
    phases: list[Cell] = []
    for column, text in list(enumerate(row))[first:]:
        title = heading[column] if column < len(heading) else ""
        if text.upper() in ("TRUE", "FALSE") and phases:  # Older calmr tables shuffle by a column.
            phases[-1].shuffled = text.upper() == "TRUE"
        elif not REMARK_HEADING.match(title) and (text or not re.fullmatch(r"R\d+", title)):
            phases.append(Cell(f"row {number}, cell {column + 1}", text))
    return phases
