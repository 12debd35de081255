"""Part of `count_trials`: a reward that was used up in one trial is expected again in the next.

Failures that follow a reward, and last until the trial ends, say nothing of its odds in the next.
Without this, an emptied arm of a radial maze (Olton and Samuelson, 1976) looks like bad luck.
"""

from animat.expectancy.extensions.common import Extended
from animat.expectancy.paper.hypotheses import Link, Option, Sign
from animat.hints import Callable


class Restocking(Extended):
    def start(self, random: "Callable[[], float]") -> None:
        super().start(random)
        self.paid = set()  # type: set[tuple[Option, Sign]]  # What has met a goal in this trial.

    def causes(self, sign: Sign, confirmed: "list[Link]", wanted: bool) -> "list[list[Option]]":
        if wanted:
            self.paid.update([(option, sign) for option in self.trace[0]])
        return super().causes(sign, confirmed, wanted)

    def remove_signs(self, signs: "list[Sign]") -> None:
        super().remove_signs(signs)
        self.paid = {
            (o, sign) for o, sign in self.paid if self.holds(o.context) and self.holds(sign)
        }

    def carried(self) -> None:
        super().carried()
        for option, sign in self.paid:
            link = option.link_to(sign)
            if link is not None and link.failures:
                link.failures = 0
                self.set_cm(link, self.share(link))
        self.paid.clear()
