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
    animat maze investigation-2 --sweep beta=0.1,0.2,0.4 --out results
    animat maze my-maze.txt my-schedule.txt --preset paper --csv trials.csv
"""

import argparse
import json
import textwrap
from collections import deque
from collections.abc import Container, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

from animat.errors import AnimatError, unknown
from animat.expectancy import PARAMETERS
from animat_desktop.lab import amounts
from animat_desktop.lab.grid import export, summary, words
from animat_desktop.lab.grid import schedule as schedules
from animat_desktop.lab.grid.log import Run
from animat_desktop.lab.grid.schedule import CHOICES, EXAMPLES, Schedule
from animat_desktop.lab.grid.steps import MAX_STEPS
from animat_desktop.lab.grid.study import FIRST_SEED, Condition, Study
from animat_desktop.lab.outputs import Outputs
from animat_desktop.lab.parallel import run_all
from animat_desktop.lab.report.results import Chapter
from animat_desktop.lab.report.text import table_text
from animat_desktop.maze import BUILT_IN, EIGHT_MOVES, FOUR_MOVES, RANDOM_NAME, Cell, Maze, place

BRIEF_STEPS = 8000
MAX_DECISION_ROWS = 5_000_000


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    built_in = f"{', '.join(BUILT_IN)}, random-ROWSxCOLS-SEED"
    add("file", metavar="FILE", help=f"a maze or a schedule; built-in mazes: {built_in}")
    add("schedule", metavar="SCHEDULE", nargs="?", help=f"built in: {', '.join(EXAMPLES)}")
    add("--preset", type=str.lower, choices=CHOICES["preset"], help="the paper's model, or ours")
    add("--set", action="append", default=[], metavar="NAME=VALUE", help="set a parameter")
    add("--sweep", metavar="NAME=A,B,...", help="run once for each value of a parameter")
    add("--seeds", metavar="N", help=f"how many animats, up to {amounts.MAX_SEEDS} (default 20)")
    add("--seed", type=int, default=FIRST_SEED, metavar="S", help="the first seed (default 1)")
    add("--moves", choices=CHOICES["moves"], help="8 allows diagonal moves")
    add("--sense", choices=CHOICES["sense"], help="its place, or only the eight cells around it")
    add("--out", type=Path, metavar="DIR", help="write a report with figures, as HTML, SVG and CSV")
    add("--csv", type=Path, metavar="FILE", help="write a row for each trial")
    add("--decisions", type=Path, metavar="FILE", help="write a CSV row for each decision")
    add("--json", action="store_true", help="print the summary and every trial as JSON")
    parameters = textwrap.fill(f"parameters: {', '.join(PARAMETERS)}", 90, subsequent_indent="    ")
    examples = f"The built-in schedules are files to copy, in\n{schedules.EXAMPLE_FOLDER}"
    parser.epilog = f"{parameters}\n\n{examples}"


def run(args: argparse.Namespace) -> None:
    study = _study(args)
    study.check()
    schedule = study.schedule
    if args.decisions and study.least_steps() > MAX_DECISION_ROWS:
        raise AnimatError(f"That is over the limit of {MAX_DECISION_ROWS:,} rows. Use fewer seeds.")
    inputs = [Path(args.file), schedule.path, schedule.path.parent / str(schedule.maze)]
    outputs = Outputs(inputs, [args.csv, args.decisions], args.out)
    runs: dict[Condition, list[Run]] = {condition: [] for condition in study.conditions()}
    finished = _run_all(study, args, runs)
    if args.decisions:
        export.write_decisions(args.decisions, study, finished)
    else:
        deque(finished, maxlen=0)
    if args.csv:
        export.write_trials(args.csv, study, runs)
    about = f"Maze {schedule.maze} ({_as_read(Maze.parse(study.maze))}), {schedule.preset} preset"
    about += "".join(f", {name}={value}" for name, value in study.keywords.items())
    if args.json:
        print(json.dumps(export.as_json(study, runs)))
    else:
        print(f"{schedule.title}\n{about}, {schedule.seeds} seed{'s' * (schedule.seeds > 1)}\n")
        print(table_text(summary.summary_table(runs)))
    if args.out:
        chapter = Chapter("results", "Results", f"{about}.", schedule.seeds, summary.result(runs))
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
    """The experiment that the files describe, with the options laid over it."""
    path = schedules.locate(args.file)
    if not (
        path.is_file() or args.file.lower() in BUILT_IN or RANDOM_NAME.match(args.file.lower())
    ):
        known = [*BUILT_IN, *EXAMPLES]
        raise AnimatError(f"There is no file {path}. {unknown('example', args.file, known)}")
    keywords = dict(words.setting(words.split(setting)) for setting in args.set)
    if path.is_file() and schedules.is_schedule(path):
        if args.schedule:
            raise AnimatError(f"{args.file} is a schedule. Give the maze first, then the schedule.")
        return Study.of(_with_options(schedules.load(path), args, keywords), keywords)
    maze = Maze.load(args.file)
    schedule = schedules.load(args.schedule) if args.schedule else schedules.plain(maze)
    schedule = _with_options(replace(schedule, maze=args.file), args, keywords)
    if not args.schedule:
        _check_solvable(maze, EIGHT_MOVES if schedule.moves == "8" else FOUR_MOVES, args.file)
    return Study(maze.text(), schedule, keywords)


def _with_options(
    schedule: Schedule, args: argparse.Namespace, keywords: Container[str]
) -> Schedule:
    options = {name: getattr(args, name) for name in CHOICES if getattr(args, name)}
    if args.seeds is not None:
        options["seeds"] = amounts.seeds(args.seeds)
    if args.sweep is not None:
        options["sweep"] = words.sweep(words.split(args.sweep))
        if options["sweep"][0] in keywords:
            raise AnimatError(f"{options['sweep'][0]} is both set and swept. Choose one.")
    elif schedule.sweep and schedule.sweep[0] in keywords:
        options["sweep"] = None
    return replace(schedule, **options)


def _check_solvable(maze: Maze, moves: dict[str, Cell], name: str) -> None:
    if not maze.goals:
        raise AnimatError(f"{name}: The maze has no G to seek. Mark one, or give a schedule.")
    reach = maze.distances(maze.goals, moves)
    for start in [maze.start] if maze.start else maze.free_cells():
        if start not in reach:
            hint = " If moves may be diagonal, add --moves 8." * (moves is FOUR_MOVES)
            raise AnimatError(f"{name}: No path leads to G from the start {place(start)}.{hint}")


def _run_all(
    study: Study, args: argparse.Namespace, runs: dict[Condition, list[Run]]
) -> Iterator[tuple[Condition, Run]]:
    """Fill `runs`, yielding each as it ends. Only those that will be drawn keep any decisions."""
    plan = list(product(runs, range(args.seed, args.seed + study.schedule.seeds)))
    drawn = [(condition, args.seed) for condition in runs if args.out][: summary.MAX_TRACED]
    kept = [summary.MAX_DRAWN_DECISIONS * (each in drawn) for each in plan]
    jobs = [
        partial(study.run, *each, traced=MAX_STEPS if args.decisions else count)
        for each, count in zip(plan, kept, strict=True)
    ]
    with closing(run_all(jobs, "animats", study.least_steps() <= BRIEF_STEPS)) as results:
        for (condition, _), count, result in zip(plan, kept, results, strict=True):
            yield condition, result
            runs[condition].append(replace(result, decisions=result.decisions[:count]))
