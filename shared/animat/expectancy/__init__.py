"""Witkowski's Dynamic Expectancy Model. Start reading at `agent`."""

from animat.expectancy.agent import ExpectancyAgent
from animat.expectancy.keywords import PARAMETERS

__all__ = ["PARAMETERS", "ExpectancyAgent"]
