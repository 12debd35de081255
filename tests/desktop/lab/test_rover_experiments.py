import pytest

from animat_desktop.lab.rover.experiments import EXPERIMENTS


@pytest.mark.parametrize("experiment", EXPERIMENTS, ids=lambda experiment: experiment.name)
def test_the_joined_mind_shows_each_effect_and_its_control_does_not(experiment):
    findings = experiment.analyse([experiment.run(seed) for seed in (101, 102)]).findings
    assert [finding.claim for finding in findings if not finding.shown] == []
    assert max(finding.ours - finding.control for finding in findings) > 30
