"""Many seeds and many tasks: `animat sim --seeds` and `lab.sim`."""

import csv
from pathlib import Path

import pytest

from animat_desktop import lab
from animat_desktop.cli import main
from support.programs import animat

RACE = """async def main(room):
    for trial in range(4):
        room.carry()
        await room.wait(1)
        room.score(far=-room.world.pose.y / 1000, coin=room.random.choice("ht"))
"""
DRIVES = "async def main(robot):\n    print('off')\n    await robot.wheels({0}, {0}, 60)\n"
FAILS = "async def main(robot):\n    await robot.wait(1)\n    {}\n"
CLASS = {
    "ada": DRIVES.format(50),
    "ben": DRIVES.format(200),
    "crash": FAILS.format("1 / (robot.random.random() < 0.5)"),
    "exit": FAILS.format("__import__('os')._exit(0)"),
    "loop": FAILS.format("while True: pass"),
    "meddle": "from animat_robot import motion\nmotion.Motion.update = None\n" + DRIVES.format(9),
    "random": DRIVES.format(100),  # It must not be taken for Python's module of that name.
    "stuck": FAILS.format("sum(range(10**12))"),
    "syntax": "x = (",
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("class").mkdir()
    for name, source in (CLASS | {"race": RACE}).items():
        Path(f"class/{name}.py").write_text(source)


def test_a_class_is_ranked_and_a_file_that_fails_or_hangs_spoils_no_other():
    options = "--task class --experimenter class/race.py --seeds 3 --csv t.csv --out marks"
    ended = animat("sim", *options.split())
    assert ended.returncode == 0, ended.stderr
    ranked = [line.split()[:2] for line in ended.stdout.splitlines()[3:6]]
    assert ranked == [["1", "ben.py"], ["2", "random.py"], ["3", "ada.py"]]
    with Path("t.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert list(rows[0]) == ["task", "seed", "trial", "far", "coin", "t", "error"]
    ada, ben = ([row for row in rows if row["task"] == name] for name in ("ada.py", "ben.py"))
    assert [(row["seed"], row["trial"]) for row in ada] == [(s, t) for s in "123" for t in "1234"]
    assert [row["coin"] for row in ada] == [row["coin"] for row in ben]
    why = {row["task"]: row["error"] for row in rows if row["error"]}
    assert set(why) == {"crash.py", "exit.py", "loop.py", "meddle.py", "stuck.py", "syntax.py"}
    for name in "crash.py", "loop.py", "stuck.py":
        assert why[name].startswith(f"{name}, line 3: ") and why[name] in ended.stdout
    crashes = [row for row in rows if row["task"] == "crash.py" and row["error"]]
    assert 0 < len(crashes) < 3 and any(r["task"] == "crash.py" and r["trial"] for r in rows)
    assert "stuck.py" in Path("marks/report.html").read_text()
    assert "ben.py" in Path("marks/curves-1.svg").read_text()


def test_from_python_each_seed_is_the_run_that_the_command_gives(capsys):
    tasks = ["class/ada.py", Path("class/ben.py")]
    results = lab.sim("...\n.S.", tasks, "class/race.py", seeds=2, first_seed=5, wheel_mm=50)
    Path("maze.txt").write_text("...\n.S.")
    options = "maze.txt --task class/ben.py --experimenter class/race.py --seed 6 --set wheel_mm=50"
    assert main(["sim", *options.split()]) == 0
    far = [row["far"] for row in results.rows if (row["task"], row["seed"]) == ("ben.py", 6)]
    assert " ".join(f"{each:.2f}" for each in far) in capsys.readouterr().out
    assert [(row["rank"], row["task"]) for row in results.summary] == [(1, "ben.py"), (2, "ada.py")]
    (axes,) = results.figure().axes
    assert len(axes.lines) == len(axes.collections) == 2 and axes.get_xlabel() == "trial"


@pytest.mark.parametrize(
    ("pause", "x_label"), [("1", "trial"), ("robot.random.random()", "seconds")]
)
def test_with_no_experimenter_the_curves_are_the_tasks_own_plots(pause, x_label):
    body = f"for n in range(999): robot.plot('n', n); robot.plot('t', 1); await robot.wait({pause})"
    Path("count.py").write_text(FAILS.format(body))
    results = lab.sim(task="count.py", seeds=3, seconds=20.5)
    assert [(row["n"], row["plot.t"]) for row in results.rows[:3]] == [(0, 1), (1, 1), (2, 1)]
    axes = results.figure().axes[0]
    assert (axes.get_xlabel(), axes.get_ylabel()) == (x_label, "n")


def test_our_own_tasks_have_learning_curves():
    moves = [row["moves"] for row in lab.sim("sutton", seeds=1, moves=200).rows]
    assert moves[0] > moves[-1] == 10
    assert lab.sim(task="train", seconds=400).summary[0]["last_quarter"] > 0.8


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--task class/ada.py --task class/ben.py --watch", "--watch is for one run"),
        ("--seeds 0", "The number of seeds"),
        ("--seeds 2 --kit giro", "Did you mean 'gyro'"),
        ("--seeds 2 --experimenter none.py", "no experimenter file"),
        ("--task class/ada.py --csv class/ada.py", "in use already"),
        ("--task class/syntax.py --seeds 2", "Every run failed"),
    ],
)
def test_a_mistake_gets_one_line(capsys, options, message):
    assert main(["sim", *options.split()]) == 1
    error = capsys.readouterr().err
    assert message in error and error.count("\n") == 1
