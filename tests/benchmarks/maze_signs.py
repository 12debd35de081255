"""The default preset where signs mislead: flickering ones, a lamp, and places that look alike.

The tasks are the schedules of those names that `animat maze` ships. The aliased task needs
--mazes, a folder with the classifier-system mazes named below as text grids.
"""

from dataclasses import replace
from pathlib import Path
from statistics import mean

from mazework import options

from animat_desktop.lab.grid.study import Condition, Study
from animat_desktop.maze import Maze

# Mean steps with the map known and the start unknown; then BEACS, as R. Orhand published it.
ALIASED = {
    "woods100": (2.333, 2.33),
    "woods101": (2.900, 2.91),
    "woods102": (3.231, 3.81),
    "mazeF4": (4.500, 4.50),
    "maze7": (4.333, 4.35),
    "maze10": (5.056, 6.46),
}
TARGETS = {"flicker": 1.1, "lamp": 1.15, "aliased": 1.1}


def measure(task, mazes, args, optimum=None):
    """Over seeds: the test trials' mean steps, its ratio to the least possible, and the links."""
    steps, ratios, links = [], [], []
    for seed in args.seeds:
        study = replace(Study.example(task), maze=mazes(seed).text(), keywords=args.keywords)
        run = study.run(Condition(), seed)
        trials = run.trials_in("test")
        steps.append(mean(trial.steps for trial in trials))
        ratios.append(steps[-1] / (optimum or mean(trial.shortest for trial in trials)))
        links.append(run.phases["test"].links)
    worst, seed = max(zip(ratios, args.seeds, strict=True))
    return [mean(steps), mean(ratios), TARGETS[task], worst, seed, max(links)]


def two_doors(seed):
    """A random maze cut in two by a wall with doors A and B, either of which leads from S to G."""
    for attempt in range(1000):
        top = Maze.generate(3, 8, 2000 * seed + attempt, 0.15).text().replace("S", ".")
        bottom = Maze.generate(3, 8, 2000 * seed + 1000 + attempt, 0.15).text().replace("G", ".")
        wall = ("A######B", "#A####B#", "A####B##")[seed % 3]
        mazes = [Maze.parse(f"{top}{wall}\n{bottom}shut: {door}") for door in "AB"]
        if all(maze.shortest() for maze in mazes):
            return mazes[0]
    raise AssertionError("no such maze")


def main():
    parser = options.parser(__doc__, seeds=10)
    parser.add_argument("--mazes", type=Path, metavar="FOLDER")
    parser.add_argument("--only", nargs="+", choices=[*TARGETS, *ALIASED], default=list(TARGETS))
    args = options.parse(parser)
    rows = []
    if "flicker" in args.only:
        random_maze = measure("flicker", lambda seed: Maze.generate(7, 8, seed), args)
        rows.append(["flicker, random 7x8 mazes", *random_maze, None])
    if "lamp" in args.only:
        sutton = measure("lamp", lambda seed: Maze.load("sutton"), args)
        rows.append(["lamp, Sutton's maze", *sutton, None])
        rows.append(["lamp, random 7x8 mazes", *measure("lamp", two_doors, args), None])
    for name, (optimum, beacs) in ALIASED.items():
        if args.mazes and {name, "aliased"} & set(args.only):
            maze = Maze.load(args.mazes / f"{name}.txt")
            rows.append([name, *measure("aliased", lambda _, m=maze: m, args, optimum), beacs])
    header = ["task", "steps", "ratio", "target", "worst", "its seed", "links", "BEACS steps"]
    options.show(f"Steps to G after training: mean of {len(args.seeds)} seeds", header, rows)


if __name__ == "__main__":
    main()
