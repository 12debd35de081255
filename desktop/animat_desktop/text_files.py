"""Reading the small text files that people type, or save from a spreadsheet."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import ftfy

from animat.errors import AnimatError

MAX_CHARACTERS = 1_000_000
MAX_BYTES = 4 * MAX_CHARACTERS
COMMENT = "//"
REMARK_HEADING = re.compile(r"(note|comment|remark|description)s?$", re.IGNORECASE)
# In the middle of a word, as in 10A+//10B-, it is a slip that must not hide the rest of the line.
_COMMENT_START = re.compile(rf'(?<![^\s,;|"]){COMMENT}|{COMMENT}(?!\S)')
# A spreadsheet's cell that may hold a line break.
_QUOTED_CELL = re.compile(r'(?<![^\r\n\t,;|])"(?:[^"]|"")*"(?![^\r\n\t,;|])')


def read_text(path: Path) -> str:
    """A file's text, whether an editor or a spreadsheet saved it, on Windows or elsewhere."""
    with path.open("rb") as file:
        return decoded(file.read(MAX_BYTES + 1))


def decoded(data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise AnimatError(f"The file is over the limit of {MAX_BYTES:,} bytes.")
    try:
        text, _ = ftfy.guess_bytes(data)
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise AnimatError("This is not text. Save it as plain text or CSV.")
    return text


@contextmanager
def blaming(where: object) -> Iterator[None]:
    """Say `where` (a file, a line) in front of any error of ours."""
    try:
        yield
    except AnimatError as error:
        raise AnimatError(f"{where}: {error}") from None


def plain(text: str) -> str:
    """Undo a word processor's ellipses, no-break spaces, curly quotes and dashes."""
    text = ftfy.fixes.uncurl_quotes(unicodedata.normalize("NFKC", text))
    return re.sub("[\u2010-\u2014\u2212]", "-", text)


def numbered_lines(text: str, most: int) -> list[tuple[int, str]]:
    """The lines that say something, without their comments. There may be `most` of them."""
    if len(text) > MAX_CHARACTERS:
        raise AnimatError(f"The file is over the limit of {MAX_CHARACTERS:,} characters.")
    text = _QUOTED_CELL.sub(lambda cell: " ".join(cell[0].splitlines()), plain(text))
    lines = []
    for number, line in enumerate(text.splitlines(), 1):
        said = _COMMENT_START.split(line.lstrip("\ufeff"), maxsplit=1)[0]
        if said.strip(' \t,;|"`') and not re.fullmatch(r'"?sep=.?"?[,;\s]*', said):
            lines.append((number, said))
        if len(lines) > most:
            raise AnimatError(f"The file is over the limit of {most:,} lines.")
    return lines


def cells(line: str) -> list[str]:
    """A spreadsheet row's cells, less the empty ones that pad its end; a typed line is one cell."""
    separator = max("\t;|,", key=line.count)
    try:
        row = next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise AnimatError(f"This is not a row of text ({error}).") from None
    found = [cell.strip() for cell in row]
    while found and not found[-1]:
        found.pop()
    return found
