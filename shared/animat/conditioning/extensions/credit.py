"""Of cues rewarded together, those that already predict gain most (after Mackintosh, 1975).

This finds the true cause among many cues sooner.
"""

from animat.conditioning.model import Model, Trial

BENEFIT_OF_DOUBT = 0.2
MOST = 2.0


class Credit(Model):
    def rates(self, trial: Trial, k: int) -> "tuple[float, float]":
        rate1, rate2 = super().rates(trial, k)
        if trial.came:
            total = 0.0
            for cause in trial.causes:  # sum() rounds differently from Python 3.12 on.
                total += cause + BENEFIT_OF_DOUBT
            rate1 *= min(MOST, (trial.causes[k] + BENEFIT_OF_DOUBT) * len(trial.causes) / total)
        return rate1, rate2
