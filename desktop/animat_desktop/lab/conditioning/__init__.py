"""Conditioning experiments: their notation, the models that run them, and the paper's own."""

from animat_desktop.lab.conditioning.protocol_file import robot_trials

__all__ = ["robot_trials"]
