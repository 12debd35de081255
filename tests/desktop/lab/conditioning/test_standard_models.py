"""Each expected number is worked by hand or in closed form, with none of the models' code."""

import numpy as np
import pytest

from animat.errors import AnimatError
from animat_desktop import lab


def probes(design, model="Rescorla-Wagner", **options):
    rows = lab.protocol(design, model, **options).rows
    return [row["p"] for row in rows if row["kind"] == "probe"]


def test_rescorla_wagner_is_not_clipped():
    assert probes("20A+/20AX- | #X") == [pytest.approx(-0.444, abs=5e-4)]
    assert probes("20A+/20B+ | #AB") == [pytest.approx(2 * (1 - 0.85**20))]


def test_saliences_share_out_an_outcome_of_any_size():
    total = 2 * (1 - (1 - 0.5 * (0.6 + 0.2)) ** 7)
    found = probes("7AB+ | #A/#B", alpha_A=0.6, alpha_b=0.2, beta=0.5, size=2)
    assert found == pytest.approx([total * 3 / 4, total / 4])


def test_each_outcome_has_its_own_size_and_rates():
    # Food: 0.5 * 3, then a fifth is lost. Shock: nothing, then 0.1 * -2.
    design = "A+(food) | A+(shock)*-2 | #A"
    found = probes(design, size_food=3, beta=0.5, beta_shock=0.1, beta_off=0.2)
    assert found == pytest.approx([1.2, -0.2])


def test_a_cue_that_comes_after_the_outcome_gains_nothing():
    assert probes("5A>(US)>B | 1#A/1#B") == pytest.approx([1 - 0.85**5, 0])


def test_a_context_takes_the_credit_for_free_rewards():
    """At equilibrium K predicts 1/2, and so does AK."""
    design = "900A+/900A-/900()+/900()- | #A/#K"
    found = probes(design, context="k", beta=0.01, beta_off=0.01)
    assert found == pytest.approx([0, 0.5], abs=0.02)


def test_td_passes_value_back_along_a_chain():
    # Trial 1: A has no error, and B = 0.5. Trial 2: A = 0.5 * 0.8 * 0.5, and B = 0.75.
    rates = {"beta": 0.5, "beta_off": 0.5, "discount": 0.8}
    assert probes("2A>B+ | #A/#B", "TD", **rates) == pytest.approx([0.2, 0.75])
    assert probes("99A>B+@1 | #A/#B", "TD", **rates) == pytest.approx([1 / 0.8, 1 / 0.8**2])


def test_kalman_td_without_drift_is_bayesian_regression():
    # A row for each onset: the cues now, less 0.9 times the next. The columns are A, B and C.
    rows = np.array([[1, 1, 0]] * 4 + [[1, 0, 0]] * 3 + [[0, -0.9, 1], [0, 1, 0]] * 2)
    rewards = np.array([1] * 4 + [2] * 3 + [0, 0] * 2)
    prior = 3 * np.diag([1, 0.5, 1])
    mean = np.linalg.solve(rows.T @ rows / 0.4 + np.linalg.inv(prior), rows.T @ rewards / 0.4)
    settings = {"drift": 0, "noise": 0.4, "prior_variance": 3, "alpha_B": 0.5}
    design = "4AB+ | 3A+*2 | 2C>B- | #A/#B/#C"
    assert probes(design, "Kalman-TD", **settings) == pytest.approx(mean)


def test_kalman_tds_uncertainty_drifts():
    # The variance is 1 + 1, so the gain is 2/3. Then it is 2/3 + 1, and the gain is 5/8.
    assert probes("A+ | #A | A- | #A", "Kalman-TD", drift=1) == pytest.approx([2 / 3, 1 / 4])


def test_rates_at_which_the_weights_run_away_are_refused():
    with pytest.raises(AnimatError, match="Lower alpha or beta"):
        probes("2000ABCD+", beta=1)
