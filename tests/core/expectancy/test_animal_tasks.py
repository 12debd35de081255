"""The default agent on tasks that animals learn: it finds what matters, and shows it."""

from random import Random
from statistics import mean

import pytest

from animat import ExpectancyAgent
from benchmarks.animalwork import others, twelve
from benchmarks.animalwork.trials import run

SEEDS = range(201, 205)
HARD = {
    others.radial_maze: 0.7,
    twelve.chain_of_three: 0.25,
    others.fixed_number: 0.5,
    others.hidden_latch: 0.4,
}


@pytest.mark.parametrize("task", twelve.TASKS + others.TASKS, ids=lambda task: task.__name__)
def test_it_is_fed_nearly_as_often_as_could_be_from_the_first_trial_on(task):
    fed = [mean(run(task, ExpectancyAgent(task.actions, seed=s), s)[0]) for s in SEEDS[:3]]
    assert task.best - mean(fed) < HARD.get(task, 0.2)


def trained(task, seed=1):
    agent = ExpectancyAgent(task.actions, seed=seed)
    run(task, agent, seed)
    return agent


def test_a_decision_names_the_cue_that_it_remembers():
    agent, said = trained(twelve.t_maze_stem_1), {}
    for colour in ("red", "green"):
        agent.carried()
        agent.set_goal("food")
        for signs in (["start", colour], ["cell 0"], ["junction"]):
            agent.sense(signs)
            side = agent.act()
        said[side] = agent.decision["remembers"]
        assert agent.decision["expects"] == "food"
    assert len(said) == 2 and said["left"] != said["right"]
    assert all("red" in str(each) or "green" in str(each) for each in said.values())


def test_a_cue_is_remembered_even_if_no_action_comes_between():
    agent, rng, right = ExpectancyAgent(["W", "E"], seed=1), Random(1), []
    for _ in range(40):
        colour = rng.choice(["red", "blue"])
        agent.carried()
        agent.sense(colour)
        agent.set_goal("food")
        agent.sense("junction")
        right.append((agent.act() == "W") == (colour == "red"))
        agent.sense("food" if right[-1] else "nothing")
    assert all(right[-15:])


def test_what_it_remembers_is_kept_in_its_records():
    task = twelve.t_maze_stem_6
    heir = ExpectancyAgent.from_records(trained(task).records(), task.actions, seed=2)
    assert all(run(task, heir, 1)[0])


def test_only_the_dimension_that_matters_is_in_its_contexts():
    contexts = {link["context"] for link in trained(twelve.one_dimension_of_four).links()}
    assert len(contexts) == 3 and len({name.split(" is ")[0] for name in contexts}) == 1


@pytest.mark.parametrize("seed", SEEDS)
def test_a_chance_is_shown_as_it_was_met_and_staying_put_has_the_rest(seed):
    agent, rng, near = ExpectancyAgent(["go"], seed=seed), Random(seed), 0
    for _ in range(42):
        agent.carried()
        agent.sense("clear")
        agent.act()
        near += (came := rng.random() < 1 / 3)
        agent.sense("near" if came else "clear")
    chances = {link["outcome"]: link["cm"] for link in agent.links()}
    assert chances == pytest.approx({"near": near / 42, "clear": 1 - near / 42}, abs=0.1)


def test_after_giving_up_it_stops_working_for_the_goal():
    agent, actions = ExpectancyAgent(["press", "groom", "rest"], seed=1), []
    agent.sense("box")
    for step in range(600):
        if step <= 100:
            agent.set_goal("food")
        actions.append(agent.act())
        agent.sense(["box", *["food"] * (actions[-1] == "press" and step < 100)])
    assert actions[20:100] == ["press"] * 80 and agent.top_goal is None
    assert actions[300:].count("press") <= 5


def test_a_goal_that_is_set_at_every_step_does_not_keep_it_at_a_shut_door():
    agent, cell = ExpectancyAgent(["door", "round"], seed=1), "start"
    for step in range(200):
        if agent.sense(cell):
            agent.carried()
            agent.sense(cell := "start")
            last_fed = step
        agent.set_goal("food")
        action = agent.act(["door"] if step < 20 else None)
        beyond = {
            "door": "food" if step < 20 else cell,
            "round": "hall" if cell == "start" else "food",
        }
        cell = beyond[action]
    assert last_fed > 195


def test_a_review_can_be_done_in_small_parts_between_act_and_sense():
    task, units = twelve.t_maze_stem_1, []
    agent = ExpectancyAgent(task.actions, seed=1)
    act = agent.act

    def act_and_think():
        action = act()
        while agent.reviewing:
            units.append(agent.think(5))
        return action

    agent.act = act_and_think
    assert run(task, agent, 1) == run(task, ExpectancyAgent(task.actions, seed=1), 1)
    assert len(units) > 50


def test_nothing_is_presumed_of_an_action_where_it_is_not_allowed():
    agent, rng = ExpectancyAgent(["N", "W", "E"], seed=1), Random(1)
    for _ in range(40):
        agent.carried()
        agent.sense(colour := rng.choice(["red", "blue"]))
        agent.set_goal("food")
        agent.act(["N"])
        agent.sense("junction")
        agent.sense("food" if (agent.act(["W", "E"]) == "W") == (colour == "red") else "empty")
    assert {link["action"] for link in agent.links() if link["context"] == "red"} == {"N"}
    assert agent.policy("food")["red"][:2] == (2, "N")
