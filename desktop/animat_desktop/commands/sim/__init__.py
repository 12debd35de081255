"""Run the robot's own program on a simulated floor, and report how it did.

forage shuttles between G and S of MAZE, and is scored from the true pose, which the robot never
sees. A move is one cell driven. Someone carries the robot to S only when it asks. In condition and
train, a simulated person presents trials or teaches three tricks, in a bare room by default.

Each seed draws another everyday room: its walls, its tape, and how each part errs.

examples:
    animat sim sutton --task forage --moves 1000 --seed 1 --json
    animat sim classroom --set floor=tape --kit home --memory rover.animat
    animat sim classroom --kit gyro --room walls=mirror --fault gyro:stuck@60
    animat sim --task train --seconds 600 --brick
    animat sim my-maze.txt --watch --speed 5 --record run.mcap
    animat sim --task mine.py --watch
"""

import argparse
import json
import sys
from contextlib import redirect_stdout
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING

from animat.errors import AnimatError
from animat.parameters import PRESETS
from animat_desktop.commands.sim import scores
from animat_desktop.commands.sim.building import PARTS, make_scene
from animat_desktop.commands.sim.running import running
from animat_desktop.maze import BUILT_IN, Maze
from animat_desktop.monitor.options import add_page_options
from animat_desktop.sim.pace import MAX_SPEED, MIN_SPEED
from animat_desktop.sim.person import open_floor
from animat_desktop.sim.physics.faults import KINDS
from animat_robot import tasks
from animat_robot.settings import Settings

if TYPE_CHECKING:
    from animat_robot.link import Address

MOVES, SECONDS = 200, 600
MAX_MOVES, MAX_SECONDS, MAX_NOISE = 1_000_000, 7 * 24 * 3600, 5


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    built_in = f"{', '.join(BUILT_IN)}, random-ROWSxCOLS-SEED"
    add("maze", metavar="MAZE", nargs="?", help=f"a maze file, or built in: {built_in}")
    add(
        "--task",
        default="forage",
        help=f"{', '.join(tasks.NAMES)} or FILE.py (default %(default)s)",
    )
    add("--moves", type=int, metavar="N", help=f"stop forage after N moves (default {MOVES})")
    add("--seconds", type=float, metavar="N", help=f"of robot time (not forage: default {SECONDS})")
    add("--seed", type=int, default=1, metavar="S", help="of the robot and the room (default 1)")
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
    _check(args)
    task = tasks.find(args.task)
    maze = Maze.load(args.maze or "sutton") if args.maze or task.on_floor else open_floor()
    if args.show_room:
        room = make_scene(args, maze, {}).world.room
        print(json.dumps(vars(room)) if args.json else "\n".join(scores.room_lines(room)))
        return
    if not args.watch:
        fault = _simulate(args, task, maze, None)
    else:
        from animat_desktop.commands.sim import watching

        make_scene(args, maze, {})  # A mistake is told before a browser opens.
        with watching.dashboard(args) as broker:
            fault = _simulate(args, task, maze, broker)
            watching.stay_open()
    if fault:
        raise AnimatError(f"The robot is halted. {fault}")


def _simulate(
    args: argparse.Namespace, task: tasks.Task, maze: Maze, broker: "Address | None"
) -> object:
    """Run to the end and print the report. Gives the fault that has halted the robot, if any."""
    printed = sys.stderr if args.json else sys.stdout  # By a task file.
    with running(args, maze, broker) as scene, redirect_stdout(printed):
        while args.watch and not (args.moves or args.seconds):
            scene.tick()
        if task.on_floor and (args.moves or not task.path):
            moves = args.moves or (None if args.seconds else MOVES)
            report = scores.of_moves(scene, moves, args.seconds or inf)
        else:
            report = scores.of_trials(scene, args.seconds or SECONDS)
    told = [event["text"] for event in scene.events if event["kind"] in ("notice", "fault")]
    report = {"task": args.task, "seed": args.seed, **report, "notices": list(dict.fromkeys(told))}
    print(json.dumps(report) if args.json else "\n".join(scores.lines(report)))
    return scene.telemetry()["fault"]


def _check(args: argparse.Namespace) -> None:
    args.task = Settings(task=args.task).task
    task = tasks.find(args.task)
    if task.path:
        from animat_desktop.task_check import check_task  # Only task files need its library.

        check_task(Path(task.path))
    if task.begun_by and not args.watch:
        raise AnimatError("To simulate a protocol, add --watch, or use: animat protocol --rover.")
    if not args.watch and (args.speed or args.port is not None or args.no_browser):
        raise AnimatError("--speed, --port and --no-browser are for the dashboard. Add --watch.")
    used = [Path(name) for name in (args.maze, task.path) if name and Path(name).exists()]
    for option, path in ("--memory", args.memory), ("--record", args.record):
        if path and any(_same_file(path, other) for other in used):
            raise AnimatError(f"{path} is in use already. Give {option} a file of its own.")
        used += [path] if path else []
    limits = {"moves": (1, MAX_MOVES), "seconds": (1, MAX_SECONDS), "noise": (0, MAX_NOISE)}
    for name, (low, high) in (limits | {"speed": (MIN_SPEED, MAX_SPEED)}).items():
        value = getattr(args, name)
        if value is not None and not low <= value <= high:
            raise AnimatError(f"--{name} must be from {low} to {high:,}, not {value}.")
    if args.moves and not task.on_floor:
        raise AnimatError(f"{task.name} does not move from cell to cell. Give it --seconds.")


def _same_file(one: Path, other: Path) -> bool:
    """Where letter case means nothing, as on macOS, one file has many names."""
    both = one.exists() and other.exists()
    return one.samefile(other) if both else one.resolve() == other.resolve()
