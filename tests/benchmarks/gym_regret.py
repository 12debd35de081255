"""Regret on Gymnasium's and MiniGrid's tasks, beside tabular Q-learning and R-max.

An episode scores 0 if it is lost, and 1 - 0.9 x steps / limit if it is won, as in MiniGrid. Regret
is the best policy's score less the learner's, summed over the episodes. Every learner gets the same
signal: its state, and whether it has won. Each peer is tuned to each task on seeds 1 to 3. Our
agent has its one set of parameters.
"""

import random
from collections import defaultdict, deque
from itertools import islice, product
from statistics import mean
from typing import ClassVar

from mazework import options
from mazework.episodes import Gym, episodes

from animat import ExpectancyAgent

TASKS = {  # The name, its options, and the episodes.
    "CliffWalking": ("CliffWalking-v1", {"max_episode_steps": 200}, 100),
    "FrozenLake 8x8": ("FrozenLake8x8-v1", {"is_slippery": False}, 200),
    "FrozenLake 4x4, slippery": ("FrozenLake-v1", {}, 500),
    "Taxi": ("Taxi-v4", {}, 500),
    "MiniGrid Empty-8x8": ("MiniGrid-Empty-8x8-v0", {}, 60),
    "MiniGrid LavaGapS7": ("MiniGrid-LavaGapS7-v0", {}, 60),
    "MiniGrid DoorKey-6x6": ("MiniGrid-DoorKey-6x6-v0", {}, 100),
}


class QLearning:
    GRID: ClassVar = {
        "alpha": (0.1, 0.5, 1.0),
        "epsilon": (0, 0.05),
        "initial": (0.0, 1.0),
        "gamma": (0.95, 0.99),
    }

    def __init__(self, actions, seed, alpha, epsilon, initial, gamma):
        self.rng, self.actions = random.Random(seed), range(len(actions))
        self.alpha, self.epsilon, self.gamma = alpha, epsilon, gamma
        self.q = defaultdict(lambda: [initial] * len(actions))

    def choose(self, state):
        best, explore = max(self.q[state]), self.rng.random() < self.epsilon
        return self.rng.choice([a for a in self.actions if explore or self.q[state][a] == best])

    def learn(self, state, action, after, won, ended):
        target = float(won) if ended else self.gamma * max(self.q[after])
        self.q[state][action] += self.alpha * (target - self.q[state][action])


class RMax(QLearning):
    """Brafman and Tennenholtz (2002): an action tried fewer than `known` times is taken to win.

    Its counts go on growing after that, which does better than the published rule.
    """

    GRID: ClassVar = {"known": (1, 3, 8), "gamma": (0.95, 0.99)}

    def __init__(self, actions, seed, known, gamma):
        super().__init__(actions, seed, 1.0, 0, 1.0, gamma)
        self.known, self.counts, self.leads_to = known, defaultdict(dict), defaultdict(dict)

    def learn(self, state, action, after, won, ended):
        counts, end = self.counts[state, action], won if ended else after
        counts[end] = counts.get(end, 0) + 1
        self.leads_to[end][state, action] = True
        tries = sum(counts.values())
        if tries == self.known or (len(counts) > 1 and tries > self.known and not tries % 4):
            self.solve((state, action))

    def solve(self, changed):
        waiting, queued = deque([changed]), {changed}
        while waiting:
            state, action = pair = waiting.popleft()
            queued.remove(pair)
            counts, values = self.counts[pair], self.q[state]
            tries, before = sum(counts.values()), max(values)
            if tries < self.known:
                continue
            value = sum(
                n * (end if isinstance(end, bool) else self.gamma * max(self.q[end]))
                for end, n in counts.items()
                if end != state
            )
            value /= tries - self.gamma * counts.get(state, 0)
            if abs(value - values[action]) > 1e-4:
                values[action] = value
                if max(values) != before:
                    waiting.extend(each for each in self.leads_to[state] if each not in queued)
                    queued.update(self.leads_to[state])


def peer_episodes(peer, world):
    while True:
        [state], steps, over = world.reset(), 0, False
        while not over:
            action = peer.choose(state)
            [after], won, over = world.step(action)
            steps += 1
            peer.learn(state, action, after, won, won or (over and steps < world.limit))
            state = after
        yield won, steps


def best_score(world):
    """The mean score of the best policy, from the task's own model or by a search of its states."""
    env, limit = world.env.unwrapped, world.limit
    if world.minigrid:
        seen, paths = set(), deque([[]])
        while True:
            path = paths.popleft()
            for action in world.actions:
                world.reset()
                signs, won, over = [world.step(each) for each in [*path, action]][-1]
                if won:
                    return 1 - 0.9 * (len(path) + 1) / limit
                if not over and signs[0] not in seen:
                    seen.add(signs[0])
                    paths.append([*path, action])
    scores = dict.fromkeys(env.P, 0.0)
    for step in range(limit, 0, -1):
        win = 1 - 0.9 * step / limit
        scores = {
            state: max(
                sum(p * (win * (r != 0) if ended else scores[to]) for p, to, r, ended in outcomes)
                for outcomes in env.P[state].values()
            )
            for state in env.P
        }
    return sum(chance * scores[state] for state, chance in enumerate(env.initial_state_distrib))


def measure(task, args):
    name, settings, count = TASKS[task]
    best = {}

    def regret(seed, life, joined=True):
        world = Gym(name, seed, joined, **settings)
        key = world.minigrid and seed
        if key not in best:
            best[key] = best_score(Gym(name, seed, **settings))
        results = islice(life(world, seed), count)
        return sum(best[key] - won * (1 - 0.9 * steps / world.limit) for won, steps in results)

    def ours(world, seed):
        return episodes(ExpectancyAgent(world.actions, seed=seed, **args.keywords), world)

    peers, notes = [], []
    for kind in () if args.no_peers else (QLearning, RMax):
        lives = {
            values: lambda w, seed, kind=kind, v=values: peer_episodes(kind(w.actions, seed, *v), w)
            for values in product(*kind.GRID.values())
        }
        tuned = min(lives, key=lambda values: mean(regret(s, lives[values]) for s in (1, 2, 3)))
        peers.append([regret(seed, lives[tuned]) for seed in args.seeds])
        notes.append(f"{task}, {kind.__name__}: {dict(zip(kind.GRID, tuned, strict=True))}")
    forms = (True, False) if name.startswith(("Taxi", "MiniGrid")) else (True,)
    found = [[regret(seed, ours, joined) for seed in args.seeds] for joined in forms]
    lowest = min(map(mean, peers), default=1)
    cells = [options.mean_and_error(x) + f", {mean(x) / lowest:.2f}" * bool(peers) for x in found]
    for note in notes:
        print(note, flush=True)
    return [task, *map(options.mean_and_error, peers), *cells, ""][: 3 + len(peers)]


def main():
    parser = options.parser(__doc__, seeds=10)
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--only", nargs="+", choices=TASKS, default=list(TASKS))
    args = options.parse(parser)
    peers = [] if args.no_peers else ["Q-learning", "R-max"]
    header = ["task", *peers, "animat, one sign", "animat, features"]
    caption = "Regret: mean (standard error), and ours over the best peer's"
    options.show(caption, header, [measure(task, args) for task in args.only])


if __name__ == "__main__":
    main()
