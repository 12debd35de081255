"""One mind from two models: conditioned expectations set goal priorities and link costs."""

from animat.mind.mind import Mind
from animat.mind.terms import ACTIONS, FOOD, OBSTACLE, THRESHOLD

__all__ = ["ACTIONS", "FOOD", "OBSTACLE", "THRESHOLD", "Mind"]
