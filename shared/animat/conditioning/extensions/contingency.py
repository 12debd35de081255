"""An outcome that comes as often without a cue as with it teaches nothing (Rescorla, 1968).

The outcome's own record tallies how often it comes in a window with no cue: the background, b. A
link's tallies how often it comes after that cue: s. The outcome then counts in the error as
1 - (b / s)², in place of 1. So this works through `surprise`.
"""

from animat.conditioning.model import Model, Trial
from animat.hints import Record

KEPT = 0.95  # A tally covers about the last twenty trials or windows.
DOUBT = 0.05  # The background begins as if one window had passed without the outcome.


def tally(record: "Record", count: float, came: bool) -> None:
    if count > 0:
        kept = KEPT**count
        record["hits"] = record.get("hits", 0.0) * kept + (1 - kept) * came
        record["seen"] = record.get("seen", 0.0) * kept + (1 - kept)


def background(outcome: "Record") -> float:
    return float(outcome.get("hits", 0.0) / (outcome.get("seen", 0.0) + DOUBT))


class Contingency(Model):
    _applies = True

    def show(self, cue: str) -> None:
        for names, known in self.store.outcomes.items():
            if known["awaited"] and known.get("hits"):
                quiet = self._quiet_windows(known)  # The cue cuts the last short: it counts less.
                count = quiet - 0.5 if quiet > 1 else quiet * quiet / 2
                tally(self.store.write("outcome", names), count, False)
        super().show(cue)

    def pair(self, outcome: str) -> None:
        """Of the quiet windows before an outcome, only the last one had it."""
        known = self.store.write("outcome", (outcome,))
        quiet = self._quiet_windows(known)
        tally(known, quiet - 1, False)
        tally(known, min(quiet, 1.0), True)
        super().pair(outcome)

    def _quiet_windows(self, outcome: "Record") -> float:
        """How long there has been neither a trace nor this outcome."""
        quiet_s = max(0.0, self.now - max(self.traces.end, outcome["at"]))
        return float(quiet_s / self.parameters["window"])

    def whole_trial(self, cues: "list[str]", outcome: str, came: bool) -> None:
        """A trial with no cue counts as one window."""
        known = self.store.write("outcome", (outcome,))
        tally(known, 0 if cues else 1, came)
        self._applies = not known["awaited"]  # A rate by the clock says nothing of untimed trials.
        super().whole_trial(cues, outcome, came)
        self._applies = True

    def weigh(self, trial: Trial, links: "list[Record]") -> None:
        super().weigh(trial, links)
        if self._applies and self.store.outcomes.get((trial.outcome,), {}).get("hits"):
            known = self.store.write("outcome", (trial.outcome,))
            for link in links:
                tally(link, 1, trial.came)
            if trial.came:
                share = max([link["hits"] / link["seen"] for link in links])
                trial.error -= min(1.0, background(known) / share) ** 2
            known["hits"] *= KEPT  # What is known of the background grows old.
            known["seen"] = known.get("seen", 0.0) * KEPT
