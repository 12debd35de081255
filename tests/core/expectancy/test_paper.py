"""The `paper` preset, mechanism by mechanism, in the order of Witkowski's sections."""

import itertools

import pytest

from animat import ExpectancyAgent
from animat_desktop.maze import Maze
from support.animats import Animat, link


def paper(actions=("go",), **keywords):
    return ExpectancyAgent(actions, "paper", 1, **keywords)


def experience(agent, before, *after):
    """From `before`, one act for each list of signs in `after`."""
    agent.carried()
    agent.sense(before)
    for signs in after:
        agent.act()
        agent.sense(signs)


def explored(seed=2, shut="", **keywords):
    animat = Animat(Maze.load("sutton"), "paper", seed, **keywords)
    for door in shut:
        animat.maze.shut(door)
    animat.wander(3000)
    return animat


def periods(decisions):
    return [(name, list(run)) for name, run in itertools.groupby(decisions, lambda d: d["period"])]


def test_corroboration_follows_equations_1_and_2():
    agent, seen = paper(), []
    for outcome in "bccb":
        experience(agent, "a", outcome)
        seen.append(link(agent, "a", "go", "b")["cm"])
    assert seen == pytest.approx([1, 0.8, 0.64, 0.82])


def test_novel_and_unexpected_signs_get_links_from_every_active_sign():
    agent = paper()
    experience(agent, ["a", "b"], ["c"])
    experience(agent, ["a"], ["b", "c"])
    assert [(k["context"], k["outcome"]) for k in agent.links()] == [
        ("a", "c"),
        ("a", "b"),
        ("b", "c"),
    ]


@pytest.mark.parametrize(("chance", "fewest", "most"), [(0, 0, 0), (0.25, 70, 130), (1, 400, 400)])
def test_the_learning_probability_limits_new_links(chance, fewest, most):
    agent = paper(learning_probability=chance)
    experience(agent, "start", *map(str, range(400)))
    assert fewest <= len(agent.links()) <= most


def test_a_prediction_holds_within_the_tolerance_of_its_delay():
    agent, seen = paper(max_delay=3, delay_tolerance=1), []
    for wait in (2, 3, 1, 4, 0):
        experience(agent, "lever", *[[]] * wait, "food", [], [], [])
        seen.append(link(agent, "lever", "go", "food", delay=3)["cm"])
    assert seen == pytest.approx([1, 1, 1, 0.8, 0.64])


def test_being_carried_teaches_nothing():
    agent = paper(max_delay=2)
    experience(agent, "a", "b")
    experience(agent, "a")
    agent.act()
    experience(agent, "far away")
    assert [(k["outcome"], k["cm"]) for k in agent.links()] == [("b", 1)]


@pytest.mark.parametrize(("preset", "keywords"), [("paper", {"max_delay": 3}), ("default", {})])
def test_a_lever_whose_food_comes_three_steps_later_is_learned_and_planned_with(preset, keywords):
    animat = Animat("S...G", preset, 3, {"has_lever": True}, **keywords)
    animat.world.set_lever("r0c3", delay=3)
    runs = [animat.run("food") for _ in range(60)]
    if preset == "paper":
        assert link(animat.agent, "r0c3", "press", "food", delay=3)["cm"] > 0.9
    else:
        assert runs[-1][-1]["remembers"][0].startswith("after doing press at r0c3")
    assert [d["action"] for d in runs[-1][:4]] == ["E", "E", "E", "press"]
    assert len(runs[-1]) == 6


def test_the_map_sums_action_costs_and_counts_valence_levels():
    agent = paper({"walk": 1, "jump": 5})
    for context, action, outcome in ["awb", "bwc", "cwd", "ajd", "ejd"]:
        agent.foresee(context, {"w": "walk", "j": "jump"}[action], outcome)
    assert agent.policy("d") == {
        "a": (3, "walk", "b"),
        "b": (2, "walk", "c"),
        "c": (1, "walk", "d"),
        "d": (0, None, None),
        "e": (5, "jump", "d"),
    }
    assert agent.valence_levels("d") == {"a": 3, "b": 2, "c": 1, "d": 0, "e": 1}


def test_the_action_comes_from_the_active_sign_with_the_lowest_policy_value():
    agent = paper(["x", "y"])
    agent.foresee("far", "x", "near")
    agent.foresee("near", "y", "goal")
    agent.sense(["far", "near", "other"])
    agent.set_goal("goal")
    assert (agent.cost_to_goal, agent.act(), agent.decision["sign"]) == (1, "y", "near")


def test_a_compound_goal_needs_all_its_elements_at_once():
    agent = paper()
    agent.set_goal(["warm", "fed"])
    assert agent.sense(["warm"]) == []
    agent.act()
    assert agent.sense(["fed", "warm", "sleepy"]) == ["fed & warm"]
    assert agent.policy(["warm", "fed"])["warm"] == (1, "go", "fed & warm")


def test_goals_are_served_by_priority():
    animat = Animat("G.S.....", "paper")
    animat.wander(600)
    animat.carry()
    animat.agent.set_goal("r0c0", 1)
    animat.agent.set_goal("r0c7", 2)
    decisions = animat.wander(13)
    assert [d["goal"] for d in decisions] == ["r0c7"] * 5 + ["r0c0"] * 7 + [None]


def test_fatigue_raises_costs_and_wears_off():
    agent = paper(fatigue_increment=0.5, fatigue_recovery=0.1)
    experience(agent, "a", "b", "a", "b", "a")
    assert link(agent, "a", "go", "b")["ce"] == 3
    agent.rest(5)
    assert link(agent, "a", "go", "b")["ce"] == 2.5
    agent.rest(500)
    assert link(agent, "a", "go", "b")["ce"] == 1


def test_a_blocked_route_is_given_up_for_the_longer_one():
    animat = explored()
    assert len(animat.run()) == 10
    animat.maze.shut("B")
    assert 11 <= sum(1 for d in animat.run() if d["bumped"]) <= 14
    assert len(animat.run()) == 16


def test_extinction_alternates_pursuit_and_doubling_rests_until_omega():
    animat = explored(shut="A")
    animat.maze.shut("B")
    *parts, (_, [last]) = periods(animat.run())
    assert (last["goal"], animat.agent.top_goal) == (None, None)
    rests = [run for name, run in parts if name == "unvalenced"]
    assert [len(run) for run in rests[:2]] == [100, 200]
    assert {d["reason"] for run in rests for d in run} == {"random"}
    for (_, pursuit), (_, rest) in zip(parts[::2], parts[1::2], strict=False):
        assert pursuit[0]["vbp"] == 10 * pursuit[0]["cost"]
        assert pursuit[-1]["cost"] < pursuit[0]["vbp"] <= rest[0]["cost"]
    assert 0.8e6 < parts[-1][1][-1]["cost"] <= 1e6


def test_a_cancelled_goal_can_be_asserted_again_and_recovers_after_rest():
    animat = explored(shut="A", fatigue_increment=0.2, fatigue_recovery=0.01)
    animat.maze.shut("B")
    animat.run()
    assert [d["goal"] for d in animat.run()] == [None]
    animat.agent.rest(100_000)
    assert animat.run()[0]["period"] == "goal-directed"


def test_a_full_store_keeps_the_last_link_of_a_chain_that_once_worked():
    animat = Animat("SA.G", "paper", max_links=20)
    animat.wander(200)
    animat.run()
    animat.maze.shut("A")
    animat.run()
    experience(animat.agent, "elsewhere", *map(str, range(200)))
    assert len(animat.agent.links()) <= 20
    assert len(animat.agent.records()) < 70
    assert animat.agent.policy("r0c3")["r0c0"][0] > 1e6
