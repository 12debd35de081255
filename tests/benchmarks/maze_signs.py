"""The default preset where signs mislead, or outcomes vary by chance. Each seed has its own world.

Seeds under 100 were used in development. With --mazes, a folder of the classifier-system mazes
named below as text grids, the aliased task is run on those too.
"""

from itertools import islice
from pathlib import Path
from statistics import mean

from mazework import aliasing, options
from mazework.episodes import Grid, Gym, Noisy, best_wins, episodes, goals_in, rooms

from animat import ExpectancyAgent
from animat_desktop.maze import Maze

CLASSIFIER_MAZES = ("woods100", "woods101", "woods102", "mazeF4", "maze7", "maze10")


def agent_for(world, seed, args, **keywords):
    return ExpectancyAgent(world.actions, seed=seed, **keywords or args.keywords)


def noise(args):
    """Goals in 2,000 steps with irrelevant signs, over the goals with none."""
    mazes = {
        "corridor": lambda _: Maze.parse("S........G"),
        "7x8 maze": lambda s: Maze.generate(7, 8, s),
    }
    for name, maze in mazes.items():
        worlds = {seed: Grid(maze(seed), seed) for seed in args.seeds}
        clean = {s: goals_in(agent_for(w, s, args), w, 2000) for s, w in worlds.items()}
        for kind in Noisy.KINDS:
            for count in (1,) if kind == "stamp" else (3, 12, 63):
                noisy = {s: Noisy(world, kind, count, s) for s, world in worlds.items()}
                shares = [
                    goals_in(agent_for(w, s, args), w, 2000) / clean[s] for s, w in noisy.items()
                ]
                yield f"{name}, {count} {kind}", shares, min


def features(args):
    """Steps of all episodes with a state given as features, over those with one joined sign."""
    for name, count, brief in (
        ("Taxi-v4", 500, False),
        ("MiniGrid-DoorKey-6x6-v0", 100, True),
        ("MiniGrid-DoorKey-8x8-v0", 100, False),
    ):
        ratios, wins = [], []
        for seed in args.seeds:
            worlds = [Gym(name, seed, joined, brief) for joined in (False, True)]
            apart, joined = (
                list(islice(episodes(agent_for(w, seed, args), w), count)) for w in worlds
            )
            ratios.append(sum(steps for _, steps in apart) / sum(steps for _, steps in joined))
            wins.append(mean(won for won, _ in apart[-count // 5 :]))
        yield f"{name}: steps", ratios, max
        yield f"{name}: the last fifth won", wins, min


def lakes(args):
    """Wins in 500 episodes on slippery FrozenLake after 500, over the best policy's."""
    from gymnasium.envs.toy_text.frozen_lake import MAPS, generate_random_map

    maps = {"standard 4x4": lambda _: MAPS["4x4"]}
    for side in (4, 5, 6):
        maps[f"random {side}x{side}"] = lambda seed, side=side: generate_random_map(side, 0.8, seed)
    for name, rows in maps.items():
        shares = []
        for seed in args.seeds:
            world = Gym("FrozenLake-v1", seed, desc=rows(seed))
            best = best_wins(world.env, 100)
            if best > 0.2:  # With fewer wins than that, the share is mostly noise.
                life = episodes(agent_for(world, seed, args), world)
                shares.append(mean(won for won, _ in islice(life, 500, 1000)) / best)
        yield name, shares, min


def aliased(args):
    """Steps in 300 trials after 500, over the optimum, sensing only the eight cells around."""

    def startless(seed):
        return Maze.parse(Maze.generate(6, 7, seed, walls=0.45).text().replace("S", "."))

    mazes = {
        "open rooms": rooms,
        "random 6x7": startless,
        "alcoves": lambda _: Maze.load("alcoves"),
    }
    for name in CLASSIFIER_MAZES if args.mazes else ():
        mazes[name] = lambda _, name=name: Maze.load(args.mazes / f"{name}.txt")
    for name, maze in mazes.items():
        ratios = []
        for seed in args.seeds:
            world = Grid(maze(seed), seed, diagonals=True, neighbours=True)
            life = episodes(agent_for(world, seed, args), world)
            ratios.append(mean(n for _, n in islice(life, 500, 800)) / aliasing.optimum(maze(seed)))
        yield name, ratios, max


def main():
    tasks = {task.__name__: task for task in (noise, features, lakes, aliased)}
    parser = options.parser(__doc__, seeds=10)
    parser.add_argument("--mazes", type=Path, metavar="FOLDER")
    parser.add_argument("--only", nargs="+", choices=tasks, default=list(tasks))
    args = options.parse(parser)
    for task in map(tasks.get, args.only):
        rows = [
            [name, len(x), f"{mean(x):.3f}", f"{worst(x):.3f}"]
            for name, x, worst in task(args)
            if x
        ]
        options.show(task.__doc__, ["task", "seeds", "mean", "worst"], rows)


if __name__ == "__main__":
    main()
