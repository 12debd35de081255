"""The learning core. It runs on the brick's Python 3.5 and uses no I/O, clock or library."""

from animat.conditioning import Conditioner
from animat.errors import AnimatError
from animat.expectancy import ExpectancyAgent

__all__ = ["AnimatError", "Conditioner", "ExpectancyAgent"]
