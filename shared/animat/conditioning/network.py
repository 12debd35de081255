"""The noisy-or network (section 2.2) and its update rules (section 2.3).

With every switch off, what is left of this file is the paper.
"""

from animat.conditioning import departures
from animat.conditioning.store import Store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from animat.conditioning.links import Link


def noisy_or(chances: "list[float]") -> float:
    """Eqn 2: the chance that at least one of several independent causes acts."""
    none = 1.0
    for chance in chances:
        none *= 1 - chance
    return 1 - none


class Network:
    """Every outcome has its own two hidden nodes: H1 causes it, and H2 prevents it."""

    def __init__(self, parameters: "dict[str, Any]") -> None:
        self._on = parameters
        self.store = Store()
        self.patterns = departures.Patterns()

    def predict(self, cues: "list[str]", outcome: str, at: float) -> "tuple[float, float, float]":
        """P(outcome), P(H1) and P(H2)."""
        links = [link for link in [self.store.find(cue, outcome) for cue in cues] if link]
        links += self._patterns_among(cues, outcome)
        causes = [self.excitation(link, at) for link in links]
        if self._on["chaining"]:
            causes += departures.evoked(self.store, cues, outcome)
        h1, h2 = noisy_or(causes), noisy_or([link.h2 for link in links])
        return h1 * (1 - h2), h1, h2  # Eqn 3.

    def excitation(self, link: "Link", at: float) -> float:
        """P(H1|cue) at this time."""
        return link.h1 + departures.recovery(link, at) if self._on["savings"] else link.h1

    def _patterns_among(self, cues: "list[str]", outcome: str) -> "list[Link]":
        return self.store.matching(cues, outcome) if self._on["patterns"] else []

    def learn(
        self, cues: "list[str]", paces: "dict[str, float]", outcome: str, came: bool, at: float
    ) -> None:
        """One update. All `cues` are present; those in `paces` learn, at that times the rates."""
        on = self._on
        links = [self.store.link((cue,), outcome, at) for cue in cues]
        for pattern in self._patterns_among(cues, outcome):
            links.append(self.store.link(pattern.cues, outcome, at))
        for link in links:
            if on["savings"]:
                departures.recover(link, at)
            if on["attention"]:
                departures.refresh(link, at)
            link.at = at

        # Cues that learn together all start from the old weights.
        causes, inhibitors = [link.h1 for link in links], [link.h2 for link in links]
        h1, h2 = noisy_or(causes), noisy_or(inhibitors)
        error = came - h1 * (1 - h2)
        strengths = dict(zip(cues, causes))
        credits = departures.credits(causes) if came and on["credit"] else [1.0] * len(links)

        for k, link in enumerate(links):
            pace = max([paces.get(cue, 0.0) for cue in link.cues])
            if not pace:
                continue
            if on["attention"]:
                pace *= link.attention
                departures.attend(link, error)
            others = noisy_or(causes[:k] + causes[k + 1 :])

            if on["surprise"]:
                step1, step2 = departures.surprise(error, link.h1, others, h1)
            elif came:
                step1 = 1 - h1  # Eqn 6.
                step2 = -link.h2 * (1 - noisy_or(inhibitors[:k] + inhibitors[k + 1 :]))  # Eqn 7.
            else:
                step1 = -link.h1 * (1 - others)  # Eqn 8.
                step2 = 1 - h2  # Eqn 9.

            rate1 = pace * on["alpha1" if came else "alpha3"]
            rate2 = pace * on["alpha2" if came else "alpha4"]
            if came and on["savings"]:
                rate1 += departures.relearning(link, others)
            shed = departures.crowding(link, strengths) if came and on["rivalry"] else 0.0
            link.h1 = min(max(link.h1 + rate1 * credits[k] * step1 - shed, 0.0), 1.0)
            link.h2 = min(max(link.h2 + rate2 * step2, 0.0), 1.0)

            if on["rivalry"] and k < len(cues):
                departures.revalue(self.store, link, cues, came, error)

        if on["patterns"] and self.patterns.defies(cues, outcome, error):
            self.store.link(tuple(cues), outcome, at)
