from functools import partial

import pytest

from animat_desktop.lab.rover import setups
from animat_desktop.lab.rover.experiments import EXPERIMENTS


@pytest.mark.parametrize("experiment", EXPERIMENTS, ids=lambda experiment: experiment.name)
def test_the_joined_mind_shows_each_effect_and_its_control_does_not(experiment, monkeypatch):
    # In wide cells, one seed's trouble with the walls cannot hide the join.
    monkeypatch.setattr(setups, "Settings", partial(setups.Settings, cell_mm=400))
    findings = experiment.analyse([experiment.run(seed) for seed in (101, 102)]).findings
    assert [finding.claim for finding in findings if not finding.shown] == []
    assert max(finding.ours - finding.control for finding in findings) > 30
