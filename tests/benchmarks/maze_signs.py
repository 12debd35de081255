"""The default preset where signs mislead: flickering ones, a lamp, and places that look alike.

The tasks are the schedules of those names that `animat maze` ships. With --mazes, a folder of
the classifier-system mazes named below as text grids, the aliased task is run on those too.
"""

from dataclasses import replace
from pathlib import Path
from statistics import mean

from mazework import aliasing, options

from animat_desktop.lab.grid.study import Condition, Study
from animat_desktop.maze import Maze

# The mean steps of BEACS, as R. Orhand published them.
BEACS = {
    "woods100": 2.33,
    "woods101": 2.91,
    "woods102": 3.81,
    "mazeF4": 4.50,
    "maze7": 4.35,
    "maze10": 6.46,
}
TARGETS = {"flicker": 1.1, "lamp": 1.15, "aliased": 1.1}


def measure(task, mazes, args):
    """Over seeds: the test trials' mean steps, its ratio to the least possible, and the links."""
    steps, ratios, links = [], [], []
    for seed in args.seeds:
        maze = mazes(seed)
        study = replace(Study.example(task), maze=maze.text(), keywords=args.keywords)
        run = study.run(Condition(), seed)
        trials = run.trials_in("test")
        steps.append(mean(trial.steps for trial in trials))
        shortest = mean(trial.shortest for trial in trials)
        ratios.append(steps[-1] / (aliasing.optimum(maze) if task == "aliased" else shortest))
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


def startless(seed):
    return Maze.parse(Maze.generate(6, 7, seed, walls=0.45).text().replace("S", "."))


def main():
    parser = options.parser(__doc__, seeds=10)
    parser.add_argument("--mazes", type=Path, metavar="FOLDER")
    parser.add_argument("--only", nargs="+", choices=[*TARGETS, *BEACS], default=list(TARGETS))
    args = options.parse(parser)
    rows = []
    if "flicker" in args.only:
        random_maze = measure("flicker", lambda seed: Maze.generate(7, 8, seed), args)
        rows.append(["flicker, random 7x8 mazes", *random_maze, None])
    if "lamp" in args.only:
        sutton = measure("lamp", lambda seed: Maze.load("sutton"), args)
        rows.append(["lamp, Sutton's maze", *sutton, None])
        rows.append(["lamp, random 7x8 mazes", *measure("lamp", two_doors, args), None])
    if "aliased" in args.only:
        rows.append(
            ["aliased, alcoves", *measure("aliased", lambda _: Maze.load("alcoves"), args), None]
        )
        rows.append(["aliased, random 6x7 mazes", *measure("aliased", startless, args), None])
    for name, beacs in BEACS.items():
        if args.mazes and {name, "aliased"} & set(args.only):
            maze = Maze.load(args.mazes / f"{name}.txt")
            rows.append([name, *measure("aliased", lambda _, m=maze: m, args), beacs])
    header = ["task", "steps", "ratio", "target", "worst", "its seed", "links", "BEACS steps"]
    options.show(f"Steps to G after training: mean of {len(args.seeds)} seeds", header, rows)


if __name__ == "__main__":
    main()
