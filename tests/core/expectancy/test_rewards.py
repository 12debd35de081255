"""Rewards have sizes: `want`, and `sense(..., reward=)`."""

from statistics import mean

import pytest

from animat import ExpectancyAgent, Mind
from animat.errors import AnimatError
from benchmarks.animalwork import rewards


def last_earnings(task, seed):
    actions, count, _ = rewards.TASKS[task]
    agent = ExpectancyAgent(list(actions), seed=seed)
    return mean(rewards.earnings(task, agent, seed)[-count // 5 :])


@pytest.mark.parametrize(
    ("task", "least"),
    [
        (rewards.near_and_far, 10),
        (rewards.crawler, 1.05),
        (rewards.shaped_chain, 9),
        (rewards.shaped_backwards, 9),
        (rewards.noisy_arms, 4.5),
        (rewards.cliff, -13),
    ],
    ids=lambda each: getattr(each, "__name__", ""),
)
def test_it_comes_to_earn_about_the_most_that_it_can(task, least):
    assert sum(last_earnings(task, seed) >= least for seed in range(201, 205)) >= 3


def corridor(agent, steps, cell=2, shut=()):
    """Cheese is at one end and water at the other. Gives the cells that it comes to."""
    cells = []
    for step in range(steps):
        agent.sense([str(cell), *{0: ["cheese"], 4: ["water"]}.get(cell, [])])
        cell = min(max(cell + (1 if agent.act() == "right" else -1), 0), 3 if step in shut else 4)
        cells.append(cell)
    return cells


def test_a_change_of_worth_tells_on_the_very_next_choice():
    agent = ExpectancyAgent(["left", "right"], seed=1)
    agent.want("cheese", 5)
    agent.want("water", 1)
    assert corridor(agent, 60)[-20:] == [0] * 20
    for water, action in ((50, "right"), (0, "left")):
        agent.carried()
        agent.sense("2")
        agent.want("water", water)
        assert agent.act() == action and agent.decision["reason"] == "reward"
    assert agent.wanted == {"cheese": 5} and agent.top_goal is None


def test_what_is_wanted_and_never_found_is_sought_behind_a_door_that_was_shut():
    agent = ExpectancyAgent(["left", "right"], seed=1)
    agent.want("cheese", 5)
    agent.want("water", 100)
    assert corridor(agent, 400, shut=range(30))[-20:] == [4] * 20


def test_the_papers_agent_refuses_a_size_of_reward():
    agent = ExpectancyAgent(["go"], "paper")
    for call in (lambda: agent.want("food", 1), lambda: agent.sense("here", reward=1)):
        with pytest.raises(AnimatError, match="knows only goals"):
            call()


@pytest.mark.parametrize(("worth", "end"), [(20, 4), (-20, 0)])
def test_the_mind_plans_for_what_it_wants_and_round_what_it_fears(worth, end):
    mind, cell, cells = Mind(actions=["left", "right"]), 2, []
    mind.worth["water"] = worth
    for _ in range(80):
        mind.sense([str(cell)], {0: ["food"], 4: ["water"]}.get(cell, []))
        cell = min(max(cell + (1 if mind.act() == "right" else -1), 0), 4)
        cells.append(cell)
    assert cells[-20:] == [end] * 20
