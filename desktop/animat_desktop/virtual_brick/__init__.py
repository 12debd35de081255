"""A stand-in for the EV3, on Linux: the unchanged bundle, python-ev3dev2 and Python 3.5.

The program's process is the real thing down to its system calls. Those that would reach the EV3's
drivers are diverted (`on_brick`) to a model of them (`kernel`) in the simulator's World.
"""

from animat_desktop.virtual_brick.brick import VirtualBrick
from animat_desktop.virtual_brick.hardware import Hardware

__all__ = ["Hardware", "VirtualBrick"]
