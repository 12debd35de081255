"""The simulated floor errs as docs/floor.md says, and no less."""

from math import degrees, hypot
from statistics import mean, pstdev

import pytest
from pytest import approx

from animat.errors import AnimatError
from animat_desktop.maze import Maze
from animat_desktop.sim.chassis import Pose
from animat_desktop.sim.judge import Judge
from animat_desktop.sim.world import FOOD_CARD, FOOD_TAG, Kit, World
from animat_robot.settings import Settings

HALL = ".....\n.....\n..S..\n.....\n....G"
MM_PER_DEG = 0.48869
QUARTER_TURN_DEG = 104 / 56 * 90


def world(maze=HALL, seed=0, noise=1, kit=None, stray_echoes=0, **settings):
    return World(Maze.parse(maze), Settings(**settings), seed, noise, kit, stray_echoes)


def roll(floor, left_deg, right_deg, seconds=2):
    floor.set_wheels(left_deg / seconds, right_deg / seconds)
    floor.advance(seconds)
    floor.set_wheels(0, 0)
    floor.advance(0.5)


def pings(floor, count):
    ranges = []
    for _ in range(count):
        floor.advance(0.1)
        ranges.append(floor.range_mm())
    return ranges


def test_without_noise_the_wheels_tell_the_truth():
    floor = world(noise=0)
    roll(floor, QUARTER_TURN_DEG, -QUARTER_TURN_DEG)
    roll(floor, 300 / MM_PER_DEG, 300 / MM_PER_DEG)
    assert floor.grid_pose() == approx({"row": 2, "col": 3, "heading": 90}, abs=0.01)


def test_placing_turns_and_runs_err_by_the_stated_amounts():
    placed, aimed, turned, ran, veered = [], [], [], [], []
    for seed in range(400):
        floor = world(seed=seed)
        start = floor.pose
        roll(floor, QUARTER_TURN_DEG, -QUARTER_TURN_DEG)
        facing = floor.pose
        roll(floor, 300 / MM_PER_DEG, 300 / MM_PER_DEG)
        placed.append(start.x)
        aimed.append(degrees(start.heading))
        turned.append(degrees(facing.heading - start.heading))
        ran.append(hypot(floor.pose.x - facing.x, floor.pose.y - facing.y))
        veered.append(degrees(floor.pose.heading - facing.heading))
    assert (pstdev(placed), pstdev(aimed)) == approx((15, 3), rel=0.12)
    assert pstdev(turned) == approx(hypot(1.5, 90 * 0.02 / 3**0.5), rel=0.12)
    assert (mean(ran), pstdev(ran)) == approx((300, 3), abs=0.4)
    assert max(veered) == approx(degrees(0.005 * 300 / 104), rel=0.05)


def test_motors_take_time_to_reach_their_speed():
    floor = world(noise=0)
    floor.set_wheels(400, 400)
    floor.advance(0.1)
    assert floor.wheel_counts() == (10, 10)


def test_ranges_scatter_and_one_in_fifty_is_wild():
    floor = world()
    due = floor.pose.y + 150 - 70
    ranges = pings(floor, 5000)
    tame = [value for value in ranges if abs(value - due) < 50]
    assert (mean(tame), pstdev(tame)) == approx((due, 10), abs=1)
    assert 1 - len(tame) / len(ranges) == approx(0.02, abs=0.006)


def test_a_range_tells_of_a_moment_ago():
    floor = world(noise=0)
    floor.set_wheels(400, 400)
    floor.advance(1)
    late_s = (floor.range_mm() - (floor.pose.y + 80)) / (400 * MM_PER_DEG)
    assert 0.015 < late_s < 0.125


@pytest.mark.parametrize("grips", [False, True])
def test_a_wall_jams_the_rover_and_never_guides_it(grips):
    floor = world("S.", noise=0, kit=Kit(touch=True))
    floor.chassis.grips = grips
    floor.chassis.put(Pose(0, 0, 0.2))
    floor.set_wheels(200, 200)
    floor.advance(1)
    jammed, counts = floor.pose, floor.wheel_counts()
    floor.advance(1)
    assert floor.pose == jammed and jammed.heading == 0.2
    assert (floor.wheel_counts() == counts) == floor.stalled == grips
    assert floor.bumped and floor.chassis.wall_contacts == 1


@pytest.mark.parametrize(("off_mm", "contacts"), [(26, 0), (30, 1)])
def test_the_tail_strikes_a_wall_when_the_axle_is_28_mm_off_centre(off_mm, contacts):
    floor = world("S.", noise=0)
    floor.chassis.put(Pose(-off_mm, 0, 0))
    roll(floor, QUARTER_TURN_DEG, -QUARTER_TURN_DEG)
    assert floor.chassis.wall_contacts == contacts


def test_one_pass_in_ten_over_a_tag_is_missed_for_as_long_as_it_lasts():
    floor = world(task="forage")
    floor.lay_food()
    read = 0
    for _ in range(1000):
        floor.chassis.put(Pose(1200, 1231, 0))
        assert floor.in_field("tag") == []
        floor.chassis.put(Pose(1200, 1229, 0))
        read += floor.in_field("tag") == [FOOD_TAG]
        assert floor.in_field("tag") == floor.in_field("tag")
    assert read == approx(900, abs=30)


def test_a_reader_faces_the_floor_or_the_hand_but_not_both():
    floor = world("SG", noise=0, kit=Kit(colour=True), task="forage", reader_faces="hand")
    floor.floor_tags = {(0, 0): FOOD_CARD}
    floor.show("colour:red")
    floor.advance(floor.show("tag:0A0B0C0D") + 0.1)
    assert (floor.in_field("tag"), floor.in_field("colour")) == (["tag:0A0B0C0D"], [FOOD_CARD])
    floor.task = "condition"
    assert floor.in_field("colour") == ["colour:red"]


def test_the_sonar_sees_a_hand_before_its_tag_is_read_and_a_board_while_it_is_held():
    floor = world(noise=0)
    floor.show("tag:0A0B0C0D", 0.5, in_beam=True)
    assert pings(floor, 2)[-1] < 200 and floor.in_field("tag") == []
    assert pings(floor, 15)[-1] == 680
    floor.obstacle(140, 1)
    assert pings(floor, 12)[7::4] == [140, 680]


def test_other_robots_cut_some_echoes_short():
    ranges = pings(world(noise=0, stray_echoes=0.1), 2000)
    assert sum(value != 680 for value in ranges) == approx(200, abs=45)


def test_the_gyro_drifts_a_degree_a_minute_and_misjudges_a_turn_by_one_percent():
    floor = world(kit=Kit(gyro=True))
    start = floor.pose.heading
    floor.advance(600)
    drift = floor.gyro_deg()
    roll(floor, 40 * QUARTER_TURN_DEG, -40 * QUARTER_TURN_DEG, 20)
    error = floor.gyro_deg() - drift - degrees(floor.pose.heading - start)
    assert (abs(drift), abs(error)) == approx((10, 36), abs=1.5)
    assert world().gyro_deg() is None


def test_the_rover_needs_a_start_and_cannot_be_put_on_a_wall():
    with pytest.raises(AnimatError, match="no start"):
        world("..G")
    with pytest.raises(AnimatError, match="r0c1 is a wall"):
        world("S#").carry((0, 1))


def test_the_judge_counts_cells_driven_and_catches_a_wrong_belief():
    floor = world("S..G", noise=0, heading="e")
    judge = Judge(floor, lambda: {"row": 0, "col": min(floor.grid_pose()["col"], 2)})
    floor.set_wheels(200, 200)
    while floor.pose.x < 900:
        floor.advance(0.1)
        judge.watch()
    floor.carry()
    judge.watch()
    scores = {"moves": 3, "right_cell_share": 0.6667, "goals": 1, "carries": 1}
    assert scores.items() <= judge.report().items()
