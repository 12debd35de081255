"""The words of a schedule's line, and the parameters that they stand for."""

import re
from collections.abc import Collection, Iterable
from typing import Any

from animat.errors import AnimatError, unknown
from animat.expectancy import PARAMETERS
from animat.parameters import PRESETS
from animat.typed_values import split_values
from animat_desktop.typed import cells

MAX_SWEEP = 1000
SYMBOLS = {
    "alpha": "reinforcement_rate",
    "beta": "extinction_rate",
    "lambda": "learning_probability",
    "omega": "cancellation_level",
    "vbpf": "break_point_factor",
    "fir": "fatigue_increment",
    "frr": "fatigue_recovery",
}


def plain_line(line: str, remarks: Collection[int]) -> str:
    """A line as if typed: cells set apart by spaces, and no # comment or columns of `remarks`."""
    if remarks or re.match(r'\s*"|[^\s,;|]*[\t,;|]|\s*[^\s,;|]+[,;|]', line):
        line = " ".join(cell for column, cell in enumerate(cells(line)) if column not in remarks)
    return re.sub(r"(^|\s)#.*", "", line).strip()


def split(line: str) -> list[str]:
    """Commas part words, except between digits, where they may be part of a number."""
    return re.sub(r'[=:;|"]|(?<!\d),|,(?!\d)', " ", line).split()


def parameter(word: str) -> str:
    """A keyword of the agent's, given by its name or as the paper calls it."""
    name = word.lower().replace("-", "_")
    if name not in PARAMETERS and name not in SYMBOLS:
        raise unknown("parameter", name, [*PARAMETERS, *SYMBOLS])
    return SYMBOLS.get(name, name)


def setting(words: list[Any]) -> tuple[str, Any]:
    if len(words) != 2:
        raise AnimatError("Give a parameter and one value, such as extinction_rate=0.4.")
    name = parameter(words[0])
    return name, PARAMETERS[name].check(name, words[1])


def sweep(words: list[str]) -> tuple[str, tuple[Any, ...]]:
    """A parameter and its values, from the words of a line or an option."""
    name = words[0].lower() if words else ""
    whole = name in ("", "preset") or type(PARAMETERS[parameter(name)].default) is not float
    listed = split_values(" ".join(words[1:]), whole)
    if len(listed) < 2 or "" in listed:
        raise AnimatError(f"Give a parameter and 2 to {MAX_SWEEP} values, such as beta=0.1,0.2.")
    return swept(name, listed)


def swept(name: str, values: Iterable[Any]) -> tuple[str, tuple[Any, ...]]:
    """The preset or a parameter, and its checked values."""
    listed = list(values) if isinstance(values, Iterable) and not isinstance(values, str) else []
    if not 1 <= len(listed) <= MAX_SWEEP:
        raise AnimatError(f"To sweep {name}, give a list of up to {MAX_SWEEP} values.")
    if name != "preset":
        return parameter(name), tuple(dict.fromkeys(setting([name, each])[1] for each in listed))
    presets = tuple(dict.fromkeys(str(each).lower() for each in listed))
    for preset in set(presets) - set(PRESETS):
        raise unknown("preset", preset, PRESETS)
    return name, presets
