"""Small samples of tests/benchmarks/floor.py, and each way of losing one's place between walls."""

import shutil
from functools import partial
from itertools import product
from math import cos, radians
from pathlib import Path
from random import Random
from statistics import mean

import pytest

from animat.errors import AnimatError
from animat_desktop.maze import Maze, place
from animat_desktop.sim.simulation import Simulation
from animat_desktop.sim.world import Kit, Pose
from animat_robot.controller import Controller
from animat_robot.settings import Settings
from animat_robot.storage.settings_file import read_settings
from support.forager import Forager

BARE = Kit(reader=False)
CORRIDOR = "#G#\n#.#\n#.#\n#.#\n#.#\n#S#"


def shuttle(maze, seed, moves, kit=BARE, cell_mm=400, **options):
    maze = Maze.parse(maze) if maze else Maze.generate(6, 7, seed)
    robot = Forager(maze, seed, kit=kit, goal=place(maze.goal), cell_mm=cell_mm, **options)
    robot.drive(moves)
    return robot


def total(robots, field):
    return sum(robot.judge.report()[field] for robot in robots)


def test_in_cells_of_40_cm_it_keeps_its_place_at_5_s_a_move():
    robots = [shuttle(None, seed, 150) for seed in range(2000, 2006)]
    assert sum(robot.judge.right_moves for robot in robots) >= 0.99 * 900
    assert total(robots, "carries") <= 1 and total(robots, "robot_seconds") <= 5 * 900
    for robot in robots:
        assert len(robot.charted()) > 10 and len(robot.false_facts()) <= 1


def test_in_cells_of_30_cm_it_is_seldom_carried():
    robots = [shuttle(None, seed, 150, cell_mm=300) for seed in range(2000, 2010)]
    assert sum(robot.judge.right_moves >= 0.98 * 150 for robot in robots) >= 9
    assert total(robots, "carries") <= 15


@pytest.mark.parametrize("cell_mm", [400, 600])
def test_a_hall_longer_than_the_sonars_reach_is_like_any_other_maze(cell_mm):
    robot = shuttle("S..........G", 1, 50, cell_mm=cell_mm, room={"reach_mm": 1600})
    assert robot.judge.right_moves == 50 and robot.judge.goals and not robot.world.carries


@pytest.mark.parametrize("offset_mm", [-10, 35])
@pytest.mark.parametrize("walls", ["rough", "mirror"])
def test_it_learns_what_its_sonar_adds_and_how_far_its_turns_go(offset_mm, walls):
    room = {"near_offset_mm": offset_mm, "walls": walls, "turn_bias": 0.08}
    robots = [shuttle(None, seed, 80, room=room) for seed in range(2001, 2004)]
    poses = [robot.controller.runner.walker.floor.pose for robot in robots]
    assert mean(abs(pose.offset_mm - offset_mm) for pose in poses) < 8
    assert mean(abs(pose.turn_bias - 0.08) for pose in poses) < 0.02


def test_a_cell_too_small_to_turn_in_is_refused_with_a_size_that_will_do():
    with pytest.raises(AnimatError, match="at least 280; 340 is safer"):
        Controller(Settings(task="forage", cell_mm=250))
    with pytest.raises(AnimatError, match="at least 340"):
        Controller(Settings(task="forage", tail_mm=130, width_mm=160))
    Controller(Settings(task="forage", cell_mm=280))


@pytest.mark.parametrize(
    "build",
    [
        {"wheel_mm": 43.2, "track_mm": 128, "speed_mm_s": 60},
        {"speed_mm_s": 300, "heading": "s", "nose_mm": 100, "tail_mm": 130, "width_mm": 160},
    ],
)
def test_other_builds_work(build):
    robot = shuttle(None, 2002, 60, **build)
    assert robot.judge.right_moves == 60 and not robot.world.carries


def test_asking_for_telemetry_does_not_change_the_run():
    watched, alone = Forager("classroom"), Forager("classroom")
    watched.people[:], alone.people[:] = [watched.telemetry], []
    watched.run(60)
    alone.run(60)
    assert watched.world.pose == alone.world.pose


def test_stray_echoes_and_late_sensors_are_not_walls():
    robot = Forager("classroom", cell_mm=400, room={"stray_share": 0.1})
    robot.world.inject("sonar:late=0.15")
    robot.fetch(6)
    assert robot.judge.goals[-1][1] == 3 and not robot.world.carries and not robot.false_facts()


def begins_a_look_to_the_left(robot):
    command = robot.body.command
    return (
        command.left_dps < -400 < 400 < command.right_dps
        and abs(cos(robot.world.pose.heading)) > 0.97
    )


def test_it_survives_a_tail_that_catches_on_a_wall():
    """Where the wheels slip, it needs a hand half of the time, and one search in 20 misleads it."""
    unaided = misled = 0
    for jam, gyro, seed in product(("slips", "stalls"), (False, True), range(6)):
        room = {"jam": jam, "wall_friction": 0.9, "box_off_mm": 0, "ruler_mm": 0}
        robot = shuttle(CORRIDOR, seed, 52, Kit(reader=False, gyro=gyro), room=room)
        world = robot.world
        robot.until(partial(begins_a_look_to_the_left, robot))
        contacts, right = world.chassis.wall_contacts, cos(world.pose.heading)
        world.chassis.put(world.pose._replace(x=400 + 88 * right))  # Where its tail will swing.
        robot.drive(15)
        assert world.chassis.wall_contacts > contacts
        astray = robot.judge.moves - robot.judge.right_moves > 2  # A search may cross a cell.
        misled += astray or bool(robot.false_facts())
        unaided += not world.carries
    assert unaided >= 14 and misled <= 2


def test_a_stall_releases_the_motors_within_a_second():
    robot = shuttle(CORRIDOR, 1, 1, room={"jam": "stalls", "wall_friction": 2})
    robot.world.chassis.put(Pose(400 + 110, robot.world.pose.y, radians(20)))
    robot.until(lambda: robot.controller.reading.stalled, 10)
    robot.until(lambda: not (robot.body.command.left_dps or robot.body.command.right_dps), 0.5)


@pytest.mark.parametrize("seed", range(4))
def test_moved_in_secret_it_calls_for_help_and_takes_back_what_it_learned(seed):
    robot = Forager("sutton", seed, shut="A", cell_mm=400)
    robot.fetch(3)
    robot.come_home()
    before = robot.false_facts()
    robot.world.carry((1, 1), "N")
    robot.keeper = None
    robot.until_mode("lost")
    robot.run(3)
    assert "Put me on the start" in " ".join(robot.body.command.screen)
    assert robot.false_facts() <= before
    assert any("food" in outcome for _, _, outcome in robot.links())


def test_turned_in_secret_it_does_not_go_on_for_long_in_the_wrong_cells():
    wrong = 0
    for seed in range(2000, 2010):
        robot = shuttle(None, seed, 60, noise=0.5)
        world, judge = robot.world, robot.judge
        robot.until(lambda robot=robot: not robot.world.chassis.moving)
        world.chassis.put(world.pose._replace(heading=world.pose.heading + radians(90)))
        robot.run(600, lambda world=world: world.carries)
        wrong += judge.moves - judge.right_moves
    assert wrong <= 100


@pytest.mark.parametrize("floor", ["walls", "tape"])
@pytest.mark.parametrize("name", ["classroom", "tolman"])
def test_doors_that_move_again_and_again_bring_no_call_for_help(name, floor):
    robot = Forager(name, 2, floor=floor, cell_mm=400, noise=0.5)
    doors, rng = sorted(robot.maze.doors), Random(2)
    for _ in range(4):
        robot.run(200)
        robot.until(lambda: robot.world.cell == robot.world.start)
        for door in rng.sample(doors, 2):
            rng.choice((robot.maze.shut, robot.maze.open))(door)
    assert not robot.world.carries


def test_with_the_memory_of_another_maze_it_says_so_and_touches_no_more_walls():
    first = Forager("sutton", cell_mm=400)
    first.fetch(2)
    second = Forager("classroom", cell_mm=400, records=first.mind.records())
    second.fetch(3, 1800)
    assert [notice["text"][:35] for notice in second.seen("notice")] == [
        "This is not the maze that the robot"
    ]
    assert second.world.chassis.wall_contacts <= 1 and not second.world.carries


def test_the_memory_of_this_maze_brings_no_notice_though_a_door_has_moved():
    first = Forager("classroom", cell_mm=400)
    first.fetch(2)
    second = Forager("classroom", 2, cell_mm=400, shut="B", records=first.mind.records())
    second.fetch(2)
    assert not second.seen("notice") and not second.world.carries


def test_pauses_in_the_middle_of_moves_and_searches_do_no_harm():
    robot = Forager("sutton", cell_mm=400)
    robot.pause_after_each(ticks / 30 for ticks in range(7, 200, 3))
    assert robot.judge.right_moves == robot.judge.moves > 20 and not robot.world.carries


def test_it_stops_for_something_put_in_its_way_and_goes_on_when_that_has_gone():
    robot = shuttle(CORRIDOR, 1, 10)
    robot.until(lambda: not robot.world.chassis.moving)  # Or the run under way may be over.
    robot.until(lambda: robot.body.command.left_dps > 300 and robot.body.command.right_dps > 300)
    robot.world.obstacle(90, 2)
    robot.run(1.5)
    assert not robot.world.chassis.moving
    robot.drive(5)
    assert not robot.false_facts() and not robot.world.carries


def test_a_maze_built_by_the_first_manual_works_with_its_settings(tmp_path):
    shutil.copy(Path(__file__).parents[2] / "fixtures" / "robot-1.ini", tmp_path / "robot.ini")
    robot = Simulation(Maze.load("classroom"), read_settings(str(tmp_path)), 1)
    assert robot.settings.cell_mm == 300 and robot.settings.floor == "walls"
    assert robot.run(600, lambda: robot.telemetry().get("goals", 0) >= 3)
