"""The parameters that a user sets or sweeps, in any kind of experiment."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from itertools import islice, product
from math import prod
from typing import Any

from animat.errors import AnimatError
from animat.parameters import Parameter
from animat.typed_values import split_values

MAX_COMBINATIONS = 10_000

#: For each parameter, its values: a list, or text such as "0.1, 0.2".
Sweep = Mapping[str, Iterable[Any]]
#: Gives the parameter that a word stands for, after its proper name, or raises AnimatError.
Finder = Callable[[str], tuple[str, Parameter]]


def by_name(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """The values, of which no parameter may have two, under whichever of its names."""
    values: dict[str, Any] = {}
    for name, value in pairs:
        if name in values and values[name] != value:
            raise AnimatError(f"{name[:60]} is given twice. To try several values, use one sweep.")
        values[name] = value
    return values


def read_settings(find: Finder, given: Mapping[str, object]) -> dict[str, Any]:
    found = ((*find(word), value) for word, value in given.items())
    return by_name((name, parameter.check(name, value)) for name, parameter, value in found)


def read_sweep(find: Finder, given: Sweep) -> dict[str, tuple[Any, ...]]:
    found = ((*find(word), values) for word, values in given.items())
    return by_name((name, _swept(name, parameter, values)) for name, parameter, values in found)


def _swept(name: str, parameter: Parameter, values: Iterable[Any]) -> tuple[Any, ...]:
    """The values, checked, and each only once."""
    if isinstance(values, str):
        values = split_values(values, whole=not isinstance(parameter.default, float))
    listed = list(islice(values, MAX_COMBINATIONS + 1)) if isinstance(values, Iterable) else []
    if not (0 < len(listed) <= MAX_COMBINATIONS and all(isinstance(x, Hashable) for x in listed)):
        raise AnimatError(f"To sweep {name}, give a list of 1 to {MAX_COMBINATIONS:,} values.")
    return tuple(dict.fromkeys(parameter.check(name, value) for value in listed))


def combinations(sweep: Mapping[str, Sequence[Any]], fixed: Collection[str] = ()) -> list[Any]:
    """A dict for each combination of the values. No `fixed` parameter may be swept."""
    if both := sweep.keys() & fixed:
        raise AnimatError(f"{min(both)} is both set and swept. Choose one.")
    if prod(map(len, sweep.values())) > MAX_COMBINATIONS:
        raise AnimatError(f"The sweep is over the limit of {MAX_COMBINATIONS:,} combinations.")
    return [dict(zip(sweep, values, strict=True)) for values in product(*sweep.values())]
