"""Cues that earn an outcome together are rivals for it (after Dickinson and Burke, 1996).

This gives overexpectation, backward blocking, and recovery from overshadowing.
"""

from animat.conditioning.extensions.company import NOBODY, counted
from animat.conditioning.model import Model, Trial

SHEDDING = 0.1
RIVAL_LOSES, RIVAL_GAINS = 0.5, 0.12
NO_NEWS = 0.01


class Rivalry(Model):
    def changes(self, trial: Trial, k: int) -> "tuple[float, float]":
        (change1, change2), link = super().changes(trial, k), trial.links[k]
        if k >= len(trial.cues):  # A pattern has no rivals.
            return change1, change2
        company, claimed = link.get("rivals", NOBODY), trial.causes[k]
        if not (trial.came or company[1]):
            link["rivals"] = counted(company, {})
            return change1, change2
        for cue, rate in sorted(company[1].items()):
            if cue in trial.cues:
                claimed += rate * trial.causes[trial.cues.index(cue)]
            elif abs(trial.error) > NO_NEWS and (trial.outcome, cue) in self.store.links:
                # What a cue proves by itself counts the other way for its absent rivals.
                rival = self.store.write("link", (trial.outcome, cue))
                room = RIVAL_LOSES * rival["h1"] if trial.came else RIVAL_GAINS * (1 - rival["h1"])
                rival["h1"] -= rate * trial.error * room
        others = trial.cues[:k] + trial.cues[k + 1 :] if trial.came else []
        link["rivals"] = counted(company, dict.fromkeys(others, 1.0))
        if trial.came:  # Rivals that come together shed some of what they claim beyond one.
            change1 -= SHEDDING * max(0.0, claimed - 1)
        return change1, change2
