"""How the simulated rover keeps its place, and how soon it learns, in everyday rooms.

    python tests/benchmarks/floor.py [places] [mishaps] [learning] [contacts] [--only TEXT]

Every run has its own seed, which draws its room and, for `places` and `mishaps`, its maze. Seeds
under 5000 were used in development; the figures in docs/floor.md come from the others.
"""

import argparse
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from math import inf
from pathlib import Path
from random import Random
from statistics import median

sys.path.insert(0, str(Path(__file__).parents[1]))

from animat_desktop.maze import Maze, place
from animat_desktop.sim.simulation import Simulation
from animat_desktop.sim.world import Kit
from animat_robot.settings import Settings
from support.forager import Forager

SIZES = ((6, 9), (7, 8), (5, 5), (9, 9))
WALL_SHARES = (0.25, 0.35, 0.15)
BARE, GYRO = Kit(reader=False), Kit(reader=False, gyro=True)
STUCK_S = 900


def run_all(jobs):
    with ProcessPoolExecutor() as pool:
        return [future.result() for future in list(map(pool.submit, jobs))]


HALL = "\n".join(["S" + "." * 13, "#" * 12 + "..", "G" + "." * 13])
WIDE = {"cell_mm": 400, "any_size": True}
CARDS = {"kit": Kit(reader=False, colour=True)}
TAPE = CARDS | {"floor": "tape"}
HOME = Kit(reader=False, colour=True, sonar=False, infrared=True)
PLACES = {
    "walls, 40 cm cells": WIDE,
    "walls, 30 cm cells": {},
    "walls, 60 cm cells": WIDE | {"cell_mm": 600},
    "walls, 40 cm, halls of 5.6 m": WIDE | {"maze": HALL},
    "walls, 30 cm, with a gyro": {"kit": GYRO},
    "walls, 40 cm, gyro stuck": WIDE | {"kit": GYRO, "fault": "gyro:stuck@100"},
    "walls, 40 cm, gyro inverted": WIDE | {"kit": GYRO, "fault": "gyro:inverted"},
    "walls, 40 cm, gyro drifting": WIDE | {"kit": GYRO, "fault": "gyro:drifting"},
    "walls, 40 cm, twice the errors": WIDE | {"noise": 2},
    "tape, 30 cm": TAPE,
    "tape, 30 cm, Home edition": TAPE | {"kit": HOME, "wheel_mm": 43.2, "track_mm": 128},
    "tape, 30 cm, twice the errors": TAPE | {"noise": 2},
}
FLOORS = {"tape": TAPE, "walls, 40 cm": CARDS | {"cell_mm": 400}, "walls, 30 cm": CARDS}


def unseen_maze(seed):
    return Maze.generate(*SIZES[seed % len(SIZES)], seed, WALL_SHARES[seed % len(WALL_SHARES)])


def shuttle(seed, moves, kit=BARE, maze=None, any_size=False, fault=None, **options):
    """It is told the goal's name, and drives between that and the start."""
    maze, rng = Maze.parse(maze) if maze else unseen_maze(seed), Random(seed)
    if any_size:
        sizes = rng.uniform(70, 100), rng.uniform(100, 130), rng.uniform(140, 160)
        options |= dict(zip(("nose_mm", "tail_mm", "width_mm"), sizes, strict=True))
    began = time.process_time()
    robot = Forager(maze, seed, kit=kit, goal=place(maze.goal), **options)
    world, judge = robot.world, robot.judge
    if fault:
        world.inject(fault)
    while judge.moves < moves and world.t - judge.last_move_t < STUCK_S:
        robot.tick()
    right = judge.right_moves if judge.moves == moves else 0
    return judge.report() | {
        "kept": right >= 0.99 * moves and world.carries <= 2,
        "flawless": right == moves and not world.carries,
        "right": judge.right_moves,
        "cpu": time.process_time() - began,
    }


def places(seeds, args):
    print(
        f"| {len(seeds)} runs of {args.moves} moves | kept its place | flawless | right cell ",
        end="",
    )
    print("| carries in 100 moves | contacts in 100 | s a move | CPU s a run |\n|" + "---|" * 8)
    for name, options in PLACES.items():
        if args.only in name:
            runs = run_all([partial(shuttle, s, args.moves, **options) for s in seeds])
            total = {key: sum(run[key] or 0 for run in runs) for key in runs[0]}
            made = total["moves"]
            print(
                f"| {name} | {total['kept']} | {total['flawless']} | {total['right'] / made:.2%} "
                f"| {100 * total['carries'] / made:.2f} "
                f"| {100 * total['wall_contacts'] / made:.1f} "
                f"| {total['robot_seconds'] / made:.1f} | {total['cpu'] / len(runs):.1f} |",
                flush=True,
            )


def moved_in_secret(seed, options):
    """The moves until it calls for help, and whether any false fact is then left."""
    robot, rng = Forager(unseen_maze(seed), seed, **options), Random(seed)
    world = robot.world
    robot.drive(rng.randrange(40, 120))
    robot.events.clear()
    robot.until(lambda: robot.seen("decision"))
    before, moves, carries = robot.false_facts(), robot.judge.moves, world.carries + 1
    elsewhere = [cell for cell in robot.maze.free_cells() if cell != world.cell]
    world.carry(rng.choice(elsewhere), rng.choice("NESW"))
    noticed = robot.run(1500, lambda: world.carries > carries)
    return robot.judge.moves - moves if noticed else inf, bool(robot.false_facts() - before)


def mishaps(seeds, args):
    print(f"| moved in secret, {len(seeds)} runs | median moves until it calls | never ", end="")
    print("| kept a false fact |\n|---|---|---|---|")
    for name, options in FLOORS.items():
        if args.only in name:
            runs = run_all([partial(moved_in_secret, s, options) for s in seeds])
            moves, misled = zip(*runs, strict=True)
            print(f"| {name} | {median(moves):g} | {moves.count(inf)} | {sum(misled)} |")


def lesson(seed, options):
    """In the classroom maze: the seconds until it has driven the shortest route to the food, then
    from when B shuts until it has gone round, and from when A shuts too until it gives up."""
    robot = Forager("classroom", seed, **options)
    world, goals = robot.world, robot.judge.goals
    robot.run(1800, lambda: robot.telemetry()["goals"] and goals and goals[-1][1] == 3)
    times = [world.t]
    for door in "BA":
        robot.run(600, lambda: world.cell == world.start)
        robot.maze.shut(door)
        shut_at, fed = world.t, len(goals)
        for _ in range(1800):
            robot.events.clear()
            robot.run(1)
            if len(goals) > fed or robot.seen("goal", what="cancelled", goal="food"):
                break
        times.append(world.t - shut_at if (len(goals) > fed) == (door == "B") else inf)
    return times


def learning(seeds, args):
    print(f"| classroom maze, {len(seeds)} runs: median minutes (95th percentile) ", end="")
    print("| shortest route | detour | gives up |\n|---|---|---|---|")
    for name, options in FLOORS.items():
        if args.only in name:
            cells = []
            for seconds in zip(*run_all([partial(lesson, s, options) for s in seeds]), strict=True):
                late = sorted(seconds)[-1 - len(seeds) // 20]
                cells.append(f"{median(seconds) / 60:.1f} ({late / 60:.1f})")
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


def wander(seed, kit):
    robot = Simulation(Maze.parse("...\n.S.\n..."), Settings(task="condition"), seed, kit=kit)
    robot.run(300)
    return robot.world.chassis.wall_contacts


def contacts(seeds, args):
    for name, kit in (("ultrasonic", BARE), ("infrared", HOME)):
        counts = sorted(run_all([partial(wander, seed, kit) for seed in seeds]))
        print(
            f"`condition` for 300 s in a room of 90 × 90 cm, {name}: a median of "
            f"{median(counts):g} contacts, and {counts[-1]} at most."
        )


def main():
    tables = {table.__name__: table for table in (places, mishaps, learning, contacts)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=list(tables))
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--moves", type=int, default=1000)
    parser.add_argument("--first-seed", type=int, default=5000)
    parser.add_argument("--only", default="", help="the rows with this in their name")
    args = parser.parse_args()
    for name in args.tables:
        tables[name](range(args.first_seed, args.first_seed + args.runs), args)


if __name__ == "__main__":
    main()
