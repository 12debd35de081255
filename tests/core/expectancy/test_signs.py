"""Signs that mislead: too many, too few, or the same in different places."""

import random

import pytest

from animat import ExpectancyAgent
from animat_desktop.maze import Maze
from support.animats import Animat, link

ALIKE = "######### #.......# #.#.#.#.# #.#.#G#.# #########"


@pytest.mark.parametrize("seed", [1, 2])
def test_flickering_signs_do_not_spoil_the_routes(seed):
    animat = Animat(Maze.generate(7, 8, seed), seed=seed)
    animat.world.flicker = (8, 0.3)
    animat.wander(3000)
    assert animat.efficiency(30, "random") < 1.1
    assert not any("flicker" in each["context"] + each["outcome"] for each in animat.agent.links())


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
    feeding = [k for k in agent.links() if "food" in k["outcome"] and k["delay"] == 1]
    assert feeding
    assert all("light" in k["context"] and k["action"] == "press" for k in feeding)
    assert agent.policy("food")["box & light"][1] == "press"


def test_a_needlessly_specific_context_is_made_general_and_keeps_its_links():
    agent = ExpectancyAgent(["go"])
    for signs in (["a"], ["b", "hum"], ["c"]):
        agent.sense(signs)
        agent.act()
    agent, rng = ExpectancyAgent.from_records(agent.records(), ["go"]), random.Random(1)
    for step in range(60):  # Elsewhere the hum comes and goes, and means nothing.
        agent.sense(["xyz"[step % 3], *["hum"] * (rng.random() < 0.5)])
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
    assert (agent.top_goal, agent.cost_to_goal, agent.vbp) == ("b", None, None)
    assert {link["context"] for link in agent.links()} <= {"a", "anything"}


def trial_steps(agent, state, move, signs, limit=200):
    """The steps to "out", in a world given by its first state, its moves and its signs."""
    agent.carried()
    agent.sense(signs(state))
    agent.set_goal("out")
    for steps in range(1, limit):
        state = move(state, agent.act())
        if agent.sense(signs(state)):
            return steps
    return limit


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_key_is_fetched_for_a_door_that_uses_it_up(seed):
    def move(state, action):
        cell = max(0, min(5 if state[1] else 4, state[0] + (1 if action == "right" else -1)))
        return cell, state[1] or cell == 0

    def signs(state):
        return ["out"] if state[0] == 5 else [str(state[0]), *["key"] * state[1]]

    agent = ExpectancyAgent(["left", "right"], seed=seed)
    steps = [trial_steps(agent, (2, False), move, signs) for _ in range(30)]
    assert sum(steps[10:]) < 1.1 * 7 * 20


@pytest.mark.parametrize("seed", [1, 2, 3, 4])
def test_one_lucky_passage_with_the_key_is_enough_to_suspect_it(seed):
    animat = Animat("...#.. .S.A.G ...#..", seed=seed)
    signs, held = animat.world.signs, []

    def with_key():
        if "r0c0" in signs():
            held[:] = ["key"]
        (animat.maze.open if held else animat.maze.shut)("A")
        return signs() + held

    animat.world.signs, lengths = with_key, []
    for _ in range(25):
        held.clear()
        animat.maze.open("A")
        lengths.append(len(animat.run(limit=300)))
    assert sorted(lengths[5:])[15] == 8


def runs_with_a_colour(each, seed):
    """Steps and the fewest possible, in 40 trials after the first 10."""
    animat, rng = Animat(Maze.generate(7, 8, seed), seed=seed), random.Random(seed)
    signs, colours, runs = animat.world.signs, ["red", "green", "blue", "white", "black"], []
    animat.world.signs = lambda: [*signs(), rng.choice(colours) if each == "step" else colours[0]]
    animat.agent = ExpectancyAgent(animat.world.actions, seed=seed)  # It has never seen no colour.
    for trial in range(50):
        if trial == 10:
            assert not any("&" in link["context"] for link in animat.agent.links())
        rng.shuffle(colours)
        runs.append((len(animat.run(start="random")), animat.shortest))
    return runs[10:]


@pytest.mark.parametrize("each", ["step", "trial"])
def test_an_irrelevant_colour_gets_no_map_of_its_own(each):
    runs = [run for seed in range(1, 6) for run in runs_with_a_colour(each, seed)]
    steps, fewest = map(sum, zip(*runs, strict=True))
    assert steps < 1.1 * fewest


def grid_move(state, action):
    x, y, *others = state
    x, y = x + (action == "E") - (action == "W"), y + (action == "S") - (action == "N")
    return min(max(x, 0), 4), min(max(y, 0), 4), *others


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_colour_that_tells_where_the_goal_is_keeps_its_maps(seed):
    corners = {"red": (0, 0), "green": (0, 4), "blue": (4, 0), "white": (4, 4)}

    def signs(state):
        return [str(state[:2]), state[2], *["out"] * (state[:2] == corners[state[2]])]

    agent = ExpectancyAgent(list("NESW"), seed=seed)
    steps = [trial_steps(agent, (2, 2, colour), grid_move, signs) for colour in [*corners] * 7]
    assert sum(steps) < 300 and steps[-8:] == [4] * 8


def test_coordinates_given_as_two_signs_are_both_kept():
    def signs(state):
        return [f"x{state[0]}", f"y{state[1]}", *["out"] * (state == (3, 1))]

    agent, rng = ExpectancyAgent(list("NESW"), seed=1), random.Random(1)
    for _ in range(150):
        trial_steps(agent, (rng.choice([0, 1, 4]), rng.randrange(5)), grid_move, signs)
    assert all("&" in link["context"] for link in agent.links())


def test_a_place_first_met_with_food_in_it_keeps_its_point_on_the_chart_once_the_food_has_gone():
    agent = ExpectancyAgent(["N", "E", "S", "W"], seed=1)
    agent.look_out_for(["food"])
    for context, action, outcome in ["aEb", "bWa", "aSc", "cNa"]:
        agent.foresee(context, action, outcome)
    agent.foresee("b", "S", ["d", "food"])
    agent.foresee("b", "S", "d")
    agent.foresee("d", "E", "e")
    assert "d & food" not in {each["outcome"] for each in agent.links()}
    agent.foresee("c", "S", "f")
    agent.foresee("f", "E", "g")
    assert link(agent, "g", "N", "d") and link(agent, "d", "S", "g")  # Read off the chart.


@pytest.mark.parametrize("toggles", [False, True])
@pytest.mark.parametrize(("seed", "idle_steps"), [(1, 0), (2, 0), (3, 300), (4, 300)])
def test_a_compound_goal_is_met_by_fetching_the_element_that_lasts(seed, idle_steps, toggles):
    """A lever at the far end turns on a light, and the goal is to be back with the light on."""
    agent = ExpectancyAgent(["left", "right", "pull"], seed=seed)

    def live(goal, limit):
        cell, lit = 0, False
        agent.carried()
        agent.sense(["0"])
        agent.set_goal(goal)
        for step in range(1, limit + 1):
            action = agent.act()
            cell = min(3, max(0, cell + (action == "right") - (action == "left")))
            if action == "pull" and cell == 3:
                lit = not (lit and toggles)
            if agent.sense([str(cell), *["light"] * lit]):
                return step
        agent.cancel_goal(goal)
        return None

    live("nowhere", idle_steps)  # The light proves incidental.
    assert [live(["0", "light"], 200) for _ in range(8)][-3:] == [7, 7, 7]


def test_a_compound_goal_can_be_set_again_by_the_name_that_the_agent_gives_it():
    agent = ExpectancyAgent(["go"], seed=1)
    agent.set_goal(["b", "a"])
    agent.set_goal(agent.top_goal, 2)
    assert repr(agent) == "<ExpectancyAgent default: 0 signs, 0 links, goal 'a & b'>"
    assert agent.goals == {"a & b": 2} and agent.sense(["a", "b"]) == ["a & b"]
