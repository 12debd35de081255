"""What holds whatever happens, and under any switches."""

import contextlib
import json
import os
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import animat
from animat.conditioning import PARAMETERS, Conditioner
from animat.errors import AnimatError
from support.programs import need

CUES = ["A", "B", "C", "A|B", "é"]
OUTCOMES = ["reward", "food"]
SWITCHES = [name for name, parameter in PARAMETERS.items() if parameter.default is True]


def history_of(seed):
    rng = Random(seed)
    return [
        (
            rng.choice([0, 0, 0.2, 1, 3, 5, 30, 5000]),
            rng.choice(["cue"] * 6 + ["outcome"] * 3 + ["trials"] * 2 + ["interrupt"]),
            rng.choices(CUES, k=rng.randrange(4)),
            rng.choice(OUTCOMES),
            rng.random() < 0.5,
        )
        for _ in range(rng.randrange(60))
    ]


cue_sets = st.lists(st.sampled_from(CUES), max_size=3)
histories = st.integers().map(history_of)
learners = st.builds(
    lambda preset, keywords: Conditioner(preset, **keywords),
    st.sampled_from(["default", "paper"]),
    st.fixed_dictionaries(
        {},
        optional={
            **dict.fromkeys(SWITCHES, st.booleans()),
            **dict.fromkeys(["alpha1", "alpha2", "alpha3", "alpha4"], st.floats(0, 1)),
            "max_cues": st.just(3),
        },
    ),
)
junk = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)


def live(learner, history):
    for wait, kind, cues, outcome, came in history:
        at = learner.now + wait
        if kind == "cue":
            for cue in cues:
                learner.cue(cue, at)
        elif kind == "outcome":
            learner.outcome(at, outcome)
        elif kind == "trials":
            for _ in range(4):
                learner.trial(cues, {outcome: came}, at)
        else:
            learner.interrupt()
    return learner


def through_json(value):
    return json.loads(json.dumps(value, allow_nan=False))


@given(learners, histories, cue_sets)
def test_a_prediction_is_eqn_3_of_two_probabilities_and_teaches_nothing(learner, history, cues):
    before = live(learner, history).dump()
    for outcome in OUTCOMES:
        p, h1, h2 = learner.explain(cues, outcome)
        assert 0 <= h1 <= 1 and 0 <= h2 <= 1 and p == h1 * (1 - h2)
    assert learner.dump() == before


@given(learners, histories, histories)
def test_a_loaded_learner_goes_on_exactly_as_the_original(learner, past, future):
    loaded = Conditioner.load(through_json(live(learner, past).dump()))
    assert live(loaded, future).dump() == live(learner, future).dump()


@given(learners, histories)
def test_how_often_time_is_advanced_changes_nothing(learner, history):
    ticked = Conditioner.load(learner.dump())
    for wait, *event in history:
        at = learner.now + wait
        for tick in range(min(int(wait), 12)):
            ticked.advance(learner.now + tick)
        for each in (learner, ticked):
            each.advance(at)
            live(each, [(0, *event)])
    assert ticked.dump() == learner.dump()


@given(learners, histories)
def test_the_changes_keep_a_copy_that_predicts_the_same(learner, history):
    copy = {}
    for event in history:
        for key in live(learner, [event]).take_changes():
            copy[key] = through_json(learner.record(key))
    copy = {key: record for key, record in copy.items() if record is not None}
    assert copy == learner.records()
    rebuilt = Conditioner.from_records(copy, learner.preset, **learner.parameters)
    rebuilt.advance(learner.now)
    assert rebuilt.weights() == learner.weights()
    assert rebuilt.explain(CUES[:2]) == learner.explain(CUES[:2])


@given(learners, histories, histories)
def test_putting_back_the_changed_records_undoes_all_learning(learner, past, future):
    before = live(learner, past).records()
    learner.take_changes()
    changed = live(learner, future).take_changes()
    learner.put_back({key: before.get(key) for key in changed})
    assert learner.records() == before
    assert {key for key in changed if key in before} <= set(learner.take_changes())


@given(learners, histories, histories, st.integers().map(Random))
def test_records_of_mixed_age_and_another_preset_can_be_used(learner, past, future, rng):
    records = live(learner, past).records()
    records.update(item for item in live(learner, future).records().items() if rng.random() < 0.5)
    kept = {key: record for key, record in records.items() if rng.random() < 0.8}
    assert 0 <= live(Conditioner.from_records(kept), future).predict(CUES) <= 1


@given(histories, junk, st.integers().map(Random))
def test_a_damaged_dump_is_refused_or_usable(history, value, rng):
    def places(node):
        for key in list(node) if isinstance(node, dict) else range(len(node)):
            yield node, key
            if isinstance(node[key], dict | list):
                yield from places(node[key])

    whole = live(Conditioner(), history).dump()
    for _ in range(10):
        damaged = through_json(whole)
        node, key = rng.choice(list(places(damaged)))
        node[key] = value
        with contextlib.suppress(AnimatError):
            assert 0 <= live(Conditioner.load(damaged), history).predict(CUES) <= 1


@pytest.mark.parametrize("records", [{"cue:A": 3}, {"link:x|A": {"at": 0}}, {"x": {"at": -1}}])
def test_nonsense_is_refused(records):
    with pytest.raises(AnimatError, match="damaged"):
        Conditioner.from_records(records)


LIFE = """
import json, random
from animat.conditioning import Conditioner
for preset in ("paper", "default"):
    learner, u, at = Conditioner(preset, max_cues=12), random.Random(1).random, 0.0
    for _ in range(400):
        at += 12 * u()
        shown = [cue for cue in "ABCD" if u() < 0.5] + ["tag %d" % (30 * u())] * (u() < 0.2)
        for cue in shown:
            at += u() < 0.3
            learner.cue(cue, at)
        if ("A" in shown) != ("B" in shown):
            at += 2 * u()
            learner.outcome(at, "food" if u() < 0.8 else "obstacle")
        print(repr(learner.explain(shown, "food")), learner.take_changes())
    print(json.dumps(learner.dump(), sort_keys=True))
"""


def life(python, hash_seed):
    env = {**os.environ, "PYTHONPATH": str(Path(animat.__file__).parents[1])}
    env["PYTHONHASHSEED"] = str(hash_seed)
    return subprocess.check_output([python, "-B", "-c", LIFE], env=env, text=True)


@pytest.mark.parametrize(("python", "hash_seed"), [("3.5", 1), ("3.5", 2), ("3.13", 3)])
def test_every_python_and_hash_seed_learns_the_same_to_the_last_bit(python, hash_seed):
    assert life(need(f"python{python}"), hash_seed) == life(sys.executable, 0)


@given(st.integers(), st.sampled_from(["default", "paper"]))
def test_the_order_of_events_within_an_instant_changes_nothing(seed, preset):
    rng, at = Random(seed), 0
    ordered, shuffled = Conditioner(preset), Conditioner(preset)
    for _ in range(25):
        at += rng.choice([1, 3, 30])
        events = rng.sample(CUES[:3], rng.randrange(4)) + rng.sample(OUTCOMES, rng.randrange(3))
        for learner in (ordered, shuffled):
            for name in events:
                learner.cue(name, at) if name in CUES else learner.outcome(at, name)
            rng.shuffle(events)
        assert shuffled.records() == ordered.records()
        assert sorted(shuffled.take_settled()) == sorted(ordered.take_settled())


def test_a_learner_loaded_within_an_instant_still_learns_the_compound_as_one():
    ordered, loaded = Conditioner(), Conditioner()
    for at in range(0, 300, 30):
        ordered.cue("A", at)
        ordered.cue("B", at)
        ordered.outcome(at)
        loaded.outcome(at)
        loaded.cue("A", at)
        loaded = Conditioner.load(json.loads(json.dumps(loaded.dump())))
        loaded.cue("B", at)
    assert loaded.weights() == ordered.weights()
