"""Counts the instructions that a Python runs, under qemu. Each `os.getppid()` begins a new count.

Nobody packages the brick's Python 3.5 for its processor any more. So a job is counted on 3.5.3 for
x86-64, and scaled by what the same job takes on 3.11 for the ARM926, over 3.11 for x86-64.
Needs Debian 12 on x86-64, with gcc and qemu-user. (qemu-user-static can load no plugin.)
"""

import shlex
import subprocess
import tempfile
from pathlib import Path

from animat_desktop.virtual_brick.image import find_python

INSTRUCTION_S = 35e-9
OUR_SHARE = 0.8  # Of the processor. The drivers take the rest.
OLD, X86, ARM = "3.5.3", "amd64", "armel"

_ROOT = Path(__file__).parents[2]
_CACHE = Path.home() / ".cache" / "animat-benchmarks"
_PACKAGES = (
    "python3.11-minimal libpython3.11-minimal libpython3.11-stdlib"
    " libc6 libgcc-s1 libexpat1 libssl3 zlib1g"
)


def _debian_python(architecture):
    """Unpacks it into the cache the first time. Nothing is installed."""
    root = _CACHE / architecture
    if not root.exists():
        with tempfile.TemporaryDirectory(dir=_CACHE) as folder:
            Path(folder, "partial").mkdir()
            options = [f"APT::{name}={architecture}" for name in ("Architecture", "Architectures")]
            options += [f"Dir::State::Lists={folder}", f"Dir::Cache={folder}"]
            apt = ["apt-get", "-qq", "-oDir::State::status=/dev/null"]
            apt += ["-o" + option for option in options]
            subprocess.run([*apt, "update"], check=True)
            subprocess.run([*apt, "download", *_PACKAGES.split()], cwd=folder, check=True)
            for package in Path(folder).glob("*.deb"):
                subprocess.run(["dpkg", "-x", package, Path(folder, "root")], check=True)
            Path(folder, "root").rename(root)
    return root / "usr/bin/python3.11"


class Counter:
    """`python` is OLD, X86 or ARM. `wrapper` takes a Python command, and runs it on that one."""

    def __init__(self, python, folder):
        _CACHE.mkdir(parents=True, exist_ok=True)
        self._counts, self.wrapper = Path(folder, python + ".counts"), Path(folder, python + ".sh")
        plugin, source = Path(folder, python + ".so"), Path(__file__).with_suffix(".c")
        subprocess.run(["gcc", "-O2", "-shared", "-fPIC", "-o", plugin, source], check=True)
        qemu = ["qemu-x86_64"]
        if python == ARM:
            qemu = ["qemu-arm", "-cpu", "arm926", "-L", _CACHE / ARM]
        self.program = find_python() if python == OLD else _debian_python(python)
        self.total = Path(folder, python + ".total")
        options = f"{plugin},out={self._counts},sum={self.total}"
        command = map(str, [*qemu, "-plugin", options, self.program])
        self.wrapper.write_text(f'#!/bin/sh\nshift\nexec {shlex.join(command)} "$@"\n')
        self.wrapper.chmod(0o755)

    def counts(self):
        """Those of the latest run."""
        return [int(count) for count in self._counts.read_text().split()]

    def run(self, script, *arguments):
        """Run a script that can import the robot's packages. Gives what it prints."""
        environment = {"PYTHONPATH": f"{_ROOT / 'shared'}:{_ROOT / 'robot'}", "PATH": "/usr/bin"}
        command = [self.wrapper, "python", "-c", script, *arguments]
        return subprocess.check_output(command, env=environment, text=True)
