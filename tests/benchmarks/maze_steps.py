"""Goals reached on Sutton's changing mazes, by the default preset and by its peers."""

from functools import partial
from statistics import mean

from mazework import options, peers
from mazework.changing import Animat, goals_reached, sutton

TARGETS = {"blocking": 207, "slippery": 178, "jittered": 443}


def main():
    parser = options.parser(__doc__, seeds=100)
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--all-peers", action="store_true", help="Dyna-Q and sweeping too")
    parser.add_argument("--only", nargs="+", choices=TARGETS, default=list(TARGETS))
    args = options.parse(parser)
    learners = {
        name: dict.fromkeys(TARGETS, peer) for name, peer in peers.OTHERS.items() if args.all_peers
    }
    if not args.no_peers:
        learners["Dyna-Q+, tuned to each"] = peers.DYNA_Q_PLUS_BY_TASK
        learners["replanner"] = dict.fromkeys(TARGETS, peers.TUNED_REPLANNER)
    learners["animat"] = dict.fromkeys(TARGETS, partial(Animat, **args.keywords))
    optima = [mean(sutton(task, seed).optimum() for seed in args.seeds) for task in args.only]
    rows = [["optimum", *(f"{optimum:.1f}" for optimum in optima)]]
    for name, by_task in learners.items():
        goals = [
            [goals_reached(sutton(task, seed), by_task[task], seed) for seed in args.seeds]
            for task in args.only
        ]
        rows.append([name, *map(options.mean_and_error, goals)])
    rows.append(["target", *(str(TARGETS[name]) for name in args.only)])
    caption = f"Goals reached: mean of {len(args.seeds)} seeds (standard error)"
    options.show(caption, ["learner", *args.only], rows)


if __name__ == "__main__":
    main()
