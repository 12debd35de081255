"""The default preset in generated worlds: graphs, chance, features and irrelevant signs."""

from itertools import islice
from random import Random
from statistics import mean

import pytest

from animat import ExpectancyAgent
from animat_desktop.maze import Maze
from benchmarks.mazework import episodes as worlds
from benchmarks.mazework.aliasing import optimum
from support import agent_lives


def default(world, seed=1, **keywords):
    return ExpectancyAgent(world.actions, seed=seed, **keywords)


@pytest.mark.parametrize("seed", range(1000, 1024))
def test_it_never_does_clearly_worse_than_the_paper_or_a_random_walk(seed):
    actions = worlds.generated(seed).actions
    learners = (
        ExpectancyAgent(actions, "default", seed),
        ExpectancyAgent(actions, "paper", seed),
        worlds.RandomWalk(actions, seed),
    )
    ours, *others = (worlds.goals_in(each, worlds.generated(seed), 1000) for each in learners)
    assert ours >= 0.7 * max(others) - 5


@pytest.mark.parametrize("kind", ["half", "rare", "colour", "drifting", "trial"])
@pytest.mark.parametrize("count", [12, 63])
def test_irrelevant_signs_cost_few_goals(kind, count):
    world = worlds.Noisy(worlds.Grid(Maze.parse("S........G"), 1), kind, count, 1)
    assert worlds.goals_in(default(world), world, 1500) >= 0.88 * 1500 / 9


@pytest.mark.parametrize(("name", "count"), [("Taxi-v4", 300), ("MiniGrid-DoorKey-6x6-v0", 30)])
def test_a_state_given_as_features_is_learned_as_soon_as_one_joined_sign(name, count):
    steps = []
    for world in (worlds.Gym(name, 1, joined) for joined in (False, True)):
        results = list(islice(worlds.episodes(default(world), world), count))
        assert mean(won for won, _ in results[-count // 3 :]) >= 0.9  # It still tries short cuts.
        steps.append(sum(taken for _, taken in results))
    assert steps[0] < 1.1 * steps[1]


def choice_after_practice(chance, seed):
    agent, cell, rng = ExpectancyAgent(["walk", "jump"], seed=seed), 12, Random(seed)
    for _ in range(400):
        if agent.sense([str(cell)]):
            agent.carried()
            agent.sense([str(cell := 12)])
        if not agent.top_goal:
            agent.set_goal("16")
        if agent.act() == "walk":
            cell += 1
        elif cell == 12:
            cell = 0 if rng.random() < chance else 16
    return agent.policy("16")["12"][1]


@pytest.mark.parametrize(("chance", "choice"), [(0.1, "jump"), (0.5, "walk")])
def test_it_counts_where_a_failure_lands(chance, choice):
    """A jump saves 3 steps, but may land 12 steps back. Eqn. 3 takes a failure to cost just 1."""
    assert [choice_after_practice(chance, seed) for seed in range(12)].count(choice) >= 7


def test_it_finds_its_way_in_an_open_room_where_most_places_look_alike():
    maze = Maze.parse("......\n......\n..G...\n......\n......\n......")
    world = worlds.Grid(maze, 1, diagonals=True, neighbours=True)
    steps = [taken for _, taken in islice(worlds.episodes(default(world), world), 300, 600)]
    assert mean(steps) < 1.2 * optimum(maze)


def test_two_long_rooms_that_look_alike_are_learned_without_a_flood_of_signs():
    maze, rates = Maze.parse(".G#....\n" + "..#....\n" * 4 + ".......\n" + "..#....\n" * 3), []
    for seed in (1, 2):
        world = worlds.Grid(maze, seed, diagonals=True, neighbours=True)
        agent = default(world, seed)
        worlds.goals_in(agent, world, 2500)
        rates.append(worlds.goals_in(agent, world, 1000) * optimum(maze) / 1000)
    assert mean(rates) > 0.5


def test_a_loop_between_places_that_look_alike_does_not_last():
    maze = Maze.load("alcoves")
    world = worlds.Grid(maze, 10, diagonals=True, neighbours=True)
    life = worlds.episodes(default(world, 10), world)
    assert mean(taken for _, taken in islice(life, 200, 400)) < 1.3 * optimum(maze)


def test_food_that_is_used_up_is_sought_elsewhere_and_expected_again_next_time():
    agent = ExpectancyAgent(["left", "right"], seed=1)
    for _ in range(10):
        cell, baited, steps = 2, {0, 4}, 0
        agent.carried()
        agent.sense(["2"])
        while baited and steps < 200:
            if not agent.top_goal:
                agent.set_goal("food")
            cell, steps = min(max(cell + (1 if agent.act() == "right" else -1), 0), 4), steps + 1
            agent.sense([str(cell), *["food"] * (cell in baited)])
            baited.discard(cell)
    assert steps == 6


def test_it_does_not_grow_ever_more_patient_at_doors_that_shut_and_open():
    """Either of two doors is open, by chance. About 125 goals can be had."""
    agent = ExpectancyAgent(agent_lives.ACTIONS, seed=1)
    assert 1500 - len(agent_lives.live(agent, "plain", 1500, 1)) > 95


def test_a_sign_where_it_is_never_asked_to_act_is_not_explored_for_ever():
    agent, choices = ExpectancyAgent(["go", "turn"], seed=1), []
    agent.avoid("wall", 20)
    for _ in range(60):
        agent.sense("near")
        agent.set_goal("moved")
        choices.append(agent.act())
        agent.sense("wall" if choices[-1] == "go" else "near")
    assert 2 <= choices.count("go") < 10  # With no other way to the goal, it tries now and then.


@pytest.mark.parametrize("seed", [1, 2, 3, 8])
def test_a_key_and_a_door_may_be_shown_only_while_held_and_open(seed):
    world = worlds.Gym("MiniGrid-DoorKey-6x6-v0", seed, joined=False, brief=True)
    assert all(won for won, _ in islice(worlds.episodes(default(world, seed), world), 10, 15))
