"""The text of `robot.ini`, read as people type it and changed without disturbing the rest.

configparser would drop the comments on writing, and takes the brick a second to import.
"""

from animat.errors import AnimatError, unknown
from animat.typed_values import as_typed, text_of
from animat_robot.settings import BY_NAME, LEARNERS, SETTINGS, Settings, convert

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from animat.parameters import Parameter

MAX_BYTES = 100000

_SECTIONS = {setting.section for setting in SETTINGS}.union(LEARNERS)
_QUOTES = {'"': '"', "'": "'", "\u201c": "\u201d", "\u2018": "\u2019"}


class _Entry:
    """A line that gives a value. The value as typed, with its quotes, is line[start:end]."""

    def __init__(self, row: int, name: str, value: "Any", start: int, end: int) -> None:
        self.name = name  # A setting's, or "expectancy.KEYWORD".
        self.row, self.value, self.start, self.end = row, value, start, end


def parse(data: bytes) -> Settings:
    settings = Settings()
    first = {}  # type: dict[str, _Entry]
    for entry in _scan(_lines(data))[0]:
        earlier = first.setdefault(entry.name, entry)
        if earlier.value != entry.value:
            raise AnimatError(
                "robot.ini, lines {} and {}: they give {} different values. Delete one.".format(
                    earlier.row + 1, entry.row + 1, entry.name
                )
            )
        section, _, keyword = entry.name.partition(".")
        if keyword:
            getattr(settings, section)[keyword] = entry.value
        else:
            setattr(settings, entry.name, entry.value)
    return settings


def updated(data: bytes, values: "dict[str, Any]") -> bytes:
    """The file with these values put in, and its comments, order and other lines as they were."""
    lines = _lines(data)
    entries, headings = _scan(lines)
    added = {}  # type: dict[str, list[str]]
    for name in sorted(values):
        text = _typed(_value(name, values[name]))
        found = [entry for entry in entries if entry.name == name]
        for entry in found:
            line = lines[entry.row]
            before, after = line[: entry.start], line[entry.end :]
            if entry.start == entry.end:
                before, after = before.rstrip() + " ", "  " + after
            lines[entry.row] = (before + text + after).rstrip()
        if not found:
            section, _, keyword = name.partition(".")
            section = section if keyword else BY_NAME[name].section
            added.setdefault(section, []).append("{} = {}".format(keyword or name, text).rstrip())
    for section in sorted(added):
        if section in headings:
            lines[headings[section]] += "\n" + "\n".join(added[section])
        else:
            lines += ["", "[{}]".format(section), *added[section]]
    return ("\n".join(lines) + "\n").encode("utf-8")


def template() -> bytes:
    """A new robot.ini: every setting at its default, with its meaning."""
    lines, section = ["# The robot reads these settings when it starts."], ""
    for setting in SETTINGS:
        if setting.section != section:
            section = setting.section
            lines += ["", "[{}]".format(section)]
        note = setting.meaning
        if setting.allowed:
            joint = ", " if isinstance(setting.default, str) else " to "
            note += " ({})".format(joint.join(str(choice) for choice in setting.allowed))
        lines += ["# " + note, "{} = {}".format(setting.name, _typed(setting.default)).rstrip()]
    for section in LEARNERS:
        lines += ["", "# Any keyword of the {} model.".format(section), "[{}]".format(section)]
    return ("\n".join(lines) + "\n").encode("utf-8")


def _lines(data: bytes) -> "list[str]":
    if len(data) > MAX_BYTES:
        raise AnimatError(
            "robot.ini is over {:,} bytes, too long to be settings.".format(MAX_BYTES)
        )
    return text_of(data).splitlines()


def _scan(lines: "list[str]") -> "tuple[list[_Entry], dict[str, int]]":
    """The entries, and the row of each section's heading."""
    entries, headings, section = [], {}, ""
    for row, line in enumerate(lines):
        text = line.strip()
        if not text or text.startswith(("#", ";", "//")):
            continue
        try:
            if text[0] == "[":
                section = _section(text[: _comment_start(text, 0)].rstrip())
                headings[section] = row
            elif not (section == "expectancy" and _is_gone(_key(line))):
                entries.append(_entry(row, line, section))
        except AnimatError as error:
            raise AnimatError("robot.ini, line {}: {}".format(row + 1, error)) from None
    return entries, headings


def _section(heading: str) -> str:
    if not heading.endswith("]"):
        raise AnimatError("a heading stands alone on its line, as in [robot].")
    section = heading[1:-1].strip().lower()
    if section not in _SECTIONS:
        raise unknown("section", section, _SECTIONS)
    return section


def _key(line: str) -> str:
    return "_".join(line.partition("=")[0].partition(":")[0].lower().replace("-", " ").split())


def _is_gone(keyword: str) -> bool:
    """A file of an earlier release may name a keyword that means nothing now."""
    from animat.expectancy.keywords import GONE

    return keyword in GONE


def _entry(row: int, line: str, section: str) -> _Entry:
    key = line.partition("=")[0].partition(":")[0]
    if key == line:
        raise AnimatError("write a setting as name = value, and begin a remark with #.")
    name = _full_name(_key(line), section)
    start = len(line) - len(line[len(key) + 1 :].lstrip())
    closing = _QUOTES.get(line[start : start + 1])
    if closing:
        end = line.find(closing, start + 1) + 1
        if not end or line[end : _comment_start(line, end)].strip():
            raise AnimatError("the quotes must go around the whole value of {}.".format(name))
        text = line[start + 1 : end - 1]
    else:
        text = line[start : _comment_start(line, start)].rstrip()
        end = start + len(text)
    return _Entry(row, name, _value(name, text), start, end)


def _comment_start(line: str, start: int) -> int:
    """Where a # or ; follows a space, or else the line's end."""
    if "#" in line or ";" in line:
        for at in range(max(start, 1), len(line)):
            if line[at] in "#;" and line[at - 1].isspace():
                return at
    return len(line)


def _full_name(key: str, section: str) -> str:
    """Settings have unique names, so one typed under the wrong heading is still understood."""
    if section in LEARNERS and key in _keywords(section):
        return section + "." + key
    if key in BY_NAME:
        return key
    homes = [learner for learner in LEARNERS if key in _keywords(learner)]
    if homes:
        raise AnimatError("{} belongs under [{}].".format(key, "] or [".join(homes)))
    raise unknown("setting", key, _keywords(section) if section in LEARNERS else BY_NAME)


def _keywords(learner: str) -> "dict[str, Parameter]":
    from animat import conditioning, expectancy  # Most files name no keyword.

    return expectancy.PARAMETERS if learner == "expectancy" else conditioning.PARAMETERS


def _value(name: str, value: "Any") -> "Any":
    learner, _, keyword = name.partition(".")
    if learner not in LEARNERS:
        return convert(name, value)
    table = _keywords(learner)
    if keyword not in table:
        raise unknown("parameter", keyword, table)
    return table[keyword].check(keyword, value)


def _typed(value: "Any") -> str:
    """A value as it is written in the file."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, str):
        return as_typed(value)
    if value.isprintable():
        if value[:1] not in _QUOTES and "#" not in value and ";" not in value:
            return value
        for quote in "\"'":
            if quote not in value:
                return quote + value + quote
    raise AnimatError("A setting cannot hold a control character, or both kinds of quote.")
