import pytest

from animat_desktop.lab.conditioning import unfitted
from animat_desktop.lab.conditioning.models import Ours
from animat_desktop.lab.conditioning.salotti import EXPERIMENTS
from animat_desktop.lab.conditioning.standard_models import RescorlaWagner
from support.battery import battery, shows
from support.experiments import chapter_of
from support.stream import stream, stream_score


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
def test_each_extension_gives_the_effect_that_it_is_there_for(switch, effect):
    assert shows(Ours(), battery()[effect], 5)
    assert not shows(Ours(keywords={switch: False}), battery()[effect], 5)


def test_an_effect_is_judged_as_a_pencil_would():
    """By Rescorla and Wagner two weights add up, and cues in a compound change alike."""
    assert unfitted.shows(RescorlaWagner(), "two extinguished cues summate")
    assert unfitted.shows(RescorlaWagner(), "a new outcome lifts blocking")
    assert not unfitted.shows(RescorlaWagner(), "an inhibitor gains more than an excitor beside it")
    assert not unfitted.shows(RescorlaWagner(), "a reversal fades with rest")


def test_the_default_tracks_changing_causes():
    assert sum(bool(step.outcomes) for s in range(20) for step, _ in stream(s)) == 6680
    assert stream_score(Ours()) < 0.055


@pytest.mark.parametrize("experiment", EXPERIMENTS, ids=lambda each: each.name)
def test_the_papers_claims_hold_but_for_true_inhibition(experiment):
    findings = chapter_of(experiment, [1]).findings
    failed = [finding.claim for finding in findings if finding.shown is False]
    assert sum(finding.source == "paper" for finding in findings) >= 3
    assert len(failed) == (experiment.name != "salotti-figure-2")
    assert all("merely unrewarded" in claim for claim in failed)
