"""Salotti's conditioning model: which cue announces which outcome."""

from animat.conditioning.conditioner import Conditioner
from animat.conditioning.parameters import PARAMETERS, ROVER_RATES

__all__ = ["PARAMETERS", "ROVER_RATES", "Conditioner"]
