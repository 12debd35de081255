"""A memory file and those beside it: the save before, the backups, and any found damaged."""

import os

from animat.errors import AnimatError
from animat.hints import Any
from animat.memory import memory_file
from animat_robot.storage import MEMORY_FILE
from animat_robot.storage.card import numbered, write_whole

#: This record is not the mind's. It holds the parameters that each learner last learned with.
PARAMETERS_KEY = "s:settings"
_SUFFIX = os.path.splitext(MEMORY_FILE)[1]


class MemoryStore:
    """`load` only reads, so it is safe beside a running robot. Call it before `save`."""

    def __init__(self, path: "str | os.PathLike[str]") -> None:
        self.path = str(path)
        self.notices = []  # type: list[str]  # What went wrong in `load`.
        self.lines = {}  # type: dict[str, bytes]  # The loaded records, as they were encoded.
        self.parameters = {}  # type: dict[str, Any]  # By the prefix of the learner's records.
        self.previous = self._beside("previous")
        self._damaged = []  # type: list[str]

    def load(self) -> "dict[str, Any]":
        """The last good records, or none. A newer version's file is refused, as is no memory."""
        self.notices, self.lines, self.parameters, self._damaged = [], {}, {}, []
        for path in (self.path, self.previous):
            name = os.path.basename(path)
            try:
                with open(path, "rb") as file:
                    records, self.lines = memory_file.decode(file.read(memory_file.MAX_BYTES + 1))
            except FileNotFoundError:
                continue
            except OSError as error:
                self._note_damage(path, "cannot be read ({})".format(error.strerror))
            except memory_file.DamagedMemory as error:
                self._note_damage(path, str(error))
            except AnimatError as error:
                raise AnimatError("{} {}.".format(name, error)) from None
            else:
                if path == self.previous:
                    self.notices.append("Using the last good save, {}.".format(name))
                self.parameters = records.pop(PARAMETERS_KEY, {})
                return records
        if self.path in self._damaged and not self.path.endswith(_SUFFIX):
            raise AnimatError(
                "{} is not a memory file. Give another name, ending in {}.".format(
                    self.path, _SUFFIX
                )
            )
        if self._damaged:
            self.notices.append("There is no good save to fall back on.")
        return {}

    @property
    def needs_repair(self) -> bool:
        return bool(self._damaged)

    def save(self, data: bytes) -> None:
        """Make `data` the memory. Whenever this is cut short, `load` finds it or the one before."""
        while self._damaged:
            if os.path.lexists(self._damaged[0]):
                os.rename(self._damaged[0], self._unused("damaged"))
            del self._damaged[0]
        write_whole(self.path, data, keep_as=self.previous)

    def back_up(self, data: bytes) -> str:
        """Keep `data` under a new name, which is returned."""
        path = self._unused("backup")
        write_whole(path, data)
        return os.path.basename(path)

    def replace(self, records: "dict[str, Any]") -> "str | None":
        """Store other records. Gives the name of the backup of the old ones, if there were any."""
        backup = self.back_up(memory_file.assemble(self.lines.values())) if self.load() else None
        data = memory_file.encode(records)
        self.save(data)
        if os.path.exists(self.previous):  # Damage must not bring the old mind back.
            write_whole(self.previous, data)
        return backup

    def _note_damage(self, path: str, how: str) -> None:
        self._damaged.append(path)
        self.notices.append("{} {}.".format(os.path.basename(path), how))

    def _beside(self, kind: str) -> str:
        stem, extension = os.path.splitext(self.path)
        return "{}.{}{}".format(stem, kind, extension)

    def _unused(self, kind: str) -> str:
        """The newest has the highest number, even if an older one was deleted."""
        folder, name = os.path.split(self.path)
        stem, extension = os.path.splitext(name)
        taken = numbered(folder, "{}.{}-".format(stem, kind), extension)
        return self._beside("{}-{}".format(kind, taken[-1][0] + 1 if taken else 1))
