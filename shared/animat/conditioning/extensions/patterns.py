"""Cues whose joint prediction keeps erring the same way get a node of their own.

It is Rescorla's "unique cue" (1973), made only when needed. This solves negative and positive
patterning, and biconditional discrimination.
"""

from animat.conditioning.model import Model, Trial

MAX_SIZE = 6
ERROR_STEP = 0.14
STUBBORN = 0.35


class Patterns(Model):
    def units(self, cues: "list[str]", outcome: str) -> "list[tuple[str, ...]]":
        units = super().units(cues, outcome)
        if len(cues) > 1 and self.store.patterns:
            complete = sorted(filter(set(cues).issuperset, self.store.patterns))
            units += [unit for unit in complete if (outcome, *unit) in self.store.links]
        return units

    def learn(self, trial: Trial) -> None:
        super().learn(trial)
        names = (trial.outcome, *trial.cues)
        if 2 <= len(trial.cues) <= MAX_SIZE and (
            trial.error or names in self.store.tables["error"]
        ):
            error = self.store.write("error", names, self.now)
            error["mean"] += ERROR_STEP * (trial.error - error["mean"])
            if abs(error["mean"]) > STUBBORN:
                self.store.write_link(names[1:], trial.outcome, self.now)
