import os
import subprocess
import sys

import pytest

from animat.errors import AnimatError
from animat_desktop import bundle
from animat_desktop.bundle import write_bundle
from support.programs import animat, need

IMPORT_ALL = """
import importlib, pkgutil, main, animat, animat_robot, paho.mqtt.client
for package in (animat, animat_robot):
    for _, name, _ in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
        try:
            importlib.import_module(name)
        except ImportError as error:
            assert error.name.startswith("ev3dev2"), error
print(paho.mqtt.__version__)
"""


def test_the_bundle_needs_nothing_installed_on_python_3_5(tmp_path):
    assert animat("bundle", tmp_path / "new folder").returncode == 0
    command = [need("python3.5"), "-S", "-E", "-c", IMPORT_ALL]
    assert subprocess.check_output(command, cwd=tmp_path / "new folder").strip() == b"1.6.1"
    assert "Redistributions" in (tmp_path / "new folder" / "paho" / "edl-v10").read_text()


def test_the_launcher_has_lf_endings_and_its_run_bit_even_from_a_crlf_checkout(
    tmp_path, monkeypatch
):
    source = (bundle.ON_BRICK / "launcher.py").read_bytes()
    (tmp_path / "launcher.py").write_bytes(source.replace(b"\n", b"\r\n"))
    monkeypatch.setattr(bundle, "ON_BRICK", tmp_path)
    write_bundle(tmp_path / "rover")
    launcher = tmp_path / "rover" / "main.py"
    assert launcher.read_bytes().startswith(b"#!/usr/bin/env python3\n")
    assert b"\r" not in launcher.read_bytes()
    assert sys.platform == "win32" or os.access(launcher, os.X_OK)


def test_bundling_again_keeps_the_users_files_and_drops_our_stale_ones(tmp_path, monkeypatch):
    older = bundle.program_files() | {"animat/gone.py": b"", "animat/errors.py": b"old"}
    with monkeypatch.context() as before:
        before.setattr(bundle, "program_files", lambda: older)
        write_bundle(tmp_path)
    theirs = ["robot.ini", "memory.animat", "notes.txt", "animat_robot/my_reader.py"]
    for name in theirs:
        (tmp_path / name).write_text("mine")
    assert write_bundle(tmp_path) == []
    assert [(tmp_path / name).read_text() for name in theirs] == ["mine"] * 4
    assert not (tmp_path / "animat" / "gone.py").exists()
    assert "AnimatError" in (tmp_path / "animat" / "errors.py").read_text()


@pytest.mark.parametrize("released", [False, True])
def test_an_edited_file_is_kept_and_named(tmp_path, released):
    write_bundle(tmp_path)
    if released:  # 0.2.0 listed only the names.
        (tmp_path / ".bundle").write_text("\n".join(bundle.program_files()))
    for number in (1, 2):
        (tmp_path / "animat" / "errors.py").write_text(f"edit {number}")
        kept = tmp_path / f"edited-{number}" / "animat" / "errors.py"
        assert str(kept) in animat("bundle", tmp_path).stdout
        assert kept.read_text() == f"edit {number}"
    assert write_bundle(tmp_path) == []
    assert "AnimatError" in (tmp_path / "animat" / "errors.py").read_text()


def test_someone_elses_main_py_is_never_overwritten(tmp_path):
    (tmp_path / "main.py").write_text("mine")
    with pytest.raises(AnimatError, match="another folder"):
        write_bundle(tmp_path)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("main.py", "mine")]
