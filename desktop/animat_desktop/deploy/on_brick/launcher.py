#!/usr/bin/env python3
"""Starts animat on the brick. `./main.py --help` lists what else it can do."""

import os
import sys

HOME = os.path.dirname(os.path.abspath(__file__))
PACKAGES = ""  # A deploy names its own folder here, so replacing this file switches versions.

sys.path.insert(0, os.path.join(HOME, PACKAGES))

if __name__ == "__main__":
    from animat_robot.main import main

    sys.exit(main(HOME, sys.argv[1:]))
