"""Rescorla-Wagner, TD and Kalman-TD. Each predicts V, the sum of its cues' weights, unclipped.

Each outcome has weights of its own. docs/conditioning.md prints the equations.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import inf, nan
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from animat_desktop.lab.conditioning.design import DELAY_S, Cues, Step, outcomes_in
from animat_desktop.lab.conditioning.models import Watch
from animat_desktop.lab.conditioning.parameters import size_and_rate, value_of

Vector = NDArray[np.float64]


class Moment(NamedTuple):
    """One update. Its error is δ = r + gamma V(x') - V(x), which is `reward` - h·w."""

    present: Vector  # x, with a 1 for each cue.
    h: Vector  # x - gamma x', where x' has the cues that come next.
    reward: float
    beta: float


@dataclass(frozen=True)
class RescorlaWagner:
    """Rescorla and Wagner (1972): ΔV = α β (λ - ΣV), once a trial."""

    settings: Mapping[str, Any] = field(default_factory=dict)

    def __call__(self, steps: Sequence[Step], seed: int, watch: Watch) -> None:
        kinds = set(steps)
        cues = sorted({cue for step in kinds for cue in step.cues})
        index = {cue: k for k, cue in enumerate(cues)}
        alphas = np.array([value_of(self.settings, "alpha", cue) for cue in cues], dtype=float)
        weights = {outcome: np.zeros(len(cues)) for outcome in outcomes_in(steps)}
        learners = {outcome: self.learner(weights[outcome], alphas) for outcome in weights}
        moments = {(s, o): list(self._moments(s, o, cues)) for s in kinds for o in weights}

        def read(shown: Cues, outcome: str) -> tuple[float, float, float]:
            known = [index[cue] for cue in shown if cue in index and outcome in weights]
            return float(sum(weights[outcome][k] for k in known)), nan, nan

        watch(read)
        with np.errstate(all="ignore"):  # Rates that are too high are reported by the caller.
            for step in steps:
                for outcome in weights if step.kind == "trial" else ():
                    learners[outcome](moments[step, outcome])
                watch(read)

    def learner(self, weights: Vector, alphas: Vector) -> Callable[[list[Moment]], None]:
        """What teaches these weights one trial."""

        def learn(moments: list[Moment]) -> None:
            for present, h, reward, beta in moments:
                weights[:] += alphas * present * (beta * (reward - h @ weights))

        return learn

    def states(self, step: Step, outcome_at: float) -> list[tuple[float, Cues]]:
        """A trial is one compound. Cues that begin after the outcome make another, unrewarded."""
        before = tuple(cue for cue, at in step.onsets if at <= outcome_at)
        after = [(cue, at) for cue, at in step.onsets if at > outcome_at]
        return [(0.0, before)] + ([(after[0][1], tuple(cue for cue, _ in after))] if after else [])

    def worth(self, seconds: float, of_outcome: bool) -> float:
        """How much an outcome, or the next cues' prediction, counts if it comes so much later."""
        return float(of_outcome)

    def _moments(self, step: Step, name: str, cues: list[str]) -> Iterator[Moment]:
        outcome = next((each for each in step.outcomes if each.name == name), None)
        states = self.states(step, outcome.at if outcome else inf)
        for (at, shown), (then, following) in pairwise([*states, (inf, ())]):
            now, later = (np.array([float(c in x) for c in cues]) for x in (shown, following))
            reward, beta = 0.0, value_of(self.settings, "beta_off", name)
            if outcome and at <= outcome.at < then:
                size, beta = size_and_rate(self.settings, outcome)
                reward = size * self.worth(outcome.at - at, True)
            yield Moment(now, now - self.worth(then - at, False) * later, reward, beta)


class TemporalDifference(RescorlaWagner):
    """Linear TD(0) (Sutton, 1988), with one state for each onset: Δw = α β δ x."""

    def states(self, step: Step, outcome_at: float) -> list[tuple[float, Cues]]:
        times = sorted({at for _, at in step.onsets})
        return [(time, tuple(cue for cue, at in step.onsets if at == time)) for time in times]

    def worth(self, seconds: float, of_outcome: bool) -> float:
        """An outcome is worth its size at the usual delay, so that V is on the others' scale."""
        return float(value_of(self.settings, "discount") ** (seconds - DELAY_S * of_outcome))


class KalmanTD(TemporalDifference):
    """Gershman (2015): Δw = k δ, with the gain k = Σ h / (h·Σ h + σ²) from a Kalman filter."""

    def learner(self, weights: Vector, alphas: Vector) -> Callable[[list[Moment]], None]:
        """A salient cue is one whose weight is less certain."""
        covariance = np.diag(alphas * value_of(self.settings, "prior_variance"))
        drift = np.diag(alphas * value_of(self.settings, "drift"))
        noise = value_of(self.settings, "noise")

        def learn(moments: list[Moment]) -> None:
            covariance[:] += drift
            for _, h, reward, _ in moments:
                spread = covariance @ h
                gain = spread / (h @ spread + noise)
                weights[:] += gain * (reward - h @ weights)
                covariance[:] -= np.outer(gain, spread)

        return learn


STANDARD_MODELS = {
    "Rescorla-Wagner": RescorlaWagner,
    "TD": TemporalDifference,
    "Kalman-TD": KalmanTD,
}
