import json
from decimal import Decimal
from random import Random

import numpy as np
import pytest

from animat.conditioning import Conditioner
from animat.errors import AnimatError


def taught(*events, **keywords):
    """Each event is (time, name); a name in lower case is an outcome."""
    learner = Conditioner(**keywords)
    play(learner, events)
    return learner


def play(learner, events, times=1):
    for _ in range(times):
        start = learner.now
        for at, name in events:
            if name.islower():
                learner.outcome(start + at, name)
            else:
                learner.cue(name, start + at)
        learner.advance(learner.now + 30)


@pytest.mark.parametrize("window", [2, 5, 60])
@pytest.mark.parametrize("share", [0, 0.01, 0.2, 0.6, 0.9, 0.999, 1])
def test_the_response_comes_on_the_fourth_showing_at_any_delay(window, share):
    learner = Conditioner(window=window)
    responses = []
    for _ in range(5):
        responses.append(learner.predict(["A"]) > 0.5)
        play(learner, [(0, "A"), (share * window, "reward")])
        learner.advance(learner.now + window)
    assert responses == [False, False, False, True, True]


def test_an_outcome_after_the_window_teaches_nothing():
    assert taught((0, "A"), (5.1, "reward")).predict(["A"]) == 0


def test_wandering_among_tags_makes_no_inhibitors():
    learner, rng = Conditioner(), Random(1)
    play(learner, [(0, "BELL"), (3, "reward")], 10)
    for _ in range(3000):
        learner.cue(rng.choice("ABCDEF"), learner.now + rng.uniform(0, 6))
    learner.advance(learner.now + 30)
    assert learner.predict(["BELL", *"ABCDEF"]) == learner.predict(["BELL"]) > 0.85


def test_tags_passed_just_before_a_bell_are_not_blamed_for_the_wait():
    learner, rng = Conditioner(), Random(2)
    play(learner, [(0, "BELL"), (3, "reward")], 10)
    for _ in range(300):
        play(learner, [(0, rng.choice("ABC")), (4, "BELL"), (7, "reward")])
    assert learner.predict(["BELL", *"ABC"]) > 0.95


@pytest.mark.parametrize("chance", [0.1, 0.3, 0.5, 0.8])
def test_the_prediction_settles_near_the_rate_of_reward(chance):
    learner, rng, total = Conditioner(), Random(3), 0
    for _ in range(1000):
        play(learner, [(0, "A"), (3, "reward")][: 1 + (rng.random() < chance)])
        total += learner.predict(["A"])
    assert total / 1000 == pytest.approx(chance, abs=0.08)


def test_each_extinction_lasts_better_than_the_last():
    learner, recoveries = Conditioner(), []
    play(learner, [(0, "A"), (3, "reward")], 20)
    for _ in range(4):
        play(learner, [(0, "A")], 20)
        learner.advance(learner.now + 86400)
        recoveries.append(learner.predict(["A"]))
    assert recoveries == sorted(recoveries, reverse=True)
    assert recoveries[0] > 0.5 > 2 * recoveries[-1]


def test_each_outcome_has_its_own_prediction():
    learner = Conditioner()
    for _ in range(8):
        play(learner, [(0, "A"), (2, "food"), (2, "noise")])
        play(learner, [(0, "B"), (1, "obstacle"), (3, "noise")])
    assert learner.outcomes == ["food", "noise", "obstacle"]
    expected = {
        cue: [o for o in learner.outcomes if learner.predict([cue], o) > 0.5] for cue in "AB"
    }
    assert expected == {"A": ["food", "noise"], "B": ["noise", "obstacle"]}
    assert learner.predict(["A"], "obstacle") == learner.predict(["A"], "never") == 0


@pytest.mark.parametrize(
    "events",
    [
        [(0, "A"), (0, "A"), (3, "reward")],
        [(0, "A"), (0.5, "A"), (1, "A"), (4, "reward")],
        [(0, "A"), (4, "A"), (7, "reward")],
        [(0, "A"), (3, "reward"), (3, "reward"), (4, "reward")],
    ],
)
def test_repeats_within_a_showing_are_one_pairing(events):
    assert taught(*events).predict(["A"]) == taught((0, "A"), (3, "reward")).predict(["A"]) > 0


def test_pairings_in_quick_succession_all_count():
    events = [event for k in range(3) for event in [(2 * k, "A"), (2 * k + 1, "reward")]]
    assert taught(*events).predict(["A"]) > 0.5


def test_order_within_an_instant_means_nothing():
    assert taught((0, "A"), (0, "reward")).weights() == taught((0, "reward"), (0, "A")).weights()
    one, other = (taught((0, a), (0, b), (1, "reward")) for a, b in ("AB", "BA"))
    assert one.dump() == other.dump()


def test_an_action_done_all_the_time_does_not_announce_a_rare_outcome():
    learner = Conditioner()
    for second in range(600):
        learner.cue("FORWARD", second)
        if second % 60 == 30:
            learner.outcome(second + 0.5)
    assert learner.predict(["FORWARD"]) < 0.2


def test_an_interrupted_trace_teaches_nothing():
    learner = taught((0, "A"), (3, "reward"))
    before = learner.weights()
    learner.cue("A", learner.now)
    learner.interrupt()
    learner.outcome(learner.now + 1)
    learner.advance(learner.now + 30)
    assert learner.weights() == before


def test_a_whole_trial_teaches_only_the_outcomes_named_and_traces_do_not_undo_it():
    learner = Conditioner()
    learner.cue("B", 0)
    for _ in range(3):
        learner.trial(["A"], {"shut": True, "food": False}, at=1)
    learned = learner.predict(["A"], "shut")
    assert learned > 0.5 and learner.predict(["B"], "shut") == 0
    learner.outcome(2)
    assert learner.predict(["B"]) > 0 == learner.predict(["A"])
    play(learner, [(0, "A")], 20)
    assert learner.predict(["A"], "shut") == learned


def test_settled_trials_are_reported_once():
    learner = taught((0, "A"), (0, "B"), (3, "reward"), (20, "A"))
    assert learner.take_settled() == [(["A", "B"], "reward", True), (["A"], "reward", False)]
    assert learner.take_settled() == []


def test_a_flood_of_tags_costs_bounded_memory_and_no_learning():
    learner, sizes = Conditioner(max_cues=50), []
    play(learner, [(0, "BELL"), (3, "reward")], 5)
    learned = learner.predict(["BELL"])
    for k in range(3000):
        learner.cue(f"TAG {k}", learner.now + 2)
        sizes.append(len(learner.record_keys()))
    assert len(learner.cues) <= 50 and max(sizes) <= 3 * 50 + 1
    assert len(learner.take_changes()) <= 3 * 50 + 1
    assert learner.predict(["BELL"]) == learned


def test_a_flood_of_outcomes_costs_bounded_memory():
    learner = Conditioner()
    for k in range(200):
        play(learner, [(0, "A"), (1, f"event {k}")])
    assert len(learner.outcomes) == len(learner.weights()) == 64


def test_idle_time_changes_no_record():
    learner = taught((0, "A"), (3, "reward"))
    learner.take_changes()
    learner.advance(1e9)
    assert learner.take_changes() == []


def test_a_lone_name_is_one_cue():
    learner = taught((0, "BELL"), (3, "reward"))
    assert learner.predict("BELL") == learner.predict(["BELL", "BELL"]) > 0


@pytest.mark.parametrize("kind", [np.int64, np.float32, Decimal])
def test_a_time_may_be_any_kind_of_number(kind):
    learner = Conditioner()
    learner.cue("A", at=kind(1))
    learner.outcome(at=kind(4))
    learner.advance(to=kind(30))
    plain = Conditioner()
    plain.cue("A", at=1.0)
    plain.outcome(at=4.0)
    plain.advance(to=30.0)
    assert json.loads(json.dumps(learner.dump())) == plain.dump()


def test_dumping_now_and_then_keeps_nothing_of_forgotten_cues():
    learner = Conditioner(max_cues=10)
    for k in range(500):
        learner.cue(f"tag {k}", at=10 * k)
        learner.dump()
    assert set(learner.take_changes()) == set(learner.record_keys())


def test_tuning_keeps_what_was_learned():
    learner = taught((0, "A"), (3, "reward"))
    before = learner.predict(["A"])
    learner.tune(window=20, alpha1=0.5)
    assert learner.predict(["A"]) == before
    play(learner, [(0, "B"), (10, "reward")])
    assert learner.predict(["B"]) == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda learner: learner.cue("A", 1), "cannot go back"),
        (lambda learner: learner.advance(float("nan")), "seconds"),
        (lambda learner: learner.outcome(float("inf")), "seconds"),
        (lambda learner: learner.cue("", 99), "named by"),
        (lambda learner: learner.trial(["A", 7], {"food": True}, 99), "named by"),
        (lambda learner: learner.tune(alpha1=0.3, windw=3), "Did you mean 'window'"),
        (lambda learner: learner.advance("99"), "seconds"),
        (lambda learner: learner.predict(None), "named by"),
        (lambda learner: learner.predict({"A": True, "B": False}), "not a dict"),
        (lambda learner: learner.load("{}"), "use json.loads"),
        (lambda learner: learner.trial(["A"], ["food"], 99), "outcomes as"),
        (lambda learner: learner.trial(["A"], {"food": "no"}, 99), "outcomes as"),
        (lambda learner: learner.trial(["A"], {"food": float("nan")}, 99), "outcomes as"),
        (lambda learner: learner.tune(alpha1=2), "from 0 to 1"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(mistake, message):
    learner = taught((0, "A"), (3, "reward"))
    before = learner.dump()
    with pytest.raises(AnimatError, match=message):
        mistake(learner)
    assert learner.dump() == before
