import os
import subprocess
import sys

from animat.version import __version__
from support.programs import ANIMAT, animat


def test_the_version_and_wrong_usage():
    assert animat("--version").stdout == f"animat {__version__}\n"
    assert [animat(*words).returncode for words in ([], ["dmeo"], ["demo", "--prot"])] == [2] * 3


def test_help_loads_no_command_and_neither_learner():
    code = "import sys, animat_desktop.cli as c; c.build_parser(None); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert [
        name for name in loaded if name.endswith(("commands", "expectancy", "conditioning"))
    ] == []


def test_a_name_that_the_console_cannot_show_is_escaped():
    ended = animat("protocol", "2(ω)+", env={**os.environ, "PYTHONIOENCODING": "cp1252"})
    assert (ended.returncode, ended.stderr) == (0, "")
    assert "\\u03" in ended.stdout


def test_a_closed_pipe_ends_a_command_quietly():
    command = [*ANIMAT, "protocol", "2A+"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        run.stdout.close()
        assert run.stderr.read() == b""
