"""Regret (the optimum's goals less the learner's) on generated mazes that change.

Tune on the plain set. Keep --held-out for the figures that are published.
"""

from functools import partial
from statistics import mean

from mazework import options, peers
from mazework.changing import KINDS, Animat, generated, goals_reached


def regret_on(task, learner, seed):
    """With no learner, the replanner is first tuned on this very maze, with another seed."""
    timers = [task.steps // parts for parts in (1, 2, 3, 4, 6, 10)]
    learner = learner or peers.tuned_replanner(
        lambda peer: goals_reached(task, peer, -seed), timers, (3, 4) if task.slip else (1,)
    )
    return task.optimum() - goals_reached(task, learner, seed)


def main():
    parser = options.parser(__doc__, seeds=30)
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--only", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--worst", type=int, default=0, help="print our worst N mazes of a kind")
    args = options.parse(parser)
    learners = {"animat": partial(Animat, **args.keywords)}
    if not args.no_peers:
        learners["replanner, tuned to each maze"] = None
    regrets = {}
    for kind in args.only:
        tasks = {seed: generated(kind, seed, args.held_out) for seed in args.seeds}
        regrets[kind] = [
            [regret_on(task, learner, seed) for seed, task in tasks.items()]
            for learner in learners.values()
        ]
        for regret, seed in sorted(zip(regrets[kind][0], tasks, strict=True))[::-1][: args.worst]:
            task = tasks[seed]
            print(f"{kind} {seed}: regret {regret:.0f} in {task.steps} steps, {task.changes}")
            print(task.maze)
    by_learner = zip(*regrets.values(), strict=True)
    regrets["all"] = [[regret for kind in kinds for regret in kind] for kinds in by_learner]
    rows = [
        [kind, *map(options.mean_and_error, each), *(mean(each[0]) / mean(p) for p in each[1:])]
        for kind, each in regrets.items()
    ]
    caption = f"Regret in goals: mean of {len(args.seeds)} mazes of each kind (standard error)"
    ratio = [] if args.no_peers else ["ratio"]
    options.show(caption, ["change", *learners, *ratio], rows)


if __name__ == "__main__":
    main()
