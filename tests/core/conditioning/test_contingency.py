from random import Random
from statistics import fmean

import pytest

from animat.conditioning import Conditioner


def lived(with_cue, without, seed, **keywords):
    """Outcomes fall at random, with these chances in 5 s. Gives the bell's later predictions."""
    learner, rng, predictions = Conditioner(**keywords), Random(seed), []
    for second in range(6000):
        if second % 30 == 0:
            predictions.append(learner.predict(["bell"]))
            learner.cue("bell", second)
        chance = with_cue if second % 30 < 5 else without
        if rng.random() < 1 - (1 - chance) ** (1 / 5):
            learner.outcome(second + rng.random())
    return predictions[40:]


@pytest.mark.parametrize("chance", [0.3, 0.6, 0.9, 1])
def test_a_cue_that_changes_nothing_earns_no_response(chance):
    predictions = lived(chance, chance, seed=1)
    assert fmean(predictions) < 0.2
    assert fmean(p > 0.5 for p in predictions) < 0.05
    assert fmean(lived(chance, chance, seed=1, contingency=False)) > chance - 0.1


@pytest.mark.parametrize(("with_cue", "without"), [(0.8, 0), (0.8, 0.2), (0.8, 0.5), (0.95, 0.3)])
def test_a_cue_settles_near_its_causal_power(with_cue, without):
    power = (with_cue - without) / (1 - without)
    assert fmean(lived(with_cue, without, seed=2)) == pytest.approx(power, abs=0.12)


def test_three_pairings_still_teach_where_a_wall_is_met_between_them():
    learner = Conditioner()
    for start in range(0, 600, 20):
        learner.outcome(start)
    responses = []
    for start in range(600, 720, 30):
        responses.append(learner.predict(["red"]) > 0.5)
        learner.cue("red", start)
        learner.outcome(start + 3)
        learner.outcome(start + 20)
    assert responses == [False, False, False, True]
    assert learner.predict(["blue"]) == 0


def test_whole_trials_without_a_cue_are_the_background():
    learner = Conditioner()
    for _ in range(40):
        for cues in (["A"], []):
            for came in (True, False):
                learner.trial(cues, {"food": came}, 0)
    assert learner.predict(["A"], "food") < 0.2


def test_a_background_measured_by_the_clock_leaves_whole_trials_alone():
    busy, quiet = Conditioner(), Conditioner()
    for second in range(0, 100, 4):
        busy.outcome(second)
    for learner in (busy, quiet):
        learner.trial(["spin"], {"reward": True}, 100)
    assert busy.weights() == quiet.weights()


def test_with_the_other_switches_off_it_is_still_the_paper():
    paper = Conditioner("paper").parameters
    assert lived(0.6, 0.6, 3, **dict(paper, contingency=True)) == lived(0.6, 0.6, 3, **paper)
