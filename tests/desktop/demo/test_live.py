import base64

import pytest

from animat import AnimatError
from animat_desktop.demo import explorer
from animat_desktop.lab.conditioning import robot_trials
from animat_desktop.maze import open_floor
from animat_desktop.sim.live import LiveRobot
from animat_desktop.sim.simulation import Simulation
from animat_desktop.sim.world import Kit
from animat_robot.settings import Settings
from support.forager import Forager
from support.rover import answer, chance, events, rover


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
    _, simulation = taught("A+ | A-")
    assert simulation.run(30, until=lambda: events(simulation, "trial"))
    simulation.order("name_tag", tag=simulation.in_hand("A"), name="Z")
    assert trials_given(simulation)[1] == (["A"], False, [])


def test_the_person_gives_way_to_a_user_who_gives_a_cue():
    robot, simulation = taught("3A+")
    simulation.run(0.5)
    simulation.order("cue", name="A", id="1")
    simulation.run(60)
    assert (robot.teacher, len(events(simulation, "cue"))) == ("you", 1)


@pytest.mark.parametrize("at_s", [0.5, 2, 2.1, 2.2, 2.3, 2.4, 2.5, 5, 10.2])
def test_a_waiting_name_goes_to_the_tag_that_the_user_shows(at_s):
    simulation, _ = rover(stay=True)
    robot = LiveRobot(simulation, teacher="person")
    simulation.run(at_s)
    answer(simulation, "name_tag", name="bell")
    simulation.run(30)
    assert simulation.telemetry()["naming"] == "bell"
    for tag in ("B", "bell"):
        robot.obey({"do": "sim.show", "tag": tag})
        simulation.run(5)
    assert events(simulation, "cue")[-1]["cue"] == "bell"
    assert set(simulation.tag_names().values()) <= {"A", "bell"}


def test_the_person_names_no_card():
    kit = Kit(reader=False, colour=True)
    simulation = Simulation(open_floor(), Settings(stay=True), kit=kit)
    simulation.order("name_tag", tag="colour:red", name="bell")
    simulation.tick()
    robot = LiveRobot(simulation, teacher="person")
    simulation.run(30)
    assert {event["cue"] for event in events(simulation, "cue")} == {"bell"}
    simulation.order("protocol", trials=robot_trials("2A+"))
    assert trials_given(simulation) == [(["A"], True, [])] * 2
    assert (robot.teacher, simulation.tag_names()) == ("person", {"colour:red": "bell"})


def test_an_obstacle_is_told_as_the_board_or_a_wall():
    simulation, _ = rover(side=3)
    robot = LiveRobot(simulation)
    robot.obey({"do": "sim.obstacle"})
    simulation.run(300)
    board, *others = (event["cause"] for event in events(simulation, "outcome"))
    assert (board, set(others)) == ("the board", {"a wall"})


def test_the_goal_of_a_kit_that_senses_no_food_follows_the_food():
    simulation = Forager("S.G ...", goal="r0c2", kit=Kit(reader=False))
    robot = LiveRobot(simulation)

    def next_goal_reached():
        simulation.events.clear()
        simulation.until(lambda: simulation.seen("goal", what="reached"))
        return simulation.world.cell

    simulation.tick()
    robot.obey({"do": "sim.tag", "row": 0, "col": 2, "tag": None})
    robot.obey({"do": "sim.tag", "row": 1, "col": 2, "tag": "food"})
    assert next_goal_reached() == (1, 2)
    robot.obey({"do": "sim.maze", "data": base64.b64encode(b"S\nG").decode()})
    assert next_goal_reached() == (1, 0) and not simulation.seen("notice")


def test_a_robot_that_is_carried_to_the_start_in_mid_turn_faces_ahead_when_it_is_told():
    robot = explorer(1)
    world, chassis = robot.simulation.world, robot.simulation.world.chassis
    assert robot.simulation.run(60, until=lambda: chassis.left.dps > 100 < -chassis.right.dps)
    robot.obey({"do": "sim.carry"})
    put = world.pose
    robot.simulation.tick()
    assert world.pose == put
