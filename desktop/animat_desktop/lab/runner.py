"""The one way in which an experiment is run: each of its conditions, on each of its seeds."""

from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing, contextmanager
from functools import partial
from itertools import islice
from typing import TypeVar

from tqdm import tqdm

from animat.typed_values import read_whole
from animat_desktop.lab.workers import Workers, cores

T = TypeVar("T")

MAX_SEEDS = 1000
ROVER_SEEDS = 5  # Unless more are asked for, as the rover is slow to simulate.
QUEUED_PER_WORKER = 16
BRIEF_S = 0.5  # Work that takes no longer is done before another process could have started.


def seed_count(value: object, fewest: int = 1) -> int:
    return read_whole("The number of seeds", value, fewest, MAX_SEEDS)


def seeds_from(first: object, count: object) -> range:
    start = read_whole("The first seed", first)
    return range(start, start + seed_count(count))


@contextmanager
def running(
    conditions: Sequence[tuple[Callable[[int], T], range]],
    label: str,
    executor: Executor | None = None,
    here: bool = False,
) -> Iterator[list[Iterator[tuple[int, T]]]]:
    """A condition is a function of the seed, and its seeds. Each gives its seeds and results.

    They must be read in order, and come as they are done. Leaving ends the runs that remain.
    With no `executor` the runs use all cores, unless they must stay `here`, in this process.
    """
    jobs = [partial(run, seed) for run, seeds in conditions for seed in seeds]
    source = (
        (result for result in executor.map(_do, jobs)) if executor else on_all_cores(jobs, here)
    )
    bar = tqdm(source, label, len(jobs), leave=False, unit="run", delay=BRIEF_S, disable=None)
    with closing(source), bar:
        results = iter(bar)
        yield [zip(seeds, results, strict=False) for _, seeds in conditions]


def on_all_cores(jobs: Sequence[Callable[[], T]], here: bool = False) -> Generator[T, None, None]:
    """Each job's result, in order. This process does them until the workers have begun."""
    if here or cores() == 1:
        yield from map(_do, jobs)
        return
    with closing(Workers(BRIEF_S)) as workers:
        waiting = ((job, workers.submit(workers.run, job)) for job in jobs)
        queued = deque(islice(waiting, cores() * QUEUED_PER_WORKER))
        while queued:
            job, future = queued.popleft()
            queued.extend(islice(waiting, 1))
            yield job() if future.cancel() else future.result()


def _do(job: Callable[[], T]) -> T:
    return job()
