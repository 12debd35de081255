"""A memory file on this computer, used by one command at a time."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from animat.errors import AnimatError
from animat_desktop.home import home
from animat_robot.storage.memory_store import MemoryStore


@contextmanager
def locked_memory(path: Path) -> Iterator[MemoryStore]:
    """Of two runs that saved to one file, the second would undo what the first had learned."""
    if not path.parent.is_dir():
        raise AnimatError(f"There is no folder {path.parent} to save the memory in.")
    name = hashlib.sha256(os.fsencode(os.path.normcase(path.resolve()))).hexdigest()[:16]
    lock = FileLock(home() / "locks" / name)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise AnimatError(
            f"Another animat command is using {path}. Wait for it to end, or use a copy."
        ) from None
    try:
        yield MemoryStore(path)
    finally:
        lock.release()
