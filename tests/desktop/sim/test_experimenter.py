"""An experimenter of one's own, run as `animat sim --experimenter` runs it."""

import json
import textwrap
from pathlib import Path

import pytest

from animat_desktop.cli import main
from support.programs import need

CARDS = """
for trial in range(6):
    arm = room.random.choice(["L", "R"])
    room.put("food", arm)
    await room.show("red" if arm == "L" else "blue")
    went = await room.reaches("L", "R", within=60)
    room.score(correct=went == arm, arm=arm, there=room.place == arm)
    await room.reaches("S", within=60)
"""
OBEYS = """
fed = 0
while True:
    await robot.wait(until=lambda: robot.cues)
    for side in "NNWW" if robot.cues == ["red"] else "NNEE":
        await robot.step(side)
    fed += robot.rewarded or await robot.wait(1, until=lambda: robot.rewarded)
    robot.plot("fed", fed)
    await robot.be_carried()
"""
STANDS = "await robot.wait()"


@pytest.fixture
def sim(tmp_path, monkeypatch, capsys):
    """Is given the bodies of the two functions. Gives the report, with the error if it failed."""
    monkeypatch.chdir(tmp_path)

    def run(task, experimenter, options=""):
        for name, given, body in ("mine", "robot", task), ("cards", "room", experimenter or "pass"):
            body = textwrap.indent(body.strip("\n"), "    ")
            Path(f"{name}.py").write_text(f"async def main({given}):\n{body}\n")
        options += " --experimenter cards.py" * bool(experimenter)
        failed = main(["sim", *options.split(), "--task", "mine.py", "--json"])
        out, error = capsys.readouterr()
        return json.loads(out or "{}") | ({"error": error} if failed else {})

    return run


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--kit none",
        "--kit colour --set cell_mm=400",
        "--kit reader,colour --set reader_faces=hand --set cell_mm=400",
        "--set floor=tape",
        "--kit home",
        "--brick --set floor=tape",
    ],
)
def test_the_robot_gets_each_card_and_the_food_with_any_kit_on_either_floor(sim, options):
    if "--brick" in options:
        need("python3.5")
    report = sim(OBEYS, CARDS, f"t-maze {options}")
    scores = report["scores"]
    assert scores["correct"] == scores["there"] == [1] * 6 and set(scores["arm"]) == {"L", "R"}
    assert report["plot.fed"] >= 4 and report["robot_seconds"] < 300  # A reader misses some passes.


def test_food_that_is_moved_is_gone_from_where_it_was(sim):
    wrong_way = OBEYS.replace('== ["red"]', '== ["blue"]')
    report = sim(wrong_way, CARDS, "t-maze")
    assert report["scores"]["correct"] == [0] * 6 and report["plot.fed"] == 0


def test_a_robot_that_walks_home_or_is_carried_at_once_misses_no_card_and_no_food(sim):
    walks = OBEYS.replace("await robot.be_carried()", "").replace("fed = 0", "fed = 0; home = {}")
    walks += '    for side in "EESS" if robot.place == "r0c0" else "WWSS":\n'
    walks += "        await robot.step(side)"
    carries = CARDS.replace('await room.reaches("S", within=60)', "room.carry()")
    for task, experimenter in (walks, CARDS), (OBEYS, carries):
        report = sim(task, experimenter, "t-maze --set floor=tape --kit colour")
        assert report["scores"]["correct"] == [1] * 6 and report["plot.fed"] >= 5


def test_it_sees_the_robots_action_and_rewards_it(sim):
    task = """
agent = robot.agent(["sit", "beg"])
while True:
    await robot.wait(until=lambda: robot.cues)
    agent.sense(robot.cues)
    agent.set_goal("food")
    agent.act()
    agent.sense(["food" if await robot.wait(2, until=lambda: robot.rewarded) else "nothing"])
"""
    experimenter = """
for trial in range(12):
    await room.show("bell")
    await room.wait(1)
    if room.action == "beg":
        room.reward()
    room.score(begged=room.action == "beg")
    await room.wait(3)
"""
    for kit in "reader", "colour", "none":
        assert sim(task, experimenter, f"--kit {kit}")["scores"]["begged"][-6:] == [1] * 6


def test_a_cue_that_no_sensor_could_read_is_in_view_for_a_moment_all_the_same(sim):
    task = "await robot.wait(until=lambda: robot.tags)\nrobot.plot(robot.tags[0], 1)\n"
    task += "await robot.wait(1)\nrobot.plot('later', len(robot.tags))"
    report = sim(task, 'await room.show("red")\nawait room.wait(2)', "--kit none")
    assert (report["plot.red"], report["plot.later"]) == (1, 0)


def test_it_shuts_and_opens_a_door(sim):
    task = 'await robot.step("E")\nwhile not await robot.step("E"):\n    pass\nawait robot.wait()'
    experimenter = """
room.shut("B")
room.score(went=await room.reaches("B", within=40))
room.open("b")
room.score(went=await room.reaches("r0c2", within=40), at=room.place)
"""
    scores = sim(task, experimenter, "classroom")["scores"]
    assert scores == {"went": [None, "r0c2"], "at": [None, "r0c2"]}


def test_the_trials_go_on_without_a_task_that_has_finished(sim):
    report = sim(OBEYS.replace("while True", "for _ in range(2)"), CARDS, "t-maze")
    assert report["scores"]["correct"] == [1, 1, 0, 0, 0, 0]


def test_a_wait_that_never_ends_is_told(sim):
    report = sim(STANDS, 'await room.reaches("L")', "t-maze")
    assert "cards.py has scored nothing" in report["stopped_early"]


@pytest.mark.parametrize(
    ("slip", "cure"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ('room.show("red")', "without await"),
        ('room.score(correct=room.reaches("L") == "L")', "without await"),
        ('went = room.reaches("L"); await room.wait(1)', "without await"),
        ('await room.put("food", "L")', "needs no await"),
        ('room.putt("food", "L")', "Did you mean 'put'"),
        ('room.put("food", "X")', "Unknown place 'X'"),
        ('room.carry("r2c0")', "Unknown place 'r2c0'"),
        ('room.shut("L")', "Unknown door"),
        ("room.score(True)", "room.score(correct=True)"),
        ("room.score(seed=1)", "Each row has seed"),
        ("room.score(x=[1])", "must be a number"),
        ("await room.wait(until=room.t > 3)", "Give a function"),
        ("await room.reaches()", "Say where"),
        ("x = (", "SyntaxError"),
        ("import asyncio; await asyncio.sleep(0)", "room.wait"),
        ("import time; time.sleep(1)", "room.wait"),
    ],
)
def test_a_mistake_is_told_with_its_line_and_its_cure(sim, slip, cure):
    error = sim(STANDS, f"await room.wait(1)\n{slip}", "t-maze")["error"]
    assert error.startswith("animat: cards.py, line 3: ") and cure in error


def test_a_task_that_waits_for_a_cue_with_nobody_there_says_so(sim):
    assert any("--experimenter" in notice for notice in sim(OBEYS, None, "t-maze")["notices"])
    assert sim(STANDS, None)["notices"] == []


PLACES = "F.A.W.B\nS######\ntags: F\ncards: A=red\nfood: W=water B=Cheese\n"
READS = """
for side in "NEEEEEE":
    await robot.step(side)
    for name in robot.tags:
        robot.plot(name, robot.rewarded)
"""


@pytest.mark.parametrize("options", ["", "--set floor=tape", "--kit colour --set floor=tape"])
def test_a_task_reads_the_tags_cards_and_foods_of_a_maze_by_their_names(sim, options):
    Path("maze.txt").write_text(PLACES)
    report = sim(READS, None, f"maze.txt {options} --noise 0")
    read = {name[5:]: value for name, value in report.items() if name.startswith("plot.")}
    tag = {} if "colour" in options else {"F": 0}
    assert read == tag | {"red": 0, "water": 1, "Cheese": 1}


def test_a_function_of_the_files_own_is_run_to_its_end_or_cut_short(sim):
    experimenter = """
async def trial(seconds):
    await room.wait(seconds)
    return "done"
room.score(result=await room.do(trial(1)))
room.score(result=await room.do(trial(1), until=lambda: room.t >= 3))
room.score(result=await room.do(trial(60), until=lambda: room.t >= 3))
"""
    report = sim(STANDS, experimenter)
    assert report["scores"] == {"result": ["done", "done", None]} and report["robot_seconds"] < 4
