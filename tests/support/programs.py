"""The outside programs that tests run."""

import os
import shutil
import socket
import subprocess
import sys

import pytest

ANIMAT = [sys.executable, "-m", "animat_desktop"]


def need(name):
    """The path of a program. Without it a test skips on a laptop, and fails in CI."""
    path = shutil.which(name)
    if path and name.startswith("python"):  # A version manager's shim may stand for nothing.
        path = None if subprocess.run([path, "-V"], capture_output=True).returncode else path
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path


def animat(*args, **options):
    """Run the `animat` command to its end, as a user would."""
    return subprocess.run([*ANIMAT, *map(str, args)], capture_output=True, text=True, **options)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
