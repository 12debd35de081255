"""The stories, at full speed. The system test watches them in a browser."""

import pytest

from animat_desktop.demo import TAKEN_OVER, explorer, pavlov
from animat_robot.body import TICK_S
from support.rover import events


def play(story, seed):
    """The robot at the story's end, and the telemetry at each moment of an onlooker's time."""
    robot, seen, wall_s = story(seed), [], 0.0
    robot.begin_story()
    while "Your turn" not in robot.simulation.caption:
        robot.simulation.tick()
        wall_s += TICK_S / robot.speed_now
        seen.append((wall_s, robot.simulation.telemetry()))
        assert wall_s < 90
    return robot, seen


def values(seen, field, until_s=float("inf")):
    series = [telemetry[field] for wall_s, telemetry in seen if wall_s < until_s]
    series = [value for value in series if value is not None]
    return [now for before, now in zip([None, *series], series, strict=False) if now != before]


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_explorer_persists_rests_and_finds_the_other_door(seed):
    robot, seen = play(explorer, seed)
    periods = " ".join(values(seen, "period"))
    assert periods.startswith("exploring goal-directed")
    assert periods.count("goal-directed unvalenced goal-directed") == 1
    goals = [event["what"] for event in events(robot.simulation, "goal")]
    assert goals[:6] == ["set", "reached"] * 3
    assert len(set(values(seen, "cost", 30))) > 5
    assert len(set(values(seen, "vbp", 30))) > 1


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_pavlov_learns_then_unlearns(seed):
    _, seen = play(pavlov, seed)
    assert max(values(seen, "p_reward", 30)) > 0.7
    assert seen[-1][1]["p_reward"] < 0.4


@pytest.mark.parametrize(
    ("story", "order"),
    [
        (explorer, {"do": "goal", "place": "r5c0"}),
        (explorer, {"do": "sim.door", "door": "B", "shut": True}),
        (pavlov, {"do": "task", "name": "forage"}),
        (pavlov, {"do": "forget"}),
    ],
)
def test_a_viewers_change_ends_the_story(story, order):
    robot = story(1)
    robot.begin_story()
    simulation = robot.simulation
    simulation.run(1)
    if order["do"].startswith("sim."):
        robot.obey(order)
    else:
        simulation.order(**order, id="1")
    simulation.run(20)
    assert (robot.simulation.caption, events(simulation, "cue")) == (TAKEN_OVER, [])
    assert robot.simulation.speed <= 4


def test_a_story_waits_for_a_stopped_robot_and_outlasts_a_refused_order():
    def second_caption(*orders):
        robot = pavlov(1)
        robot.begin_story()
        robot.simulation.run(1)
        first = robot.simulation.caption
        for n, order in enumerate(orders):
            robot.simulation.order(order, id=n)
            robot.simulation.run(30 if order == "stop" else 0.1)
        assert robot.simulation.run(100, until=lambda: robot.simulation.caption != first)
        return robot.simulation.caption

    assert second_caption("stop", "outcome", "start") == second_caption()
