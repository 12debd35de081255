"""The files of the robot's logs. They are numbered, as the brick has no calendar."""

import errno
import os

from animat_robot.storage.card import numbered

MAX_LOG_BYTES = 24 * 1024 * 1024  # About three hours. A longer run goes on in the next file.
CONTINUED = "continued"
ROOM_BYTES = 5 * 1024 * 1024  # Old logs are deleted to keep this free, for a deploy or a backup,
USEFUL_BYTES = 1024 * 1024  # but only if together they free this much.
_LAST_BYTES = 2 * 1024 * 1024  # These are left for the memory, which matters more than a log.
_SYNC_EVERY_WRITES = 5
_START, _END = "run-", ".jsonl"


def free_bytes(folder: str) -> int:
    card = os.statvfs(folder)
    return card.f_bavail * card.f_frsize


def _full() -> OSError:
    return OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


class LogFiles:
    """`append` runs in the writer's thread. Use `deleted` and `finished` between its calls."""

    def __init__(self, folder: str) -> None:
        self.path = ""
        self.deleted = []  # type: list[str]  # The names of old logs that have made room.
        self.finished = None  # type: str | None  # The name of a file that takes no more.
        self._folder = folder
        self._size = self._writes = 0

    def append(self, data: bytes, last: bool) -> bool:
        """Add whole lines. False if they must wait for a new file, as this one was deleted."""
        if not self._size:
            self._choose_path()
        elif not os.path.exists(self.path):
            self._finish()
            return False
        self._make_room()
        full = self._size + len(data) > MAX_LOG_BYTES and not last
        if full:
            data += b'{"end":"%s"}\n' % CONTINUED.encode()
        self._writes += 1
        file = os.open(self.path, os.O_WRONLY | os.O_CREAT, 0o644)  # `open` costs the brick more.
        try:
            if os.pwrite(file, data, self._size) < len(data):
                raise _full()
            os.ftruncate(file, self._size + len(data))  # A failed write may have left more.
            if last or full or self._writes % _SYNC_EVERY_WRITES == 0:
                os.fsync(file)
        finally:
            os.close(file)
        self._size += len(data)
        if full:
            self._finish()
        return True

    def _choose_path(self) -> None:
        os.makedirs(self._folder, exist_ok=True)
        if not self.path:
            logs = numbered(self._folder, _START, _END)
            name = "{}{:06d}{}".format(_START, logs[-1][0] + 1 if logs else 1, _END)
            self.path = os.path.join(self._folder, name)

    def _finish(self) -> None:
        self.finished, self.path, self._size = os.path.basename(self.path), "", 0

    def _make_room(self) -> None:
        if free_bytes(self._folder) >= ROOM_BYTES:
            return
        logs = numbered(self._folder, _START, _END)
        paths = [os.path.join(self._folder, name) for _, name in logs]
        old = [path for path in paths if path != self.path]
        if sum(map(os.path.getsize, old)) >= USEFUL_BYTES:
            for path in old:
                if free_bytes(self._folder) < ROOM_BYTES:
                    os.remove(path)
                    self.deleted.append(os.path.basename(path))
        if free_bytes(self._folder) < _LAST_BYTES:
            raise _full()
