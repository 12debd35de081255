"""What the brick could not run is found on the desktop."""

import subprocess

import pytest

from animat.errors import AnimatError
from animat_desktop.task_check import check_task
from animat_robot.tasks import read_source
from support.programs import need

MAIN = "async def main(robot):\n    await robot.wait(1)\n"

TOO_NEW = {
    'x = f"{1}"': ".format(",
    "x: int = 1": "Write x = 1",
    "x = (y := 1)": "line of its own",
    "x = 1_000": "Write 1000",
    "match 1:\n    case 1: pass": "if and elif",
    "import dataclasses": "3.7",
    "import random; random.choices([1])": "random.choices",
    "from math import dist": "3.8",
    "def f(x: list[int]): pass": "3.9",
    "def f(x, /): pass": "3.8",
    "def f(*x,): pass": "comma",
    "def f(a, *, x=1,): pass": "comma",
    "async def f(): return [await x for x in ()]": "for loop",
    "async def f(): yield 1": "yield in",
    "'ab'.removeprefix('a')": "3.9",
    "import numpy": "no numpy",
}


@pytest.mark.parametrize(("line", "cure"), TOO_NEW.items())
def test_what_the_bricks_python_refuses_is_refused_with_its_line_and_cure(tmp_path, line, cure):
    path = tmp_path / "mine.py"
    path.write_text(MAIN + line + "\n")
    with pytest.raises(AnimatError, match=r"mine\.py, line 3: The brick") as refusal:
        check_task(path)
    assert cure in str(refusal.value)
    assert subprocess.run([need("python3.5"), "-S", path], capture_output=True).returncode


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        ("robot.turn(90)", "without await"),
        ("moved = robot.step('N')", "without await"),
        ("main(robot)", "without await"),
        ("time.sleep(1)", "robot.wait"),
        ("import time as t; t.sleep(1)", "robot.wait"),
        ("from time import sleep as nap", "robot.wait"),
        ("import turtle", "robot.drive"),
        ("import tkinter.ttk", "no tkinter"),
        ("import asyncio", "robot.wait"),
        ("input()", "robot.buttons"),
        ("if True", "SyntaxError"),
    ],
)
def test_a_habit_from_other_programs_is_refused(tmp_path, line, cure):
    (tmp_path / "mine.py").write_text(f"{MAIN}    {line}\n")
    with pytest.raises(AnimatError, match=rf"mine\.py, line 3: .*{cure}"):
        check_task(tmp_path / "mine.py")


@pytest.mark.parametrize(
    ("source", "cure"),
    [
        (f"{MAIN}main(robot)", "line 3: The robot calls main itself"),
        (f"{MAIN}if __name__ == '__main__':\n    main()", "line 4: The robot calls main itself"),
        ("async def main(bot):\n    went = bot.drive(1)", "line 2: .*without await"),
        ("async def main(bot):\n    bot.random.choices([1])", "line 2: .*3.6"),
        (f"{MAIN}    robot.random.choices([1])", "line 3: .*3.6"),
        ("def main(robot):\n    robot.drive(1)", "async def main"),
        ("def main(robot):\n    await robot.drive(1)", "line 2: .*async def"),
    ],
)
def test_the_cure_fits_the_mistake(tmp_path, source, cure):
    (tmp_path / "mine.py").write_text(source)
    with pytest.raises(AnimatError, match=cure):
        check_task(tmp_path / "mine.py")


def test_a_sound_file_passes_however_it_was_saved(tmp_path):
    source = (
        "import math, random\n"
        f"{MAIN}"
        "    moves = [robot.drive(1), robot.turn(math.pi)]  # Café\n"
        "    first = robot.wait(1)\n"
        "    await first\n"
        "    last = robot.wait(1)\n"
        "    moves.append(last)\n"
        "    await random.choice(moves)\n"
        '    print("f{}".format(1), *moves, sep="",)\n'
    )
    path = tmp_path / "My task.PY"
    path.write_bytes(source.replace("\n", "\r\n").encode("utf-8-sig"))
    assert check_task(path) == source.encode()
    assert subprocess.run([need("python3.5"), "-S", path]).returncode == 0
    for encoding in ("utf-16", "cp1252"):
        path.write_bytes(source.encode(encoding))
        assert check_task(path) == source.encode() == read_source(str(path)).encode()
    path.write_bytes(b"PK\3\4\24\0")
    with pytest.raises(AnimatError, match="not text"):
        check_task(path)
