"""What can be set or swept in a maze experiment, by the names that a user gives."""

from collections.abc import Iterable, Mapping
from typing import Any

from animat.errors import unknown
from animat.expectancy import PARAMETERS
from animat.parameters import PRESETS, Parameter
from animat_desktop.lab.settings import MAX_SEEDS, swept_values


class Choice(Parameter):
    """A setting that is one of a few words."""

    def __init__(self, *words: str) -> None:
        super().__init__(0, 0)
        self.words = words

    def check(self, name: str, value: Any) -> Any:
        word = str(value).lower().replace("neighbors", "neighbours")
        if word not in self.words:
            raise unknown(name, word, self.words)
        return word


#: What holds for a whole experiment, and is no parameter of the agent's.
OPTIONS = {
    "seeds": Parameter(20, 20, 1, MAX_SEEDS),
    "preset": Choice(*PRESETS),
    "moves": Choice("4", "8"),
    "sense": Choice("place", "neighbours"),
}
TABLE = PARAMETERS | OPTIONS
SYMBOLS = {
    "alpha": "reinforcement_rate",
    "beta": "extinction_rate",
    "lambda": "learning_probability",
    "omega": "cancellation_level",
    "vbpf": "break_point_factor",
    "fir": "fatigue_increment",
    "frr": "fatigue_recovery",
}


def _named(word: str, table: Mapping[str, Parameter]) -> str:
    """A name in the table, given as it is or as the paper calls it."""
    name = word.lower().replace("-", "_")
    if name not in table and name not in SYMBOLS:
        raise unknown("parameter", name, [*table, *SYMBOLS])
    return SYMBOLS.get(name, name)


def setting(word: str, value: Any, table: Mapping[str, Parameter] = PARAMETERS) -> tuple[str, Any]:
    name = _named(word, table)
    return name, table[name].check(name, value)


def swept(word: str, values: Iterable[Any]) -> tuple[str, tuple[Any, ...]]:
    """The preset or a parameter, and its checked values."""
    name = _named(word, PARAMETERS | {"preset": OPTIONS["preset"]})
    return name, swept_values(name, values, TABLE[name])
