"""Each recipe of docs/recipes.md, saved and run as the page says, does what the page says."""

import shlex
from dataclasses import replace
from pathlib import Path
from statistics import mean

import pytest

from animat_desktop import lab
from animat_desktop.cli import build_parser
from animat_desktop.commands.sim import setup_of
from animat_desktop.lab.tasks.run import Run
from animat_desktop.sim.experimenters.choice import experimenter_for
from animat_desktop.task_check import check_task
from support.pages import save_tasks
from support.rover import events

PAGE = Path(__file__).parents[2] / "docs" / "recipes.md"


@pytest.fixture(autouse=True)
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_tasks(PAGE, tmp_path)


@pytest.fixture(params=[1, 2])
def cook(request):
    """Gives the scene after the run, and each plotted line as (t, value)."""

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


def test_it_learns_to_avoid_walls():
    learned = 0
    for scene, _ in each_seed("walls.py", range(1, 7)):
        scene.run(600)
        late = [event for event in events(scene, "decision") if event["t"] > 300]
        right = [e["action"] == ("turn" if e["signs"] == ["near"] else "go") for e in late]
        assert mean(right) >= 0.9 and {e["reason"] for e in late} == {"route"}
        learned += {e["action"] for e in late} == {"go", "turn"}  # One may be wedged at a slant.
    assert learned >= 5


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


def each_seed(name, seeds):
    """The recipe's scene for each seed, with the experimenter that its command names."""
    assert len(check_task(Path(name)).splitlines()) < 20
    (command,) = (line for line in PAGE.read_text().splitlines() if f"--task {name}" in line)
    setup = replace(setup_of(build_parser("sim").parse_args(shlex.split(command)[1:])), task=name)
    for seed in seeds:
        scene = replace(setup, seed=seed).scene()
        scene.experimenter = experimenter_for(scene, setup.experimenter)
        yield scene, Run(scene, setup)


def test_it_learns_what_the_card_means_and_remembers_it_at_the_junction():
    correct = []
    for _, run in each_seed("cued.py", range(101, 107)):
        run.to_end()
        correct.append([trial["correct"] for trial in run.trials()])
    assert {len(trials) for trials in correct} == {40}
    assert mean(mean(trials[:8]) for trials in correct) < 0.7
    assert mean(mean(trials[-10:]) for trials in correct) >= 0.9


def test_the_food_that_it_was_carried_from_is_not_charted_on_the_start():
    ((scene, _),) = each_seed("cued.py", [1])
    rows = set()
    for _ in range(300):
        scene.run(1)
        rows.add((scene.controller.mind.store.notes.record("tag colour:green") or {}).get("row"))
    assert rows == {None, 0}


def test_it_learns_the_t_maze_and_that_the_old_arm_no_longer_pays():
    for scene, run in each_seed("reversal.py", range(101, 105)):
        run.to_end()
        sides = "".join(event["action"] for event in events(scene, "decision"))
        assert len(sides) == 20 and sides[4:11] == "W" * 7 and sides.endswith("EEE")
        assert scene.world.carries >= 20
        links = scene.controller.mind.agent.links()
        pays = {link["action"]: link["cm"] for link in links if link["outcome"] == "food"}
        assert pays["W"] < 0.5 < pays["E"]


def test_it_presses_the_lever_for_food_and_the_pressing_dies_out_when_the_food_stops():
    for scene, run in each_seed("skinner.py", range(101, 107)):
        run.to_end()
        presses = [e["t"] // 60 for e in events(scene, "decision") if e["action"] == "press"]
        assert presses.count(1) > 12 and scene.body.read().arm_deg > 20 * 360
        assert len([minute for minute in presses if minute >= 5]) <= 5


def laps_the_track(scene):
    trials = scene.experimenter.trials
    return scene.run(300, until=lambda: trials and trials[-1]["lap"] == 1)


def test_it_learns_to_follow_the_line_for_a_lap_within_five_minutes_and_chance_does_not():
    assert sum(laps_the_track(scene) for scene, _ in each_seed("line.py", range(101, 121))) >= 18
    guess = 'robot.random.choice(["left", "right"])'
    Path("line.py").write_text(Path("line.py").read_text().replace("agent.act()", guess))
    assert not any(laps_the_track(scene) for scene, _ in each_seed("line.py", range(101, 104)))


def worst_need(scene):
    scene.run(450)
    needs = []
    for _ in range(60):
        scene.run(3)
        needs += [scene.telemetry()[plot] for plot in ("plot.cheese", "plot.water")]
    return max(needs)


def test_the_pet_keeps_both_needs_low():
    worst = [worst_need(scene) for scene, _ in each_seed("pet.py", range(101, 109))]
    assert sum(need <= 15 for need in worst) >= 7  # A round takes 10 steps.


def test_the_fourth_lesson_marks_the_class():
    save_tasks(PAGE.with_name("lessons.md"), Path())
    reflex = "drive(5000, until=lambda: (robot.range_mm or 1000) < 300)"
    Path("reflex.py").write_text(Path("ours.py").read_text().replace("drive(5000)", reflex))
    Path("still.py").write_text("async def main(robot):\n    await robot.wait()\n")
    files = ["ours.py", "still.py", "bump.py", "reflex.py"]
    results = lab.sim(task=files, experimenter="mark.py", kit="touch", seeds=6)
    marks = {row["task"]: row for row in results.summary}
    assert set(list(marks)[:2]) == {"reflex.py", "bump.py"}
    first = [row["mark"] for row in results.rows if (row["task"], row["trial"]) == ("bump.py", 1)]
    assert marks["bump.py"]["last_quarter"] > mean(first) + 3


@pytest.mark.parametrize(("old", "new", "most_fear"), [("< 300", "< 1500", 0.5), ("-10", "-40", 1)])
def test_the_changes_that_the_fourth_lesson_asks_about(cook, old, new, most_fear):
    plain = len(events(cook("bump.py")[0], "outcome"))
    Path("bump.py").write_text(Path("bump.py").read_text().replace(old, new))
    scene, lines = cook("bump.py")
    assert lines["fear"][-1] < most_fear
    assert (len(events(scene, "outcome")) < plain) == (most_fear == 1)
