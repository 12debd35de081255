"""The copy-and-run folder: a launcher, robot.ini, our two packages and paho."""

import hashlib
import itertools
import zipfile
from pathlib import Path

import animat
import animat_robot
from animat.errors import AnimatError
from animat_robot.storage import SETTINGS_FILE, ini
from animat_robot.storage.card import write_whole

ON_BRICK = Path(__file__).parent / "deploy" / "on_brick"
PAHO = Path(__file__).parent / "deploy" / "paho.zip"
LAUNCHER = "main.py"

_MANIFEST = ".bundle"  # Lists the files that are ours to replace, each with its checksum.


def program_files() -> dict[str, bytes]:
    """The contents of each file of the program, by its path in the bundle."""
    files = {LAUNCHER: _source(ON_BRICK / "launcher.py")}
    for package in (animat, animat_robot):
        folder = Path(package.__path__[0])
        for path in sorted(folder.rglob("*.py")):
            files[path.relative_to(folder.parent).as_posix()] = _source(path)
    if not PAHO.exists():
        raise AnimatError("This install lacks the brick's copy of paho. Install animat again.")
    with zipfile.ZipFile(PAHO) as archive:
        files.update((name, archive.read(name)) for name in archive.namelist())
    return files


def write_bundle(folder: Path) -> list[Path]:
    """Write or refresh a bundle. Settings, memory and any other files there are left alone.

    A file of the program that someone has edited is set aside. Gives where each one now is.
    """
    files = program_files()
    ours = _read_manifest(folder)
    for name in files:
        if name not in ours and (folder / name).exists():
            raise AnimatError(f"{folder / name} is not from a bundle. Choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    packages = {name.partition("/")[0] for name in files}
    found = [folder / LAUNCHER, *(p for each in packages for p in (folder / each).rglob("*"))]
    present = {path.relative_to(folder).as_posix(): path for path in found if path.is_file()}
    kept = [
        _set_aside(folder, name)
        for name in sorted(ours.keys() & present.keys())
        if (contents := present[name].read_bytes()) != files.get(name)
        and _checksum(contents) != ours[name]
    ]
    _write_manifest(folder, dict.fromkeys(files, "") | ours)  # So that a cut run can be run again.
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents)
    (folder / LAUNCHER).chmod(0o755)
    for name in (ours.keys() & present.keys()) - files.keys():
        present[name].unlink(missing_ok=True)
    _write_manifest(folder, {name: _checksum(contents) for name, contents in files.items()})
    if not (folder / SETTINGS_FILE).exists():
        (folder / SETTINGS_FILE).write_bytes(ini.template())
    return kept


def _set_aside(folder: Path, name: str) -> Path:
    places = (folder / f"edited-{number}" / name for number in itertools.count(1))
    place = next(place for place in places if not place.exists())
    place.parent.mkdir(parents=True, exist_ok=True)
    return (folder / name).rename(place)


def _source(path: Path) -> bytes:
    """With LF endings, whatever a Windows checkout made of them: CRLF spoils a shebang."""
    return path.read_text("utf-8").encode()


def _checksum(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()[:16]


def _read_manifest(folder: Path) -> dict[str, str]:
    """0.2.0 listed no checksums, so any file of its bundles may have been edited."""
    path = folder / _MANIFEST
    lines = path.read_text("utf-8").splitlines() if path.exists() else []
    return {name: checksum for name, _, checksum in (line.partition("\t") for line in lines)}


def _write_manifest(folder: Path, checksums: dict[str, str]) -> None:
    text = "\n".join(f"{name}\t{checksums[name]}" for name in sorted(checksums))
    write_whole(str(folder / _MANIFEST), text.encode())
