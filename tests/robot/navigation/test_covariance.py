"""The algebra that is written out, against the textbook's matrices."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from animat_robot.navigation.covariance import measured, moved, variance

UPPER = np.triu_indices(6)
generators = st.integers(0, 2**32).map(np.random.default_rng)


def covariance(rng):
    root = rng.normal(size=(6, 6))
    return root @ root.T


@given(generators, st.booleans())
def test_motion_carries_the_covariance_through_a_run_and_then_a_turn(rng, on_the_spot):
    cov, noise = covariance(rng), rng.random(3)
    motion = east, south, turn, veer = rng.normal(size=4) * ([0, 0, 1, 1] if on_the_spot else 1)
    run, spin = np.eye(6), np.eye(6)
    run[:2, 2], spin[2, 3:5] = (-south, east), (turn, veer)
    due = spin @ run @ cov @ run.T @ spin.T + np.diag([*noise, 0, 0, 0])
    assert moved(tuple(cov[UPPER]), tuple(motion), tuple(noise)) == approx(due[UPPER])


@given(generators)
def test_a_measurement_gives_the_kalman_gains_and_covariance(rng):
    cov, slopes, noise = covariance(rng), tuple(rng.normal(size=4)), rng.random()
    measure = np.insert(slopes, 3, [0, 0])
    assert variance(tuple(cov[UPPER]), slopes) == approx(measure @ cov @ measure)
    total, gains, after = measured(tuple(cov[UPPER]), slopes, noise)
    assert total == approx(measure @ cov @ measure + noise)
    due = cov @ measure / total
    assert gains == approx(due) and after == approx((cov - np.outer(due, measure @ cov))[UPPER])
