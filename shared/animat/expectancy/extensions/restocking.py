"""Part of `count_trials`: a reward may be used up, and is then expected again in the next trial.

The agent counts how often an action that has just met a goal does so again in the same trial.
Without this, an emptied arm of a radial maze (Olton and Samuelson, 1976) looks like bad luck.
"""

from animat.expectancy.extensions.common import SELDOM, Extended
from animat.expectancy.paper.hypotheses import Link, Option, Sign


class Restocking(Extended):
    def start(self) -> None:
        super().start()
        self.paid = {}  # type: dict[Link, bool]  # In this trial; True until it is tried again.
        self.returns = self.refills = 0  # Such second tries, and those that paid.

    def causes(self, sign: Sign, held: "list[Link]", wanted: bool) -> "list[list[Option]]":
        causes = super().causes(sign, held, wanted)
        for link in [link for link in held if link.outcome is sign] if wanted else ():
            if self.paid.get(link):
                self.returns, self.refills = self.returns + 1, self.refills + 1
            self.paid[link] = True
            if self.refills * SELDOM < self.returns - 2:
                self.set_cm(link, min(link.cm, (self.refills + 1) / self.returns**2))
        return causes

    def refute(self, link: Link, active: "list[Sign]") -> None:
        if self.paid.get(link):
            self.returns, self.paid[link] = self.returns + 1, False
        super().refute(link, active)

    def remove_link(self, link: Link) -> None:
        super().remove_link(link)
        self.paid.pop(link, None)

    def carried(self) -> None:
        super().carried()
        for link in self.paid:
            if link.failures or link.cm < self.share(link) * (self.returns > 2):
                link.failures = 0
                self.set_cm(link, self.share(link))
        self.paid = {}
