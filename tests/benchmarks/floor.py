"""How the simulated rover keeps its place, and how soon it learns, on the noisy floor.

    python tests/benchmarks/floor.py [places] [mishaps] [learning] [--runs N] [--first-seed S]

Every run has its own seed, and but for `learning` its own generated maze. Seeds under 4000 were
used in development; the figures in docs/floor.md come from the others.
"""

import argparse
import sys
import time
from functools import partial
from math import inf, radians
from pathlib import Path
from random import Random
from statistics import median

sys.path.insert(0, str(Path(__file__).parents[1]))

from animat_desktop.lab.parallel import run_all
from animat_desktop.maze import FOUR_MOVES, Maze, place
from animat_desktop.sim.body import SimBody
from animat_desktop.sim.world import Kit, World
from animat_robot.body import Command
from animat_robot.motion import Motion
from animat_robot.settings import Settings
from support.forager import Forager

SIZES = ((6, 9), (7, 8), (5, 5), (9, 9))
WALL_SHARES = (0.25, 0.35, 0.15)
BARE = Kit(reader=False)
STUCK_S = 900
PLACES = {
    "wheels and sonar": {},
    "+ floor tags": {"kit": Kit(), "tags": True},
    "+ gyro": {"kit": Kit(reader=False, gyro=True)},
    "+ tags and gyro": {"kit": Kit(gyro=True), "tags": True},
    "a cone of ±10°": {"cone_deg": 10},
    "a cone of ±22°": {"cone_deg": 22},
    "twice the noise": {"noise": 2},
    "twice the noise, tags and gyro": {"noise": 2, "kit": Kit(gyro=True), "tags": True},
}


def unseen_maze(seed):
    return Maze.generate(*SIZES[seed % len(SIZES)], seed, WALL_SHARES[seed % len(WALL_SHARES)])


def shuttle(seed, moves, kit=BARE, tags=False, noise=1, cone_deg=15):
    maze = unseen_maze(seed)
    robot = Forager(maze, seed, noise=noise, kit=kit, goal=place(maze.goal))
    world, judge = robot.world, robot.judge
    world.half_cone = radians(cone_deg)
    world.lay_places(maze.free_cells() if tags else [])
    began = time.process_time()
    while judge.moves < moves and world.t - judge.last_move_t < STUCK_S:
        robot.tick()
    report = judge.report()
    kept = judge.moves == moves and report["right_cell_share"] >= 0.99 and world.carries <= 2
    return report | {"kept": kept, "right": judge.right_moves, "cpu": time.process_time() - began}


def dead_reckoning(seed, moves):
    """Moves until a robot that knows the map, but steers by wheels alone, is in a wrong cell."""
    maze, settings, rng = unseen_maze(seed), Settings(), Random(seed)
    body, wheels = SimBody(World(maze, settings, seed)), Motion(settings)
    cell, steps = maze.start, list(FOUR_MOVES.values())
    wheels.update(body.read())
    for move in range(1, moves + 1):
        beyond = [(cell[0] + down, cell[1] + right) for down, right in steps]
        side = rng.choice([side for side in range(4) if maze.is_free(beyond[side])])
        turn_deg = (side * 90 - wheels.telemetry()["heading"] + 180) % 360 - 180
        for part in (partial(wheels.turn, turn_deg), partial(wheels.drive, settings.cell_mm)):
            for speeds in part():
                body.apply(Command(*speeds, "off", None, ()))
                wheels.update(body.read())
        cell = beyond[side]
        if body.world.cell != cell:
            return move
    return moves


def places(seeds, moves, only):
    print(
        f"| {len(seeds)} runs of {moves} moves | runs that kept their place | right cell ", end=""
    )
    print("| wall contacts | carries a run | robot s a move | CPU s a run |\n|" + "---|" * 7)
    for name, options in PLACES.items():
        if only in name:
            runs = list(run_all([partial(shuttle, s, moves, **options) for s in seeds], name))
            total = {key: sum(run[key] or 0 for run in runs) for key in runs[0]}
            made = total["moves"]
            print(
                f"| {name} | {total['kept']} | {total['right'] / made:.2%} "
                f"| {total['wall_contacts'] / made:.2%} | {total['carries'] / len(runs):.2f} "
                f"| {total['robot_seconds'] / made:.1f} | {total['cpu'] / len(runs):.1f} |",
                flush=True,
            )
    lasted = [dead_reckoning(seed, moves) for seed in seeds]
    print(
        f"| dead reckoning | {lasted.count(moves)} "
        f"| wrong after {median(lasted):g} moves (at most {max(lasted)}) | | | | |"
    )


def first_moves(seed):
    """Whether its first ten moves bring a search, a call for help, and a wrong heading."""
    robot = Forager(unseen_maze(seed), seed)
    robot.drive(10)
    robot.run(20)  # Time to notice a jam on the last of them.
    robot.run(600, lambda: robot.telemetry()["place"])
    searched = robot.seen("mode", mode="finding itself") and not robot.world.carries
    return bool(searched), robot.world.carries > 0, robot.heading_error() > 45


def searches(seed, paused):
    """In 50 spells of about 11 s, each followed by a pause or not."""
    robot, rng = Forager(unseen_maze(seed), seed), Random(seed)
    robot.drive(10)
    robot.events.clear()
    for _ in range(50):
        robot.run(rng.uniform(8, 14))
        if paused:
            robot.order("pause")
            robot.run(2)
            robot.order("start")
    return len(robot.seen("mode", mode="finding itself"))


def moved_in_secret(seed):
    """The moves until it calls for help, and whether any false fact is then left."""
    robot, rng = Forager(unseen_maze(seed), seed), Random(seed)
    world = robot.world
    robot.drive(rng.randrange(40, 120))
    robot.events.clear()
    robot.until(lambda: robot.seen("decision"))
    before, moves, carries = robot.false_facts(), robot.judge.moves, world.carries + 1
    elsewhere = [cell for cell in robot.maze.free_cells() if cell != world.cell]
    world.carry(rng.choice(elsewhere), rng.choice("NESW"))
    noticed = robot.run(1500, lambda: world.carries > carries)
    return robot.judge.moves - moves if noticed else inf, bool(robot.false_facts() - before)


def mishaps(seeds):
    many = range(seeds[0], seeds[0] + 10 * len(seeds))
    firsts = zip(*run_all([partial(first_moves, s) for s in many], "first moves"), strict=True)
    searched, called, askew = map(sum, firsts)
    print(f"First ten moves, {len(many)} runs: {searched} searched and went on, ", end="")
    print(f"{called} called for help, {askew} ended with a wrong heading.")
    paused, unpaused = (
        sum(run_all([partial(searches, s, paused) for s in seeds], "pauses"))
        for paused in (True, False)
    )
    print(f"{50 * len(seeds)} pauses: {paused} searches, against {unpaused} with no pauses.")
    moves, misled = zip(
        *run_all([partial(moved_in_secret, s) for s in seeds], "moved"), strict=True
    )
    print(
        f"Moved in secret, {len(seeds)} runs: noticed after a median of {median(moves):g} ", end=""
    )
    print(f"moves, or never in {moves.count(inf)}; {sum(misled)} kept a false fact.")


def learn_the_way(robot):
    """When it first finds the food, and when it has next driven there by the shortest route."""
    world, judge, shortest = robot.world, robot.judge, robot.world.maze.shortest()
    found = robot.run(1800, lambda: robot.telemetry()["goals"])
    found_s, goals = world.t, len(judge.goals)
    learned = robot.run(1800, lambda: judge.goals[goals:] and judge.goals[-1][1] == shortest)
    return found_s if found else inf, world.t if found and learned else inf


def sutton(seed):
    """Door A is shut. Then B shuts and A opens, while the robot is on the start."""
    maze = Maze.load("sutton")
    maze.shut("A")
    robot = Forager(maze, seed)
    found_s, learned_s = learn_the_way(robot)
    robot.run(600, lambda: robot.world.cell == maze.start)
    maze.shut("B")
    maze.open("A")
    changed_at, goals = robot.world.t, len(robot.judge.goals)
    back = robot.run(1800, lambda: len(robot.judge.goals) > goals)
    return found_s, learned_s, robot.world.t - changed_at if back else inf


def shut_door(seed):
    """In the classroom maze, with A shut all along, B shuts too."""
    maze = Maze.load("classroom")
    maze.shut("A")
    robot = Forager(maze, seed)
    learn_the_way(robot)
    robot.run(600, lambda: robot.world.cell == maze.start)
    maze.shut("B")
    shut_at, events = robot.world.t, robot.events
    for _ in range(1800):
        events.clear()
        robot.run(1)
        if any(event.get("what") == "cancelled" for event in events):
            return robot.world.t - shut_at
    return inf


def learning(seeds):
    found, learned, back = zip(*run_all([partial(sutton, s) for s in seeds], "sutton"), strict=True)
    rows = {
        "Sutton's maze: has found the food": found,
        "... and has then driven the shortest route to it": learned,
        "... back at the goal after B shuts and A opens": back,
        "Classroom maze: gives up at a shut door": run_all(
            [partial(shut_door, seed) for seed in seeds], "shut door"
        ),
    }
    print(f"| minutes of robot time, {len(seeds)} runs | median | 95th percentile | within 10 |")
    print("|---|---|---|---|")
    for name, seconds in rows.items():
        minutes = sorted(value / 60 for value in seconds)
        late = minutes[-1 - len(minutes) // 20]
        within = sum(value <= 10 for value in minutes) / len(minutes)
        print(f"| {name} | {median(minutes):.1f} | {late:.1f} | {within:.0%} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=["places", "mishaps", "learning"])
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--moves", type=int, default=1000)
    parser.add_argument("--first-seed", type=int, default=4000)
    parser.add_argument("--only", default="", help="the rows of `places` with this in their name")
    args = parser.parse_args()
    seeds = range(args.first_seed, args.first_seed + args.runs)
    if "places" in args.tables:
        places(seeds, args.moves, args.only)
    if "mishaps" in args.tables:
        mishaps(seeds)
    if "learning" in args.tables:
        learning(seeds)


if __name__ == "__main__":
    main()
