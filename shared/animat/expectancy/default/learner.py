"""Learning from each step, and noting when the steps give cause for a review."""

from animat.expectancy.default.contexts import Contexts
from animat.expectancy.default.counts import Counts
from animat.expectancy.default.features import Moment
from animat.expectancy.default.priors import Priors
from animat.expectancy.default.restocking import Restocking
from animat.expectancy.hypotheses import Link, Option, Sign
from animat.hints import Any, Elements  # noqa: F401

FIRST_REVIEW = 3.0  # Doubts. A surprise is one.
NOVELTY = 0.5  # The doubt of a first try in a situation of several parts, or of a lost trial.


class Learner:
    def __init__(
        self, situations: Contexts, counts: Counts, priors: Priors, stock: Restocking
    ) -> None:
        self.network, self.situations = situations.network, situations
        self.counts, self.priors, self.restocking = counts, priors, stock
        self.rules = None  # type: Any  # From the last review.
        self.latest = None  # type: Moment | None  # The last step, until the next begins.
        self.doubts, self.review_at, self.reviewed = 0.0, FIRST_REVIEW, False

    def learn(self, moment: Moment, outcome: Sign) -> None:
        network, option, moment.outcome = self.network, moment.option, outcome
        prizes = self.situations.prizes(moment.after, outcome)
        paid = not self.situations.sought.isdisjoint(moment.after)
        self.latest = moment if self.restocking.is_news(moment, paid, bool(prizes)) else None
        if self.latest is None:
            option.last_tried = network.now
            network.changed.add(option)
            del self.situations.log[-1]
            return
        presumed = [] if option.tries else [k for k in option.links if not (k.hits or k.guessed)]
        version = network.version
        self.doubts += self.counts.learn(option, outcome, prizes, moment.reward)
        if presumed and presumed[0] not in option.links:
            self.priors.refuted(option.action)
        for link in option.links[:] if option.tries == 1 or version != network.version else ():
            if link.outcome is outcome:
                self.priors.notice(link)
        if option.tries == 1:
            self.situations.acted_in(option.context)
            self.doubts += NOVELTY * (len(moment.before) + len(option.context.notes) > 1)

    def amend(self, moment: Moment, sign: Sign, present: "Elements", reward: float) -> None:
        """More is sensed before the next choice. Where the agent never chooses, it only passes."""
        passed, situations = moment.outcome, self.situations
        old = situations.prizes(moment.after, passed)
        prizes = situations.prizes(moment.after + present, sign)
        moved_by_itself = situations.is_place(passed) and situations.is_place(sign)
        if (sign is passed or moved_by_itself) and not reward and set(prizes) <= set(old):
            self.latest = moment if sign is passed else None
            return
        self.doubts -= self.counts.take_back(moment.option, passed, old)
        self.restocking.paid.discard(moment.option)
        if not situations.is_place(passed):
            situations.drop_presumed(passed)
        moment.after, moment.reward = tuple(sorted({*present, *prizes})), moment.reward + reward
        self.learn(moment, sign)

    def foresee(self, option: Option, end: Sign) -> None:
        """Learn where an option leads without taking it. Only an attempt overrules experience."""
        network = self.network
        for other in [k for k in option.links if k.moves and k.outcome is not end]:
            if not other.guessed and (option.tries or "visited" in other.outcome.marks):
                return
            network.remove(other)
        option.last_tried = network.now
        network.changed.add(option)
        link = option.link_to(end) or (network.has_room() and network.add(Link(option, end)))
        if link and (link.failures or not link.hits):
            link.hits, link.guessed = max(link.hits, 1.0), False
            self.priors.notice(self.priors.open(link) if link.moves else link)

    def take_stock(self, presume: bool) -> None:
        """Work out all that follows from the links, when they have been loaded or learned anew."""
        self.network.drop_maps()
        self.restocking.restock()
        self.rules = None
        self.counts.resume(self.network.options())
        self.priors.resume(self.network.links(), presume)
