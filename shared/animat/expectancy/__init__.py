"""Witkowski's Dynamic Expectancy Model: `paper` as he wrote it, and our `default`.

The other modules are what the two share. `agent` has the calls that the manual shows.
"""

from animat.expectancy.agent import ExpectancyAgent
from animat.expectancy.keywords import PARAMETERS

__all__ = ["PARAMETERS", "ExpectancyAgent"]
