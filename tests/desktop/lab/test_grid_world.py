import pytest

from animat_desktop.lab.grid.world import GridWorld
from animat_desktop.maze import Maze


def world_of(text, **options):
    return GridWorld(Maze.parse(text), seed=1, **options)


def food_times(presses, **terms):
    world = world_of("S.", has_lever=True)
    world.set_lever("S", **terms)
    times = []
    for pressing in presses:
        world.step("press" if pressing else "N")
        times += [world.time] * ("food" in world.signs())
    return times


def test_a_blocked_move_leaves_the_animat_in_place():
    world = world_of("S.#G")
    seen = []
    for action in "NEEW":
        world.step(action)
        seen += world.signs()
    assert seen == ["r0c0", "r0c1", "r0c1", "r0c0"]


def test_places_with_the_same_neighbours_are_one_sign():
    world = world_of(".....G", neighbours=True)
    seen = []
    for col in range(6):
        world.carry(f"r0c{col}")
        seen += world.signs()
    assert seen[1] == seen[2] == seen[3]
    assert len(set(seen)) == 4
    assert seen[5] == world.sign_of("G")


def test_any_of_several_goal_cells_gives_the_goals_sign():
    world = world_of("G.S.G")
    for cell in ("r0c0", "r0c4"):
        world.carry(cell)
        assert world.signs() == [cell, world.sign_of("G")]


def test_with_no_s_a_trial_starts_on_any_free_cell_but_the_goal():
    world, starts = world_of(".#.A.G\nshut: A"), set()
    for _ in range(50):
        world.carry()
        starts.add(world.position[1])
    assert starts == {0, 2, 4}


def test_starts_and_distances_follow_the_doors():
    world = world_of(".AG")
    for change, free, distance in [(world.maze.shut, {0}, None), (world.maze.open, {0, 1}, 2)] * 2:
        change("A")
        starts = set()
        for _ in range(20):
            world.carry()
            starts.add(world.position[1])
        world.carry("r0c0")
        assert (starts, world.shortest("G")) == (free, distance)


def test_moves_slip_and_signs_flicker_as_often_as_asked():
    world = world_of("S.")
    world.slip, world.flicker = 0.1, (8, 0.3)
    slips = flickers = 0
    for _ in range(2000):
        world.carry()
        world.step("E")
        slips += world.position == (0, 0)
        flickers += len(world.signs()) - 1
    assert (slips / 2000, flickers / 16000) == pytest.approx((0.1, 0.3), abs=0.02)


def test_the_lamps_colour_tells_which_door_is_open():
    world, seen = world_of("ASB"), set()
    world.light({"red": "A", "green": "B"})
    for _ in range(20):
        world.carry()
        seen.add((world.signs()[1], *world.maze.shut_doors))
    assert seen == {("lamp red", "B"), ("lamp green", "A")}


def test_a_lever_pays_by_ratio_interval_chance_or_after_a_delay():
    assert food_times([1, 0, 1]) == [1, 3]
    assert food_times([1, 1, 0, 1, 1, 1, 1], ratio=3) == [4, 7]
    assert food_times([1] * 12, interval=5) == [6, 11]
    assert food_times([1, 0, 0, 0, 0], delay=3) == [3]
    assert len(food_times([1] * 1000, chance=0.25)) == pytest.approx(250, abs=40)
