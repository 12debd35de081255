"""The wheel, built offline from the source archive, holds all that an install needs."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from animat_desktop.bundle import PAHO

ROOT = Path(__file__).parents[2]
PACKAGES = ("shared/animat", "robot/animat_robot", "desktop/animat_desktop")


def build(target, source, out, **environment):
    command = [sys.executable, "-m", "hatchling", "build", "-t", target, "-d", out]
    return subprocess.run(
        command, cwd=source, env=os.environ | environment, capture_output=True, text=True
    )


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sdist")
    assert build("sdist", ROOT, folder).returncode == 0
    (archive,) = folder.iterdir()
    shutil.unpack_archive(archive, folder / "unpacked")
    return next((folder / "unpacked").iterdir())


def install_paho(folder):
    """paho 1.6.1 as an older pip installs it, made from the copy that we already hold."""
    with zipfile.ZipFile(PAHO) as paho:
        paho.extractall(folder)
    info = folder / "paho_mqtt-1.6.1.egg-info"
    info.mkdir()
    (info / "PKG-INFO").write_text("Name: paho-mqtt\nVersion: 1.6.1\n")


def test_the_wheel_has_every_file_of_the_packages_and_makes_a_bundle(source, tmp_path):
    assert not list(source.rglob("paho.zip"))
    install_paho(tmp_path / "tools")
    built = build("wheel", source, tmp_path / "dist", PYTHONPATH=str(tmp_path / "tools"))
    assert built.returncode == 0, built.stderr
    with zipfile.ZipFile(next((tmp_path / "dist").iterdir())) as wheel:
        wheel.extractall(tmp_path / "site")
        packed = {name for name in wheel.namelist() if ".dist-info/" not in name}
    assert packed == {
        path.relative_to((ROOT / package).parent).as_posix()
        for package in PACKAGES
        for path in (ROOT / package).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
    }
    command = [sys.executable, "-m", "animat_desktop", "bundle", tmp_path / "rover"]
    subprocess.run(command, cwd=tmp_path / "site", check=True)
    assert '"1.6.1"' in (tmp_path / "rover" / "paho" / "mqtt" / "__init__.py").read_text()


def test_the_desktops_paho_is_never_packed_for_the_brick(source, tmp_path):
    assert "needs paho-mqtt 1.6.1" in build("wheel", source, tmp_path).stderr
