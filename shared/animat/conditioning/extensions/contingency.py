"""A cue earns only what it adds to the chance of the outcome without it (Rescorla, 1968).

That chance, the `background`, enters eqn 2 as one more cause while weights learn. So P(H1|cue)
tends to Cheng's causal power (1997), which is 0 if the outcome comes as often without the cue.
Predictions leave the background out. It works through the error, so it needs `surprise`.
"""

from animat.conditioning.model import Model, Trial

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat.conditioning.store import Record

KEPT_PER_WINDOW = 0.9  # The background is a running mean over about ten windows without a cue.


class Contingency(Model):
    _applies = True

    def show(self, cue: str) -> None:
        for (outcome,), known in self.store.outcomes.items():
            if known["awaited"] and known.get("background"):
                # The cue cuts the last window short, so that one is weaker evidence.
                quiet = self._quiet_windows(outcome)
                self._count(outcome, quiet - 0.5 if quiet > 1 else quiet * quiet / 2, False)
        super().show(cue)

    def pair(self, outcome: str) -> None:
        """An outcome came with no cue. The last window before it had one, and the rest did not."""
        quiet = self._quiet_windows(outcome)
        self._count(outcome, quiet - 1, False)
        self._count(outcome, min(quiet, 1.0), True)
        super().pair(outcome)

    def whole_trial(self, cues: "list[str]", outcome: str, came: bool) -> None:
        """A trial with no cue counts as one window."""
        if not cues:
            self._count(outcome, 1.0, came)
        # A chance that was measured by the clock says nothing of a trial of unknown length.
        self._applies = not self.store.write("outcome", (outcome,))["awaited"]
        super().whole_trial(cues, outcome, came)
        self._applies = True

    def _quiet_windows(self, outcome: str) -> float:
        """How long there has been neither a trace nor this outcome."""
        came = self.store.outcomes[outcome,]["at"] if (outcome,) in self.store.outcomes else 0.0
        return float(max(0.0, self.now - max(self.traces.end, came)) / self.parameters["window"])

    def _count(self, outcome: str, windows: float, came: bool) -> None:
        if windows > 0:
            known = self.store.write("outcome", (outcome,))
            known["background"] = (
                came + (known.get("background", 0.0) - came) * KEPT_PER_WINDOW**windows
            )

    def old_causes(self, links: "list[Record]", outcome: str) -> "list[float]":
        causes, known = super().old_causes(links, outcome), self.store.outcomes.get((outcome,))
        if known and known.get("background") and self._applies and self.parameters["surprise"]:
            causes.append(known["background"])
        return causes

    def rates(self, trial: Trial, k: int) -> "tuple[float, float]":
        """A background b shrinks an outcome's error by 1 - b. Rates of 1 + b make up for most of
        that, so three pairings still teach in a room where walls are met now and then."""
        rate1, rate2 = super().rates(trial, k)
        if len(trial.causes) > len(trial.links):
            return rate1 * (1 + trial.causes[-1]), rate2 * (1 + trial.causes[-1])
        return rate1, rate2
