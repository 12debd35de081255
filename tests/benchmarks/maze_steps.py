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
    learners = {} if args.no_peers else (peers.OTHERS if args.all_peers else {}) | peers.BEST
    learners["animat"] = partial(Animat, **args.keywords)
    tasks = [{seed: sutton(name, seed) for seed in args.seeds} for name in args.only]
    rows = [["optimum", *(f"{mean(t.optimum() for t in each.values()):.1f}" for each in tasks)]]
    for name, learner in learners.items():
        goals = [[goals_reached(each[seed], learner, seed) for seed in each] for each in tasks]
        rows.append([name, *map(options.mean_and_error, goals)])
    rows.append(["target", *(str(TARGETS[name]) for name in args.only)])
    caption = f"Goals reached: mean of {len(args.seeds)} seeds (standard error)"
    options.show(caption, ["learner", *args.only], rows)


if __name__ == "__main__":
    main()
