"""Run the robot's own program on a simulated floor, and report how it did.

forage shuttles between G and S of MAZE, and is scored from the true pose, which the robot never
sees. A move is one cell driven. Someone carries the robot to S only when it asks. In condition and
train, a simulated person presents trials or teaches three tricks, in a bare room by default.

An experimenter of your own, a file with `async def main(room)`, can give and score the trials.

Each seed draws another everyday room: its walls, its tape, and how each part errs. With --seeds,
several tasks, --csv or --out, the report is of every trial: a ranking, and learning curves.

examples:
    animat sim sutton --task forage --moves 1000 --seed 1 --json
    animat sim classroom --set floor=tape --kit home --memory rover.animat
    animat sim classroom --kit gyro --room walls=mirror --fault gyro:stuck@60
    animat sim --task train --seconds 600 --brick
    animat sim my-maze.txt --watch --speed 5 --record run.mcap
    animat sim t-maze --task cued.py --experimenter cards.py --watch
    animat sim t-maze --task ada.py --task ben.py --experimenter cards.py --seeds 20 --out marks
"""

import argparse
import json
import sys
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from animat.errors import AnimatError
from animat.parameters import PRESETS
from animat_desktop.commands import assigned
from animat_desktop.commands.sim import report
from animat_desktop.commands.sim.running import running
from animat_desktop.lab.tasks.run import MOVES, SECONDS, Run
from animat_desktop.lab.tasks.setup import PARTS, Setup, check_range, task_files
from animat_desktop.maze import BUILT_IN, Maze
from animat_desktop.monitor.running import add_page_options
from animat_desktop.sim.pace import MAX_SPEED, MIN_SPEED
from animat_desktop.sim.physics.faults import KINDS
from animat_desktop.tables import same_file
from animat_robot import catalogue, tasks

if TYPE_CHECKING:
    from animat_robot.link import Address


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    built_in = f"{', '.join(BUILT_IN)}, random-ROWSxCOLS-SEED"
    add("maze", metavar="MAZE", nargs="?", help=f"a maze file, or built in: {built_in}")
    ours = ", ".join(catalogue.NAMES)
    add("--task", action="append", help=f"{ours}, FILE.py or a folder of them; may be repeated")
    add("--experimenter", metavar="FILE.py", help="gives and scores the trials, and ends the run")
    add("--moves", type=int, metavar="N", help=f"stop forage after N moves (default {MOVES})")
    add("--seconds", type=float, metavar="N", help=f"of robot time (not forage: default {SECONDS})")
    add("--seed", type=int, default=1, metavar="S", help="of the robot and the room (default 1)")
    add("--seeds", metavar="N", help="run each task with N seeds, from S on")
    add("--csv", type=Path, metavar="FILE", help="write a row for each trial")
    add("--out", type=Path, metavar="DIR", help="write a report with learning curves")
    add("--preset", type=str.lower, choices=PRESETS, help="the papers to the letter, or default")
    add("--kit", default="reader", help=f"none, or some of {','.join(PARTS)} (default reader)")
    add("--floor-tags", action="store_true", help="lay a place tag in every cell")
    add("--set", action="append", default=[], metavar="NAME=VALUE", help="a robot.ini setting")
    add("--noise", type=float, default=1.0, metavar="X", help="times the usual errors (default 1)")
    add("--room", action="append", default=[], metavar="NAME=VALUE", help="fix part of the room")
    add("--show-room", action="store_true", help="list all of this seed's room, and do not run")
    add("--fault", action="append", default=[], help="PART:KIND[=SIZE][@FROM[-UNTIL]], in seconds")
    add("--memory", type=Path, metavar="FILE", help="begin with this mind if it exists; save it")
    add("--brick", action="store_true", help="run the bundle on the virtual brick (Linux)")
    add("--json", action="store_true", help="print the report as JSON")
    add("--record", type=Path, metavar="FILE", help="record the run, for animat replay and export")
    add("--watch", action="store_true", help="show it live in the dashboard, until Ctrl-C")
    add("--speed", type=float, metavar="X", help="with --watch: times real time (default 1)")
    add_page_options(parser)
    parser.epilog = "faults:" + "".join(f"\n    {p:<10}{', '.join(k)}" for p, k in KINDS.items())


def run(args: argparse.Namespace) -> None:
    setup, paths = setup_of(args), task_files(args.task or ["forage"], args.experimenter)
    inputs = [Path(name) for name in (args.maze, args.experimenter, *paths) if name]
    if not args.watch and (args.speed or args.port is not None or args.no_browser):
        raise AnimatError("--speed, --port and --no-browser are for the dashboard. Add --watch.")
    if len(paths) > 1 or args.seeds or args.csv or args.out:
        _run_many(args, setup, paths, inputs)
    else:
        _check_one(args, tasks.find(paths[0]), inputs)
        _run_one(args, replace(setup, task=paths[0]))


def setup_of(args: argparse.Namespace) -> Setup:
    """All but the task."""
    same = "experimenter", "seed", "moves", "seconds", "kit", "floor_tags", "noise", "brick"
    preset = {"preset": args.preset} if args.preset else {}
    return Setup(
        args.maze and Maze.load(args.maze).text(),
        settings=assigned("--set", args.set) | preset,
        room=assigned("--room", args.room),
        faults=args.fault,
        **{name: getattr(args, name) for name in same},
    )


def _run_many(args: argparse.Namespace, setup: Setup, paths: list[str], inputs: list[Path]) -> None:
    from animat_desktop.lab.command_line import Outputs
    from animat_desktop.lab.tasks.interface import run_tasks

    for option in "watch", "memory", "record", "show_room":
        if getattr(args, option):
            many = "--seeds, --csv, --out and all tasks but one"
            raise AnimatError(f"--{option.replace('_', '-')} is for one run. Leave out {many}.")
    outputs = Outputs(args, inputs)
    results = run_tasks(setup, paths, args.seeds or 1)
    outputs.write(Path(args.experimenter or args.maze or paths[0]).stem, results)
    if results.failed:
        raise AnimatError("Every run failed.")


def _run_one(args: argparse.Namespace, setup: Setup) -> None:
    if args.show_room:
        room = setup.scene().world.room
        print(json.dumps(vars(room)) if args.json else "\n".join(report.room_lines(room)))
        return
    if not args.watch:
        mistake = _simulate(args, setup, None)
    else:
        from animat_desktop.commands.sim import watching

        setup.scene()  # A mistake is told before a browser opens.
        with watching.dashboard(args) as broker:
            mistake = _simulate(args, setup, broker)
            watching.stay_open()
    if mistake:
        raise AnimatError(mistake)


def _simulate(args: argparse.Namespace, setup: Setup, broker: "Address | None") -> str | None:
    """Run to the end and print the report. Gives what went wrong, if anything did."""
    printed = sys.stderr if args.json else sys.stdout  # By a task file.
    with running(args, setup, broker) as scene, redirect_stdout(printed):
        simulated = Run(scene, setup, args.watch)
        simulated.to_end()
    told = {"task": setup.task, "seed": setup.seed, **simulated.report()}
    print(json.dumps(told) if args.json else "\n".join(report.lines(told)))
    fault = scene.telemetry()["fault"]
    return f"The robot is halted. {fault}" if fault else simulated.mistake


def _check_one(args: argparse.Namespace, task: catalogue.Task, inputs: list[Path]) -> None:
    if task.path:
        from animat_desktop.task_check import check_task  # Only task files need its library.

        check_task(Path(task.path))
    if task.begun_by and not args.watch:
        raise AnimatError("To simulate a protocol, add --watch, or use: animat protocol --rover.")
    check_range("speed", args.speed, MIN_SPEED, MAX_SPEED)
    used = [path for path in inputs if path.exists()]
    for option, path in ("--memory", args.memory), ("--record", args.record):
        if path and any(same_file(path, other) for other in used):
            raise AnimatError(f"{path} is in use already. Give {option} a file of its own.")
        used += [path] if path else []
