"""What both kinds of experiment let a user choose: the seeds, and the parameters to sweep."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import islice, product
from math import prod
from typing import Any

from animat.errors import AnimatError
from animat.parameters import Parameter
from animat.typed_values import read_whole, split_values

MAX_SEEDS = 1000
ROVER_SEEDS = 5  # Unless more are asked for, as the rover is slow to simulate.
MAX_COMBINATIONS = 10_000

#: For each parameter, its values: a list, or text such as "0.1, 0.2".
Sweep = Mapping[str, Iterable[Any]]


def seed_count(value: object, fewest: int = 1) -> int:
    return read_whole("The number of seeds", value, fewest, MAX_SEEDS)


def by_name(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """The values, of which no parameter may have two, under whichever of its names."""
    values: dict[str, Any] = {}
    for name, value in pairs:
        if values.setdefault(name, value) != value:
            raise AnimatError(f"{name[:60]} is given twice. To try several values, use one sweep.")
    return values


def swept_values(name: str, values: Iterable[Any], parameter: Parameter) -> tuple[Any, ...]:
    """The values, checked, and each only once."""
    if isinstance(values, str):
        values = split_values(values, whole=not isinstance(parameter.default, float))
    listed = list(islice(values, MAX_COMBINATIONS + 1)) if isinstance(values, Iterable) else []
    if not 0 < len(listed) <= MAX_COMBINATIONS:
        raise AnimatError(f"To sweep {name}, give a list of 1 to {MAX_COMBINATIONS:,} values.")
    return tuple(dict.fromkeys(parameter.check(name, value) for value in listed))


def combinations(sweep: Mapping[str, Sequence[Any]], fixed: Collection[str] = ()) -> list[Any]:
    """A dict for each combination of the values. No `fixed` parameter may be swept."""
    if both := sweep.keys() & fixed:
        raise AnimatError(f"{min(both)} is both set and swept. Choose one.")
    if prod(map(len, sweep.values())) > MAX_COMBINATIONS:
        raise AnimatError(f"The sweep is over the limit of {MAX_COMBINATIONS:,} combinations.")
    return [dict(zip(sweep, values, strict=True)) for values in product(*sweep.values())]
