"""Dumps that releases gave, each with what that release went on to predict. They never change."""

import json
import pickle
from pathlib import Path

import pytest

from animat.conditioning import Conditioner
from animat.errors import AnimatError

FIXTURES = Path(__file__).parents[2] / "fixtures"


def assert_explains(learner, readings):
    for cues, outcome, expected in readings:
        assert learner.explain(cues, outcome) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("name", ["1-default", "1-paper", "2-default"])
def test_a_dump_opens_whole_and_goes_on_as_it_would_have(name):
    saved = json.loads((FIXTURES / f"conditioner-{name}.json").read_text())
    learner = pickle.loads(pickle.dumps(Conditioner.load(saved["dump"])))
    assert saved["dump"]["records"].items() <= learner.records().items()
    assert [list(weight) for weight in learner.weights()] == saved["weights"]
    assert_explains(learner, saved["explained"])
    learner.cue("D", learner.now)
    learner.advance(learner.now + 58)
    assert_explains(learner, saved["explained_after_cue_D_now_and_a_minute"])


def test_a_dump_of_a_later_release_asks_for_an_update():
    with pytest.raises(AnimatError, match="Update animat"):
        Conditioner.load(dict(Conditioner().dump(), version=3))
