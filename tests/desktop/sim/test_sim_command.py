import json
import os
import signal
import subprocess
import sys

import pytest

from animat_desktop.cli import main
from animat_desktop.memory_lock import locked_memory
from animat_desktop.sim.judge import Judge
from animat_robot.controller import Controller
from animat_robot.settings import Settings
from animat_robot.storage.memory_store import MemoryStore
from support.programs import need


@pytest.fixture
def sim(capsys):
    def run(*arguments):
        assert main(["sim", *map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_it_shuttles_in_a_maze_file_and_one_seed_gives_one_report(sim, tmp_path):
    maze = tmp_path / "my maze.txt"
    maze.write_bytes("\ufeffs.#g\r\n....\r\n".encode())
    options = maze, "--moves", 40, "--set", "cell_mm=400"
    report = sim(*options, "--task", "forage", "--seed", 3)
    assert report["moves"] == 40 and report["goals"] >= 3
    assert report["right_cell_share"] == 1 and report["wall_contacts"] == report["carries"] == 0
    assert report["last_route"] == report["shortest_route"] == 5
    assert 80 < report["robot_seconds"] < 240
    assert sim(*options, "--seed", 3) == report != sim(*options)


@pytest.mark.parametrize(
    "options",
    [
        "--kit none",
        "--kit colour",
        "--kit reader,gyro,touch --floor-tags",
        "--noise 0",
        "--kit home",
    ],
)
def test_every_kit_finds_the_goal(sim, options):
    assert sim("classroom", "--moves", 50, *options.split())["goals"] >= 4


@pytest.mark.parametrize(
    ("maze", "goal", "route"), [("t-maze", "r0c0", 4), ("classroom", "R2C0", 2)]
)
def test_a_cell_that_is_set_as_the_goal_is_scored_in_place_of_g(sim, maze, goal, route):
    report = sim(maze, "--moves", 40, "--set", "floor=tape", "--set", f"goal={goal}")
    assert report["goals"] >= 3 and report["last_route"] == report["shortest_route"] == route


def test_a_saved_mind_goes_straight_to_the_goal(sim, tmp_path):
    memory = tmp_path / "rover.animat"
    naive = sim("sutton", "--moves", 90, "--memory", memory)
    taught = sim("sutton", "--moves", 10, "--seed", 2, "--memory", memory)
    assert taught["last_route"] == 10 and taught["robot_seconds"] < naive["first_goal_seconds"]
    assert MemoryStore(memory).load()["n:cell r3c3"] == "wall"


def test_a_saved_mind_brings_its_name_for_the_start_to_a_robot_that_has_none(sim, tmp_path):
    sim("sutton", "--moves", 5, "--memory", tmp_path / "rover.animat")
    records = MemoryStore(tmp_path / "rover.animat").load()
    for settings, place in ({}, "r5c3"), ({"start": "r4c0"}, "r4c0"):
        robot = Controller(Settings(task="forage", **settings), records=records)
        assert robot.telemetry()["place"] == place


def test_a_maze_with_no_goal_is_explored_and_a_robot_shut_in_ends_the_run(sim, tmp_path):
    (tmp_path / "room").write_text("S.\n..")
    (tmp_path / "box").write_text("S#G")
    assert sim(tmp_path / "room", "--moves", 5)["moves"] == 5
    report = sim(tmp_path / "box")
    assert report["moves"] == 0 and "no move" in report["stopped_early"]


def test_condition_and_train_report_what_each_cue_predicts(sim):
    rise_and_fall = sim("--task", "condition", "--seconds", 200)["predictions"]["A -> obstacle"]
    assert rise_and_fall[0] < 0.5 < max(rise_and_fall) > rise_and_fall[-1]
    assert sim("--task", "train", "--seconds", 300)["predictions"]["B: come -> food"][-1] > 0.5


def test_without_ev3dev2_the_virtual_brick_says_how_to_get_it():
    need("python3.5")
    code = "import sys; sys.modules['ev3dev2'] = None; from animat_desktop.cli import main; main()"
    command = [sys.executable, "-c", code, "sim", "classroom", "--brick"]
    (line,) = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    assert "pip install python-ev3dev2" in line


def test_the_bundle_forages_on_the_virtual_brick_and_its_memory_is_kept(sim, tmp_path):
    need("python3.5")
    memory = tmp_path / "rover.animat"
    report = sim("classroom", "--brick", "--moves", 25, "--memory", memory)
    assert report["right_cell_share"] == 1 and report["goals"] >= 1
    assert "n:food r0c3" in MemoryStore(memory).load()


@pytest.mark.parametrize("reader", ["rdm6300", "keyboard"])
def test_the_virtual_brick_carries_the_reader_that_is_named(sim, reader):
    need("python3.5")
    options = "--brick", "--set", f"reader={reader}"
    report = sim("--task", "condition", "--seconds", 50, *options)
    assert report["predictions"]["A -> obstacle"][-1] > 0.5
    assert sim("classroom", "--moves", 12, *options)["goals"] >= 1


def test_the_room_can_be_set_and_shown_and_a_part_made_to_fail(sim, capsys):
    room = sim("--show-room", "--room", "Walls=Rough", "--room", "backlash_deg=7,5")
    assert (room["walls"], room["backlash_deg"]) == ("rough", 7.5)
    assert main(["sim", "classroom", "--seconds", "20", "--fault", "left:unplugged@10"]) == 1
    assert "halted. Lost the left motor" in capsys.readouterr().err


@pytest.mark.parametrize("kit", ["colour"])
def test_the_lessons_can_be_rehearsed_with_cards(sim, kit):
    for task in "condition", "train":
        report = sim("--task", task, "--kit", kit, "--seconds", 250)
        assert max(max(chances) for chances in report["predictions"].values()) > 0.5


def test_a_memory_replaces_no_maze_and_serves_one_run_at_a_time(tmp_path, capsys):
    maze, memory = tmp_path / "my.txt", tmp_path / "rover.animat"
    maze.write_text("S.G")
    assert main(["sim", str(maze), "--memory", str(maze)]) == 1 and maze.read_text() == "S.G"
    with locked_memory(memory):
        assert main(["sim", str(maze), "--memory", str(memory)]) == 1
    assert "Another animat" in capsys.readouterr().err and not memory.exists()


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_saves_the_memory(tmp_path, monkeypatch, ending):
    def watch(judge):
        if judge._world.t > 60:
            os.kill(os.getpid(), ending)

    monkeypatch.setattr(Judge, "watch", watch)
    assert main(["sim", "classroom", "--memory", str(tmp_path / "rover.animat")]) == 130
    assert len(MemoryStore(tmp_path / "rover.animat").load()) > 10


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("suton", "Did you mean 'sutton'"),
        ("--moves 0", "--moves must be from 1"),
        ("--noise 6", "--noise must be from 0"),
        ("--kit giro", "Did you mean 'gyro'"),
        ("--kit home --set floor=walls", "needs the ultrasonic sensor"),
        ("--kit none --floor-tags", "Add reader"),
        ("--room wall=mirror", "Did you mean 'walls'"),
        ("--room wild_share=2", "from 0 to 1"),
        ("--fault gyro:stuck", "no gyro"),
        ("--fault sonar:silnt", "Did you mean 'silent'"),
        ("--fault sonar:silent=60", "write @60"),
        ("--fault sonar", "PART:KIND"),
        ("--set broker=127.0.0.1", "nothing to a broker"),
        ("--task train --moves 5", "--seconds"),
        ("--set speed", "NAME=VALUE"),
        ("--set expectancy.rest_step=3", "Did you mean 'rest_steps'"),
        ("--memory no/such/folder.animat", "no folder"),
    ],
)
def test_a_mistake_gets_one_line(capsys, options, message):
    assert main(["sim", *options.split()]) == 1
    error = capsys.readouterr().err
    assert message in error and error.count("\n") == 1
