"""The `default` preset: few steps to learn, and an extinction that keeps its shape."""

import itertools
import random
from statistics import mean, median

import pytest

from animat_desktop.maze import FOUR_MOVES, Maze, place
from support.animats import Animat, link

SEEDS = range(8)


def trained(maze, seed=1, shut="", slip=0, **keywords):
    animat = Animat(Maze.load(maze) if maze == "sutton" else maze, seed=seed, **keywords)
    animat.world.slip = slip
    for door in shut:
        animat.maze.shut(door)
    animat.efficiency(5)
    return animat


def attempts(decisions):
    return sum(1 for d in decisions if d["bumped"] and d["reason"] == "route")


def test_each_inference_saves_steps_in_finding_an_unseen_goal():
    def steps(**keywords):
        mazes = [(Maze.generate(8, 8, seed, 0.2), seed) for seed in range(16)]
        return mean(len(Animat(maze, seed=seed, **keywords).run()) for maze, seed in mazes)

    assert (
        steps() < steps(learn_commuting=False) < steps(learn_undoing=False) < steps(curious=False)
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_the_shortest_route_is_learned_within_a_few_runs(seed):
    assert len(trained("sutton", seed).run()) == 10


@pytest.mark.parametrize("maze", ["S.#G ..A. ..#.", "...G A##B S...", "S... .#.# ..AG"])
def test_at_a_shut_door_it_persists_rests_and_gives_up_within_120_steps(maze):
    for seed in SEEDS:
        animat = trained(maze, seed)
        for door in animat.maze.doors:
            animat.maze.shut(door)
        decisions = animat.run()
        routed = [d for d in decisions if d["cost"] is not None]
        parts = [list(run) for _, run in itertools.groupby(routed, lambda d: d["period"])]
        assert [part[0]["period"] for part in parts[:4]] == ["goal-directed", "unvalenced"] * 2
        assert attempts(parts[0]) >= 4
        assert parts[1][0]["cost"] >= parts[0][0]["vbp"]
        assert len(decisions) <= 120
        assert animat.agent.top_goal is None
        assert animat.agent.policy(place(animat.maze.goal))[place(animat.maze.start)][0] > 5e4


def test_a_goal_that_was_given_up_is_tried_again_when_set_again():
    animat = trained("S.#G ..A. ..#.")
    animat.maze.shut("A")
    animat.run()
    animat.maze.open("A")
    assert len(animat.run()) == 5
    assert link(animat.agent, "r1c1", "E", "r1c1") is None


@pytest.mark.parametrize("slip", [0, 0.2])
def test_it_does_not_give_up_while_there_is_a_detour_to_discover(slip):
    for seed in range(20):
        rng = random.Random(seed)
        columns, thickness = rng.randint(4, 14), rng.randint(1, 2)
        wall = ["#"] * columns
        old, new = rng.sample(range(columns), 2)
        wall[old], wall[new] = "A", "B"
        rows = ["G".rjust(columns, "."), *["".join(wall)] * thickness, "S".ljust(columns, ".")]
        animat = trained(" ".join([*rows, "." * columns]), seed, shut="B", slip=slip)
        animat.maze.shut("A")
        animat.maze.open("B")
        assert animat.run()[-1]["satisfied"], seed


def test_it_persists_longer_where_moves_slip():
    def attempts(slip, seed):
        animat = trained("sutton", seed, slip=slip)
        animat.efficiency(30)
        animat.maze.shut("B")
        return sum(d["expects"] == "r3c8" for d in animat.run())

    def persistence(slip):
        return median(attempts(slip, seed) for seed in range(1, 6))

    assert persistence(0) < persistence(0.3) < persistence(0.5)


@pytest.mark.parametrize(("share", "route"), [(0.03, 10), (0, 16)])
def test_probing_finds_a_short_cut(share, route):
    animat = trained("sutton", shut="B", probe_share=share)
    assert animat.efficiency(100) < 1.06
    animat.maze.open("B")
    animat.efficiency(60)
    assert len(animat.run()) == route


def test_a_route_that_nothing_could_shorten_is_not_probed():
    assert trained("sutton").efficiency(200) == 1


def test_a_risk_sends_it_the_long_way_at_once_and_teaches_nothing():
    animat = trained("sutton")
    animat.wander(300)
    animat.agent.set_risks({("r4c8", "N"): 0.9})
    assert link(animat.agent, "r4c8", "N", "r3c8")["ce"] == pytest.approx(10)
    assert {len(animat.run()) for _ in range(60)} == {16}
    animat.agent.set_risks({})
    assert len(animat.run()) == 10


def test_with_foresight_it_finds_an_unseen_goal_in_few_moves_and_touches_no_wall():
    def search(seed):
        animat = Animat(Maze.load("sutton"), seed=seed)
        animat.agent.set_goal("food")
        while animat.world.position != animat.maze.goal:
            row, col = here = animat.world.position
            for action, (down, right) in FOUR_MOVES.items():
                there = (row + down, col + right)
                seen = there if animat.maze.is_free(there) else here
                animat.agent.foresee(place(here), action, place(seen))
            assert not animat.step()["bumped"]
        return animat.world.time

    moves = [search(seed) for seed in range(20)]
    assert median(moves) <= 35
    assert max(moves) <= 60


def test_a_look_revives_a_failed_link_but_does_not_overrule_a_driven_one():
    animat = trained("sutton")
    door = ("r4c8", "N", "r3c8")
    animat.agent.foresee("r4c8", "N", "r4c8")
    assert link(animat.agent, *door)["cm"] == 1
    animat.maze.shut("B")
    animat.run()
    assert link(animat.agent, *door)["cm"] < 0.25
    animat.agent.foresee(*door)
    assert link(animat.agent, *door)["cm"] == 1


def test_a_change_is_repaired_with_little_of_the_thought_that_a_new_map_takes():
    animat = Animat(Maze.generate(20, 20, 1), probe_share=0)
    animat.wander(2000)
    agent, start = animat.agent, place(animat.maze.start)

    def units():
        return next(count for count in itertools.count() if agent.think(1))

    animat.carry()
    agent.set_goal(place(animat.maze.goal))
    whole = units()
    agent.set_risks({(start, agent.policy(agent.top_goal)[start][1]): 0.5})
    assert units() < whole / 10
    assert whole > 300


def test_thinking_in_the_middle_of_a_move_only_repairs_the_map():
    animat = Animat("S.... ..... ....G")
    animat.wander(200)
    animat.carry()
    agent = animat.agent
    agent.act()
    assert agent.think(0)
    agent.set_goal("r2c4")
    units = next(n for n in range(1, 100) if agent.think(1))
    assert 15 <= units <= 17  # One for each sign, and none for a search from a place now left.
