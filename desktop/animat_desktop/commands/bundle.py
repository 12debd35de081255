"""Write the copy-and-run folder for a brick: main.py, robot.ini and the packages.

Copy it to the brick by any means, and start main.py from the brick's file browser.
Writing to the same folder again keeps its settings, its memory and your own files. A file of
the program that you have edited is moved to the folder edited-1, and you are told.

examples:
  animat bundle rover
  animat bundle rover --task mine.py
"""

import argparse
from pathlib import Path

from animat_desktop.bundle import LAUNCHER, write_bundle
from animat_desktop.task_check import add_task_option, chosen_tasks, write_tasks
from animat_robot.storage.settings_file import update_settings


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="the folder to write")
    add_task_option(parser)


def run(args: argparse.Namespace) -> None:
    first, task_files = chosen_tasks(args.task)
    kept = write_bundle(args.folder)
    write_tasks(task_files, args.folder)
    if first:
        update_settings(str(args.folder), {"task": first})
    if kept:
        print("These files were not as animat wrote them. They are replaced, and kept as:")
        print(*(f"  {path}" for path in kept), sep="\n")
    print(f"Wrote {args.folder}. Copy it to the brick and start {LAUNCHER} there.")
