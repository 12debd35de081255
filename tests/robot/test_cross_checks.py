"""A part that lies is named. The robot goes on without it, or halts if it cannot."""

import pytest

from animat_desktop.maze import Maze
from animat_desktop.sim.simulation import Simulation
from animat_desktop.sim.world import Kit
from animat_robot.body import Reading
from animat_robot.controller import Controller
from animat_robot.settings import Settings
from support.forager import Forager

FULL = Kit(gyro=True, touch=True, colour=True)


def said(robot, kind):
    return " ".join(event["text"] for event in robot.events if event["kind"] == kind)


def forage(fault=None, seed=1, kit=FULL, seconds=300):
    robot = Forager("classroom", seed, kit=kit, cell_mm=400)
    if fault:
        robot.world.inject(fault)
    robot.run(seconds)
    return robot


@pytest.mark.parametrize("seed", range(5))
def test_parts_that_work_are_not_accused(seed):
    robot = forage(seed=seed)
    assert not said(robot, "notice") and not said(robot, "fault")


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("gyro:stuck", "gyro does not turn"),
        ("gyro:stuck@60", "gyro does not turn"),
        ("gyro:inverted", "gyro is upside down"),
        ("gyro:drifting", "gyro drifts"),
        ("gyro:unplugged@30", "Lost the gyro"),
        ("touch:stuck", "touch sensor is stuck"),
        ("touch:stuck@61", "touch sensor is stuck"),
    ],
)
def test_it_goes_on_as_well_without_an_optional_part_that_fails(fault, words):
    robot, without = forage(fault), forage(kit=Kit())
    assert words in said(robot, "notice") and not said(robot, "fault")
    assert robot.judge.right_moves == robot.judge.moves >= 0.9 * without.judge.moves
    assert not robot.world.carries and not robot.false_facts()


def test_a_gyro_shows_that_the_motors_are_swapped():
    assert "motors are swapped" in said(forage("motors:swapped", seconds=30), "notice")


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("left:stalled@40", "left motor does not turn"),
        ("sonar:stuck@60", "ultrasonic sensor reads the same"),
        ("reader:unplugged@90", "Lost the tag reader"),  # Or it would learn that the food has gone.
    ],
)
def test_it_halts_for_a_part_that_it_needs(fault, words):
    robot = forage(fault)
    assert words in said(robot, "fault") and robot.controller.state == "halted"
    assert not robot.world.chassis.moving


@pytest.mark.parametrize("stuck_at", range(50, 75, 4))
def test_a_stuck_sonar_teaches_nothing_and_the_robot_goes_on_when_it_works_again(stuck_at):
    robot = forage(f"sonar:stuck@{stuck_at}-150", seconds=300)
    assert robot.judge.goals[-1][0] > 200 and not robot.false_facts()


@pytest.mark.parametrize(
    ("fault", "words"),
    [("sonar:silent@60", "ultrasonic sensor hears nothing"), ("right:slipping@40", "its wheels")],
)
def test_when_a_part_makes_it_lose_its_place_it_names_the_part(fault, words):
    assert words in said(forage(fault), "notice")


@pytest.mark.parametrize("misread_from", range(9))
def test_a_blue_card_that_reads_green_for_a_moment_is_one_blue_cue(misread_from):
    controller = Controller(Settings(task="condition", stay=True))
    for tick in range(40):
        colour = "green" if misread_from <= tick - 10 < misread_from + 2 else "blue"
        tags = ["colour:" + colour] if 10 <= tick < 20 else []
        controller.step(Reading(t=tick / 10, left_deg=0, right_deg=0, tags=tags))
    events = controller.take_events()
    assert [event["cue"] for event in events if event["kind"] == "cue"] == ["blue"]
    assert not [event for event in events if event["kind"] == "outcome"]


def test_a_trial_in_which_the_reader_is_lost_is_not_scored():
    robot = Simulation(Maze.parse("S"), Settings(task="condition", stay=True), 1, noise=0)
    robot.world.obstacle(2000, 100)
    robot.world.inject("reader:unplugged@3")
    robot.run(1)
    robot.order("cue", name="A")
    robot.run(10)
    assert "tag reader" in said(robot, "notice") and robot.controller.state == "running"
    assert not [event for event in robot.events if event["kind"] == "settled"]
