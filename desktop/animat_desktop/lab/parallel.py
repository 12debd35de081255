"""Jobs on all cores, with a progress bar. Results come in order, whatever the number of cores."""

import math
import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from itertools import islice
from typing import TypeVar

from tqdm import tqdm

from animat.errors import AnimatError

T = TypeVar("T")

MAX_WORKERS = 32
QUEUED_PER_WORKER = 16
BRIEF_S = 0.5
WAKE_S = 0.2  # On Windows an endless wait is deaf to Ctrl-C.


def run_all(
    jobs: Sequence[Callable[[], T]],
    label: str,
    brief: bool = False,
    executor: Executor | None = None,
    all_cores: bool = True,
) -> Generator[T, None, None]:
    """Each job's result, from the `executor` if there is one.

    Jobs that may be `brief` begin in this process, as others start slowly. A user's own script
    must not have `all_cores`, as each new process would run that script again.
    """
    if executor:
        source = (result for result in executor.map(_do, jobs))
    else:
        source = _results(deque(jobs), math.inf if not all_cores else BRIEF_S if brief else 0)
    with closing(source) as results:
        yield from tqdm(results, label, len(jobs), leave=False, unit="run", delay=0.5, disable=None)


def cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MAX_WORKERS)


def _do(job: Callable[[], T]) -> T:
    return job()


def _results(jobs: deque[Callable[[], T]], alone_s: float) -> Generator[T, None, None]:
    until = time.monotonic() + alone_s
    while jobs and (cores() == 1 or len(jobs) == 1 or time.monotonic() < until):
        yield jobs.popleft()()
    if jobs:
        yield from _in_workers(jobs, min(cores(), len(jobs)))


def _in_workers(jobs: Iterable[Callable[[], T]], workers: int) -> Generator[T, None, None]:
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _serve_parent)
    waiting = iter(jobs)
    try:
        # Workers inherit deafness to Ctrl-C, so that it brings no tracebacks while they start.
        on_interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            queued = deque(pool.submit(job) for job in islice(waiting, workers * QUEUED_PER_WORKER))
        finally:
            signal.signal(signal.SIGINT, on_interrupt)
        while queued:
            if wait([queued[0]], WAKE_S).done:
                queued.extend(pool.submit(job) for job in islice(waiting, 1))
                yield queued.popleft().result()
    except BrokenProcessPool:
        raise AnimatError("A worker process was killed. Is the computer out of memory?") from None
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        pool.shutdown()


def _serve_parent() -> None:
    """A worker leaves Ctrl-C to its parent, and never outlives it."""

    def follow() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow, daemon=True).start()
