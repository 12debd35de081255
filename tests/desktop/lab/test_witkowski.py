"""The paper preset against the figures that the paper reports."""

import pytest

from animat_desktop.lab.expectancy import effects, investigations
from animat_desktop.lab.grid.study import Condition, Study
from support.experiments import chapter_of

EXPERIMENTS = {each.name: each for each in investigations.EXPERIMENTS + effects.EXPERIMENTS}


def findings(name, seeds=None):
    experiment = EXPERIMENTS[name]
    return chapter_of(experiment, range(1, (seeds or experiment.seeds) + 1)).findings


def test_a_blocked_route_is_given_up_for_the_longer_one():
    direct, blocked, again = Study.example("investigation-1").run(Condition(), seed=2).trials
    assert (direct.steps, direct.doors_passed) == (10, "B")
    assert 11 <= blocked.door_attempts <= 14
    assert (again.steps, again.doors_passed, again.door_attempts) == (16, "A", 0)


def test_investigation_1_holds_over_seeds():
    direct, attempts, again = (finding.ours for finding in findings("investigation-1"))
    assert (direct, again) == (10, 16)
    assert 11 <= attempts <= 14


@pytest.mark.parametrize(
    ("name", "paper"), [("investigation-2", 870.9), ("investigation-3", 1443.2)]
)
def test_extinction_takes_about_as_long_as_in_the_paper(name, paper):
    (finding,) = findings(name)
    assert finding.ours == pytest.approx(paper, rel=0.2)
    assert finding.shown


def test_figure_5_shows_the_blocked_links_cost_rising_by_equation_2():
    experiment = EXPERIMENTS["investigation-1"]
    _, link = chapter_of(experiment, [2]).figures[-1].series
    costs = sorted(set(link.y))
    assert 12 <= len(costs) <= 15
    assert costs == pytest.approx([0.8**-failures for failures in range(len(costs))])


def test_some_animats_find_the_new_path_and_some_do_not():
    (finding,) = findings("blocking-task")
    assert 35 <= finding.ours <= 85


@pytest.mark.parametrize(
    "name", ["skinner-box", "latent-learning", "latent-extinction", "spontaneous-recovery"]
)
def test_an_argued_effect_beats_its_control(name):
    assert {finding.shown for finding in findings(name, seeds=8)} == {True}


def test_partial_reward_slows_extinction_with_the_default_preset_only():
    presses, links, default_presses, _ = findings("partial-reinforcement", seeds=8)
    assert (links.source, default_presses.source) == ("paper", "ours")
    assert (presses.shown, links.shown, default_presses.shown) == (False, False, True)
