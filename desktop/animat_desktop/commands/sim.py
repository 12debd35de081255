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
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from dataclasses import fields
from math import inf
from pathlib import Path
from typing import Any

from tqdm import tqdm

from animat.errors import AnimatError, unknown
from animat.parameters import PRESETS
from animat_desktop.maze import BUILT_IN, Maze, place
from animat_desktop.monitor.options import add_page_options
from animat_desktop.sim.judge import Judge
from animat_desktop.sim.lessons import lesson_for
from animat_desktop.sim.pace import MAX_SPEED, MIN_SPEED
from animat_desktop.sim.person import Person, open_floor
from animat_desktop.sim.physics.faults import KINDS
from animat_desktop.sim.physics.room import Room
from animat_desktop.sim.scene import Scene
from animat_desktop.sim.simulation import Simulation
from animat_desktop.sim.world import Kit
from animat_robot import tasks
from animat_robot.controller import FAILED, FINISHED
from animat_robot.settings import Settings
from animat_robot.storage import ini
from animat_robot.tasks.walker import START_NOTE

MOVES, SECONDS = 200, 600
MAX_MOVES, MAX_SECONDS, MAX_NOISE = 1_000_000, 7 * 24 * 3600, 5
IDLE_S = 900  # A foraging robot that has not changed cell for this long is not going to.
SHOWN_TRIALS, SHOWN_NOTICES = 12, 8
PARTS = ("reader", "colour", "gyro", "touch", "infrared", "arm", "no-sonar", "home")
HOME_PARTS = ("infrared", "colour", "touch", "arm")
HOME_SIZES = {"wheel_mm": "43.2", "track_mm": "128", "width_mm": "150"}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    built_in = f"{', '.join(BUILT_IN)}, random-ROWSxCOLS-SEED"
    add("maze", metavar="MAZE", nargs="?", help=f"a maze file, or built in: {built_in}")
    add("--task", default="forage", help="forage (the default), condition, train or FILE.py")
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
    forage = task.on_floor and (args.moves or not task.path)
    maze = Maze.load(args.maze or "sutton") if args.maze or task.on_floor else open_floor()
    if args.show_room:
        return _show_room(make_scene(args, maze, {}).world.room, args.json)
    printed = sys.stderr if args.json else sys.stdout  # By a task file.
    with _running(args, maze) as simulation, redirect_stdout(printed):
        while args.watch and not (args.moves or args.seconds):
            simulation.tick()
        report = _forage(simulation, args) if forage else _be_taught(simulation, args)
    told = [event["text"] for event in simulation.events if event["kind"] in ("notice", "fault")]
    report = {"task": args.task, "seed": args.seed, **report, "notices": list(dict.fromkeys(told))}
    print(json.dumps(report) if args.json else "\n".join(_lines(report)))
    if fault := simulation.telemetry()["fault"]:
        raise AnimatError(f"The robot is halted. {fault}")
    return None


def make_scene(args: argparse.Namespace, maze: Maze, records: dict[str, Any]) -> Scene:
    """The robot in its room, as the options describe them. Enter it to start the robot."""
    settings, kit = _rover(args, maze)
    if tasks.find(args.task).on_floor and maze.start:
        records[f"n:{START_NOTE}"] = place(maze.start)
    arguments = maze, settings, args.seed, args.noise, kit, records, _assigned("--room", args.room)
    scene: Scene
    if args.brick:
        if sys.platform != "linux":
            raise AnimatError("The virtual brick needs Linux. Leave out --brick.")
        from animat_desktop.virtual_brick.simulation import BrickSimulation

        scene = BrickSimulation(*arguments)
    else:
        scene = Simulation(*arguments)
    if args.floor_tags:
        scene.world.lay_places(maze.free_cells())
    for fault in args.fault:
        scene.world.inject(fault)
    return scene


@contextmanager
def _running(args: argparse.Namespace, maze: Maze) -> Iterator[Scene]:
    """The scene with its people, and with whatever watches or records it."""
    with ExitStack() as stack:
        if args.watch or args.record:
            from animat_desktop.sim import watching
        if args.watch:
            make_scene(args, maze, {})  # A mistake is told before a browser opens.
            broker = stack.enter_context(watching.dashboard(args))
            if args.brick:
                args.set += [f"broker={broker.host}", f"port={broker.port}"]
        scene = stack.enter_context(_remembering(args, maze))
        if args.watch:
            stack.enter_context(watching.watched(scene, broker, args.speed or 1.0))
        elif args.record and isinstance(scene, Simulation):
            stack.enter_context(watching.recorded(scene, args.record))
        followed = (args.watch or args.record) and not args.brick  # Then it has its teacher.
        if not followed and (lesson := lesson_for(scene, args.seed)):
            Person(scene).follow(lesson)
        yield scene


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
    if args.record and args.brick and not args.watch:
        raise AnimatError("The virtual brick is recorded only while it is watched. Add --watch.")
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


def _assigned(option: str, assignments: list[str]) -> dict[str, str]:
    values = {}
    for assignment in assignments:
        name, equals, value = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise AnimatError(f"{option} takes NAME=VALUE, not {assignment[:60]!r}.")
        values[name.lower()] = value
    return values


def _rover(args: argparse.Namespace, maze: Maze) -> tuple[Settings, Kit]:
    parts = set(args.kit.lower().replace(",", " ").split()) - {"none"}
    if strange := parts.difference(PARTS):
        raise unknown("part", min(strange), [*PARTS, "none"])
    values = _assigned("--set", args.set)
    if "home" in parts:
        parts, values = parts.union(HOME_PARTS), HOME_SIZES | values
    settings = ini.parse(ini.updated(ini.template(), values)) if values else Settings()
    settings.set("task", args.task)
    settings.set("preset", args.preset or settings.preset)
    if settings.broker and not args.brick:
        raise AnimatError("This run would send nothing to a broker. Add --brick, or leave it out.")
    if settings.floor == "tape":
        parts.add("colour")
    if not parts & {"no-sonar", "infrared"}:
        parts.add("sonar")
    kit = Kit(**{part.name: part.name in parts for part in fields(Kit)})
    if args.floor_tags and not kit.reader:
        raise AnimatError("Place tags need a reader. Add reader to --kit.")
    if tasks.find(args.task).person and not (kit.reader or kit.colour):
        raise AnimatError("This run uses tags or cards. Add reader or colour to --kit.")
    if tasks.find(args.task).on_floor and settings.goal == "food":
        source = "tag" if kit.reader else "colour"
        if maze.goal is None:
            settings.set("goal", "none")
            settings.set("after_goal", "roam")
        elif not ((kit.reader or kit.colour) and settings.faces_floor(source, True)):
            settings.set("goal", place(maze.goal))
    return settings, kit


@contextmanager
def _remembering(args: argparse.Namespace, maze: Maze) -> Iterator[Scene]:
    """The running scene. What it has learned is saved at its end, even on Ctrl-C."""
    if not args.memory:
        with make_scene(args, maze, {}) as scene:
            yield scene
        return
    from animat_desktop.memory_lock import locked_memory

    with locked_memory(args.memory) as store:
        scene = make_scene(args, maze, store.load())
        for notice in store.notices:
            print(notice, file=sys.stderr)
        try:
            with scene, _interrupting_between_ticks(scene):
                yield scene
        finally:
            if scene.world.t:  # It has run.
                store.replace(scene.records())


@contextmanager
def _interrupting_between_ticks(scene: Scene) -> Iterator[None]:
    """Ctrl-C must not leave a lesson half learned. A second one does not wait."""

    def interrupt() -> None:
        raise KeyboardInterrupt

    def note(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        scene.people.append(interrupt)

    before = signal.signal(signal.SIGINT, note)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def _forage(simulation: Scene, args: argparse.Namespace) -> dict[str, Any]:
    world = simulation.world
    judge = Judge(world, simulation.telemetry)
    moves = args.moves or (None if args.seconds else MOVES)
    stopped = None
    with tqdm(total=moves, unit=" moves", leave=False, disable=None, delay=1) as progress:
        while judge.moves != moves and world.t < (args.seconds or inf) and not stopped:
            simulation.tick()
            judge.watch()
            if judge.moves > progress.n:
                progress.update()
            if world.t - judge.last_move_t > IDLE_S:
                stopped = f"no move for {IDLE_S} s; the robot is {simulation.telemetry()['mode']}"
    routes = [route for _, route in judge.goals]
    return judge.report() | {
        "first_goal_seconds": round(judge.goals[0][0], 1) if routes else None,
        "last_route": routes[-1] if routes else None,
        "shortest_route": world.maze.shortest(),
        "stopped_early": stopped,
    }


def _be_taught(simulation: Scene, args: argparse.Namespace) -> dict[str, Any]:
    seconds = range(round(args.seconds or SECONDS))
    for _ in tqdm(seconds, unit=" s", leave=False, disable=None, delay=1):
        simulation.run(1)
        telemetry = simulation.telemetry()
        if telemetry["mode"] in (FAILED, FINISHED):
            break
    predictions: dict[str, list[float]] = {}
    for event in simulation.events:
        if event["kind"] == "settled" and event["cues"]:
            trial = f"{'+'.join(event['cues'])} -> {event['outcome']}"
            predictions.setdefault(trial, []).append(event["p_after"])
    return {
        "wall_contacts": simulation.world.chassis.wall_contacts,
        "robot_seconds": round(simulation.world.t, 1),
        "predictions": predictions,
        **{name: value for name, value in telemetry.items() if name.startswith("plot.")},
    }


def _show_room(room: Room, as_json: bool) -> None:
    if as_json:
        return print(json.dumps(vars(room)))
    for each in fields(room):
        value = getattr(room, each.name)
        shown = value if isinstance(value, str) else f"{value:.4g}"
        print(f"{each.name:<17}{shown:<10}{each.metadata['meaning']}")
    return None


def _lines(report: dict[str, Any]) -> Iterator[str]:
    for name, value in report.items():
        if isinstance(value, dict) and not value:
            continue
        if isinstance(value, dict):
            yield f"{name} after each of the latest trials"
            for cue, chances in sorted(value.items()):
                yield f"  {cue:<24}{' '.join(f'{p:.2f}' for p in chances[-SHOWN_TRIALS:])}"
        elif isinstance(value, list):
            yield from (f"{'the robot said':<20}{text}" for text in value[:SHOWN_NOTICES])
        elif value is not None:
            value = round(value, 4) if isinstance(value, float) else value
            yield f"{name.replace('_', ' '):<19} {value}"
