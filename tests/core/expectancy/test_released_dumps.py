"""What `dump()` gave in any release opens whole. Each fixture holds what that release answered."""

import gzip
import json
from pathlib import Path

import pytest

from animat import ExpectancyAgent
from support.agent_lives import live

FIXTURES = sorted((Path(__file__).parents[2] / "fixtures").glob("agents-*/*.json.gz"))


@pytest.mark.parametrize("path", FIXTURES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_released_dump_opens_whole_and_lives_on(path):
    stored = json.loads(gzip.decompress(path.read_bytes()))
    agent = ExpectancyAgent.load(stored["dump"])
    assert agent.records() == stored["dump"]["records"]
    assert agent.parameters == stored["dump"]["parameters"]
    assert agent.links() == [pytest.approx(link) for link in stored["links"]]
    assert agent.goals == stored["goals"]
    costs = {sign: row[0] for sign, row in agent.policy("food").items()}
    assert costs == pytest.approx({sign: row[0] for sign, row in stored["policy"].items()})
    if agent.preset == "paper":
        assert live(agent, stored["kind"], 200, 2) == stored["next"]
    else:  # Its extensions have changed, so it chooses otherwise. A step with no choice has food.
        assert 1000 - len(live(agent, stored["kind"], 1000, 2)) >= 200 - len(stored["next"]) > 0
