"""The standard models that ours is compared with. Each predicts the sum of its cues' weights."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import nan

import numpy as np
from numpy.typing import NDArray

from animat_desktop.lab.conditioning.design import DELAY_S, Cues, Step
from animat_desktop.lab.conditioning.models import Watch

REWARDED_RATE, UNREWARDED_RATE = 0.15, 0.05
DISCOUNT_PER_S = 0.9
PRIOR_VARIANCE, NOISE, DRIFT_PER_TRIAL = 1.0, 1.0, 0.01

Vector = NDArray[np.float64]


@dataclass(frozen=True)
class Peer:
    """Rescorla-Wagner; with `temporal`, TD; with `kalman` too, Kalman-TD."""

    temporal: bool = False
    kalman: bool = False

    def __call__(self, steps: Sequence[Step], seed: int, watch: Watch) -> None:
        names = sorted({cue for step in set(steps) for cue in step.cues})
        index = {cue: k for k, cue in enumerate(names)}
        weights, covariance = np.zeros(len(names)), PRIOR_VARIANCE * np.eye(len(names))
        moments = {step: list(self._moments(step, names)) for step in set(steps)}

        def read(cues: Cues) -> tuple[float, float, float]:
            total = float(sum(weights[index[cue]] for cue in cues if cue in index))
            return min(max(total, 0.0), 1.0), nan, nan

        watch(read)
        for step in steps:
            if step.kind == "trial":
                if self.kalman:
                    covariance += DRIFT_PER_TRIAL * np.eye(len(names))
                for now, later, reward in moments[step]:
                    error = reward + (later - now) @ weights
                    if self.kalman:
                        spread = covariance @ (now - later)
                        gain = spread / ((now - later) @ spread + NOISE)
                        covariance -= np.outer(gain, spread)
                    else:
                        gain = now * (REWARDED_RATE if reward else UNREWARDED_RATE)
                    weights += gain * error
            watch(read)

    def _moments(self, step: Step, names: list[str]) -> Iterator[tuple[Vector, Vector, float]]:
        """For each update: the cues present, the discounted cues that come next, and the reward."""

        def vector(cues: Sequence[str]) -> Vector:
            return np.array([float(name in cues) for name in names])

        if not self.temporal:
            yield vector(step.cues), vector(()), float(step.outcome_at is not None)
            return
        times = sorted({at for _, at in step.onsets})
        for at, then in zip(times, [*times[1:], np.inf], strict=False):
            now, later = ([cue for cue, onset in step.onsets if onset == t] for t in (at, then))
            reward = 0.0
            if step.outcome_at is not None and at <= step.outcome_at < then:
                reward = DISCOUNT_PER_S ** (step.outcome_at - at - DELAY_S)  # 1 at the usual delay.
            yield vector(now), DISCOUNT_PER_S ** (then - at) * vector(later), reward


PEERS = {
    "Rescorla-Wagner": Peer(),
    "TD": Peer(temporal=True),
    "Kalman-TD": Peer(temporal=True, kalman=True),
}
