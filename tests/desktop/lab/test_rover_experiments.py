import pytest

from animat_desktop.commands.reproduce import SECTIONS
from support.experiments import chapter_of


@pytest.mark.parametrize("experiment", SECTIONS["rover"][1], ids=lambda experiment: experiment.name)
def test_the_joined_mind_shows_each_effect_and_its_control_does_not(experiment):
    findings = chapter_of(experiment, (101, 102)).findings
    assert [finding.claim for finding in findings if not finding.shown] == []
    assert max(finding.ours - finding.control for finding in findings) > 30
