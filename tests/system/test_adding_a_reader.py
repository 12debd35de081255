"""The manual's steps for a new tag reader, followed in a copy of the source."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

from support.programs import ANIMAT, need

ROOT = Path(__file__).parents[2]
SOURCES = ["shared", "robot", "desktop"]


def test_the_manuals_reader_passes_the_readers_tests_and_teaches_the_robot(tmp_path):
    need("python3.5")
    for name in [*SOURCES, "tests/support", "tests/robot/readers"]:
        shutil.copytree(ROOT / name, tmp_path / name)
    manual = (ROOT / "docs/robot.md").read_text("utf-8").partition("## Adding a reader")[2]
    reader, fake = map(textwrap.dedent, re.findall(r"```python\n(.*?) *```", manual, re.S))
    module, kinds, fakes = (tmp_path / path for path in re.findall(r"`(\w+/\S+\.py)`", manual))
    module.write_text(reader)
    kinds.write_text(kinds.read_text().replace("\n)", '\n    ("lines", "serial"),\n)', 1))
    fakes.write_text(fakes.read_text() + fake)

    def run(*command):
        environment = os.environ | {"PYTHONPATH": os.pathsep.join([*SOURCES, "tests"])}
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    assert "3 passed" in run(sys.executable, "-m", "pytest", "tests/robot/readers", "-k", "lines")
    trial = shlex.split(re.search(r"`animat (sim .*?)`", manual)[1])
    assert json.loads(run(*ANIMAT, *trial, "--json"))["predictions"]["A -> obstacle"][-1] > 0.5
