"""The programs of an ev3dev card, in a folder to put on the PATH."""

import importlib.util
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from animat.errors import AnimatError


def find_python() -> str:
    if sys.platform != "linux":
        raise AnimatError("The virtual brick needs Linux.")
    python = shutil.which("python3.5")
    if python is None or subprocess.run([python, "-V"], capture_output=True).returncode:
        raise AnimatError(
            "The virtual brick needs python3.5 on the PATH. "
            "'micromamba create -p DIR -c conda-forge python=3.5.3' puts one in DIR/bin."
        )
    return python


def write_image(root: Path, kernel_socket: Path, console: str) -> Path:
    """Write `python3`, `brickrun` and `setfont`, and return their folder."""
    python = find_python()
    ev3dev2 = importlib.util.find_spec("ev3dev2")
    if ev3dev2 is None or ev3dev2.origin is None:
        raise AnimatError("The virtual brick needs ev3dev2: pip install python-ev3dev2==2.1.0")
    library, programs = root / "lib", root / "bin"
    shutil.copytree(Path(__file__).with_name("on_brick"), library)
    (library / "ev3dev2").symlink_to(Path(ev3dev2.origin).parent)
    environment = f"ANIMAT_VIRTUAL_BRICK={shlex.quote(str(kernel_socket))} PYTHONNOUSERSITE=1"
    environment += f" PYTHONPATH={shlex.quote(str(library))}"
    scripts = {
        # ANIMAT_PYTHON_WRAPPER is for a profiler.
        "python3": f'{environment} exec $ANIMAT_PYTHON_WRAPPER {shlex.quote(python)} "$@"',
        # Unlike the real one it resets no motor afterwards, so the program must see to that.
        "brickrun": f'[ "$1" = -- ] && shift\nexec "$@" </dev/null >{console}',
        "setfont": "exit 0",
    }
    programs.mkdir()
    for name, script in scripts.items():
        (programs / name).write_text(f"#!/bin/sh\n{script}\n")
        (programs / name).chmod(0o755)
    return programs
