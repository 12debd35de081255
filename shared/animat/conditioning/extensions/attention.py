"""A cue that is followed by no surprises is heeded less (after Pearce and Hall, 1980).

This gives latent inhibition: a cue that has meant nothing is slow to gain a meaning.
"""

from animat.conditioning.model import Model, Trial
from animat.hints import Elements, Record

LEAST = 0.5
STEP = 0.2
HALF_NEW_AGAIN_S = 6 * 3600.0


class Attention(Model):
    def link_to_change(self, unit: "Elements", outcome: str) -> "Record":
        """A cue not met for hours is heeded again, as a new one is."""
        link = super().link_to_change(unit, outcome)
        attention, rest = link.get("attention", 1.0), max(0.0, self.now - link["at"])
        link["attention"] = attention + (1 - attention) * rest / (rest + HALF_NEW_AGAIN_S)
        return link

    def rates(self, trial: Trial, k: int) -> "tuple[float, float]":
        (rate1, rate2), attention = super().rates(trial, k), trial.links[k]["attention"]
        return attention * rate1, attention * rate2

    def changes(self, trial: Trial, k: int) -> "tuple[float, float]":
        changes, link = super().changes(trial, k), trial.links[k]
        link["attention"] += STEP * (min(1.0, LEAST + abs(trial.error)) - link["attention"])
        return changes
