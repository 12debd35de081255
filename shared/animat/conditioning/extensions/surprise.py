"""Weights move by the error in P(outcome), as in Rescorla and Wagner's rule (the paper's eqn 1).

By eqn 9 every unrewarded cue becomes an inhibitor. Here a cue becomes one only as far as other cues
promised the outcome that failed. This gives true conditioned inhibition, and superconditioning.
"""

from animat.conditioning.model import Model, Trial
from animat.conditioning.network import noisy_or, without


class Surprise(Model):
    def changes(self, trial: Trial, k: int) -> "tuple[float, float]":
        """Most omissions are of outcomes that nothing promised. They need no arithmetic."""
        return super().changes(trial, k) if trial.error else (0.0, 0.0)

    def steps(self, trial: Trial, k: int) -> "tuple[float, float]":
        error, causes = trial.error, trial.causes
        if error >= 0:
            return error, -error
        return error, -error * (1 - causes[k]) * without(causes, k) / noisy_or(causes)
