"""Small samples of tests/benchmarks/floor.py, and each thing that can go wrong with tape."""

from itertools import count
from math import dist, radians
from statistics import mean

import pytest

from animat.errors import AnimatError
from animat_desktop.maze import Maze, place
from animat_desktop.sim.world import Kit
from animat_robot.controller import Controller
from animat_robot.settings import Settings
from support.forager import Forager

COLOUR_ONLY = Kit(reader=False, colour=True, sonar=False)
LOOP = "S... .##. ...G"


def on_tape(maze, seed=1, kit=COLOUR_ONLY, room=(), **options):
    """The width is that of electrical tape, unless a test gives another."""
    room = {"tape_mm": 19} | dict(room)
    return Forager(maze, seed, kit=kit, floor="tape", room=room, **options)


def is_flawless(robot):
    return robot.judge.right_moves == robot.judge.moves and not robot.world.carries


def change_light(robot, change):
    """`change` takes the true light and the spot's place, and gives what the sensor gets."""
    light = robot.world.tape.light
    robot.world.tape.light = lambda x, y, t, cards: change(light(x, y, t, cards), x, y)


def test_it_keeps_its_place_in_unseen_mazes_and_soon_needs_under_4_s_a_move():
    seconds = 0
    for seed in range(2000, 2004):
        maze = Maze.generate(5, 6, seed)
        robot = on_tape(maze, seed, goal=place(maze.goal))
        robot.drive(70)
        began = robot.world.t
        robot.drive(60)
        seconds += robot.world.t - began
        assert is_flawless(robot)
    assert seconds < 4 * 4 * 60


@pytest.mark.parametrize(
    "options",
    [
        {"room": {"tape": "light"}},
        {"room": {"gap_share": 1}},
        {"room": {"glare_share": 1}},
        {"room": {"overlap_mm": 35}},
        {"room": {"daylight": 0.35}},
        {"room": {"tape_mm": 25, "spot_mm": 18}},
        {"colour_ahead_mm": 90},
        {"cell_mm": 500, "heading": "s", "speed_mm_s": 100},
    ],
    ids=str,
)
def test_it_copes_with(options):
    robot = on_tape(LOOP, **options)
    robot.fetch(4)
    assert is_flawless(robot) and robot.judge.goals[-1][1] == 5


@pytest.mark.parametrize("tape_mm", [15, 50])
def test_narrow_and_wide_tape_both_serve(tape_mm):
    robots = []
    for seed in range(2010, 2016):
        maze = Maze.generate(5, 6, seed)
        robots.append(on_tape(maze, seed, goal=place(maze.goal), room={"tape_mm": tape_mm}))
        robots[-1].run(300)
    assert sum(map(is_flawless, robots)) >= 5
    assert mean(robot.judge.moves for robot in robots) > 38


def test_tape_that_is_too_wide_is_named_as_the_cause():
    told = 0
    for seed in range(6):
        robot = on_tape(LOOP, seed, room={"tape_mm": 75})
        robot.run(40)
        told += any("tape is wide" in event["text"] for event in robot.seen("notice"))
    assert told >= 5


def test_a_box_that_swings_into_the_infrared_beam_from_afar_is_not_on_the_next_crossing():
    home = Kit(reader=False, colour=True, sonar=False, infrared=True)
    for seed in range(8):
        robot = on_tape("S.A.G", seed, home, {"tape_mm": 50}, heading="e", shut="A")
        assert not robot.run(200, lambda robot=robot: robot.charted().get("r0c1") == "wall")
        assert robot.charted()["r0c2"] == "wall" and not robot.world.chassis.wall_contacts


@pytest.mark.parametrize("frame", [(250, 9000, 180), (-3000, 300, 180)])
def test_corrupt_frames_are_ignored(frame):
    robot = on_tape(LOOP, room={"tape": "dark"})
    true_rgb, ticks = robot.world.sensors.floor_rgb, count()
    robot.world.sensors.floor_rgb = lambda: true_rgb() if next(ticks) % 25 else frame
    robot.fetch(2)
    assert is_flawless(robot) and not robot.false_facts()


@pytest.mark.parametrize("bias", [-0.12, 0.12])
def test_it_learns_how_far_its_turns_go(bias):
    robot = on_tape(LOOP, room={"turn_bias": bias})
    robot.drive(20)
    assert robot.controller.runner.walker.floor.pose.turn_bias == pytest.approx(bias, abs=0.02)


@pytest.mark.parametrize("tape", ["dark", "light"])
@pytest.mark.parametrize("card", [(300, 320, 230), (215, 45, 25)], ids=["white", "red"])
def test_a_card_over_the_line_is_no_wall(tape, card):
    robot = on_tape("S..G", heading="e", room={"tape": tape})
    change_light(robot, lambda rgb, x, y: card if max(abs(x - 450), abs(y)) < 40 else rgb)
    robot.fetch(3)
    assert is_flawless(robot) and not robot.false_facts()


@pytest.mark.parametrize("tape", ["dark", "light"])
@pytest.mark.parametrize("gain", [0.6, 1.6])
@pytest.mark.parametrize("seed", range(1, 4))
def test_it_follows_a_sudden_change_of_light(tape, gain, seed):
    robot = on_tape(LOOP, seed, room={"tape": tape})
    robot.fetch(2)
    change_light(robot, lambda rgb, x, y: [level * gain for level in rgb])
    robot.fetch(2)
    assert is_flawless(robot)


def knocked(from_x, to_x, turned=0, aside_mm=0, seed=1):
    """It learns a corridor, is knocked on this stretch of it, and fetches twice more."""
    robot = on_tape("S...G", seed, heading="e")
    robot.fetch(2)
    robot.until(lambda: from_x < robot.world.pose.x < to_x)
    pose = robot.world.pose
    robot.world.chassis.put(pose._replace(y=pose.y + aside_mm, heading=pose.heading + turned))
    robot.fetch(2)
    return robot


def test_knocked_20_degrees_askew_it_finds_the_line_again_and_learns_nothing_from_that():
    robots = [knocked(400, 450, radians(20) * (-1) ** seed, seed=seed) for seed in range(12)]
    assert sum(is_flawless(robot) and not robot.false_facts() for robot in robots) >= 11


@pytest.mark.parametrize("aside_mm", [-110, -80, 80, 110])
def test_beside_a_known_line_and_beyond_its_sweep_it_casts_across_and_finds_it(aside_mm):
    robot = knocked(580, 620, aside_mm=aside_mm)
    assert is_flawless(robot) and not robot.false_facts()


@pytest.mark.parametrize("learned", [False, True])
def test_on_bare_floor_it_calls_for_help_and_stays_near(learned):
    robot = on_tape(LOOP)
    if learned:
        robot.fetch(2)
    world, charted, robot.keeper = robot.world, robot.charted(), None
    world.tape.cover, began, away = lambda x, y: 0.0, world.pose[:2], []
    world.floor_tags.clear()
    robot.until(lambda: away.append(dist(began, world.pose[:2])) or robot.mode == "lost", 120)
    assert max(away) < 300 and robot.charted().items() <= charted.items()


@pytest.mark.parametrize("goal", ["food", "r0c4"])
def test_on_one_straight_line_its_errors_do_not_add_up(goal):
    room = {"run_sd_mm": 6, "wheel_error": 0.02}
    robot = on_tape("S...G", heading="e", goal=goal, room=room)
    robot.drive(200)
    assert is_flawless(robot) and abs(robot.telemetry()["col"] * 300 - robot.world.pose.x) < 70


def test_a_colour_sensor_too_near_the_axle_is_refused():
    with pytest.raises(AnimatError, match="30 mm or more ahead"):
        Controller(Settings(task="forage", floor="tape", colour_ahead_mm=10))
