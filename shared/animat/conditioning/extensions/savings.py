"""Extinction hides what was learned, and does not erase it (Pavlov, 1927; Bouton, 1993).

A link's best P(H1|cue) is `saved`. This gives spontaneous recovery, and faster reacquisition.
"""

from animat.conditioning.model import Model, Trial
from animat.conditioning.network import without
from animat.hints import Elements, Record

RECOVERS_TO = 0.75  # Of what is saved.
HALF_RECOVERED_S = 3000.0
SPENT = 0.5  # What comes back draws on the savings, so each extinction lasts better than the last.
RELEARNING = 0.45


class Savings(Model):
    def excitation(self, link: "Record") -> float:
        """With rest, some of what was lost comes back."""
        lost, rest = RECOVERS_TO * link.get("saved", 0.0) - link["h1"], self.now - link["at"]
        regained = lost * rest / (rest + HALF_RECOVERED_S) if lost > 0 and rest > 0 else 0.0
        return float(link["h1"] + regained)

    def link_to_change(self, unit: "Elements", outcome: str) -> "Record":
        link = super().link_to_change(unit, outcome)
        h1 = self.excitation(link)
        link["saved"] = max(h1, link.get("saved", 0.0) - SPENT * (h1 - link["h1"]))
        link["h1"] = h1
        return link

    def rates(self, trial: Trial, k: int) -> "tuple[float, float]":
        """What was known before is relearned faster, unless other cues explain the outcome."""
        rate1, rate2 = super().rates(trial, k)
        lost = trial.links[k]["saved"] - trial.causes[k]
        if trial.came and lost:
            rate1 += RELEARNING * lost * (1 - without(trial.causes, k))
        return rate1, rate2
