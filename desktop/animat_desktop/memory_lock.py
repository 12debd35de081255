"""A memory file on this computer, used by one command at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from animat.errors import AnimatError
from animat_robot.storage.memory_store import MemoryStore


@contextmanager
def locked_memory(path: Path) -> Iterator[MemoryStore]:
    """Of two runs that saved to one file, the second would undo what the first had learned."""
    if not path.parent.is_dir():
        raise AnimatError(f"There is no folder {path.parent} to save the memory in.")
    store = MemoryStore(path)
    store.load()  # What is no memory is refused before anything is written beside it.
    real = path.resolve()
    lock = FileLock(real.with_name(f".{real.name}.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise AnimatError(
            f"Another animat command is using {path}. Wait for it to end, or use a copy."
        ) from None
    try:
        yield store
    finally:
        lock.release()
