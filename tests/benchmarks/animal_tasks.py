"""Tasks that animals learn, and tasks with sizes of reward, beside tabular Q(λ).

The peer is tuned to each task on seeds 1 to 3, and that includes what it remembers. Our agent has
its one set of parameters. Seeds under 100 were used in development.
"""

from importlib import import_module
from itertools import product
from statistics import mean
from time import process_time

from animalwork import peers, rewards
from animalwork.trials import run
from mazework import options

from animat import ExpectancyAgent

SETS = ("unseen", "further", "twelve", "others")


def tuned(actions, score, grid=peers.GRID):
    """A function that makes the peer with the settings that score best."""

    def peer(settings):
        return lambda seed: peers.QLambda(actions, seed, **settings)

    every = [dict(zip(grid, each, strict=True)) for each in product(*grid.values())]
    return max(map(peer, every), key=lambda make: mean(score(make(s), s) for s in (1, 2, 3)))


def trials(name, args):
    rows, spent, steps = [], 0.0, 0
    for task in import_module(f"animalwork.{name}").TASKS:

        def score(learner, seed, task=task):
            return mean(run(task, learner, seed)[0])

        began = process_time()
        ours = [
            run(task, ExpectancyAgent(task.actions, seed=s, **args.keywords), s) for s in args.seeds
        ]
        spent, steps = spent + process_time() - began, steps + sum(n for _, n in ours)
        peer = tuned(task.actions, score)
        theirs = mean(score(peer(seed), seed) for seed in args.seeds)
        rows.append([task.__name__, task.best, theirs, mean(mean(fed) for fed, _ in ours)])
    rows.append(["mean shortfall", 0, *(mean(row[1] - row[n] for row in rows) for n in (2, 3))])
    cells = [[row[0], *(f"{value:.2f}" for value in row[1:])] for row in rows]
    caption = f"{name}: the share of trials that were fed. A step took {spent / steps * 1e6:.0f} us"
    options.show(caption, ["task", "best", "Q, tuned", "animat"], cells)


def sizes(args):
    rows = []
    for task, (actions, count, _) in rewards.TASKS.items():

        def ours(seed, actions=actions):
            return ExpectancyAgent(list(actions), seed=seed, **args.keywords)

        def score(learner, seed, task=task):
            return mean(rewards.earnings(task, learner, seed))

        peer = tuned(actions, score, peers.GRID_FOR_SIZES)
        row = [task.__name__]
        for make in (peer, ours):
            runs = [rewards.earnings(task, make(seed), seed) for seed in args.seeds]
            row += [
                f"{mean(mean(each[first:]) for each in runs):.2f}" for first in (0, -count // 5)
            ]
        rows.append(row)
    header = ["task", "Q, tuned: all", "last fifth", "animat: all", "last fifth"]
    options.show("The mean reward of an episode, or of a step", header, rows)


def main():
    parser = options.parser(__doc__, seeds=10)
    parser.add_argument("--only", nargs="+", choices=[*SETS, "rewards"], default=[*SETS, "rewards"])
    args = options.parse(parser)
    for name in args.only:
        sizes(args) if name == "rewards" else trials(name, args)


if __name__ == "__main__":
    main()
