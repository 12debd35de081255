"""Run a maze experiment on the expectancy model, over many seeds, and print a table.

FILE is a maze, or a schedule that names its maze. With no schedule the animat explores, then
seeks G five times. A maze is a text grid: # wall, . floor, S start, G goal; other letters are
doors. A schedule has one command a line, such as:

    explore 1000
    trials 3
    phase blocked
    shut B
    trials 3

examples:
    animat maze sutton
    animat maze classroom --plan plan.pdf --set floor=walls --set cell_mm=400
    animat maze reversal --rover
    animat maze investigation-2 --sweep beta=0.1,0.2,0.4 --out results
    animat maze my-maze.txt my-schedule.txt --preset paper --csv trials.csv
"""

import argparse
from pathlib import Path

from animat.expectancy import PARAMETERS
from animat_desktop.commands import assigned
from animat_desktop.lab.command_line import Outputs, add_options, assignments, listing
from animat_desktop.lab.grid.interface import plan_study, run_study
from animat_desktop.lab.grid.parameters import OPTIONS
from animat_desktop.lab.grid.schedule import EXAMPLE_FOLDER, EXAMPLES
from animat_desktop.lab.grid.study import FIRST_SEED
from animat_desktop.lab.runner import ROVER_SEEDS
from animat_desktop.maze import BUILT_IN


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a maze, or a schedule that names one")
    add("schedule", metavar="SCHEDULE", nargs="?", help="a schedule for that maze")
    add("--moves", metavar="4|8", help="8 allows diagonal moves")
    add("--sense", metavar="place|neighbours", help="its place, or only the eight cells around it")
    on_rover = "the simulated rover makes the moves, on this floor"
    add("--rover", nargs="?", const="walls", choices=("walls", "tape"), help=on_rover)
    seeds = f"how many animats (20, or {ROVER_SEEDS} rovers)"
    add_options(parser, FIRST_SEED, seeds, row="each trial")
    add("--decisions", type=Path, metavar="FILE", help="write a CSV row for each decision")
    add("--plan", type=Path, metavar="FILE", help="only draw a sheet to print: PDF, SVG or PNG")
    mazes = [*BUILT_IN, "random-ROWSxCOLS-SEED"]
    parser.epilog = listing({"mazes": mazes, "schedules": EXAMPLES, "parameters": PARAMETERS})
    parser.epilog += f"\n\nThe built-in schedules are files to copy, in\n{EXAMPLE_FOLDER}"


def run(args: argparse.Namespace) -> None:
    if args.plan:
        from animat_desktop.maze_sheet import write_plan  # matplotlib is slow to import.

        write_plan(args.plan, args.file, assigned("--set", args.set))
        print(f"Wrote {args.plan}.")
        return
    options = {name: getattr(args, name) for name in OPTIONS if getattr(args, name) is not None}
    settings = assignments(args.set) | options
    study = plan_study(args.file, args.schedule, assignments(args.sweep), settings, args.rover)
    schedule = study.schedule
    inputs = [Path(args.file), schedule.path, schedule.path.parent / str(schedule.maze)]
    outputs = Outputs(args, inputs, args.decisions)
    results = run_study(study, args.seed, decisions=args.decisions)
    if not args.json:
        print(schedule.title)
    outputs.write(schedule.title, results)
