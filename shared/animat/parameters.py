"""A learner's parameters: their presets, their ranges, and the keywords that override them."""

from animat.errors import unknown
from animat.hints import Any, Mapping
from animat.typed_values import read_number, read_switch, read_whole

PRESETS = ("default", "paper")


class Parameter:
    """One keyword: a switch, a whole number or a number, as its `default` is. Ends are included."""

    def __init__(self, paper: float, default: float, low: float = 0, high: float = 1) -> None:
        self.paper = paper
        self.default = default
        self.low = low
        self.high = high

    def check(self, name: str, value: "Any") -> float:
        """A value, or its typed text, as this parameter's type. An error says what is allowed."""
        if isinstance(self.default, bool):
            return read_switch(name, value)
        read = read_whole if isinstance(self.default, int) else read_number
        return read(name, value, self.low, self.high)


def checked(table: "Mapping[str, Parameter]", keywords: "Mapping[str, object]") -> "dict[str, Any]":
    """The keywords, once every name is in the table and every value in its range."""
    values = {}
    for name in sorted(keywords):
        if name not in table:
            raise unknown("parameter", name, table)
        values[name] = table[name].check(name, keywords[name])
    return values


def resolve(
    table: "Mapping[str, Parameter]", preset: str, keywords: "Mapping[str, object]"
) -> "dict[str, Any]":
    """Every parameter's value: the preset's, unless a keyword gives another."""
    if preset not in PRESETS:
        raise unknown("preset", preset, PRESETS)
    values = {name: getattr(table[name], preset) for name in table}
    values.update(checked(table, keywords))
    return values
