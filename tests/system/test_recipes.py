"""Each recipe of docs/recipes.md, saved and run as the page says, does what the page says."""

import shlex
from dataclasses import replace
from pathlib import Path

import pytest

from animat_desktop.cli import build_parser
from animat_desktop.commands.sim import setup_of
from animat_desktop.sim.experimenters.choice import experimenter_for
from animat_desktop.task_check import check_task
from support.pages import save_tasks
from support.rover import events

PAGE = Path(__file__).parents[2] / "docs" / "recipes.md"


@pytest.fixture(params=[1, 2])
def cook(tmp_path, monkeypatch, request):
    """Gives the scene after the run, and each plotted line as (t, value)."""
    monkeypatch.chdir(tmp_path)
    save_tasks(PAGE, tmp_path)

    def run(name, options=""):
        assert len(check_task(Path(name)).splitlines()) <= 25
        (command,) = (line for line in PAGE.read_text().splitlines() if f"--task {name}" in line)
        args = build_parser("sim").parse_args(
            shlex.split(f"{command} {options} --seed {request.param}")[1:]
        )
        scene = replace(setup_of(args), task=name).scene()
        scene.experimenter = experimenter_for(scene)
        lines = {}
        for _ in range(round(args.seconds)):
            scene.run(1)
            for field, value in scene.telemetry().items():
                lines.setdefault(field.removeprefix("plot."), []).append(value)
        assert scene.telemetry()["fault"] is None
        return scene, lines

    return run


def test_it_learns_to_avoid_walls(cook):
    scene, _ = cook("walls.py")
    late = [event for event in events(scene, "decision") if event["t"] > 300]
    for sign, action in (("near", "turn"), ("clear", "go")):
        actions = [event["action"] for event in late if event["signs"] == [sign]]
        assert actions.count(action) >= 0.9 * len(actions) > 0


def test_the_new_trick_is_tried(cook):
    scene, lines = cook("bow.py")
    assert "bow" in lines["mode"] and len(events(scene, "decision")[-1]["chances"]) == 6


@pytest.mark.parametrize("kit", ["touch", "home"])
def test_it_turns_before_the_bump_once_it_has_been_punished(cook, kit):
    if kit == "home":  # As the fourth lesson says.
        sonar, infrared = "(robot.range_mm or 1000) < 300", "robot.proximity < 40"
        Path("bump.py").write_text(Path("bump.py").read_text().replace(sonar, infrared))
    scene, lines = cook("bump.py", f"--kit {kit}")
    bumps = [event["t"] for event in events(scene, "outcome")]
    late = [t for t in bumps if t > 300]
    assert bumps[2] < 60 and lines["fear"][-1] > 0.5
    assert 0 < len(late) < 0.3 * len([cue for cue in events(scene, "cue") if cue["t"] > 300])


def test_it_learns_the_t_maze_and_its_reversal(cook):
    scene, _ = cook("reversal.py")
    sides = "".join(event["action"] for event in events(scene, "decision"))
    assert len(sides) == 20 and sides[4:11] == "W" * 7 and sides.endswith("EEE")
    assert scene.world.carries >= 20


def test_it_presses_the_lever_for_food_and_gives_up_when_the_food_stops(cook):
    scene, _ = cook("skinner.py")
    decisions = events(scene, "decision")
    assert {event["action"] for event in decisions if 40 < event["t"] < 120} == {"press"}
    assert scene.body.read().arm_deg > 10 * 360
    assert events(scene, "goal")[-1]["why"] == "gave up"


@pytest.mark.parametrize(("old", "new", "most_fear"), [("< 300", "< 1500", 0.5), ("-10", "-40", 1)])
def test_the_changes_that_the_fourth_lesson_asks_about(cook, old, new, most_fear):
    plain = len(events(cook("bump.py")[0], "outcome"))
    Path("bump.py").write_text(Path("bump.py").read_text().replace(old, new))
    scene, lines = cook("bump.py")
    assert lines["fear"][-1] < most_fear
    assert (len(events(scene, "outcome")) < plain) == (most_fear == 1)
