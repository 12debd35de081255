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
import json
import textwrap
from dataclasses import replace
from pathlib import Path

from animat.errors import AnimatError
from animat.expectancy import PARAMETERS
from animat_desktop.lab import amounts
from animat_desktop.lab.grid import export, figures, words
from animat_desktop.lab.grid.interface import run_study
from animat_desktop.lab.grid.planning import plan_study
from animat_desktop.lab.grid.schedule import CHOICES, EXAMPLE_FOLDER, EXAMPLES
from animat_desktop.lab.grid.study import FIRST_SEED, Study
from animat_desktop.lab.outputs import Outputs
from animat_desktop.lab.report.results import Chapter
from animat_desktop.maze import BUILT_IN, Maze

ROVER_SEEDS = 5


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    built_in = f"{', '.join(BUILT_IN)}, random-ROWSxCOLS-SEED"
    add("file", metavar="FILE", help=f"a maze or a schedule; built-in mazes: {built_in}")
    add("schedule", metavar="SCHEDULE", nargs="?", help=f"built in: {', '.join(EXAMPLES)}")
    add("--preset", type=str.lower, choices=CHOICES["preset"], help="the paper's model, or ours")
    add("--set", action="append", default=[], metavar="NAME=VALUE", help="set a parameter")
    add("--sweep", action="append", default=[], metavar="NAME=A,B,...", help="try each value")
    add("--seeds", metavar="N", help=f"how many animats, up to {amounts.MAX_SEEDS} (default 20)")
    add("--seed", type=int, default=FIRST_SEED, metavar="S", help="the first seed (default 1)")
    add("--moves", choices=CHOICES["moves"], help="8 allows diagonal moves")
    add("--sense", choices=CHOICES["sense"], help="its place, or only the eight cells around it")
    add(
        "--rover",
        nargs="?",
        const="walls",
        choices=("walls", "tape"),
        help=f"the simulated rover makes the moves, on this floor ({ROVER_SEEDS} seeds by default)",
    )
    add("--out", type=Path, metavar="DIR", help="write a report with figures, as HTML, SVG and CSV")
    add("--csv", type=Path, metavar="FILE", help="write a row for each trial")
    add("--decisions", type=Path, metavar="FILE", help="write a CSV row for each decision")
    add("--plan", type=Path, metavar="FILE", help="only draw a sheet to print: PDF, SVG or PNG")
    add("--json", action="store_true", help="print the summary and every trial as JSON")
    parameters = textwrap.fill(f"parameters: {', '.join(PARAMETERS)}", 90, subsequent_indent="    ")
    examples = f"The built-in schedules are files to copy, in\n{EXAMPLE_FOLDER}"
    parser.epilog = f"{parameters}\n\n{examples}"


def run(args: argparse.Namespace) -> None:
    if args.plan:
        from animat_desktop.mazes.sheet import write_plan  # matplotlib is slow to import.

        write_plan(args.plan, args.file, args.set)
        print(f"Wrote {args.plan}.")
    else:
        _experiment(args)


def _experiment(args: argparse.Namespace) -> None:
    study = _study(args)
    schedule = study.schedule
    inputs = [Path(args.file), schedule.path, schedule.path.parent / str(schedule.maze)]
    outputs = Outputs(inputs, [args.csv, args.decisions], args.out)
    results = run_study(
        study, args.seed, all_cores=True, drawn=bool(args.out), decisions=args.decisions
    )
    if args.csv:
        results.to_csv(args.csv)
    about = f"Maze {schedule.maze} ({_as_read(Maze.parse(study.maze))})"
    about += "" if "preset" in schedule.sweep else f", {schedule.preset} preset"
    about += "".join(f", {name}={value}" for name, value in study.keywords.items())
    about += f", on the simulated rover ({args.rover})" if args.rover else ""
    if args.json:
        print(json.dumps(export.as_json(study, results.runs)))
    else:
        seeds = f"{schedule.seeds} seed{'s' * (schedule.seeds > 1)}"
        print(f"{schedule.title}\n{about}, {seeds}\n\n{results}")
    if args.out:
        drawn = figures.result(results.runs)
        chapter = Chapter("results", "Results", f"{about}.", schedule.seeds, drawn)
        outputs.write_report(schedule.title, chapter)
    elif not args.json:
        print("\nFor figures, add --out DIR.")


def _as_read(maze: Maze) -> str:
    """Enough to notice, say, that a wall drawn with X was taken for a door."""
    letters = {"doors": maze.doors, "tags": maze.tags}
    parts = [f"{kind} {' '.join(each)}" for kind, each in letters.items() if each]
    starts = [] if maze.start else ["random starts"]
    return ", ".join([f"{maze.rows} x {maze.cols}", *parts, *starts])


def _study(args: argparse.Namespace) -> Study:
    settings = dict(words.setting(words.split(setting)) for setting in args.set)
    settings |= {name: getattr(args, name) for name in ("seeds", *CHOICES)}
    sweep = dict(words.sweep(words.split(each)) for each in args.sweep)
    if len(sweep) < len(args.sweep):
        raise AnimatError("A parameter is swept twice. Give all its values in one --sweep.")
    study = plan_study(args.file, args.schedule, sweep, settings)
    if args.rover:
        seeds = study.schedule.seeds if args.seeds else min(study.schedule.seeds, ROVER_SEEDS)
        study = replace(study, rover=args.rover, schedule=replace(study.schedule, seeds=seeds))
        study.check()
    return study
