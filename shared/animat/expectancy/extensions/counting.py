"""`count_trials`: Cm is a link's share of its trials, and slips are told from blocks.

Section 5.1 says that eqn. 3 is the true cost when Cm is that share. Eqn. 2 is kept for a run of
failures that chance does not explain. So the agent gives up a shut door soon, but not a slippery
floor or a lever that pays half the time.
"""

from animat.expectancy.extensions.common import LEAST_PATIENCE, MOMENTS, Extended, patience, way
from animat.expectancy.extensions.evidence import is_real, weight
from animat.expectancy.paper.hypotheses import Link, Option, Sign, strengthened

TRIALS_KEPT = 400  # Older ones fade.
GRAIN = 20  # Shares are rounded to twentieths, so that not every trial disturbs the policy map.


class Counting(Extended):
    def confirm(self, link: Link) -> None:
        if link.failures:
            patience, option = self._patience(link), link.option
            # A long run that time has ended was a door that has opened, and says nothing of odds.
            door = link.moves and option.stays > patience and self.now - option.last_tried > 1
            link.misses += 0 if door else min(link.failures, patience + 1)
            link.failures = 0
        link.hits += 1
        link.guessed = False
        if link.hits + link.misses > TRIALS_KEPT:
            link.hits, link.misses = link.hits / 2, link.misses / 2 if link.misses >= 1 else 0.0
        share = self.share(link) if link.misses else 1.0
        if link.cm != share:
            self.set_cm(link, strengthened(link.cm, self.settings.reinforcement_rate, share))

    def refute(self, link: Link, active: "list[Sign]") -> None:
        if link.outcome is link.context:
            self.remove_link(link)  # What a move has got through is no wall.
        elif link.failures >= LEAST_PATIENCE and link.failures >= self._patience(link):
            super().refute(link, active)
        else:
            link.failures += 1
            if self.share(link) < link.cm:
                self.set_cm(link, self.share(link))

    def create(self, option: Option, outcome: Sign, delay: int) -> "Link | None":
        if outcome is option.context and (way(option) or option in self.branching):
            return None  # So far this is only a slip.
        link = super().create(option, outcome, delay)
        if link is not None and delay == 1 and option.tries:
            # Earlier tries count against a link, or one piece of luck would look like a law.
            # Those that a wall refused do not: it may be a door.
            link.misses = float(min(option.tries - option.stays * link.moves, TRIALS_KEPT))
            self.set_cm(link, link.cm * self.share(link))
        return link

    def share(self, link: Link) -> float:
        """The share of its trials on which the link holds; 1 if it only slips as all moves do."""
        if not self._has_own_odds(link):
            return 1.0
        share = (link.hits + 0.5) / (link.hits + link.misses + link.failures + 0.5)
        return int(share * GRAIN + 0.5) / GRAIN if share * GRAIN > 2 else share

    def _has_own_odds(self, link: Link) -> bool:
        if link.moves and link.option in self.branching:
            return True
        rate = self.slip_rate
        if not (link.moves and rate):
            return link.misses > 0
        expected = rate * (link.hits + link.misses)
        if link.misses < expected + 2 * expected**0.5:  # Too near to be worth the test.
            return False
        trials = {(0, rate): link.misses, (0, 1 - rate): link.hits}
        return is_real(weight(trials, lambda _, chance: float(chance), 1.0), MOMENTS)

    def _patience(self, link: Link) -> int:
        if not self._has_own_odds(link):
            return patience(self.slip_rate, link.option.tries)
        rate = link.misses / (link.hits + link.misses + 1)
        # A link with rivals is seldom tried again once it is given up, so it is given longer.
        return patience(rate, link.option.tries) * (2 if link.option in self.branching else 1)
