"""The noisy-or network (section 2.2) and its update rules (section 2.3)."""

from animat.conditioning import departures
from animat.conditioning.patterns import Patterns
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
        self.parameters = parameters
        self.store = Store()
        self.patterns = Patterns()

    def predict(self, cues: "list[str]", outcome: str, at: float) -> "tuple[float, float, float]":
        """P(outcome), P(H1) and P(H2)."""
        known = [link for link in (self.store.find(cue, outcome) for cue in cues) if link]
        links = known + self._patterns_among(cues, outcome)
        causes = [self.excitation(link, at) for link in links]
        if self.parameters["chaining"]:
            for link, chance in departures.evoked(self.store, cues, outcome):
                causes.append(chance * self.excitation(link, at) * (1 - link.h2))
        h1, h2 = noisy_or(causes), noisy_or([link.h2 for link in links])
        return h1 * (1 - h2), h1, h2  # Eqn 3.

    def excitation(self, link: "Link", at: float) -> float:
        """P(H1|cue) at this time."""
        return departures.recovered(link, at) if self.parameters["savings"] else link.h1

    def _patterns_among(self, cues: "list[str]", outcome: str) -> "list[Link]":
        return self.store.matching(cues, outcome) if self.parameters["patterns"] else []

    def learn(
        self, cues: "list[str]", paces: "dict[str, float]", outcome: str, came: bool, at: float
    ) -> None:
        """One update. All `cues` are present; those in `paces` learn, at that times the rates."""
        on, store = self.parameters, self.store
        units = [(cue,) for cue in cues]  # type: list[tuple[str, ...]]
        units += [link.cues for link in self._patterns_among(cues, outcome)]
        links = [store.link(unit, outcome, at) for unit in units]
        causes = [self.excitation(link, at) for link in links]
        checks = [link.h2 for link in links]
        h1, h2 = noisy_or(causes), noisy_or(checks)
        error = came - h1 * (1 - h2)

        learners = []
        for k, link in enumerate(links):
            pace = max(paces.get(cue, 0.0) for cue in link.cues)
            if not pace:
                continue
            learners.append(link)
            link.h1, link.at = causes[k], at
            other_h1 = noisy_or(causes[:k] + causes[k + 1 :])
            other_h2 = noisy_or(checks[:k] + checks[k + 1 :])
            if on["attention"]:
                pace *= link.attention
            if came:
                rate = on["alpha1"] * pace + (departures.relearning(link) if on["savings"] else 0)
                link.h1 += rate * (error if on["surprise"] else 1 - h1)  # Eqn 6.
                link.h2 -= on["alpha2"] * pace * link.h2 * (1 - other_h2)  # Eqn 7.
            elif on["surprise"]:
                link.h1 += on["alpha3"] * pace * error
                link.h2 -= on["alpha4"] * pace * error * other_h1 * (1 - link.h1)
            else:
                link.h1 -= on["alpha3"] * pace * link.h1 * (1 - other_h1)  # Eqn 8.
                link.h2 += on["alpha4"] * pace * (1 - h2)  # Eqn 9.
            link.h1, link.h2 = min(max(link.h1, 0.0), 1.0), min(max(link.h2, 0.0), 1.0)
            if on["attention"]:
                departures.attend(link, error)
            if on["savings"]:
                departures.save(link)

        if on["rivalry"]:
            departures.compete(store, learners, cues, came, error)
        if on["patterns"] and self.patterns.defies(cues, outcome, error):
            store.link(tuple(cues), outcome, at)
