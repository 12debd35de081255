"""How many animats an experiment may have."""

from animat.typed_values import read_whole

MAX_SEEDS = 1000


def seeds(value: object, fewest: int = 1) -> int:
    return read_whole("The number of seeds", value, fewest, MAX_SEEDS)
