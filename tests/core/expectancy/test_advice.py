"""What a caller can tell the agent: signs to avoid, the actions allowed, and new actions."""

import random

import pytest

from animat import ExpectancyAgent
from animat_desktop.maze import Maze
from support.animats import Animat, link

PRESETS = ["default", "paper"]


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize(("cost", "steps"), [(5, 10), (7, 16), (0, 10)])
def test_a_sign_is_avoided_if_that_costs_less_than_meeting_it(preset, cost, steps):
    animat = Animat(Maze.load("sutton"), preset, seed=2)
    animat.wander(3000)
    animat.agent.avoid("r3c8", 100)
    animat.agent.avoid("r3c8", cost)
    assert len(animat.run()) == steps
    assert animat.agent.avoided == ({"r3c8": cost} if cost else {})


@pytest.mark.parametrize("preset", PRESETS)
def test_with_no_goal_it_keeps_away_from_what_it_avoids(preset):
    animat = Animat("S.... ..... ....G", preset)
    animat.agent.avoid("r1c2", 20)
    animat.wander(1000)
    visited = {animat.step() and animat.world.position for _ in range(1000)}
    assert len(visited) == 14 and (1, 2) not in visited


@pytest.mark.parametrize(("cost", "choice"), [(4, "dash"), (40, "walk")])
def test_a_shock_counts_by_its_chance(cost, choice):
    agent, rng = ExpectancyAgent({"dash": 1, "walk": 4}, seed=1), random.Random(1)
    agent.avoid("shock", cost)
    for trial in range(150):
        agent.carried()
        agent.sense("home")
        agent.set_goal("food")
        action = agent.act(["dash"] if trial < 60 else None)
        agent.sense(["food", *["shock"] * (action == "dash" and rng.random() < 0.25)])
    assert action == choice


@pytest.mark.parametrize("preset", PRESETS)
def test_an_action_that_is_not_allowed_is_planned_round_and_loses_nothing(preset):
    animat = Animat(Maze.load("sutton"), preset, seed=2)
    animat.wander(3000)
    agent, act = animat.agent, animat.agent.act
    agent.act = lambda: act(["E", "S", "W"] if animat.world.position == (4, 8) else None)
    assert animat.run(limit=40)[-1]["satisfied"]
    assert link(agent, "r4c8", "N", "r3c8")["cm"] == 1
    agent.act = act
    assert len(animat.run()) == 10


def test_an_added_action_is_tried_and_an_absent_one_is_remembered():
    def tried(agent):
        agent.sense("here")
        return {(agent.act(), agent.sense("here"))[0] for _ in range(2)}

    agent = ExpectancyAgent(["sit", "spin"], seed=1)
    assert tried(agent) == {"sit", "spin"}
    heir = ExpectancyAgent.from_records(agent.records(), ["beg", "sit"])
    assert heir.records() == agent.records()
    heir.add_actions(["roll", "spin", "sit"])
    assert heir.actions == ["beg", "sit", "roll", "spin"]
    assert heir.links() == agent.links()
    assert tried(heir) == {"beg", "roll"}


@pytest.mark.parametrize(("preset", "why"), [("paper", "omega"), ("default", "searched")])
def test_the_decision_says_when_and_why_a_goal_is_given_up(preset, why):
    animat = Animat("S.A.G", preset)
    animat.wander(300)
    animat.maze.shut("A")
    *earlier, last = animat.run()
    [lost] = last["gave_up"]
    assert (lost["goal"], lost["why"], lost["rests"]) == ("r0c4", why, earlier[-1]["rests"])
    assert lost["cost"] > last["omega"] and lost["rests"] >= 2
    for decision in earlier:
        assert (decision["searches_left"] is not None) == (decision["cost"] > decision["omega"])
