import pytest

from animat.conditioning import ROVER_RATES, Conditioner


def train(learner, trials, delay):
    """Gives the prediction after each trial of A, rewarded after the delay unless that is None."""
    curve = []
    for _ in range(trials):
        start = learner.now
        learner.cue("A", start)
        if delay is not None:
            learner.outcome(start + delay)
        learner.advance(start + 30)
        curve.append(learner.predict(["A"]))
    return curve


def test_figure_2_is_reproduced():
    learner = Conditioner("paper")
    for delay, crossing, final in [
        (3, 35, (0.699, 0.699, 0)),
        (None, 21, (0.267, 0.432, 0.382)),
        (3, 25, (0.734, 0.829, 0.115)),
    ]:
        above = [p >= 0.5 for p in train(learner, 60, delay)]
        assert above.index(delay is not None) + 1 == crossing
        assert learner.explain(["A"]) == pytest.approx(final, abs=5e-4)


@pytest.mark.parametrize(("delay", "pairings"), [(1, 2), (3, 3), (4, 6), (4.8, 28)])
def test_at_the_rovers_rates_the_pairings_needed_depend_on_the_delay(delay, pairings):
    curve = train(Conditioner("paper", **ROVER_RATES), 30, delay)
    assert [p > 0.5 for p in curve].index(True) + 1 == pairings


def test_a_later_cue_goes_on_learning_alone_once_the_first_trace_has_ended():
    learner = Conditioner("paper", alpha1=0.1, tick=1.0)
    learner.cue("A", 0)
    learner.cue("B", 1)
    learner.outcome(4)
    assert learner.predict(["A"]) == pytest.approx(0.1)
    assert learner.predict(["B"]) == pytest.approx(0.1 + 0.1 * 0.9)


def test_an_unrewarded_cue_becomes_an_inhibitor_even_of_an_outcome_not_yet_met():
    learner = Conditioner("paper")
    train(learner, 100, None)
    assert learner.explain(["A"], "food")[2] == pytest.approx(1 - 0.992**100)
