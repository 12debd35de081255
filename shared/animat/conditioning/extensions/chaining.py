"""A cue brings to mind those that usually follow it or come with it (after Wagner's SOP, 1981).

They enter eqn 2 with P(X) below 1. This gives second-order conditioning and sensory
preconditioning.
"""

from animat.conditioning.extensions.company import NOBODY, counted
from animat.conditioning.model import Model
from animat.conditioning.traces import Trace
from animat.hints import Record

TOGETHER = 0.5  # A cue that comes with another counts for less than one that follows it.
COINCIDENCE = 0.25
# A cue is recalled mostly as it was at its best, because the very trials that chain another cue to
# it are, for itself, trials of extinction.
AS_IT_WAS = 0.75


class Chaining(Model):
    def expire(self, due: "list[Trace]") -> None:
        """Count the cues that followed each, or came with it when no outcome distracted."""
        present = self.present_with(due)
        super().expire(due)
        for trace in due:
            seen = {}
            for other in present:
                if other.cue != trace.cue and trace.start < other.start <= trace.end:
                    seen[other.cue] = 1.0
                elif other.cue != trace.cue and other.start == trace.start and not trace.met:
                    seen[other.cue] = TOGETHER
            unit = self.store.write("cue", (trace.cue,), self.now)
            unit["evokes"] = counted(unit.get("evokes", NOBODY), seen)

    def causes(self, cues: "list[str]", links: "list[Record]", outcome: str) -> "list[float]":
        causes, units = super().causes(cues, links, outcome), self.store.tables["cue"]
        for cue in cues:
            rates = units[cue,].get("evokes", NOBODY)[1] if (cue,) in units else {}
            for other in sorted([c for c in rates if rates[c] > COINCIDENCE and c not in cues]):
                link = self.store.find_link((other,), outcome)
                if link:
                    in_mind = (rates[other] - COINCIDENCE) / (1 - COINCIDENCE)
                    recalled = link["h1"] + AS_IT_WAS * max(0.0, link.get("saved", 0) - link["h1"])
                    causes.append(in_mind * recalled * (1 - link["h2"]))
        return causes
