import pytest

from animat import AnimatError
from animat_desktop.demo.maze_story import explorer
from animat_desktop.lab.conditioning import robot_trials
from animat_desktop.sim.live import LiveRobot
from support.rover import chance, events, rover


def test_a_wall_cannot_be_built_on_the_robot():
    robot = explorer(1)
    robot.obey({"do": "sim.carry", "row": 4, "col": 4})
    with pytest.raises(AnimatError, match="in the way"):
        robot.obey({"do": "sim.wall", "row": 4, "col": 4, "wall": True})
    robot.obey({"do": "sim.wall", "row": 4, "col": 5, "wall": True})
    assert robot.simulation.world.maze.grid()[4] == ".....#..."


@pytest.mark.parametrize(
    "order",
    [
        {"do": "sim.wall", "row": 40, "col": 0},
        {"do": "sim.carry", "row": 3, "col": 3},
        {"do": "sim.door", "door": "Q"},
        {"do": "sim.speed", "speed": float("nan")},
        {"do": "sim.show", "tag": "A"},
        {"do": "sim.truth"},
    ],
)
def test_an_order_that_the_world_cannot_follow_is_refused(order):
    with pytest.raises(AnimatError):
        explorer(1).obey(order)


@pytest.mark.parametrize("gap_s", [0, 0.3, 0.6, 1, 1.5, 2.5])
def test_an_obstacle_asked_for_straight_after_a_tag_is_paired_with_it(gap_s):
    for seed in range(6):
        simulation, _ = rover(seed=seed, stay=True)
        robot = LiveRobot(simulation, "")
        robot.obey({"do": "sim.show", "tag": "A"})
        simulation.run(gap_s)
        robot.obey({"do": "sim.obstacle"})
        simulation.run(10)
        assert chance(simulation, "A") > 0


def taught(text, **settings):
    """A robot with this protocol, which the simulated person gives."""
    simulation, _ = rover(stay=True, **settings)
    robot = LiveRobot(simulation, teacher="person")
    simulation.order("protocol", trials=robot_trials(text))
    return robot, simulation


def trials_given(simulation):
    assert simulation.run(200, until=lambda: events(simulation, "prompt")[-1]["number"] is None)
    return [
        ([cue for cue, _ in trial["cues"]], trial["outcome_at"] is not None, trial["accidental"])
        for trial in events(simulation, "trial")
    ]


@pytest.mark.parametrize("at_s", [1, 2.2, 3, 5, 6])
def test_the_person_goes_on_after_a_pause_at_any_point_of_a_trial(at_s):
    _, simulation = taught("A+ | B-")
    simulation.run(at_s)
    simulation.order("pause")
    simulation.run(20)
    simulation.order("start")
    assert trials_given(simulation) == [(["A"], True, []), (["B"], False, [])]


@pytest.mark.parametrize("at_s", [1, 2.2, 3, 5])
def test_a_skipped_trial_does_not_spill_into_the_next(at_s):
    _, simulation = taught("A+ | B-")
    simulation.run(at_s)
    simulation.order("next")
    assert trials_given(simulation)[1:] == [(["B"], False, [])]


def test_the_person_does_not_show_a_tag_that_has_been_renamed():
    robot, simulation = taught("A+ | A-")
    assert simulation.run(30, until=lambda: events(simulation, "trial"))
    simulation.order("name_tag", tag=robot.presenter.tag("A"), name="Z")
    assert trials_given(simulation)[1] == (["A"], False, [])


def test_the_person_gives_way_to_a_user_who_gives_a_cue():
    robot, simulation = taught("3A+")
    simulation.run(0.5)
    simulation.order("cue", name="A", id="1")
    simulation.run(60)
    assert (robot.teacher, len(events(simulation, "cue"))) == ("you", 1)
