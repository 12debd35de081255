"""Writing to a card that may be slow, full or read-only, by a program that may be killed."""

import _thread
import errno
import os

from animat.errors import AnimatError
from animat.hints import Callable

_WARN_EVERY_S = 60.0
_CURES = {
    errno.ENOSPC: "the card is full. Delete some files from it",
    errno.EROFS: "the card has become read-only. Restart the brick, or replace the card",
}


def write_whole(path: str, data: bytes, keep_as: "str | None" = None, mode: int = 0o644) -> None:
    """Write all of a file or none of it. What it held before is renamed to `keep_as`."""
    partial = path + ".part"
    try:
        with open(partial, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
    except OSError:
        if os.path.isfile(partial):
            os.remove(partial)
        raise
    if keep_as and os.path.exists(path):
        os.replace(path, keep_as)
    os.replace(partial, path)
    if os.name == "posix":  # A rename outlasts a power cut only once its folder is synced.
        folder = os.open(os.path.dirname(path) or ".", os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def numbered(folder: str, start: str, end: str) -> "list[tuple[int, str]]":
    """The number and the name of each file named start + digits + end, lowest first."""
    found = []
    for name in os.listdir(folder or "."):
        digits = name[len(start) : len(name) - len(end)]
        if digits.isdecimal() and name == start + digits + end:
            found.append((int(digits), name))
    return sorted(found)


class Writer:
    """Does one write at a time in a thread, so that no tick waits for the card.

    `what` is saved by the writes, and `notify` hears when that fails, and when it works again.
    """

    def __init__(self, what: str, notify: "Callable[[str], object]") -> None:
        self._what, self._notify = what, notify
        self.error = None  # type: Exception | None  # How the last write failed.
        self._warned_at = None  # type: float | None
        self._writing = _thread.allocate_lock()  # `threading` is slow to import on the brick.

    def is_free(self, t: float) -> bool:
        """Whether a write may start now. If so, it tells how the last one went."""
        if self._writing.locked():
            return False
        if self.error and (self._warned_at is None or t >= self._warned_at + _WARN_EVERY_S):
            self._warned_at = t
            self._notify(self._trouble())
        elif not self.error and self._warned_at is not None:
            self._warned_at = None
            self._notify("The card is working, and {} is being saved again.".format(self._what))
        return True

    def _trouble(self) -> str:
        cause = _CURES.get(getattr(self.error, "errno", 0)) or str(self.error).rstrip(".")
        return "Cannot save {}: {}.".format(self._what, cause)

    def start(self, write: "Callable[[], None]") -> None:
        self._writing.acquire()
        _thread.start_new_thread(self._run, (write,))

    def wait(self) -> None:
        with self._writing:
            pass

    def finish(self) -> None:
        """Wait for a run's last write. Nothing will try it again, so its failure is the run's."""
        self.wait()
        if self.error:
            raise AnimatError(self._trouble() + " The latest part is lost.")

    def _run(self, write: "Callable[[], None]") -> None:
        try:
            write()
            self.error = None
        except Exception as error:
            self.error = error
        finally:
            self._writing.release()
