"""Conditioning experiments: their notation, the models that run them, and the paper's own."""

from animat_desktop.lab.conditioning.protocol_file import read_protocol, robot_trials

__all__ = ["read_protocol", "robot_trials"]
