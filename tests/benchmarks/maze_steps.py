"""Goals reached on Sutton's changing mazes, by the default preset and by peers tuned to each task.

Seeds under 100 were used in development, and the peers are tuned on some of those.
"""

from functools import partial
from statistics import mean

from mazework import options, peers
from mazework.changing import Animat, goals_reached, sutton

TASKS = ("blocking", "slippery", "jittered")


def replanner_for(task):
    def score(peer):
        return sum(goals_reached(sutton(task, seed), peer, seed) for seed in range(1, 9))

    patiences = (3, 4, 5) if task == "slippery" else (1,)
    return peers.tuned_replanner(score, (500, 1000, 1500, 2000, 3000, 6000), patiences)


def main():
    parser = options.parser(__doc__, seeds=100)
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--all-peers", action="store_true", help="Dyna-Q and sweeping too")
    parser.add_argument("--only", nargs="+", choices=TASKS, default=list(TASKS))
    args = options.parse(parser)
    learners = {
        name: dict.fromkeys(TASKS, peer) for name, peer in peers.OTHERS.items() if args.all_peers
    }
    if not args.no_peers:
        learners["Dyna-Q+, tuned to each"] = peers.DYNA_Q_PLUS_BY_TASK
        learners["replanner, tuned to each"] = {task: replanner_for(task) for task in args.only}
    learners["animat"] = dict.fromkeys(TASKS, partial(Animat, **args.keywords))
    optima = [mean(sutton(task, seed).optimum() for seed in args.seeds) for task in args.only]
    rows = [["optimum", *(f"{optimum:.1f}" for optimum in optima)]]
    for name, by_task in learners.items():
        goals = [
            [goals_reached(sutton(task, seed), by_task[task], seed) for seed in args.seeds]
            for task in args.only
        ]
        rows.append([name, *map(options.mean_and_error, goals)])
    caption = f"Goals reached: mean of {len(args.seeds)} seeds (standard error)"
    options.show(caption, ["learner", *args.only], rows)


if __name__ == "__main__":
    main()
