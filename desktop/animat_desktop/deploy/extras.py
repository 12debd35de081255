"""Fetching a robot's logs and backups: only what is new, and never over another file."""

import itertools
import re
from pathlib import Path

from tqdm import tqdm

from animat_desktop.deploy.memories import Holder, checksum

#: The robot's folder for each kind, and the names of its files there.
EXTRAS = {"logs": ("logs", "run-*.jsonl"), "backups": (".", "*.backup-*.animat")}


async def fetch_extras(holder: Holder, kind: str, folder: Path) -> bool:
    """Bring `folder` up to date. False if the robot has no such files."""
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
