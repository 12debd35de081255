"""Worlds that run in episodes, and our agent's life in one.

A world has `actions`, `reset() -> signs` and `step(action) -> (signs, won, over)`. A win shows
the sign "goal".
"""

import random
from itertools import pairwise

from animat_desktop.lab.grid.world import GridWorld
from animat_desktop.maze import Maze

GOAL = "goal"


def episodes(agent, world):
    """Yields (won, steps) for each episode, for ever."""
    while True:
        agent.carried()
        agent.sense(world.reset())
        steps, won, over = 0, False, False
        while not over:
            if agent.top_goal is None:
                agent.set_goal(GOAL)
            signs, won, over = world.step(agent.act())
            agent.sense(signs)
            steps += 1
        yield won, steps


def goals_in(agent, world, steps):
    world.limit, goals = steps, 0
    life = episodes(agent, world)
    while world.limit > 0:
        won, taken = next(life)
        world.limit -= taken
        goals += won
    return goals


class RandomWalk:
    top_goal = GOAL

    def __init__(self, actions, seed):
        self.actions, self.rng = actions, random.Random(seed)

    def act(self):
        return self.rng.choice(self.actions)

    def sense(self, signs=None):
        pass

    carried = sense


class Grid:
    """A maze, from S or from anywhere."""

    limit = 200

    def __init__(self, maze, seed, **keywords):
        self.world = GridWorld(maze, seed, **keywords)
        self.actions = self.world.actions

    def reset(self):
        self.world.carry()
        self.steps = 0
        return self.world.signs()

    def step(self, action):
        self.world.step(action)
        self.steps += 1
        won = self.world.position in self.world.maze.goals
        return [GOAL] if won else self.world.signs(), won, won or self.steps >= self.limit


class Noisy:
    """Another world, with `count` signs that mean nothing."""

    KINDS = ("half", "flicker", "rare", "colour", "drifting", "trial", "stamp")

    def __init__(self, world, kind, count, seed):
        self.world, self.kind, self.actions = world, kind, world.actions
        self.rng, self.names = random.Random(f"noise {seed}"), [f"n{i}" for i in range(count)]
        self.shown = set()

    limit = property(lambda self: self.world.limit, lambda self, n: setattr(self.world, "limit", n))

    def noise(self):
        rng, names = self.rng, self.names
        if self.kind == "half":
            return rng.sample(names, len(names) // 2)
        if self.kind in ("flicker", "rare"):
            return [n for n in names if rng.random() < (0.3 if self.kind == "flicker" else 0.05)]
        if self.kind == "colour":
            return [rng.choice(names)]
        if self.kind == "stamp":
            return [str(rng.random())]
        if self.kind == "drifting":
            self.shown ^= {name for name in names if rng.random() < 0.05}
        return sorted(self.shown)

    def reset(self):
        if self.kind == "trial":
            self.shown = {name for name in self.names if self.rng.random() < 0.5}
        return self.world.reset() + self.noise()

    def step(self, action):
        signs, won, over = self.world.step(action)
        return signs + self.noise(), won, over


class Gym:
    """One of Gymnasium's or MiniGrid's tasks, as features or as one joined sign.

    With `brief`, MiniGrid shows a key only while it is held, and a door only while it is open.
    """

    def __init__(self, name, seed, joined=True, brief=False, **options):
        import gymnasium

        self.minigrid = name.startswith("MiniGrid") and __import__("minigrid")
        self.env = gymnasium.make(name, **options)
        if self.minigrid:  # The view that it would draw at each step is slow, and not used.
            self.env = self.env.unwrapped
            self.env.gen_obs = dict
        self.env.reset(seed=seed)
        self.limit = self.env.max_steps if self.minigrid else self.env.spec.max_episode_steps
        self.name, self.seed, self.joined, self.brief = name, seed, joined, brief
        self.actions = [str(number) for number in range(self.env.action_space.n)]

    def signs(self, state):
        env = self.env.unwrapped
        if self.minigrid:
            signs = ["at {} {}".format(*env.agent_pos), f"facing {env.agent_dir}"]
            for index, thing in enumerate(env.grid.grid):
                shown = thing is not None and thing.type in ("key", "door")
                if shown and (not self.brief or getattr(thing, "is_open", False)):
                    signs.append(f"{thing.type} {index} {thing.encode()[2]}")
            signs += ["holding"] * (env.carrying is not None)
        elif self.name.startswith("Taxi"):
            row, col, passenger, destination = env.decode(state)
            signs = [f"at {row} {col}", f"passenger {passenger}", f"destination {destination}"]
        else:
            signs = [str(state)]
        return [", ".join(signs)] if self.joined else signs

    def reset(self):
        """MiniGrid keeps one layout for each seed."""
        return self.signs(self.env.reset(seed=self.seed if self.minigrid else None)[0])

    def step(self, action):
        state, reward, ended, out_of_time, _ = self.env.step(int(action))
        won = ended and reward != 0
        return [GOAL] if won else self.signs(state), won, ended or out_of_time


def best_wins(env, limit):
    """The share of FrozenLake episodes that the best policy wins within the time limit."""
    table = env.unwrapped.P
    wins = dict.fromkeys(table, 0.0)
    for _ in range(limit):
        wins = {
            state: max(
                sum(p * (reward if ended else wins[to]) for p, to, reward, ended in outcomes)
                for outcomes in table[state].values()
            )
            for state in table
        }
    return wins[0]


def rooms(seed):
    """A maze with no S, of one or two open rooms with a few pillars."""
    rng = random.Random(f"rooms {seed}")
    while True:
        rows, cols = rng.randint(5, 9), rng.randint(6, 11)
        grid = [["."] * cols for _ in range(rows)]
        if rng.random() < 0.6:
            wall, door = rng.randint(2, cols - 3), rng.randrange(rows)
            for row in range(rows):
                grid[row][wall] = "." if row == door else "#"
        for symbol in "#" * rng.randint(0, 3) + "G":
            grid[rng.randrange(rows)][rng.randrange(cols)] = symbol
        maze = Maze.parse("\n".join(map("".join, grid)))
        if len(maze.distances(maze.goals)) == len(maze.free_cells()):
            return maze


class Graph:
    """A random graph of states. The seed also draws how much chance there is, and what is shown."""

    def __init__(self, seed):
        self.rng = rng = random.Random(f"graph {seed}")
        size, self.actions = rng.randint(6, 30), list("abcde"[: rng.randint(2, 5)])
        self.chance = rng.choice([0, 0, 0.1, 0.3, 0.6])
        self.shown_as = rng.choice(["name", "name", "digits", "bits", "alike"])
        self.traps = set(rng.sample(range(1, size - 1), rng.choice([0, 0, size // 6])))
        self.goal, path = size - 1, [state for state in range(size) if state not in self.traps]

        def near(state):
            return min(max(state + rng.randint(-3, 3), 0), size - 1)

        self.ends = {(s, a): (near(s), near(s)) for s in range(size) for a in self.actions}
        for state, following in pairwise(path):  # There is always a way.
            self.ends[state, rng.choice(self.actions)] = following, near(state)
        self.looks = [rng.randrange(size) if rng.random() < 0.2 else s for s in range(size)]

    def signs(self):
        state = self.state
        if self.shown_as == "digits":
            return [f"x{state % 4}", f"y{state // 4}"]
        if self.shown_as == "bits":
            return ["on"] + [f"bit {bit}" for bit in range(5) if state >> bit & 1]
        return [str(self.looks[state] if self.shown_as == "alike" else state)]

    def reset(self):
        self.state = self.steps = 0
        return self.signs()

    def step(self, action):
        self.state = self.ends[self.state, action][self.rng.random() < self.chance]
        self.steps += 1
        won = self.state == self.goal
        over = won or self.state in self.traps or self.steps >= self.limit
        return [GOAL] if won else self.signs(), won, over


def generated(seed):
    """A random graph, half the time with irrelevant signs."""
    rng = random.Random(f"generated {seed}")
    if rng.random() < 0.5:
        return Graph(seed)
    return Noisy(Graph(seed), rng.choice(Noisy.KINDS[:-1]), rng.choice([2, 4, 8, 16]), seed)
