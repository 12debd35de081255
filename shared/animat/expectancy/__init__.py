"""Witkowski's Dynamic Expectancy Model. `paper` is the model, and `extensions` is what we add."""

from animat.expectancy.agent import ExpectancyAgent
from animat.expectancy.keywords import PARAMETERS

__all__ = ["PARAMETERS", "ExpectancyAgent"]
