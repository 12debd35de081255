"""The text of a maze: a grid, and lines such as `tags: F` or `shut: A` about its letters."""

import difflib
import re
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import NamedTuple

from animat.errors import AnimatError, unknown
from animat.tags import checked_name
from animat_desktop.text_files import COMMENT, blaming, cells, numbered_lines

WALL, FLOOR, START, GOAL = "#.SG"
SYMBOLS = frozenset(WALL + FLOOR + ascii_uppercase)
MAX_SIDE = 200
MAX_LINES = 5 * MAX_SIDE  # With titles, notes and declarations.
DECLARATIONS = {"tags": "tags", "tag": "tags", "doors": "doors", "door": "doors", "shut": "shut"}
DECLARATIONS |= {"close": "shut", "closed": "shut"}
#: The kinds of thing that can be laid under a name, as in `cards: A=red B=blue`.
KINDS = {"tag": "tags", "card": "cards", "food": "food"}
CARDS = ("red", "blue", "yellow", "green")  # The robot takes green for food.
_NAMING = re.compile(r"\s*(tag|card|food)s?\b\s*[:=]?\s*(.*)", re.I)
_NAMED = re.compile(r"([A-Za-z])(?:=([^=]+))?")
_CORNERS = re.compile(r'[\s"]*corners?\s*[:=]?[\s,;"]*(\w+)[\s,;"]*', re.I)
FILLERS = ("AND", "DOOR", "DOORS")
LEGEND = "Use # for a wall, . for floor, S, G, and other letters for doors and tags."
#: A line such as `walls: X` says what another program's symbols stand for.
MEANINGS = {"wall": WALL, "floor": FLOOR, "start": START, "goal": GOAL}
MEANING = re.compile(
    r'[\s"]*(wall|floor|start|goal)s?\s*[:=]((?:[\s,;"]*[^\s,;"](?![^\s,;"]))+)[\s,;"]*', re.I
)
#: The letters that other programs use for each. H is a hole, and T a tree.
CUSTOMARY = {"wall": "XOWHT", "floor": "OF", "start": "P", "goal": "EF"}
_ARTICLE = re.compile(r"(^[Aa]|\ba) (?!(is|and|has|was|will|stays|starts|\w+ed)\b)(?=[a-z]{2})")

Line = tuple[int, list[str]]


class Thing(NamedTuple):
    kind: str  # "tags", "cards" or "food".
    name: str


@dataclass(frozen=True)
class Layout:
    """`tags` are all the letters that are not doors. Those not in `named` are tags of that name."""

    grid: list[str]
    tags: set[str]
    shut: set[str]
    named: dict[str, Thing] = field(default_factory=dict)
    rounded: bool = False


def parse(text: str) -> Layout:
    declared: dict[str, dict[str, int]] = {kind: {} for kind in DECLARATIONS.values()}
    meanings: dict[int, str] = {}
    named: dict[str, Thing] = {}
    rounded = False
    lines: list[Line] = []
    for number, line in numbered_lines(text, MAX_LINES):
        with blaming(f"line {number}"):
            row = cells(line)
            if match := MEANING.fullmatch(line):
                meant = MEANINGS[match[1].lower()]
                for symbol in re.findall(r'[^\s,;"]', match[2].upper()):
                    if meanings.setdefault(ord(symbol[0]), meant) != meant:
                        raise AnimatError(f"{symbol} cannot stand for two things.")
            elif match := _CORNERS.fullmatch(line):
                rounded = match[1].lower() in ("round", "rounded")
                if not rounded and match[1].lower() != "square":
                    raise unknown("kind of corner", match[1].lower(), ("round", "square"))
            elif things := _things(" ".join(row)):
                declared["tags"].update((letter, number) for letter, _ in things)
                for letter, thing in things:
                    if named.setdefault(letter, thing) != thing:
                        raise AnimatError(f"{letter} cannot stand for two things.")
            elif declaration := _declaration(" ".join(row)):
                kind, letters = declaration
                declared[kind].update(dict.fromkeys(letters, number))
            else:
                lines.append((number, row))
    lines = [(number, _translated(row, meanings)) for number, row in lines]
    lines = _without_notes(lines, {*declared["tags"], *declared["doors"], START, GOAL})
    grid = _grid(lines)
    _check_letters("".join(grid), declared)
    for letter, kind in foreign_letters(grid).items():
        if not any(letter in letters for letters in declared.values()):
            raise AnimatError(
                f"{letter} could be a door, or another program's {kind}. Say which, on a line "
                f"such as '{kind}: {letter}' or 'doors: {letter}'."
            )
    return Layout(grid, set(declared["tags"]), set(declared["shut"]), named, rounded)


def foreign_letters(grid: list[str]) -> dict[str, str]:
    """The letters that may stand for something that the grid lacks, and what that is."""
    symbols = "".join(grid)
    found = {}
    for letter in sorted(set(symbols) - set(MEANINGS.values())):
        lacking = [kind for kind, symbol in MEANINGS.items() if symbol not in symbols]
        kinds = [kind for kind in lacking if letter in CUSTOMARY[kind]]
        if symbols.count(letter) > max(2, len(symbols) / 5):  # Too many cells for a door.
            kinds += [kind for kind in lacking if kind in ("wall", "floor")]
        if kinds:
            found[letter] = kinds[0]
    return found


def _translated(row: list[str], meanings: dict[int, str]) -> list[str]:
    """The row in our own symbols. A line of prose stays as it is."""
    if meanings and " " not in _symbols(row).strip():
        return [cell.upper().translate(meanings) for cell in row]
    return row


def _things(line: str) -> list[tuple[str, Thing]]:
    """The letters and things of a line that names them. Any other line has none."""
    match = _NAMING.fullmatch(line)
    if not match:
        return []
    kind, words = KINDS[match[1].lower()], re.sub(r"\s*=\s*", "=", match[2]).split()
    if "=" not in match[2] and (kind == "tags" or not re.match(r"[A-Z]\b", match[2])):
        return []
    things = []
    for word in (word for word in words if word.upper() not in FILLERS):
        entry = _NAMED.fullmatch(word.strip(",;"))
        if not entry or not (entry[2] or kind == "tags"):
            example = {"tags": "F=feeder", "cards": "A=red B=blue", "food": "A=cheese B=water"}
            raise AnimatError(f"Give each letter one name, as in '{kind}: {example[kind]}'.")
        name = checked_name(entry[2] or entry[1].upper())
        if kind == "cards" and (name := name.lower()) not in CARDS:
            raise unknown("colour of card", name, CARDS)
        things.append((entry[1].upper(), Thing(kind, name)))
    return things


def _declaration(line: str) -> tuple[str, list[str]] | None:
    match = re.fullmatch(r"([A-Z]{3,})\b(\s*[:=])?(.*)", line.upper())
    if not match:
        return None
    word, colon = match[1].lower(), match[2]
    letters = [each for each in re.findall(r"[^\s,;]+", match[3]) if each not in FILLERS]
    all_letters = bool(letters) and all(len(each) == 1 and each.isalpha() for each in letters)
    if word in DECLARATIONS and (colon or all_letters):
        return DECLARATIONS[word], letters
    # What was meant as a declaration must not be passed over as a note.
    if word in DECLARATIONS and any(len(each) <= 2 and each.isalpha() for each in letters[:1]):
        raise AnimatError(f"Give only letters, set apart, as in '{DECLARATIONS[word]}: A B'.")
    misspelt = all_letters and difflib.get_close_matches(word, DECLARATIONS, 1, 0.75)
    if misspelt or (colon and all_letters and word not in ("maze", "title", "name")):
        raise unknown("declaration", word, set(DECLARATIONS.values()))
    return None


def _symbols(row: list[str]) -> str:
    """The row with one character for each cell, whether they were run together or set apart."""
    parts = row[0].split() if len(row) == 1 else row
    if all(len(part) <= 1 for part in parts):
        return "".join(part or " " for part in parts).upper()
    return " ".join(row).upper()


def _is_wordy(row: list[str]) -> bool:
    text = "".join(row).replace(" ", "")
    has_word = re.search(r"[^\W\d_]{3}", " ".join(row))
    return bool(has_word) and 2 * (text.count(WALL) + text.count(FLOOR)) < len(text)


def _without_notes(lines: list[Line], known_letters: set[str]) -> list[Line]:
    """Drop a title above the grid and notes below it, unless they may be meant as more."""
    plain = [index for index, (_, row) in enumerate(lines) if not _is_wordy(row)]
    if not plain:
        return lines
    width = len(_symbols(lines[plain[0]][1]))
    grid = "".join(_symbols(row) for _, row in lines[plain[0] : plain[-1] + 1])
    kept = []
    for index, (number, row) in enumerate(lines):
        inside = plain[0] <= index <= plain[-1] or _is_row(_symbols(row), known_letters)
        with blaming(f"line {number}"):
            if inside or not _is_note(" ".join(row).strip(), width, set(grid)):
                kept.append((number, row))
    return kept


def _is_note(line: str, width: int, symbols: set[str]) -> bool:
    """A line that speaks of the doors or tags is refused, as it would not do what it says."""
    if " " not in line:
        if line.istitle() and len(line) != width:
            return True
        if not line.lstrip(WALL).isalpha():
            return False
        raise AnimatError(
            f"{line[:40].upper()!r} could be a title or a row of doors. Start a title with "
            f"{COMMENT}, or name the doors on a line such as 'doors: A B'."
        )
    words = set(re.findall(r"[\w']+", _ARTICLE.sub("", line).upper()))
    if words & (symbols - {START, GOAL}) or words & {"SHUT", "CLOSED"}:
        raise AnimatError(
            f"{line[:40]!r} would change nothing. Write a line such as 'shut: A' or 'tags: F', "
            f"or start a comment with {COMMENT}."
        )
    return True


def _is_row(symbols: str, known_letters: set[str]) -> bool:
    """Whether a line has only a maze's symbols, or a run of one letter, which no word has."""
    if set(symbols) <= known_letters | {WALL, FLOOR}:
        return True
    return " " not in symbols and bool(re.search(r"([A-Z])\1\1", symbols))


def _grid(lines: list[Line]) -> list[str]:
    if not lines:
        raise AnimatError(f"There is no grid. {LEGEND}")
    margin = min(next((i for i, cell in enumerate(row) if cell), 0) for _, row in lines)
    grid: list[str] = []
    starts = 0
    for number, row in lines:
        symbols = _symbols(row[margin:])
        starts += symbols.count(START)
        with blaming(f"line {number}"):
            _check_symbols(symbols, row)
            if len(symbols) > MAX_SIDE or len(grid) == MAX_SIDE:
                raise AnimatError(f"The maze is over the limit of {MAX_SIDE} x {MAX_SIDE} cells.")
            if grid and len(symbols) != len(grid[0]):
                raise AnimatError(
                    f"This row has {len(symbols)} cells, but line {lines[0][0]} has {len(grid[0])}."
                )
            if starts > 1:
                raise AnimatError("This is a second S. A maze has one start, or none.")
        grid.append(symbols)
    if not "".join(grid).strip(WALL):
        raise AnimatError("The maze is all wall.")
    return grid


def _check_symbols(symbols: str, row: list[str]) -> None:
    if SYMBOLS.issuperset(symbols):
        return
    if _is_wordy(row) and " " in symbols:
        raise AnimatError(f"This is not a row of a maze. Start a comment with {COMMENT}.")
    column, symbol = next((i, each) for i, each in enumerate(symbols, 1) if each not in SYMBOLS)
    if symbol == " ":
        raise AnimatError(f"Column {column} is blank. {LEGEND}")
    raise AnimatError(
        f"Column {column} is {symbol!r}. {LEGEND} Or say what it is, on a line such as "
        f"'wall: {symbol}' or 'floor: {symbol}'. Start a title with {COMMENT}."
    )


def _check_letters(symbols: str, declared: dict[str, dict[str, int]]) -> None:
    present = set(symbols) - {WALL, FLOOR, START, GOAL}
    for kind, letters in declared.items():
        for letter, number in letters.items():
            with blaming(f"line {number}"):
                if letter not in present:
                    raise unknown("door or tag letter", letter, present)
                if kind != "tags" and letter in declared["tags"]:
                    raise AnimatError(f"{letter} cannot be both a tag and a door.")
