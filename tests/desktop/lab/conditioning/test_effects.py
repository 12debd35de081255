import pytest

from animat_desktop.lab.conditioning.battery import battery, shows
from animat_desktop.lab.conditioning.experiments import EXPERIMENTS, FEW_SHUFFLES, MODELS
from animat_desktop.lab.conditioning.models import Ours
from support.further_effects import FITTED, LATER, further_effects, varied
from support.stream import stream, stream_score

BATTERY = battery()
FURTHER = further_effects(FITTED | LATER)
LATE = "second_order sensory_preconditioning"
INDIRECT = "backward_blocking recovery_from_overshadowing"
ALWAYS = "spontaneous_recovery negative_patterning"


def missed(model, effects):
    return {name for name, effect in effects.items() if not shows(model, effect, FEW_SHUFFLES)}


@pytest.mark.parametrize(
    ("model", "failures"),
    [
        ("paper", f"inhibition_summation overexpectation superconditioning {LATE} {INDIRECT}"),
        ("Rescorla-Wagner", f"latent_inhibition shorter_interval {LATE} {INDIRECT}"),
        ("TD", f"latent_inhibition sensory_preconditioning {INDIRECT}"),
        ("Kalman-TD", "faster_reacquisition relative_validity"),
    ],
)
def test_each_other_model_fails_the_effects_that_it_is_known_to(model, failures):
    assert missed(MODELS[model], BATTERY) == {*failures.split(), *ALWAYS.split()}


@pytest.mark.parametrize("name", BATTERY)
def test_the_default_shows_each_effect_and_with_other_numbers_too(name):
    assert shows(Ours(), BATTERY[name])
    assert missed(Ours(), {k: varied(BATTERY[name], f"{name} {k}") for k in range(2)}) == set()


def test_the_default_shows_most_effects_beyond_the_battery():
    assert missed(Ours(), FURTHER) <= {
        "backward_inhibition",
        "external_inhibition",
        "inhibition_by_overexpectation",
        "learned_irrelevance",
        "one_trial_overshadowing",
        "partial_reward_slows_extinction",
        "redundancy",
        "spaced_trials_teach_more",
    }


@pytest.mark.parametrize(
    ("switch", "effect"),
    [
        ("surprise", "inhibition_summation"),
        ("attention", "latent_inhibition"),
        ("savings", "spontaneous_recovery"),
        ("rivalry", "backward_blocking"),
        ("chaining", "sensory_preconditioning"),
        ("patterns", "negative_patterning"),
    ],
)
def test_a_departure_can_be_switched_off(switch, effect):
    assert not shows(Ours(keywords={switch: False}), BATTERY[effect], FEW_SHUFFLES)


def test_the_stream_is_the_one_specified():
    assert sum(step.outcome_at is not None for s in range(20) for step, _ in stream(s)) == 6680
    assert stream_score(MODELS["Kalman-TD"]) == pytest.approx(0.0709, abs=5e-5)


def test_the_default_tracks_changing_causes_better_than_kalman_td():
    assert stream_score(Ours()) < 0.055


@pytest.mark.parametrize("experiment", EXPERIMENTS[:4], ids=lambda each: each.name)
def test_the_papers_claims_hold_but_for_true_inhibition(experiment):
    findings = experiment.analyse([experiment.run(1)]).findings
    failed = [finding.claim for finding in findings if not finding.shown]
    assert len(findings) >= 6
    assert len(failed) == (experiment.name != "salotti-figure-2")
    assert all("merely unrewarded" in claim for claim in failed)
