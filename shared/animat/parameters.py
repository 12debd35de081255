"""A learner's parameters: their presets, their ranges, and the keywords that override them."""

from animat.errors import AnimatError, unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

PRESETS = ("default", "paper")


class Parameter:
    """One keyword: a switch, a whole number or a number, as its `default` is. Ends are included."""

    def __init__(self, paper: float, default: float, low: float = 0, high: float = 1) -> None:
        self.paper = paper
        self.default = default
        self.low = low
        self.high = high

    def check(self, name: str, value: "Any") -> float:
        """The value as this parameter's type, or an error that says what is allowed."""
        kind = type(self.default)
        try:
            number = value.__float__()  # numpy's numbers too, but not text.
        except (AttributeError, OverflowError, TypeError, ValueError):
            number = float("nan")
        if (
            self.low <= number <= self.high
            and (kind is bool or not isinstance(value, bool))
            and (kind is float or number == int(number))
        ):
            return kind(number)
        if kind is bool:
            allowed = "true or false"
        else:
            noun = "whole number" if kind is int else "number"
            allowed = "a {} from {:g} to {:g}".format(noun, self.low, self.high)
        raise AnimatError("{} must be {}, not {}.".format(name, allowed, repr(value)[:60]))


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
