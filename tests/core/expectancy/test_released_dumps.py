"""What `dump()` gave in any release opens whole. Each fixture holds what that release answered."""

import gzip
import json
from pathlib import Path

import pytest

from animat import ExpectancyAgent
from animat.expectancy.keywords import UNUSED, usable
from support.agent_lives import live

FIXTURES = sorted((Path(__file__).parents[2] / "fixtures").glob("agents-*/*.json.gz"))


def opened(path):
    stored = json.loads(gzip.decompress(path.read_bytes()))
    agent = ExpectancyAgent.load(stored["dump"])
    assert agent.parameters == usable(agent.preset, stored["dump"]["parameters"]) | unused(agent)
    assert agent.goals == stored["goals"]
    return agent, stored


def unused(agent):
    return {name: agent.parameters[name] for name in UNUSED[agent.preset].split()}


def fixtures(preset):
    paths = [path for path in FIXTURES if path.name.startswith(preset)]
    return pytest.mark.parametrize("path", paths, ids=lambda p: f"{p.parent.name}/{p.stem}")


@fixtures("paper")
def test_a_released_paper_agent_opens_whole_and_goes_on_as_it_would_have(path):
    agent, stored = opened(path)
    assert agent.records() == stored["dump"]["records"]
    assert agent.links() == [
        pytest.approx({"reward": 0, "next": link["outcome"], "presumed": False} | link)
        for link in stored["links"]
    ]
    costs = {sign: row[0] for sign, row in agent.policy("food").items()}
    assert costs == pytest.approx({sign: row[0] for sign, row in stored["policy"].items()})
    assert live(agent, stored["kind"], 200, 2) == stored["next"]


@fixtures("default")
def test_a_released_default_agent_keeps_every_way_and_try_and_lives_on(path):
    """What was set aside, such as the food, is now a prize of the link that brings it."""
    agent, stored = opened(path)
    places = {link["context"] for link in stored["links"]}
    now = {
        (k["context"], k["action"], k["outcome"].removeprefix("food & ")): k for k in agent.links()
    }
    for old in stored["links"]:
        if old["delay"] == 1 and old["outcome"] in places - {old["context"]}:
            key = old["context"], old["action"], old["outcome"].removeprefix("food & ")
            assert now[key]["trials"] == old["trials"]
    assert set(agent.policy("food")) >= places.intersection(stored["policy"])
    # A step with no choice has food.
    assert 1000 - len(live(agent, stored["kind"], 1000, 2)) >= 200 - len(stored["next"]) > 0
