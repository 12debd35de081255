"""A robot's memory, logs and backups where they lie: in a folder here, or on a brick."""

import gzip
import hashlib
import itertools
import re
import tempfile
from pathlib import Path
from typing import Any

from tqdm import tqdm

from animat.errors import AnimatError
from animat.memory import memory_file
from animat_desktop.bundle import ON_BRICK
from animat_desktop.deploy.brick import Brick
from animat_desktop.memory_lock import locked_memory
from animat_robot.storage import MEMORY_FILE
from animat_robot.storage.memory_store import MemoryStore

Records = dict[str, Any]

SUFFIX = Path(MEMORY_FILE).suffix
#: The robot's folder for each kind, and the names of its files there.
EXTRAS = {"logs": ("logs", "run-*.jsonl"), "backups": (".", "*.backup-*.animat")}


def checksum(path: Path) -> str:
    """As the brick's md5sum gives it."""
    return hashlib.md5(path.read_bytes(), usedforsecurity=False).hexdigest()


class LocalMemory:
    """A memory file, or the one in a bundle's folder."""

    def __init__(self, path: Path, must_exist: bool = False) -> None:
        if must_exist and not path.exists():
            raise AnimatError(f"There is no memory file {path}.")
        if path.suffix != SUFFIX and not path.exists():
            raise AnimatError(f"There is no folder {path}. A memory file's name ends in {SUFFIX}.")
        self.path = path / MEMORY_FILE if path.is_dir() else path
        self.name = path.resolve().stem
        self._store = MemoryStore(self.path)

    async def read(self) -> tuple[Records, list[str]]:
        """The last good records, and a notice for any damage met on the way."""
        return self._store.load(), self._store.notices

    async def stop(self) -> bool:
        return False

    async def replace(self, records: Records) -> str | None:
        """Gives the name of the backup of the old records."""
        with locked_memory(self.path) as store:
            return store.replace(records)

    async def checksums(self, folder: str, pattern: str) -> dict[str, str]:
        return {path.name: checksum(path) for path in (self.path.parent / folder).glob(pattern)}

    async def fetch(self, path: str) -> bytes:
        return (self.path.parent / path).read_bytes()


class BrickMemory:
    def __init__(self, brick: Brick) -> None:
        self.name = brick.name
        self._brick = brick

    async def read(self) -> tuple[Records, list[str]]:
        with tempfile.TemporaryDirectory() as folder:
            store = MemoryStore(Path(folder, MEMORY_FILE))
            for path in map(Path, (store.path, store.previous)):
                if data := await self._brick.read(path.name, memory_file.MAX_BYTES):
                    path.write_bytes(data)
                records = store.load()
                if data and not store.needs_repair:  # The save before is then not needed.
                    break
            return records, store.notices

    async def stop(self) -> bool:
        return await self._brick.stop()

    async def replace(self, records: Records) -> str | None:
        script = (ON_BRICK / "replace_memory.py").read_text("utf-8")
        backup = await self._brick.do("run_python", script, send=memory_file.encode(records))
        return backup.decode().strip() or None

    async def checksums(self, folder: str, pattern: str) -> dict[str, str]:
        listing = (await self._brick.do("sum_files", folder, pattern)).decode("utf-8", "replace")
        return {line.rpartition("/")[2]: line.partition(" ")[0] for line in listing.splitlines()}

    async def fetch(self, path: str) -> bytes:
        return gzip.decompress(await self._brick.do("read_zipped", path))


Holder = LocalMemory | BrickMemory


async def fetch_extras(holder: Holder, kind: str, folder: Path) -> bool:
    """Fetch what is new, and never over another file. False if the robot has no such files."""
    source, pattern = EXTRAS[kind]
    listed = await holder.checksums(source, pattern)
    there = {name: listed[name] for name in listed if re.fullmatch(r"\w[\w.-]*", name)}
    here = {checksum(path) for path in folder.glob(pattern)}
    new = sorted(name for name in there if there[name] not in here)
    for name in tqdm(new, holder.name, unit="file", leave=False, disable=None):
        data = await holder.fetch(f"{source}/{name}")
        folder.mkdir(exist_ok=True)
        _place_for(data, folder / name).write_bytes(data)
    return bool(there)


def _place_for(data: bytes, path: Path) -> Path:
    """A log that has grown replaces its beginning. A new card numbers its files from 1 again."""
    others = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    places = itertools.chain([path], others)
    return next(each for each in places if not each.exists() or data.startswith(each.read_bytes()))
