"""What the `default` preset adds to the paper's model: nine ideas, each under its own keyword.

With all of them switched off, each step here is the paper's. `contingency` has a file of its own,
and `chaining` and `rivalry` are in `company`. These are the others:

`whole_trials`  A trial teaches once (Rescorla and Wagner, 1972), and not on every tick. So three
                pairings teach at any delay, and P settles near the share that are rewarded.
`surprise`      Weights move by the error in P(outcome), as in the paper's eqn 1. By eqn 9 every
                unrewarded cue becomes an inhibitor; here only as far as others promised the
                outcome. This gives true conditioned inhibition, and superconditioning.
`attention`     A cue that is followed by no surprises is heeded less (after Pearce and Hall, 1980).
                This gives latent inhibition.
`savings`       Extinction hides a link's best P(H1|cue), which is `saved` (Pavlov, 1927; Bouton,
                1993). This gives spontaneous recovery, and faster reacquisition.
`credit`        Of cues rewarded together, those that already predict gain most (after Mackintosh,
                1975). This finds the true cause among many cues sooner.
`patterns`      Cues whose joint prediction keeps erring the same way get a node of their own
                (Rescorla's "unique cue", 1973). This solves patterning and biconditionals.
"""

from animat.conditioning import company, contingency
from animat.conditioning.model import Model, Trial
from animat.conditioning.network import noisy_or, without
from animat.conditioning.traces import Trace
from animat.hints import Elements, Record

# Times `alpha1`, these stay within 0.207 to 0.292: the rates that pass 0.5 on the third pairing.
SLOWEST, FASTEST = 0.84, 1.16
LEAST_ATTENTION, ATTENTION_STEP, HALF_NEW_AGAIN_S = 0.5, 0.2, 6 * 3600.0
RECOVERS_TO, HALF_RECOVERED_S = 0.75, 3000.0  # The first is a share of what is saved.
SPENT = 0.5  # What comes back draws on the savings, so each extinction lasts better than the last.
RELEARNING = 0.45
BENEFIT_OF_DOUBT, MOST_CREDIT = 0.2, 2.0
LARGEST_PATTERN, ERROR_STEP, STUBBORN = 6, 0.14, 0.35


class ExtendedModel(Model):
    _background_applies = True

    # Events

    def show(self, cue: str) -> None:
        for names, known in self.store.outcomes.items():
            if self.parameters["contingency"] and known["awaited"] and known.get("hits"):
                quiet = self._quiet_windows(known)  # The cue cuts the last short: it counts less.
                count = quiet - 0.5 if quiet > 1 else quiet * quiet / 2
                contingency.tally(self.store.write("outcome", names), count, False)
        super().show(cue)
        if self.parameters["whole_trials"] and len(self.traces.all) > 1:
            # Earlier traces are judged with this one, because what it announces may yet come.
            for trace in self.traces.live(self.now):
                trace.due = max(trace.due, self.now + self.parameters["window"])
            self.traces.reschedule()

    def pair(self, outcome: str) -> None:
        if self.parameters["contingency"]:  # Of the quiet windows before it, only the last had it.
            known = self.store.write("outcome", (outcome,))
            quiet = self._quiet_windows(known)
            contingency.tally(known, quiet - 1, False)
            contingency.tally(known, min(quiet, 1.0), True)
        super().pair(outcome)

    def _quiet_windows(self, outcome: "Record") -> float:
        """How long there has been neither a trace nor this outcome."""
        quiet_s = max(0.0, self.now - max(self.traces.end, outcome["at"]))
        return float(quiet_s / self.parameters["window"])

    def expire(self, due: "list[Trace]") -> None:
        present = self.present_with(due)
        super().expire(due)
        if self.parameters["chaining"]:
            for trace in due:
                company.chain(self.store.write("cue", (trace.cue,), self.now), trace, present)

    def present_with(self, due: "list[Trace]") -> "list[Trace]":
        if not self.parameters["whole_trials"]:
            return super().present_with(due)
        start, end = due[0].start, max([trace.end for trace in due])
        return [trace for trace in self.traces.all if trace.overlaps(start, end)]

    def whole_trial(self, cues: "list[str]", outcome: str, came: bool) -> None:
        known = self.store.write("outcome", (outcome,))
        if self.parameters["contingency"] and not cues:  # It counts as one window.
            contingency.tally(known, 1, came)
        self._background_applies = not known["awaited"]  # A rate by the clock says nothing of this.
        super().whole_trial(cues, outcome, came)
        self._background_applies = True

    def reinforce(self, left: "dict[str, float]", outcome: str) -> None:
        if self.parameters["whole_trials"]:
            self.learn(Trial(sorted(left), left, outcome, True))
        else:
            super().reinforce(left, outcome)

    # Learning

    def learn(self, trial: Trial) -> None:
        super().learn(trial)
        names = (trial.outcome, *trial.cues)
        may_be_pattern = self.parameters["patterns"] and 2 <= len(trial.cues) <= LARGEST_PATTERN
        if may_be_pattern and (trial.error or names in self.store.tables["error"]):
            error = self.store.write("error", names, self.now)
            error["mean"] += ERROR_STEP * (trial.error - error["mean"])
            if abs(error["mean"]) > STUBBORN:
                self.store.write_link(names[1:], trial.outcome, self.now)

    def weigh(self, trial: Trial) -> None:
        on = self.parameters
        for link in trial.links:
            if on["attention"]:  # A cue not met for hours is heeded again, as a new one is.
                attention, rest = link.get("attention", 1.0), max(0.0, self.now - link["at"])
                link["attention"] = attention + (1 - attention) * rest / (rest + HALF_NEW_AGAIN_S)
            if on["savings"]:
                h1 = self.excitation(link)
                link["saved"] = max(h1, link.get("saved", 0.0) - SPENT * (h1 - link["h1"]))
                link["h1"] = h1
        super().weigh(trial)
        comes_anyway = self.store.outcomes.get((trial.outcome,), {}).get("hits")
        if on["contingency"] and self._background_applies and comes_anyway:
            known = self.store.write("outcome", (trial.outcome,))
            trial.error -= contingency.discount(known, trial.links, trial.came)

    def changes(self, trial: Trial, k: int) -> "tuple[float, float]":
        on, link = self.parameters, trial.links[k]
        # Most omissions are of outcomes that nothing promised. They need no arithmetic.
        learns = trial.error or not on["surprise"]
        change1, change2 = super().changes(trial, k) if learns else (0.0, 0.0)
        if on["attention"]:
            deserved = min(1.0, LEAST_ATTENTION + abs(trial.error))
            link["attention"] += ATTENTION_STEP * (deserved - link["attention"])
        if on["rivalry"] and k < len(trial.cues):  # A pattern has no rivals.
            change1 -= company.compete(self.store, trial, k)
        return change1, change2

    def rates(self, trial: Trial, k: int) -> "tuple[float, float]":
        (rate1, rate2), on, link = super().rates(trial, k), self.parameters, trial.links[k]
        if on["whole_trials"] and trial.came:  # An outcome teaches a little more if it came sooner.
            left = max([trial.left[cue] for cue in link["cues"]]) / on["window"]
            pace = SLOWEST + (FASTEST - SLOWEST) * min(max(left, 0.0), 1.0)
            rate1, rate2 = pace * rate1, pace * rate2
        if on["attention"]:
            rate1, rate2 = link["attention"] * rate1, link["attention"] * rate2
        if on["savings"] and trial.came and link["saved"] != trial.causes[k]:
            # What was known before is relearned faster, unless other cues explain the outcome.
            rate1 += RELEARNING * (link["saved"] - trial.causes[k]) * (1 - without(trial.causes, k))
        if on["credit"] and trial.came:
            total = 0.0
            for cause in trial.causes:  # sum() rounds differently from Python 3.12 on.
                total += cause + BENEFIT_OF_DOUBT
            credit = (trial.causes[k] + BENEFIT_OF_DOUBT) * len(trial.causes) / total
            rate1 *= min(MOST_CREDIT, credit)
        return rate1, rate2

    def steps(self, trial: Trial, k: int) -> "tuple[float, float]":
        if not self.parameters["surprise"]:
            return super().steps(trial, k)
        error, causes = trial.error, trial.causes
        if error >= 0:
            return error, -error
        return error, -error * (1 - causes[k]) * without(causes, k) / noisy_or(causes)

    # Predicting

    def units(self, cues: "list[str]", outcome: str) -> "list[Elements]":
        units = super().units(cues, outcome)
        if len(cues) > 1 and self.store.patterns and self.parameters["patterns"]:
            complete = sorted(filter(set(cues).issuperset, self.store.patterns))
            units += [unit for unit in complete if (outcome, *unit) in self.store.links]
        return units

    def causes(self, cues: "list[str]", links: "list[Record]", outcome: str) -> "list[float]":
        causes = [self.excitation(link) for link in links]
        if self.parameters["chaining"]:
            causes += company.recalled(self.store, cues, outcome)
        return causes

    def excitation(self, link: "Record") -> float:
        """P(H1|cue). With rest, some of what was lost comes back."""
        lost, rest = RECOVERS_TO * link.get("saved", 0.0) - link["h1"], self.now - link["at"]
        recovers = lost > 0 and rest > 0 and self.parameters["savings"]
        return float(link["h1"] + (lost * rest / (rest + HALF_RECOVERED_S) if recovers else 0.0))
