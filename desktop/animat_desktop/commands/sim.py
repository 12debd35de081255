"""Run the robot's own program on a simulated floor, and report how it did.

forage shuttles between G and S of MAZE, and is scored from the true pose, which the robot never
sees. A move is one cell driven. Someone carries the robot to S only when it asks. In condition and
train, a simulated person presents trials or teaches three tricks, in a bare room by default.

examples:
    animat sim sutton --task forage --moves 1000 --seed 1 --json
    animat sim my-maze.txt --kit gyro --set speed_mm_s=200 --memory rover.animat
    animat sim --task train --seconds 600 --brick
"""

import argparse
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from math import inf
from pathlib import Path
from typing import Any

from tqdm import tqdm

from animat.errors import AnimatError, unknown
from animat.parameters import PRESETS
from animat_desktop.maze import BUILT_IN, Maze, place
from animat_desktop.sim.judge import Judge
from animat_desktop.sim.person import open_floor
from animat_desktop.sim.presenter import Presenter
from animat_desktop.sim.scene import Scene
from animat_desktop.sim.simulation import Simulation
from animat_desktop.sim.trainer import LESSON, Trainer
from animat_desktop.sim.world import Kit
from animat_robot.settings import Settings
from animat_robot.storage import ini
from animat_robot.storage.memory_store import MemoryStore
from animat_robot.tasks.forage import START_NOTE

MOVES, SECONDS = 200, 600
MAX_MOVES, MAX_SECONDS, MAX_NOISE = 1_000_000, 7 * 24 * 3600, 5
IDLE_S = 900  # A foraging robot that has not changed cell for this long is not going to.
SHOWN_TRIALS = 12
PARTS = [field.name for field in fields(Kit)]


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    built_in = f"{', '.join(BUILT_IN)}, random-ROWSxCOLS-SEED"
    add("maze", metavar="MAZE", nargs="?", help=f"a maze file, or built in: {built_in}")
    add("--task", type=str.lower, choices=("forage", "condition", "train"), default="forage")
    add("--moves", type=int, metavar="N", help=f"stop forage after N moves (default {MOVES})")
    add("--seconds", type=float, metavar="N", help=f"of robot time (not forage: default {SECONDS})")
    add("--seed", type=int, default=1, metavar="S", help="of the robot and the floor (default 1)")
    add("--preset", type=str.lower, choices=PRESETS, help="the papers to the letter, or default")
    add("--noise", type=float, default=1.0, metavar="X", help="times the usual errors (default 1)")
    add("--kit", default="reader", help=f"none, or some of {','.join(PARTS)} (default reader)")
    add("--floor-tags", action="store_true", help="lay a place tag in every cell")
    add("--set", action="append", default=[], metavar="NAME=VALUE", help="a robot.ini setting")
    add("--memory", type=Path, metavar="FILE", help="begin with this mind if it exists; save it")
    add("--brick", action="store_true", help="run the bundle on the virtual brick (Linux)")
    add("--json", action="store_true", help="print the report as JSON")


def run(args: argparse.Namespace) -> None:
    _check(args)
    forage = args.task == "forage"
    maze = Maze.load(args.maze or "sutton") if args.maze or forage else open_floor()
    with _simulation(args, maze) as simulation:
        report = _forage(simulation, args) if forage else _be_taught(simulation, args)
    report = {"task": args.task, "seed": args.seed, **report}
    print(json.dumps(report) if args.json else "\n".join(_lines(report)))
    if fault := simulation.telemetry()["fault"]:
        raise AnimatError(f"The robot is halted. {fault}")


def _check(args: argparse.Namespace) -> None:
    limits = {"moves": (1, MAX_MOVES), "seconds": (1, MAX_SECONDS), "noise": (0, MAX_NOISE)}
    for name, (low, high) in limits.items():
        value = getattr(args, name)
        if value is not None and not low <= value <= high:
            raise AnimatError(f"--{name} must be from {low} to {high:,}, not {value}.")
    if args.moves and args.task != "forage":
        raise AnimatError(f"Only forage moves from cell to cell. Give {args.task} --seconds.")
    if args.memory and not args.memory.parent.is_dir():
        raise AnimatError(f"There is no folder {args.memory.parent} to save the memory in.")


def _kit(args: argparse.Namespace) -> Kit:
    parts = [part for part in args.kit.lower().replace(",", " ").split() if part != "none"]
    for part in parts:
        if part not in PARTS:
            raise unknown("part", part, [*PARTS, "none"])
    if "reader" not in parts and (args.floor_tags or args.task != "forage"):
        raise AnimatError("This run uses tags. Add reader to --kit.")
    return Kit(**{part: part in parts for part in PARTS})


def _settings(args: argparse.Namespace, maze: Maze, kit: Kit) -> Settings:
    values = {}
    for assignment in args.set:
        name, equals, value = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise AnimatError(f"--set takes NAME=VALUE, not {assignment[:60]!r}.")
        values[name.lower()] = value
    settings = ini.parse(ini.updated(ini.template(), values)) if values else Settings()
    settings.set("task", args.task)
    settings.set("preset", args.preset or settings.preset)
    if args.task == "forage" and settings.goal == "food":
        source = "tag" if kit.reader else "colour"
        if maze.goal is None:
            settings.set("goal", "none")
            settings.set("after_goal", "roam")
        elif not ((kit.reader or kit.colour) and settings.faces_floor(source, "forage")):
            settings.set("goal", place(maze.goal))
    return settings


@contextmanager
def _simulation(args: argparse.Namespace, maze: Maze) -> Iterator[Scene]:
    kit = _kit(args)
    settings = _settings(args, maze, kit)
    store = args.memory and MemoryStore(args.memory)
    records = store.load() if store else {}
    if args.task == "forage" and maze.start:
        records[f"n:{START_NOTE}"] = place(maze.start)
    for notice in store.notices if store else ():
        print(notice, file=sys.stderr)
    arguments = maze, settings, args.seed, args.noise, kit, records
    if args.brick:
        from animat_desktop.virtual_brick.simulation import BrickSimulation  # Linux only.

        with BrickSimulation(*arguments) as on_brick:
            yield on_brick
        records = on_brick.records()
    else:
        yield (simulation := Simulation(*arguments))
        records = simulation.controller.mind.records()
    if store:
        store.replace(records)


def _forage(simulation: Scene, args: argparse.Namespace) -> dict[str, Any]:
    world = simulation.world
    marked = [cell for cells in world.maze.tags.values() for cell in cells]
    world.lay_places(world.maze.free_cells() if args.floor_tags else marked)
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
    if args.task == "condition":
        presenter = Presenter(simulation)
        presenter.follow(presenter.acquisition_and_extinction())
    else:
        trainer = Trainer(simulation, args.seed)
        trainer.follow(trainer.teach(LESSON, MAX_SECONDS))
    seconds = range(round(args.seconds or SECONDS))
    for _ in tqdm(seconds, unit=" s", leave=False, disable=None, delay=1):
        simulation.run(1)
    predictions: dict[str, list[float]] = {}
    for event in simulation.events:
        if event["kind"] == "settled" and event["cues"]:
            trial = f"{'+'.join(event['cues'])} -> {event['outcome']}"
            predictions.setdefault(trial, []).append(event["p"])
    return {"robot_seconds": round(simulation.world.t, 1), "predictions": predictions}


def _lines(report: dict[str, Any]) -> Iterator[str]:
    for name, value in report.items():
        if isinstance(value, dict):
            yield f"{name} after each of the latest trials"
            for cue, chances in sorted(value.items()):
                yield f"  {cue:<24}{' '.join(f'{p:.2f}' for p in chances[-SHOWN_TRIALS:])}"
        elif value is not None:
            yield f"{name.replace('_', ' '):<20}{value}"
