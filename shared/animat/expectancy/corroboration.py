"""Tactical learning: a link's Cm follows its predictions (section 3.1)."""

from math import sqrt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat.expectancy.network import Link
    from animat.expectancy.store import Store

LEAST_PATIENCE = 2  # Failures in a row that are put down to chance even where nothing slips.
MOST_PATIENCE = 100
TOO_UNLIKELY = 0.0005  # A run of failures less likely than this means that the world has changed.
SLIP_DOUBT = 0.03  # The same, for a move that has never worked.
LINK_MEMORY = 60  # Trials. Older ones fade.
SLIP_MEMORY = 1000
SLIP_PRIOR = 5  # Moves taken to have worked before the first.
GRAIN = 20  # Shares are rounded to twentieths, so that not every trial disturbs the policy map.


def _longest_run(miss_rate: float, unlikely: float) -> int:
    run, chance = 0, miss_rate
    while chance >= unlikely and run < MOST_PATIENCE:
        run += 1
        chance *= miss_rate
    return run


def patience(miss_rate: float) -> int:
    """The longest run of failures that chance explains, for a link that has held."""
    return max(_longest_run(miss_rate, TOO_UNLIKELY), LEAST_PATIENCE)


def bumps_to_believe(slip_rate: float) -> int:
    """The tries that show a wall to be one, and not a run of slips."""
    return _longest_run(slip_rate, SLIP_DOUBT) + 1


class Corroboration:
    """Eqns. 1 and 2.

    With `count_trials`, a success raises Cm towards the link's share of all its trials, not to 1,
    and a failure lowers it only once there have been more in a row than that share explains.
    """

    def __init__(self, store: "Store") -> None:
        self._store = store
        self._settings = store.settings
        self.slips = 0.0
        self.moves = 0.0

    def count_move(self, stays: int) -> None:
        """A move worked, after this many tries that changed nothing."""
        self.moves += 1
        if stays and (stays <= LEAST_PATIENCE or stays <= patience(self._store.slip_rate)):
            self.slips += stays
        if self.moves > SLIP_MEMORY:
            self.moves /= 2
            self.slips /= 2
        self._store.slip_rate = self.slips / (self.slips + self.moves + SLIP_PRIOR)

    def recount(self, links: "list[Link]") -> None:
        """Estimate the slip rate from the links of a store that has just been filled."""
        for link in links:
            if link.moves:
                self.moves += link.hits
                if link.misses and link.misses < link.hits / 2:
                    self.slips += link.misses
        self.count_move(0)

    def confirm(self, link: "Link") -> None:
        if link.failures:
            # A long run was a door that has opened again, and says little of the odds.
            long_run = link.failures > LEAST_PATIENCE
            link.misses += (
                min(link.failures, self._patience(link) + 1) if long_run else link.failures
            )
            link.failures = 0
        link.hits += 1
        link.guessed = False
        ceiling = 1.0
        if self._settings.count_trials:
            if link.hits + link.misses > LINK_MEMORY:
                link.hits /= 2
                link.misses = link.misses / 2 if link.misses >= 1 else 0.0
            if link.misses and self._erratic(link):
                ceiling = self.share(link)
        if link.cm != ceiling:
            rate = self._settings.reinforcement_rate
            cm = ceiling if rate == 1 else link.cm + rate * (ceiling - link.cm)  # Eqn. 1.
            self._store.set_corroboration(link, cm)

    def refute(self, link: "Link") -> None:
        link.failures += 1
        if not self._settings.count_trials or (
            link.failures > LEAST_PATIENCE and link.failures > self._patience(link)
        ):
            cm = link.cm - self._settings.extinction_rate * link.cm  # Eqn. 2.
            self._store.set_corroboration(link, cm)
        elif (link.misses or link.context.chancy) and self._erratic(link):
            self._store.set_corroboration(link, min(link.cm, self.share(link)))

    def share(self, link: "Link") -> float:
        """The share of its trials on which the link holds; 1 if it only slips as all moves do."""
        if not self._erratic(link):
            return 1.0
        share = (link.hits + 0.5) / (link.hits + link.misses + link.failures + 0.5)
        return int(share * GRAIN + 0.5) / GRAIN if share * GRAIN > 2 else share

    def _erratic(self, link: "Link") -> bool:
        if link.context.chancy and link.moves and link.option.varies():
            return True
        expected = self._store.slip_rate * (link.hits + link.misses)
        excess = link.misses - expected
        return excess > 0 and excess * excess > 16 * expected

    def _patience(self, link: "Link") -> int:
        if self._erratic(link):
            rate = link.misses / (link.hits + link.misses + 1)
            # A link with rivals is seldom tried again once given up, so it is given longer.
            return patience(sqrt(rate) if link.option.varies() else rate)
        return patience(self._store.slip_rate)
