"""A trial teaches once, as in Rescorla and Wagner (1972), and not on every tick.

So three pairings teach at any delay, and P settles near the share of trials that are rewarded.
"""

from animat.conditioning.model import Model, Trial
from animat.conditioning.traces import Trace

# Times `alpha1`, these stay within 0.207 to 0.292: the rates that pass 0.5 on the third pairing.
SLOWEST, FASTEST = 0.84, 1.16


class WholeTrials(Model):
    def show(self, cue: str) -> None:
        """Earlier traces are judged with this one, because what it announces may yet come."""
        super().show(cue)
        if len(self.traces.all) > 1:
            for trace in self.traces.live(self.now):
                trace.due = max(trace.due, self.now + self.parameters["window"])
            self.traces.reschedule()

    def present_with(self, due: "list[Trace]") -> "list[Trace]":
        start, end = due[0].start, max([trace.end for trace in due])
        return [trace for trace in self.traces.all if trace.overlaps(start, end)]

    def reinforce(self, left: "dict[str, float]", outcome: str) -> None:
        self.learn(Trial(sorted(left), left, outcome, True))

    def rates(self, trial: Trial, k: int) -> "tuple[float, float]":
        """An outcome teaches a little more the sooner it came."""
        rate1, rate2 = super().rates(trial, k)
        if not trial.came:
            return rate1, rate2
        left = max([trial.left[cue] for cue in trial.links[k]["cues"]]) / self.parameters["window"]
        pace = SLOWEST + (FASTEST - SLOWEST) * min(max(left, 0.0), 1.0)
        return pace * rate1, pace * rate2
