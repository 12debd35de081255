import gc
import json
from types import MappingProxyType

import numpy as np
import pytest

from animat import ExpectancyAgent
from animat.errors import AnimatError


@pytest.mark.parametrize(
    ("actions", "keywords", "message"),
    [
        ([], {}, "from 1 to 64 actions"),
        (["a", "a"], {}, "each named once"),
        ([str(n) for n in range(65)], {}, "from 1 to 64 actions"),
        ("NESW", {}, "list of names"),
        (4, {}, "list of names"),
        ([0, 1], {}, "Each action is named by text"),
        ({"a": 0}, {}, "The cost of a must be a number from 0.001"),
        (["a"], {"extinction_rate": 1.5}, "extinction_rate must be a number from 0 to 1"),
        (["a"], {"extintion_rate": 0.5}, "Did you mean 'extinction_rate'"),
        (["a"], {"preset": "Paper"}, "Did you mean 'paper'"),
        (["a"], {"count_trials": False}, "count_trials is gone.*Omit it"),
        (["a"], {"preset": "paper", "curious": True}, "paper preset has no use for curious"),
        (["a"], {"seed": "one"}, "seed must be a whole number"),
    ],
)
def test_a_bad_agent_is_refused(actions, keywords, message):
    with pytest.raises(AnimatError, match=message):
        ExpectancyAgent(actions, **keywords)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda agent: agent.sense([1]), "Each sign is named by text"),
        (lambda agent: agent.sense(None), "Each sign is named by text"),
        (lambda agent: agent.sense({"hall": True, "key": False}), "not a dict"),
        (lambda agent: agent.load(json.dumps(agent.dump())), "use json.loads"),
        (lambda agent: agent.sense(["x" * 201]), "0 to 200 characters"),
        (lambda agent: agent.sense(map(str, range(65))), "At most 64 signs"),
        (lambda agent: agent.set_goal([]), "at least one sign"),
        (lambda agent: agent.set_goal("b", -1), "priority must be a number"),
        (lambda agent: agent.foresee("a", "goo", "b"), "Did you mean 'go'"),
        (lambda agent: agent.foresee("c", "go", 3), "Each sign is named by text"),
        (lambda agent: agent.set_risks({("a", "go"): 2}), "A risk must be a number from 0 to 1"),
        (lambda agent: agent.set_risks({"a": 1}), "Give risks as a dict"),
        (lambda agent: agent.think(1.5), "budget must be a whole number"),
        (lambda agent: agent.avoid("a", -1), "The cost must be a number from 0"),
        (lambda agent: agent.want("a", -1), "The worth must be a number from 0"),
        (lambda agent: agent.sense("a", reward="1"), "A reward must be a number"),
        (lambda agent: agent.sense("a", reward=float("nan")), "A reward must be a number"),
        (lambda agent: agent.act([]), "Allow at least one action"),
        (lambda agent: agent.act(["og"]), "Unknown action 'og'"),
        (lambda agent: agent.add_actions(map(str, range(64))), "from 1 to 64 actions"),
        (lambda agent: agent.set_fatigue({"go": 0}), "Fatigue must be a number from 1"),
        (lambda agent: agent.rest(-1), "steps must be a number from 0"),
        (lambda agent: agent.tune(curious=False, max_links=1), "max_links must be"),
    ],
)
def test_a_bad_call_is_refused_and_changes_nothing(call, message):
    agent = ExpectancyAgent(["go"], seed=1)
    agent.sense(["a"])
    agent.set_goal("b")
    agent.act()
    before = agent.dump()
    with pytest.raises(AnimatError, match=message):
        call(agent)
    assert agent.dump() == before


def test_any_mapping_and_numpy_numbers_will_do():
    costs = MappingProxyType({"b": np.int64(3), "a": np.float32(0.5)})
    agent = ExpectancyAgent(costs, seed=np.int64(3), max_links=np.int64(50))
    plain = ExpectancyAgent({"a": 0.5, "b": 3}, seed=3, max_links=50)
    assert json.dumps(agent.dump()) == json.dumps(plain.dump())


def test_there_is_a_limit_to_goals():
    agent = ExpectancyAgent(["go"])
    for name in [*range(64), 0]:
        agent.set_goal(str(name))
    with pytest.raises(AnimatError, match="At most 64 goals"):
        agent.set_goal("one more")


def test_a_dump_in_another_format_is_refused():
    with pytest.raises(AnimatError, match="version 4"):
        ExpectancyAgent.load(ExpectancyAgent(["go"]).dump() | {"version": 4})


def test_names_that_look_like_keys_stay_apart():
    names = ["a", "b", "a&b", "a%26b", "a<", "a|go", "|heeded", "", "é"]
    agent = ExpectancyAgent(["go"], "paper")
    for name in names:
        agent.sense([name])
        agent.act()
    copy = ExpectancyAgent.from_records(agent.records(), ["go"], "paper")
    assert {name: row[0] for name, row in copy.policy("é").items()} == {
        name: len(names) - 1 - index for index, name in enumerate(names)
    }


@pytest.mark.parametrize("preset", ["paper", "default"])
def test_endless_new_signs_take_no_more_memory_than_the_cap_allows(preset):
    agent, sizes = ExpectancyAgent(["go", "stop"], preset, 1, max_links=100), []
    for step in range(3001):
        agent.sense([str(step)])
        agent.act()
        if step % 1000 == 0:
            agent.dump()
            gc.collect()
            sizes.append(len(gc.get_objects()))
    assert sizes[3] - sizes[1] < 1500
