"""Signs that mislead: too many, too few, or the same in different places."""

import random

import pytest

from animat import ExpectancyAgent
from animat_desktop.maze import Maze
from support.animats import Animat

ALIKE = "######### #.......# #.#.#.#.# #.#.#G#.# #########"


@pytest.mark.parametrize("seed", [1, 2])
def test_flickering_signs_do_not_spoil_the_routes(seed):
    animat = Animat(Maze.generate(7, 8, seed), seed=seed)
    animat.world.flicker = (8, 0.3)
    animat.wander(3000)
    assert animat.efficiency(30, "random") < 1.1
    assert any("flicker" in each["outcome"] for each in animat.agent.links())
    assert not any("flicker" in each["context"] for each in animat.agent.links())


@pytest.mark.parametrize("flickers", [0, 3])
def test_a_lamp_tells_which_door_is_open(flickers):
    animat = Animat(Maze.load("sutton"))
    animat.world.light({"red": "A", "green": "B"})
    animat.world.flicker = (flickers, 0.3)
    animat.efficiency(100)
    assert animat.efficiency(30) < 1.15
    assert {len(animat.run()) for _ in range(20)} >= {10, 16}


def test_a_lamp_that_is_only_sometimes_lit_is_heeded_once_it_proves_to_matter():
    animat, rng = Animat(Maze.load("sutton")), random.Random(1)
    signs, lit, lengths = animat.world.signs, [], []
    animat.world.signs = lambda: signs() + lit
    for _ in range(130):
        lit[:] = rng.choice([[], ["lamp"]])
        (animat.maze.shut if lit else animat.maze.open)("B")
        lengths.append((len(animat.run()), animat.shortest))
    steps, fewest = map(sum, zip(*lengths[100:], strict=True))
    assert steps < 1.15 * fewest


def test_places_that_look_alike_are_told_apart_by_the_way_there():
    def efficiency(**keywords):
        animat = Animat(ALIKE, world={"diagonals": True, "neighbours": True}, **keywords)
        animat.efficiency(400, limit=30)
        return animat.efficiency(200, limit=30)

    assert efficiency() < 1.25 < efficiency(history_depth=0)


@pytest.mark.parametrize("preset", ["paper", "default"])
def test_a_link_that_holds_only_in_the_light_gets_the_light_in_its_context(preset):
    agent, rng, fed = ExpectancyAgent(["press", "wait"], preset, 1), random.Random(1), False
    for _ in range(1500):
        light = rng.random() < 0.4
        agent.sense(["box", *["light"] * light, *["food"] * fed])
        agent.set_goal("food")
        fed = agent.act() == "press" and light
    feeding = [k for k in agent.links() if (k["outcome"], k["delay"]) == ("food", 1)]
    assert feeding
    assert all("light" in k["context"] and k["cm"] > 0.95 for k in feeding)


def test_a_needlessly_specific_context_is_made_general_and_keeps_its_links():
    agent = ExpectancyAgent(["go"])
    for signs in (["a", "hum"], ["b", "hum"], ["c", "hum"], ["c"]):
        agent.sense(signs)
        agent.act()
    assert agent.policy("c")["a"] == (2, "go", "b")


def test_one_step_without_the_place_does_not_make_places_incidental():
    animat = Animat(Maze.load("sutton"))
    animat.world.light({"red": "A"})
    animat.agent = ExpectancyAgent(animat.world.actions, seed=1)  # It has never seen the lamp off.
    animat.efficiency(5)
    animat.agent.act()
    animat.agent.sense(["lamp red"])
    assert animat.efficiency(5) < 1.2
    assert animat.agent.policy("r0c8")["lamp red & r5c3"][0] == 10


def test_chance_is_not_mistaken_for_places_that_look_alike():
    animat, rng = Animat(Maze.generate(5, 5, 1)), random.Random(1)
    step = animat.world.step
    animat.world.step = lambda action: step(action if rng.random() < 0.8 else rng.choice("NESW"))
    animat.efficiency(300)
    assert animat.efficiency(100) < 1.6
    assert len({each["context"] for each in animat.agent.links()}) < 40


@pytest.mark.parametrize("preset", ["paper", "default"])
def test_a_step_with_no_active_sign_is_handled(preset):
    agent = ExpectancyAgent(["go"], preset)
    agent.set_goal("b")
    for signs in ([], ["a"], [], []):
        agent.sense(signs)
        assert agent.act() == "go"
    assert (agent.top_goal, agent.cost_to_goal, agent.vbp, agent.links()) == ("b", None, None, [])
