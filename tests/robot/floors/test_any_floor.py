"""The contract of a floor: what `forage` and the mind may count on, between walls and on tape."""

import pytest

from animat_desktop.maze import place
from animat_desktop.sim.world import Kit
from support.forager import Forager

HOME = {"kit": Kit(reader=False, colour=True, sonar=False, infrared=True), "wheel_mm": 43.2}
TAPE = {"floor": "tape", "room": {"tape_mm": 19}}  # test_tape.py has rates for other widths.
FLOORS = {
    "walls": {"floor": "walls", "cell_mm": 400},
    "tape": TAPE,
    "tape, Home edition": {**TAPE, "track_mm": 128, **HOME},
}
on_each_floor = pytest.mark.parametrize("floor", FLOORS.values(), ids=FLOORS)
with_a_reader = pytest.mark.parametrize("floor", [FLOORS["walls"], FLOORS["tape"]], ids=str)


@on_each_floor
def test_it_finds_the_shortest_route_and_believes_nothing_false(floor):
    robot = Forager("classroom", **floor)
    robot.fetch(4)
    assert robot.judge.goals[-1][1] == 3 and robot.judge.right_moves == robot.judge.moves
    assert not robot.false_facts() and not robot.world.carries


@on_each_floor
def test_a_shut_door_is_gone_round_without_a_touch_and_used_again_once_open(floor):
    robot = Forager("classroom", 2, **floor)
    robot.fetch(3)
    robot.come_home()
    robot.maze.shut("B")
    robot.fetch()
    assert robot.charted()["r0c2"] == "wall"
    robot.come_home()
    robot.maze.open("B")
    robot.maze.shut("A")
    robot.fetch()
    assert robot.charted()["r0c2"] == "free" and robot.judge.right_moves == robot.judge.moves
    assert not robot.world.carries and not robot.world.chassis.wall_contacts


@on_each_floor
def test_pauses_in_the_middle_of_moves_do_no_harm(floor):
    robot = Forager("classroom", **floor)
    robot.drive(1)
    robot.pause_after_each(ticks / 20 for ticks in range(7, 150, 3))
    assert robot.judge.right_moves == robot.judge.moves > 20 and not robot.world.carries


@on_each_floor
def test_moved_in_secret_it_calls_for_help_and_takes_back_what_it_learned(floor):
    """If its chart has a blank beside the start, two new doors may explain all that it sees."""
    called = 0
    for seed in range(1, 5):
        robot = Forager("tolman", seed, **floor)
        robot.fetch(3)
        robot.come_home()
        before = robot.false_facts()
        robot.world.carry((0, 5), "W")
        robot.keeper = None
        if robot.run(400, lambda robot=robot: robot.mode == "lost"):
            robot.run(3)
            called += 1
            assert robot.false_facts() <= before
    assert called >= 3


@with_a_reader
@pytest.mark.parametrize("heading", "NESW")
def test_put_down_on_a_tag_it_finds_its_place_and_the_way_that_it_faces(floor, heading):
    robot = Forager("classroom", kit=Kit(colour=floor["floor"] == "tape"), **floor)
    robot.world.lay_places(robot.maze.free_cells())
    robot.maze.shut("B")
    robot.fetch(2)
    robot.come_home()
    robot.world.carry((2, 1), heading)
    robot.fetch()
    assert robot.world.carries == 1 and robot.heading_error() < 30
    assert robot.telemetry()["place"] == place(robot.world.cell)


@pytest.mark.parametrize(("first", "second"), [("walls", "tape"), ("tape", "walls")])
def test_what_was_learned_on_one_floor_serves_on_the_other(first, second):
    taught = Forager("classroom", **FLOORS[first])
    taught.fetch(4)
    robot = Forager("classroom", 2, records=taught.mind.records(), **FLOORS[second])
    robot.fetch()
    assert robot.judge.moves == 3 and not robot.seen("notice")
