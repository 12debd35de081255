"""A prize may be used up, and is then expected again in the next trial.

The agent counts how often an option that has just brought a prize does so again in the same trial.
Without this, an emptied arm of a radial maze (Olton and Samuelson, 1976) looks like bad luck.
"""

from animat.expectancy.default.features import Moment
from animat.expectancy.hypotheses import Option  # noqa: F401
from animat.expectancy.network import Network

SELDOM = 16  # Prizes are used up if fewer than one of so many returns finds another.


class Restocking:
    def __init__(self, network: Network) -> None:
        self.network = network
        self.paid = set()  # type: set[Option]  # In this trial, and not tried again since.
        self.returns = self.refills = 0

    def is_news(self, moment: Moment, paid: bool, as_prize: bool) -> bool:
        """Note a try. To find no prize where it has been used up says nothing of the odds."""
        option, spent = moment.option, self.network.spent
        if option in self.paid:
            self.returns, self.refills = self.returns + 1, self.refills + paid
            self.paid.remove(option)
        if as_prize and moment.outcome is not option.context:
            self.paid.add(option)
            (spent.add if self.refills * SELDOM < self.returns - 2 else spent.discard)(option)
            self.network.disturb(option.context)
        return paid or option not in spent

    def restock(self) -> None:
        for option in self.network.spent:
            self.network.disturb(option.context)
        self.paid, self.network.spent = set(), set()
