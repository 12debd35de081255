"""`animat maze --rover`: the simulated rover makes a schedule's moves."""

import json

import pytest

from animat import AnimatError
from animat_desktop.lab.grid.interface import plan_study
from animat_desktop.lab.grid.study import Condition
from support.programs import animat

MAZE = "S.B.G\n.###.\n..A..\n"
SCHEDULE = "explore 150\nphase open\ntrials 2\nphase shut\nshut B\ntrials 3\n"


def on_rover(maze, schedule, **settings):
    return plan_study(maze, schedule, {}, settings, "walls")


def test_the_rover_takes_the_short_way_and_then_goes_round_a_shut_door(tmp_path):
    (tmp_path / "maze.txt").write_text(MAZE)
    (tmp_path / "plan.txt").write_text(SCHEDULE)
    files = tmp_path / "maze.txt", tmp_path / "plan.txt"
    ran = animat("maze", *files, "--rover", "--seeds", 1, "--json")
    trials = json.loads(ran.stdout)["conditions"][0]["runs"][0]["trials"]
    assert [trial["outcome"] for trial in trials] == ["reached"] * 5
    assert (trials[1]["doors_passed"], trials[-1]["doors_passed"]) == ("B", "A")
    assert trials[2]["door_attempts"] > 0


def test_a_trial_may_start_anywhere_and_the_rover_knows_where():
    run = on_rover("...\n.#G\n", "explore 30\ntrials 4\n").run(Condition(), 1, traced=1000)
    assert [trial.outcome for trial in run.trials] == ["reached"] * 4
    assert all(each.signs == f"r{each.row}c{each.col}" for each in run.decisions)


@pytest.mark.parametrize("setting", [{"moves": "8"}, {"sense": "neighbours"}])
def test_what_no_rover_can_do_is_refused(setting):
    with pytest.raises(AnimatError, match="four moves"):
        on_rover(MAZE, SCHEDULE, **setting)
