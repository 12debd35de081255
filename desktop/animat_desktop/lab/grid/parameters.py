"""What can be set or swept in a maze experiment, by the names that a user gives."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from animat.errors import unknown
from animat.expectancy import PARAMETERS
from animat.parameters import PRESETS, Parameter
from animat_desktop.lab.runner import MAX_SEEDS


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
SYMBOLS = {
    "alpha": "reinforcement_rate",
    "beta": "extinction_rate",
    "lambda": "learning_probability",
    "omega": "cancellation_level",
    "vbpf": "break_point_factor",
    "fir": "fatigue_increment",
    "frr": "fatigue_recovery",
}


def _find(table: Mapping[str, Parameter], word: str) -> tuple[str, Parameter]:
    """By its name in the table, or as the paper calls it."""
    name = word.lower().replace("-", "_")
    if (name := SYMBOLS.get(name, name)) not in table:
        raise unknown("parameter", name, [*table, *SYMBOLS])
    return name, table[name]


find_parameter = partial(_find, PARAMETERS)
find_sweepable = partial(_find, PARAMETERS | {"preset": OPTIONS["preset"]})
find_setting = partial(_find, PARAMETERS | OPTIONS)
