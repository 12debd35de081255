"""The words of a schedule's line, and the numbers and parameters that they stand for."""

import re
from typing import Any

from animat.errors import AnimatError, unknown
from animat.expectancy import PARAMETERS
from animat.parameters import checked
from animat_desktop.typed import cells

MAX_SWEEP = 50
THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+")
SWITCHES = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}
SYMBOLS = {
    "alpha": "reinforcement_rate",
    "beta": "extinction_rate",
    "lambda": "learning_probability",
    "omega": "cancellation_level",
    "vbpf": "break_point_factor",
    "fir": "fatigue_increment",
    "frr": "fatigue_recovery",
}


def plain_line(line: str) -> str:
    """A line as if typed: a spreadsheet row's cells set apart by spaces, and no # comment."""
    if re.match(r'\s*"|[^\s,;|]*[\t,;|]|\s*[^\s,;|]+[,;|]', line):
        line = " ".join(cells(line))
    return re.sub(r"(^|\s)#.*", "", line).strip()


def split(line: str) -> list[str]:
    """Commas part words, except between digits, where they may be part of a number."""
    return re.sub(r'[=:;|"]|(?<!\d),|,(?!\d)', " ", line).split()


def number(word: str, what: str, low: float, high: float) -> float:
    value = _value(word)
    if isinstance(value, bool) or not low <= value <= high:
        raise AnimatError(f"{what} must be from {low:,.10g} to {high:,.10g}, not {word[:40]}.")
    return value


def whole(word: str, what: str, low: int, high: int) -> int:
    if THOUSANDS.fullmatch(word):
        word = word.replace(",", "")
    elif THOUSANDS.fullmatch(word.replace(".", ",")):
        raise AnimatError(f"{word[:40]} is ambiguous. Write {what.lower()} with digits alone.")
    value = number(word, what, low, high)
    if value != int(value):
        raise AnimatError(f"{what} must be a whole number, not {word[:40]}.")
    return int(value)


def _value(word: str) -> float:
    if word.lower() in SWITCHES:
        return SWITCHES[word.lower()]
    if THOUSANDS.fullmatch(word):
        raise AnimatError(f"{word[:40]} is ambiguous. Write a number without a comma.")
    try:
        return float(word.removesuffix("%").replace(",", ".")) / (100 if word[-1] == "%" else 1)
    except ValueError:
        raise AnimatError(f"{word[:40]!r} is not a number.") from None


def parameter(word: str) -> str:
    """A keyword of the agent's, given by its name or as the paper calls it."""
    name = word.lower().replace("-", "_")
    if name not in PARAMETERS and name not in SYMBOLS:
        raise unknown("parameter", name, [*PARAMETERS, *SYMBOLS])
    return SYMBOLS.get(name, name)


def setting(words: list[str]) -> tuple[str, Any]:
    if len(words) != 2:
        raise AnimatError("Give a parameter and one value, such as extinction_rate=0.4.")
    name = parameter(words[0])
    return name, checked(PARAMETERS, {name: _value(words[1])})[name]


def sweep(words: list[str]) -> tuple[str, tuple[Any, ...]]:
    listed = words[1].split(",") if len(words) == 2 else words[1:]
    if len(words) == 2 and (THOUSANDS.fullmatch(words[1]) and "0" in (w[0] for w in listed)):
        listed = []
    if not 2 <= len(listed) <= MAX_SWEEP or "" in listed:
        raise AnimatError(f"Give a parameter and 2 to {MAX_SWEEP} values, such as beta=0.1,0.2.")
    values = dict.fromkeys(setting([words[0], word])[1] for word in listed)
    return parameter(words[0]), tuple(values)
