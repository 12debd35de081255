"""Write a recording, or a robot's own log, as a CSV table.

There is a row for each telemetry message, or with --rows for each decision, trial, event or
plotted value. From a robot's log, --rows readings gives all that its sensors read, ten times a
second. Times are the robot's own seconds since it started, as on the dashboard's plots.

examples:
  animat export lesson.mcap --csv lesson.csv
  animat export lesson.mcap --csv moves.csv --rows decisions --robot rover --from 60 --to 300
"""

import argparse
import math
from pathlib import Path

from tqdm import tqdm

from animat.errors import AnimatError, unknown
from animat_desktop.monitor.export import ROWS, export_csv, write_rows
from animat_desktop.monitor.recording.names import robot_names
from animat_desktop.monitor.recording.opening import open_recording
from animat_desktop.monitor.recording.robot_log import RobotLog, flat
from animat_desktop.tables import same_file

READINGS = "readings"


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a recording or log")
    add("--csv", type=Path, required=True, metavar="OUT", help="the table to write")
    add("--rows", choices=(*ROWS, READINGS), default="telemetry", help="default: %(default)s")
    add("--robot", metavar="NAME", help="only this robot")
    add("--from", dest="since", type=float, default=-math.inf, metavar="T", help="the first time")
    add("--to", dest="until", type=float, default=math.inf, metavar="T", help="the last time")


def run(args: argparse.Namespace) -> None:
    if not args.since <= args.until:
        raise AnimatError("--from must be a time no later than --to.")
    if same_file(args.csv, args.file):
        raise AnimatError("The table would replace the recording. Give --csv another name.")
    count = _export_readings(args) if args.rows == READINGS else _export_messages(args)
    if args.csv.is_file():  # Not into a pipe, which may be our own output.
        print(f"{args.csv}: {count} rows of {args.rows}")


def _export_readings(args: argparse.Namespace) -> int:
    if args.file.suffix == ".mcap":
        raise AnimatError("Only a robot's log has the readings. Try 'animat memory pull --logs'.")
    log = RobotLog(args.file)
    if args.robot not in (None, log.robot):
        raise unknown("robot", args.robot, [log.robot])
    readings = (flat(value) for kind, value in log.entries() if kind == "reading")
    chosen = (row for row in readings if args.since <= log.t <= args.until)
    return write_rows(args.csv, log.fields, chosen)


def _export_messages(args: argparse.Namespace) -> int:
    with open_recording(args.file) as recording:
        names = robot_names(recording.tracks.values())
        runs = [run for run in names if args.robot in (None, names[run])]
        if not runs:
            raise unknown("robot", args.robot, set(names.values()))
        with tqdm(
            total=recording.size, unit="B", unit_scale=True, delay=1, leave=False, disable=None
        ) as bar:
            span = args.since, args.until
            return export_csv(recording, args.csv, args.rows, runs, *span, bar.update)
