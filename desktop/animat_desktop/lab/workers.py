"""Processes that do jobs, one for each core. They never import the script that starts them."""

import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, TypeVar

from animat.errors import AnimatError

T = TypeVar("T")

MAX_WORKERS = 32
# A worker finds its modules where this process does, and never among the files being marked.
_SERVE = f"import sys; sys.path = sys.argv[1:]; from {__name__} import serve; serve()"


def cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MAX_WORKERS)


class WorkerEnded(AnimatError):
    """Its `last_words` are what it wrote to stderr."""

    def __init__(self, last_words: str) -> None:
        super().__init__(f"A worker process ended. Is the computer out of memory?\n{last_words}")
        self.last_words = last_words


class Workers(ThreadPoolExecutor):
    """Each thread has a process, to which `run` hands a job. They begin after `wait_s`."""

    def __init__(self, wait_s: float = 0) -> None:
        self._closed, self._starting = threading.Event(), threading.Lock()
        self._by_thread: dict[int, _Worker] = {}
        super().__init__(cores(), initializer=lambda: self._closed.wait(wait_s))

    def run(self, job: Callable[[], T], owner: str = "") -> T:
        """Call it from one of the threads. The jobs of two owners never share a process."""
        thread = threading.get_ident()
        with self._starting:
            if self._closed.is_set():
                raise WorkerEnded("")
            if thread in self._by_thread and self._by_thread[thread].owner != owner:
                self._by_thread.pop(thread).close()
            if thread not in self._by_thread:
                self._by_thread[thread] = _Worker(owner)
        return self._by_thread[thread].run(job)

    def close(self) -> None:
        """End the jobs that have begun, and drop the others."""
        with self._starting:
            self._closed.set()
        for worker in self._by_thread.values():
            worker.process.kill()
        self.shutdown(cancel_futures=True)
        for worker in self._by_thread.values():
            worker.close()


class _Worker:
    def __init__(self, owner: str) -> None:
        self.owner = owner
        self._said = tempfile.TemporaryFile()  # noqa: SIM115  # It lasts as long as the process.
        command, pipe = [sys.executable, "-I", "-c", _SERVE, *sys.path], subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=self._said)

    def run(self, job: Callable[[], T]) -> T:
        asking, answers = self.process.stdin, self.process.stdout
        assert asking and answers
        try:
            pickle.dump(job, asking)
            asking.flush()
            answer: T | Exception = pickle.load(answers)
        except (EOFError, OSError, pickle.UnpicklingError):
            self._said.seek(0)
            raise WorkerEnded(self._said.read().decode(errors="replace")) from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def close(self) -> None:
        self.process.kill()
        with self._said, suppress(OSError):
            self.process.communicate()


def serve() -> None:
    """Answer each job with its result, or with an error of the user's. What it prints is lost."""
    asked, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    jobs: SimpleQueue[Callable[[], Any]] = SimpleQueue()

    def listen() -> None:
        """The pipe closes as the parent ends. A worker then ends too, even amid a job."""
        try:
            while True:
                jobs.put(pickle.load(asked))
        finally:
            os._exit(1)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        try:
            answer = jobs.get()()
        except (AnimatError, OSError) as error:
            answer = error
        pickle.dump(answer, answers)
        answers.flush()
