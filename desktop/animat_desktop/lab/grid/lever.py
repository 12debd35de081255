"""A lever, and its schedule of reinforcement."""

import random
from dataclasses import dataclass


@dataclass
class Lever:
    """A press pays if it completes the ratio, the interval is over, and chance allows."""

    name: str
    ratio: int = 1
    interval: int = 0
    chance: float = 1.0
    delay: int = 1  # Steps from the press to the food; 1 is at once.
    gives: str = "food"
    presses: int = 0  # Since it last paid.
    last_paid: int = 0

    def pays(self, time: int, rng: random.Random) -> bool:
        """Press it."""
        self.presses += 1
        ready = self.presses >= self.ratio and time - self.last_paid >= self.interval
        if ready and rng.random() < self.chance:
            self.presses, self.last_paid = 0, time
            return True
        return False
