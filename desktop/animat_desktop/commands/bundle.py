"""Write the copy-and-run folder for a brick: main.py, robot.ini and the packages.

Copy it to the brick by any means, and start main.py from the brick's file browser.
Writing to the same folder again keeps its settings, its memory and your own files. A file of
the program that you have edited is moved to the folder edited-1, and you are told.

example:
  animat bundle rover
"""

import argparse
from pathlib import Path

from animat_desktop.deploy.bundle import LAUNCHER, write_bundle


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="the folder to write")


def run(args: argparse.Namespace) -> None:
    kept = write_bundle(args.folder)
    if kept:
        print("These files were not as animat wrote them. They are replaced, and kept as:")
        print(*(f"  {path}" for path in kept), sep="\n")
    print(f"Wrote {args.folder}. Copy it to the brick and start {LAUNCHER} there.")
