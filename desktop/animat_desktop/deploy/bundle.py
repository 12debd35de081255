"""The copy-and-run folder: a launcher, robot.ini, our two packages and paho."""

import zipfile
from pathlib import Path

import animat
import animat_robot
from animat.errors import AnimatError
from animat_robot.storage import SETTINGS_FILE, ini
from animat_robot.storage.card import write_whole

ON_BRICK = Path(__file__).parent / "on_brick"
PAHO = Path(__file__).parent / "paho.zip"
LAUNCHER = "main.py"

_MANIFEST = ".bundle"  # Lists the files that are ours to replace.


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


def write_bundle(folder: Path) -> None:
    """Write or refresh a bundle. Settings, memory and any other files there are left alone."""
    files = program_files()
    manifest = folder / _MANIFEST
    ours = set(manifest.read_text("utf-8").splitlines()) if manifest.exists() else set()
    for name in files:
        if name not in ours and (folder / name).exists():
            raise AnimatError(f"{folder / name} is not from a bundle. Choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    _list(manifest, ours | set(files))  # First, so that a run cut short can be run again.
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents)
    (folder / LAUNCHER).chmod(0o755)
    for package in {name.partition("/")[0] for name in files}:
        for path in (folder / package).rglob("*.py"):
            name = path.relative_to(folder).as_posix()
            if name in ours and name not in files:
                path.unlink()
    _list(manifest, set(files))
    if not (folder / SETTINGS_FILE).exists():
        (folder / SETTINGS_FILE).write_bytes(ini.template())


def _source(path: Path) -> bytes:
    """With LF endings, whatever a Windows checkout made of them: CRLF spoils a shebang."""
    return path.read_text("utf-8").encode()


def _list(manifest: Path, names: set[str]) -> None:
    write_whole(str(manifest), "\n".join(sorted(names)).encode())
