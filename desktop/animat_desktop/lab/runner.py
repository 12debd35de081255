"""The one way in which an experiment is run: each of its conditions, on each of its seeds."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing, contextmanager
from functools import partial
from typing import TypeVar

from animat.typed_values import read_whole
from animat_desktop.lab.parallel import run_all

T = TypeVar("T")

MAX_SEEDS = 1000
ROVER_SEEDS = 5  # Unless more are asked for, as the rover is slow to simulate.


def seed_count(value: object, fewest: int = 1) -> int:
    return read_whole("The number of seeds", value, fewest, MAX_SEEDS)


def seeds_from(first: object, count: object) -> range:
    start = read_whole("The first seed", first)
    return range(start, start + seed_count(count))


@contextmanager
def running(
    conditions: Sequence[tuple[Callable[[int], T], range]],
    label: str,
    brief: bool = False,
    executor: Executor | None = None,
    all_cores: bool = True,
) -> Iterator[list[Iterator[tuple[int, T]]]]:
    """A condition is a function of the seed, and its seeds. Each gives its seeds and results.

    They must be read in order, and come as they are done. Leaving ends the runs that remain.
    """
    jobs = [partial(run, seed) for run, seeds in conditions for seed in seeds]
    with closing(run_all(jobs, label, brief, executor, all_cores)) as results:
        yield [zip(seeds, results, strict=False) for _, seeds in conditions]
