"""Small samples of tests/benchmarks/floor.py, and each way of losing one's place."""

from math import radians
from statistics import mean

import pytest
from pytest import approx

from animat_desktop.maze import Maze, place
from animat_desktop.sim.chassis import Pose
from animat_desktop.sim.world import Kit
from animat_robot.navigation.chart import cell_named
from support.forager import Forager

BARE = Kit(reader=False)
CORRIDOR = "#G#\n#.#\n#.#\n#.#\n#S#"


def shuttle(seed, moves, kit=BARE, **options):
    maze = Maze.generate(6, 7, seed)
    robot = Forager(maze, seed, kit=kit, goal=place(maze.goal), **options)
    robot.drive(moves)
    return robot


def test_wheels_and_sonar_keep_the_cell_and_chart_the_maze():
    robots = [shuttle(seed, 150) for seed in range(2000, 2004)]
    assert mean(robot.judge.report()["right_cell_share"] for robot in robots) >= 0.99
    assert sum(robot.world.chassis.wall_contacts for robot in robots) <= 3
    for robot in robots:
        charted = robot.charted()
        wrong = [n for n in charted if robot.maze.is_free(cell_named(n)) != (charted[n] == "free")]
        assert len(charted) > 25 and len(wrong) <= 1


def test_asking_for_telemetry_does_not_change_the_run():
    watched, alone = Forager("classroom"), Forager("classroom")
    watched.people[:], alone.people[:] = [watched.telemetry], []
    watched.run(60)
    alone.run(60)
    assert watched.world.pose == alone.world.pose


def test_with_a_gyro_it_needs_fewer_looks():
    assert shuttle(2000, 100, Kit(reader=False, gyro=True)).world.t < shuttle(2000, 100).world.t


@pytest.mark.parametrize("cone_deg", [10, 22])
def test_a_sonar_with_another_cone_serves_too(cone_deg):
    robot = Forager("classroom")
    robot.world.half_cone = radians(cone_deg)
    robot.drive(80)
    assert robot.judge.right_moves >= 79 and robot.world.carries == 0


@pytest.mark.parametrize(
    "build",
    [
        {"wheel_mm": 43.2, "track_mm": 128, "reader_ahead_mm": 60, "speed_mm_s": 60},
        {"cell_mm": 450, "speed_mm_s": 300, "heading": "s", "reader_ahead_mm": -40},
    ],
)
def test_other_builds_and_floors_work(build):
    robot = Forager("classroom", **build)
    robot.fetch(4)
    assert robot.judge.right_moves == robot.judge.moves and robot.telemetry()["goals"] == 4


def test_stray_echoes_are_not_walls():
    robot = Forager("classroom")
    robot.world.stray_echoes = 0.1
    robot.fetch(6)
    assert robot.judge.goals[-1][1] == 3 and robot.world.carries == 0


def jam_in_the_third_cell(robot):
    robot.fetch(2)
    robot.come_home()
    robot.until(lambda: robot.world.pose.x > 560)
    robot.world.chassis.put(robot.world.pose._replace(y=-38))
    robot.until_mode("finding itself", 30)


@pytest.mark.parametrize("grips", [False, True])
def test_after_a_jam_it_knows_it_is_unsure_learns_nothing_and_finds_itself(grips):
    found = 0
    for seed in range(6):
        robot = Forager("S..#\n##.#\n##G#", seed, heading="e")
        robot.world.chassis.grips = grips
        jam_in_the_third_cell(robot)
        learned = robot.mind.records()
        assert robot.telemetry()["sure"] == 0
        robot.run(10)
        assert robot.mind.records() == learned
        robot.fetch(2)
        assert robot.judge.right_moves >= robot.judge.moves - 1
        found += robot.world.carries == 0
    assert found >= 3


def test_a_stall_releases_the_motors_at_once():
    robot = Forager(CORRIDOR)
    robot.world.chassis.grips = True
    robot.drive(1)
    robot.world.chassis.put(Pose(368, robot.world.pose.y, radians(5)))
    robot.until(lambda: robot.world.stalled, 10)
    robot.tick()
    assert robot.body.command.left_dps == robot.body.command.right_dps == 0
    assert robot.world.chassis.wanted_dps == (0, 0)


def test_wheels_that_do_not_turn_are_given_a_time_limit():
    robot = Forager(CORRIDOR)
    robot.drive(1)
    robot.world.set_wheels(0, 0)
    robot.world.set_wheels = lambda *speeds: None
    robot.keeper = None
    robot.until_mode("finding itself", 8)
    robot.until_mode("lost")
    assert robot.body.command.left_dps == robot.body.command.right_dps == 0


def test_moved_in_secret_it_asks_to_be_put_on_the_start_and_keeps_its_chart():
    robot = Forager("sutton", shut="A")
    robot.fetch(3)
    robot.come_home()
    charted = robot.charted()
    robot.world.carry((1, 1), "NESW"[round(robot.world.grid_pose()["heading"] / 90) % 4])
    robot.until_mode("lost", 400)
    assert charted.items() <= robot.charted().items()
    robot.run(1)
    assert "Put me on the start" in " ".join(robot.body.command.screen)
    robot.until(lambda: robot.world.carries == 2, 30)
    robot.fetch(2)
    assert robot.judge.goals[-1][1] == 10


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("tags", [False, True])
def test_what_it_learns_between_being_moved_in_secret_and_noticing_is_taken_back(seed, tags):
    robot = Forager("sutton", seed, shut="A")
    robot.world.lay_places(robot.maze.free_cells() if tags else [])
    robot.fetch(2)
    robot.come_home()
    before, met = robot.false_facts(), set()
    robot.world.carry((4, 7), "NESW"[round(robot.world.grid_pose()["heading"] / 90) % 4])
    robot.keeper = None
    robot.people.append(lambda: robot.world.t % 1 < 0.1 and met.update(robot.false_facts()))
    robot.drive(12) if tags else robot.until_mode("lost")
    robot.run(3)
    assert robot.false_facts() <= before and (tags or met - before)
    assert any(outcome == "food" for _, _, outcome in robot.links())


@pytest.mark.parametrize("seed", range(3))
def test_a_pause_in_a_doorway_is_followed_by_the_rest_of_the_move(seed):
    robot = Forager("sutton", seed)
    robot.until(lambda: sideways_in_a_doorway(robot.world.grid_pose()))
    robot.order("pause")
    robot.run(30)
    robot.order("start")
    robot.events.clear()
    robot.until(lambda: robot.seen("decision"), 10)
    pose = robot.world.grid_pose()
    assert (pose["row"], pose["col"]) == approx(robot.world.cell, abs=0.15)


def test_a_nudge_goes_no_further_for_being_paused():
    reaches = []
    for pauses in (0, 3):
        robot = Forager("S.BG", heading="e", noise=0)
        robot.fetch(2)
        robot.come_home()
        robot.maze.shut("B")
        robot.until(lambda robot=robot: robot.body.command.light == "red")
        reach = 0
        for tick in range(10):
            if tick < pauses:
                robot.order("pause")
                robot.run(1)
                robot.order("start")
            robot.tick()
            reach = max(reach, robot.world.pose.x)
        reaches.append(reach)
    assert 315 < reaches[1] < reaches[0] + 4


def sideways_in_a_doorway(pose):
    across = pose["row" if round(pose["heading"] / 90) % 2 else "col"]
    return abs(across - round(across)) > 0.3


def test_a_search_goes_on_after_a_pause():
    robot = Forager("S..#\n##.#\n##G#", heading="e")
    jam_in_the_third_cell(robot)
    for _ in range(20):
        robot.run(8)
        robot.order("pause")
        robot.run(1)
        robot.order("start")
    assert robot.seen("mode")[-1]["mode"] != "finding itself"


@pytest.mark.parametrize("east_mm", [-62, -45, -38, 38, 45, 62])
@pytest.mark.parametrize("seed", [163, 480, 622])
def test_a_jam_on_the_start_never_leaves_it_a_quarter_turn_out(seed, east_mm):
    robot = Forager(Maze.generate(6, 7, seed), seed)
    robot.world.chassis.put(robot.world.pose._replace(x=robot.world.start[1] * 300 + east_mm))
    robot.until(lambda: robot.judge.right_moves >= 4, 600)
    assert robot.heading_error() < 30


def test_a_rover_that_turns_badly_finds_that_out_and_looks_more_often():
    good, bad = shuttle(2000, 100), shuttle(2000, 100, noise=2)
    slop = [robot.controller.task._locator.pose.slop for robot in (good, bad)]
    assert slop[0] < 1.5 and slop[1] > 2 and bad.judge.right_moves >= 97


def test_a_floor_tag_tells_it_which_cell_it_has_been_moved_to():
    robot = Forager("S......G", heading="e")
    robot.world.lay_places(robot.maze.free_cells())
    robot.fetch(3)
    robot.come_home()
    robot.drive(1)
    robot.world.chassis.put(robot.world.pose._replace(x=robot.world.pose.x + 600))
    robot.fetch()
    assert robot.telemetry()["col"] == approx(7, abs=0.2) and robot.world.carries == 0


def test_it_stops_for_something_put_in_its_way_and_goes_on_when_that_has_gone():
    robot = Forager(CORRIDOR)
    robot.fetch()
    robot.come_home()
    robot.until(lambda: robot.world.pose.y < 1150)
    at = robot.world.pose.y
    robot.world.obstacle(150, 2)
    robot.run(1.9)
    assert at - robot.world.pose.y < 80
    robot.fetch()
    assert robot.charted()["r3c1"] == "free" and robot.world.chassis.wall_contacts == 0
