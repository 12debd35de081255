"""The simulated world errs as docs/simulator.md says, and no less."""

from dataclasses import fields
from math import degrees, hypot, radians
from statistics import mean, pstdev

import pytest
from pytest import approx

from animat.errors import AnimatError
from animat_desktop.maze import Maze
from animat_desktop.sim.body import SimBody
from animat_desktop.sim.judge import Judge
from animat_desktop.sim.physics.room import Room
from animat_desktop.sim.simulation import Simulation
from animat_desktop.sim.world import FOOD_CARD, FOOD_TAG, Kit, Pose, World
from animat_robot.body import Command
from animat_robot.settings import Settings

HALL = ".....\n.....\n..S..\n.....\n....G"
MM_PER_DEG = 0.48869
QUARTER_TURN_DEG = 104 / 56 * 90
ALL = Kit(colour=True, gyro=True, touch=True, infrared=True, arm=True)


def world(maze=HALL, seed=0, noise=0, room=None, kit=ALL, **settings):
    """With no noise, it has only the errors that `room` gives it."""
    return World(Maze.parse(maze), Settings(**settings), seed, noise, kit, room)


def roll(floor, left_deg, right_deg, seconds=2):
    floor.set_wheels(left_deg / seconds, right_deg / seconds)
    floor.advance(seconds)
    floor.set_wheels(0, 0)
    floor.advance(0.5)


def pings(floor, count):
    return [floor.advance(0.1) or floor.sensors.range_mm() for _ in range(count)]


def range_from(floor, x, y, heading_deg):
    """With the sonar's face at this point."""
    floor.chassis.put(Pose(x, y, radians(heading_deg)).ahead(-70))
    return pings(floor, 2)[-1]


def ticks(body, count, left=0, right=0, arm=0):
    readings = []
    for _ in range(count):
        body.apply(Command(left, right, "off", None, (), arm))
        readings.append(body.read())
    return readings


def test_rooms_span_the_measured_ranges_and_noise_scales_only_the_errors():
    rooms = [Room.draw(seed) for seed in range(200)]
    spans = {"near_offset_mm": (-10, 35), "beam_deg": (25, 50), "turn_bias": (-0.08, 0.08)}
    for name, (low, high) in spans.items():
        values = [getattr(room, name) for room in rooms]
        assert (min(values), max(values)) == approx((low, high), abs=(high - low) / 20)
    assert {room.walls for room in rooms} == {"rough", "mirror"}
    twice, given = Room.draw(1, 2), Room.draw(1, backlash_deg=9)
    assert (twice.turn_bias, twice.beam_deg) == (2 * rooms[1].turn_bias, rooms[1].beam_deg)
    assert [f.name for f in fields(Room) if vars(given)[f.name] != vars(rooms[1])[f.name]] == [
        "backlash_deg"
    ]


def test_without_noise_the_wheels_tell_the_truth():
    floor = world()
    roll(floor, QUARTER_TURN_DEG, -QUARTER_TURN_DEG)
    roll(floor, 300 / MM_PER_DEG, 300 / MM_PER_DEG)
    assert floor.grid_pose() == approx({"row": 2, "col": 3, "heading": 90}, abs=0.01)


def test_placing_turns_and_runs_err_by_the_stated_amounts():
    placed, turned, ran = [], [], []
    for seed in range(150):
        floor = world(seed=seed, noise=1, room={"backlash_deg": 0, "stiction_deg": 0})
        start = floor.pose
        roll(floor, QUARTER_TURN_DEG, -QUARTER_TURN_DEG)
        facing = floor.pose
        roll(floor, 300 / MM_PER_DEG, 300 / MM_PER_DEG)
        placed.append(start.x)
        turned.append(degrees(facing.heading - start.heading))
        ran.append(hypot(floor.pose.x - facing.x, floor.pose.y - facing.y))
    assert pstdev(placed) == approx(15, rel=0.2)
    assert pstdev(turned) == approx(hypot(1.5, 90 * 0.08 / 3**0.5), rel=0.2)
    assert (mean(ran), pstdev(ran)) == approx((300, hypot(3, 3 / 3**0.5)), abs=0.8)


def test_backlash_is_hidden_from_the_encoders():
    floor = world(room={"backlash_deg": 5})
    roll(floor, 100, 100)
    there = floor.pose.y
    roll(floor, -100, -100)
    assert floor.wheel_counts() == (0, 0) and floor.pose.y - there == approx(95 * MM_PER_DEG, 0.01)


def test_a_motor_starts_late_speeds_up_and_falls_short_of_a_high_speed():
    floor = world(room={"ramp_dps2": 2000, "top_dps": 550, "stiction_deg": 8})
    floor.set_wheels(40, 1000)
    floor.advance(0.15)
    assert floor.wheel_counts() == (0, 20) and floor.chassis.left.still_s > 0.1
    floor.advance(0.3)
    assert floor.chassis.left.dps == 40 and 550 <= floor.chassis.right.dps < 570


def test_a_mirror_answers_at_its_square_distance_and_then_not_at_all():
    floor = world("." * 20 + "\n" + "S".center(20, "."), room={"walls": "mirror", "beam_deg": 35})
    assert [range_from(floor, 3000, 250, h) for h in (0, 20, -34, 36)] == [400, 400, 400, None]


def test_a_rough_wall_answers_from_its_nearest_point_in_the_cone():
    room = {"walls": "rough", "cone_deg": 15, "glancing_deg": 40}
    floor = world("." * 20 + "\n" + "S".center(20, "."), room=room)
    assert [range_from(floor, 3000, 250, h) for h in (14, 45, 56)] == [400, 462, None]


def test_an_inner_corner_is_heard_from_afar_and_an_outer_edge_only_near():
    room = {"walls": "mirror", "beam_deg": 25, "edge_mm": 400}
    assert range_from(world(room=room), 600, 600, 45) == round(750 * 2**0.5)
    floor = world("...#\n....\n....\nS...", room=room)
    assert range_from(floor, 550, 350, 45) == round(200 * 2**0.5)
    assert range_from(floor, 350, 550, 45) > 700  # Only the corners beside the box answer.


def test_a_wall_out_of_reach_is_silent_and_a_door_is_heard_as_soon_as_it_shuts():
    floor = world("S..A.......", heading="e", room={"reach_mm": 1600, "walls": "mirror"})
    assert pings(floor, 2)[-1] is None
    floor.maze.shut("A")
    assert pings(floor, 2)[-1] == 680


def test_near_ranges_are_offset_all_scatter_and_some_are_wild():
    floor = world(room={"near_offset_mm": 30, "offset_ends_mm": 500})
    assert [range_from(floor, 600, y, 0) for y in (50, 250, 450)] == [230, 415, 600]
    ranges = pings(world(room={"sonar_sd_mm": 10, "wild_share": 0.02}), 3000)
    tame = [value for value in ranges if abs(value - 680) < 50]
    assert (mean(tame), pstdev(tame)) == approx((680, 10), abs=1)
    assert 1 - len(tame) / len(ranges) == approx(0.02, abs=0.008)
    strays = pings(world(room={"stray_share": 0.1}), 1000)
    assert sum(value != 680 for value in strays) == approx(100, abs=30)


def test_a_range_tells_of_a_moment_ago():
    floor = world(room={"sonar_late_s": 0.05, "ping_s": 0.1})
    floor.set_wheels(400, 400)
    floor.advance(1.04)
    late_s = (floor.sensors.range_mm() - (floor.pose.y + 80)) / (400 * MM_PER_DEG)
    assert late_s == approx(0.14, abs=0.01)


@pytest.mark.parametrize("jam", ["slips", "stalls"])
def test_a_wall_squares_a_rover_that_drives_into_it_and_then_holds_it(jam):
    floor = world("S.", room={"jam": jam})
    floor.chassis.put(Pose(0, 0, 0.2))
    body = SimBody(floor)
    before, after = ticks(body, 30, 200, 200)[-10::9]
    assert floor.pose.y == approx(-70, abs=1) and floor.pose.heading == approx(0, abs=0.01)
    assert (after.left_deg - before.left_deg < 5) == after.stalled == (jam == "stalls")
    assert after.bumped and floor.chassis.wall_contacts == 1
    assert not ticks(body, 5, -200, -200)[-1].bumped and floor.chassis.wall_contacts == 1


def test_a_rover_that_grazes_a_wall_slides_along_it():
    floor = world("S.....", room={"wall_friction": 0.3})
    floor.chassis.put(Pose(0, -50, radians(80)))
    roll(floor, 1500, 1500, 5)
    assert floor.pose.x > 650 and floor.pose.y == approx(-80, abs=3)


@pytest.mark.parametrize(("off_mm", "contacts"), [(26, 0), (32, 1)])
def test_the_tail_strikes_a_wall_when_the_axle_is_28_mm_off_centre(off_mm, contacts):
    floor = world("S.")
    floor.chassis.put(Pose(-off_mm, 0, 0))
    roll(floor, QUARTER_TURN_DEG, -QUARTER_TURN_DEG)
    assert floor.chassis.wall_contacts == contacts


def red_at(floor, x, y):
    floor.chassis.put(Pose(x, y + 50, 0))
    return floor.sensors.floor_rgb()[0]


@pytest.mark.parametrize(("tape", "on", "off"), [("dark", 30, 230), ("light", 230, 30)])
def test_the_spot_sees_tape_between_free_cells_and_half_of_it_at_its_edge(tape, on, off):
    room = {"tape": tape, "tape_mm": 19, "dark_raw": 30, "light_raw": 230}
    floor = world("S.\n.#", floor="tape", room=room)
    assert [red_at(floor, 150, y) for y in (0, 4, 9.5, 15)] == [on, on, 130, off]
    assert (red_at(floor, 0, 150), red_at(floor, 300, 150)) == (on, off)
    floor.maze.set_wall((1, 1), False)
    assert red_at(floor, 300, 150) == on


def test_tape_has_gaps_glare_and_changing_light_and_a_card_hides_it():
    plain = {"tape": "dark", "dark_raw": 30, "light_raw": 230}
    along = {}
    for error in "gap_share", "glare_share":
        floor = world("S......", floor="tape", room=plain | {error: 1})
        along[error] = max(red_at(floor, x, 0) for x in range(0, 1800, 4))
    assert along["gap_share"] == 230 and 70 < along["glare_share"] < 125
    floor = world("SG", floor="tape", room=plain | {"daylight": 0.1})
    reds = [floor.advance(10) or red_at(floor, 150, 100) for _ in range(60)]
    assert (min(reds), max(reds)) == approx((207, 253), abs=2)
    floor.floor_tags[0, 1] = FOOD_CARD
    floor.chassis.put(Pose(280, 50, 0))
    red, green, blue = floor.sensors.floor_rgb()
    assert green > 1.8 * max(red, blue)


def test_a_taped_room_has_no_walls_but_a_box_on_a_shut_door():
    floor = world("SA.", floor="tape", heading="e", room={"door_mm": 200})
    assert pings(floor, 2)[-1] is None and floor.sensors.proximity() == 100
    floor.maze.shut("A")
    assert pings(floor, 2)[-1] == 130 and floor.sensors.proximity() < 55
    roll(floor, 600, 600)
    assert floor.pose.x == approx(120, abs=1)


def test_a_dark_box_seems_further_to_the_infrared_sensor():
    rooms = [{"wall_albedo": albedo, "infrared_power": 1} for albedo in (1, 0.25)]
    assert [world(".\nS", room=room).sensors.proximity() for room in rooms] == [54, 100]


def test_one_pass_in_ten_over_a_tag_is_missed_for_as_long_as_it_lasts():
    floor = world(task="forage", room={"missed_share": 0.1})
    floor.floor_tags[floor.maze.goal] = FOOD_TAG
    read = 0
    for _ in range(1000):
        floor.chassis.put(Pose(1200, 1231, 0))
        assert floor.in_field("tag") == []
        floor.chassis.put(Pose(1200, 1229, 0))
        read += floor.in_field("tag") == [FOOD_TAG]
        assert floor.in_field("tag") == floor.in_field("tag")
    assert read == approx(900, abs=30)


def test_a_reader_faces_the_floor_or_the_hand_but_not_both():
    floor = world("SG", task="forage", reader_faces="hand", colour_ahead_mm=30)
    floor.floor_tags = {(0, 0): FOOD_CARD}
    floor.show("colour:red")
    floor.advance(floor.show("tag:0A0B0C0D") + 0.1)
    assert (floor.in_field("tag"), floor.in_field("colour")) == (["tag:0A0B0C0D"], [FOOD_CARD])
    floor.on_floor = False
    assert floor.in_field("colour") == ["colour:red"]


def test_the_sonar_sees_a_hand_before_its_tag_is_read_and_a_board_while_it_is_held():
    floor = world()
    floor.show("tag:0A0B0C0D", 0.5, in_beam=True)
    assert pings(floor, 2)[-1] < 200 and floor.in_field("tag") == []
    assert pings(floor, 15)[-1] == 680
    floor.obstacle(140, 1)
    assert pings(floor, 12)[7::4] == [140, 680]


def test_the_gyro_falls_short_one_way_round():
    body = SimBody(world(room={"gyro_short": 0.04}))
    there = (ticks(body, 40, 200, -200) + ticks(body, 5))[-1].gyro_deg
    assert there == approx(0.96 * degrees(body.world.pose.heading), abs=1)
    back = (ticks(body, 40, -200, 200) + ticks(body, 5))[-1].gyro_deg
    assert back == approx(-there * 0.04 / 0.96, abs=1)


def test_ticks_come_ten_times_a_second_but_late():
    times = [r.t for r in ticks(SimBody(world(room={"tick_late_s": 0.015})), 1000)]
    lateness = [t - number / 10 for number, t in enumerate(times, 1)]
    assert mean(lateness) == approx(0.015, abs=0.003) and max(lateness) > 0.06


@pytest.mark.parametrize(
    ("fault", "shows"),
    [
        ("gyro:stuck", lambda r, w: r.gyro_deg == 0 < w.pose.heading),
        ("gyro:inverted", lambda r, w: r.gyro_deg == -round(degrees(w.pose.heading)) < 0),
        ("gyro:drifting=5", lambda r, w: r.gyro_deg == round(degrees(w.pose.heading) + 5)),
        ("gyro:unplugged@0.5", lambda r, w: r.gyro_deg is None and r.missing and not r.faults),
        ("gyro:unplugged@0.2-0.5", lambda r, w: r.gyro_deg and not r.missing),
        ("sonar:silent", lambda r, w: r.range_mm is None and not r.faults),
        ("sonar:stuck", lambda r, w: r.range_mm > 670),
        ("sonar:late=0.9", lambda r, w: r.range_mm > 670),
        ("sonar:unplugged", lambda r, w: "ultrasonic" in "".join(r.faults)),
        ("touch:stuck", lambda r, w: r.bumped),
        ("motors:swapped", lambda r, w: r.left_deg > r.right_deg and w.pose.heading < 0),
        ("left:mirrored", lambda r, w: r.left_deg > 0 and w.pose.heading < -1),
        ("left:stalled", lambda r, w: r.stalled and r.left_deg == 0),
        ("left:slipping=0.5", lambda r, w: r.left_deg > r.right_deg and w.pose.heading < 0),
        ("right:unplugged", lambda r, w: r.faults and r.left_deg == 0),
        ("arm:stalled", lambda r, w: r.arm_deg == 0),
    ],
)
def test_a_fault_shows_in_the_readings(fault, shows):
    sound, broken = SimBody(world()), SimBody(world())
    broken.world.inject(fault)
    broken.read()
    assert shows(ticks(broken, 10, 200, 150, 100)[-1], broken.world)
    assert not shows(ticks(sound, 10, 200, 150, 100)[-1], sound.world) or "-" in fault


def test_a_misread_card_and_a_deaf_reader():
    body = SimBody(world())
    for fault in "colour:misread", "reader:deaf":
        body.world.inject(fault)
    body.world.show("colour:blue", 3)
    body.world.show("tag:0A0B", 3)
    seen = [tag for reading in ticks(body, 25)[5:] for tag in reading.tags]
    assert set(seen) == {"colour:blue", "colour:green"}
    assert seen.count("colour:green") == approx(4, abs=2)


def test_the_rover_needs_a_start_and_cannot_be_put_on_a_wall():
    with pytest.raises(AnimatError, match="no start"):
        world("..G")
    with pytest.raises(AnimatError, match="r0c1 is a wall"):
        world("S#").carry((0, 1))


def test_another_maze_can_be_built_around_a_running_robot():
    simulation = Simulation(Maze.parse(HALL), Settings(task="forage"))
    simulation.run(1)
    simulation.load_maze(Maze.parse("G#\nLS\ntags: L"))
    floor = simulation.world
    assert (floor.cell, simulation.settings.start) == ((1, 1), "r1c1") and floor.t > 0.9
    assert set(floor.floor_tags) == {(0, 0), (1, 0)} and not floor.chassis.fits(300, 0, 0)


def test_the_judge_counts_cells_driven_and_catches_a_wrong_belief():
    floor = world("S..G", heading="e")
    judge = Judge(floor, lambda: {"row": 0, "col": min(floor.grid_pose()["col"], 2)})
    floor.set_wheels(200, 200)
    while floor.pose.x < 900:
        floor.advance(0.1)
        judge.watch()
    floor.carry()
    judge.watch()
    scores = {"moves": 3, "right_cell_share": 0.6667, "goals": 1, "carries": 1}
    assert scores.items() <= judge.report().items()


@pytest.mark.parametrize("seed", range(4))
def test_round_corners_join_their_strips_with_no_step_and_leave_the_crossing_bare(seed):
    maze = Maze.load("track")
    tape = World(maze, Settings(floor="tape"), seed, room={"gap_share": 0, "tape_mm": 19}).tape
    assert len(maze.curves()) == 6
    for (row, col), (down, right) in maze.curves().items():
        x, y = 300 * col, 300 * row
        assert (tape.cover(x, y), tape.cover(x + 44 * right, y + 44 * down) > 0) == (0, True)
        for aside in range(-30, 30):
            across = [tape.cover(x + aside, y + depth * down) for depth in (149.9, 150.1)]
            along = [tape.cover(x + depth * right, y + aside) for depth in (149.9, 150.1)]
            assert abs(across[0] - across[1]) < 0.15 and abs(along[0] - along[1]) < 0.15
