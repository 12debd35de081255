"""Mazes that change while a learner runs from S to G again and again."""

import random
from dataclasses import dataclass

from animat import ExpectancyAgent
from animat_desktop.lab.grid.world import GridWorld
from animat_desktop.maze import FOUR_MOVES, Maze

KINDS = ("block", "shortcut", "swap", "several", "slippery")


@dataclass(frozen=True)
class Task:
    maze: str
    steps: int
    changes: dict  # step: {cell: whether it becomes a wall}
    slip: float = 0.0

    def optimum(self):
        """The goals of a learner that is told the maze and each change."""
        maze, goals, since = Maze.parse(self.maze), 0.0, 0
        for step, walls in [*sorted(self.changes.items()), (self.steps, {})]:
            goals += (step - since) * (1 - self.slip) / maze.shortest()
            since = step
            rebuild(maze, walls)
        return goals


class Animat:
    """Our agent behind the peers' interface: public calls only, and names that tell nothing."""

    def __init__(self, seed, goal, **keywords):
        self.actions = ["a", "b", "c", "d"]
        self.agent = ExpectancyAgent(self.actions, seed=seed, **keywords)
        self.goal, self.starting = str(goal), True

    def choose(self, state):
        if self.starting:
            self.agent.sense([str(state)])
            self.agent.set_goal(self.goal)
            self.starting = False
        return self.actions.index(self.agent.act())

    def learn(self, state, action, after, reached):
        self.agent.sense([str(after)])
        if reached:
            self.agent.carried()
            self.starting = True


def rebuild(maze, walls):
    for cell, wall in walls.items():
        maze.set_wall(cell, wall)


def goals_reached(task, make_learner, seed, choices=None):
    """Cells and moves are numbered at random. Only our agent is told G's number, as its goal."""
    maze = Maze.parse(task.maze)
    world = GridWorld(maze, seed)
    world.slip = task.slip
    rng = random.Random(f"names {seed}")
    cells = [(row, col) for row in range(maze.rows) for col in range(maze.cols)]
    number = {cell: index for index, cell in enumerate(rng.sample(cells, len(cells)))}
    moves = rng.sample(world.actions, len(world.actions))
    is_ours = getattr(make_learner, "func", make_learner) is Animat
    learner = make_learner(seed, number[maze.goal]) if is_ours else make_learner(seed)
    goals = 0
    for step in range(task.steps):
        rebuild(maze, task.changes.get(step, {}))
        state = number[world.position]
        action = learner.choose(state)
        if choices is not None:
            choices.append(action)
        world.step(moves[action])
        reached = world.position == maze.goal
        learner.learn(state, action, number[world.position], reached)
        if reached:
            goals += 1
            world.carry()
    return goals


def sutton(name, seed):
    """Sutton's blocking task, plain or slippery, or his shortcut task at a time drawn by seed."""
    maze = Maze.load("sutton")
    (left,), (right,) = maze.doors.values()
    if name == "jittered":
        change = random.Random(f"change {seed}").randint(1500, 4500)
        return Task(maze.text().replace("A", ".").replace("B", "#"), 6000, {change: {right: False}})
    text = maze.text().replace("A", "#").replace("B", ".")
    return Task(text, 3000, {1000: {left: False, right: True}}, 0.1 if name == "slippery" else 0)


def enlarged(task, times):
    """The same task with each cell made `times` cells a side, and as many times the steps."""
    rows = [
        "".join(
            symbol * times if symbol in "#." else (symbol if down == 0 else ".").ljust(times, ".")
            for symbol in row
        )
        for row in task.maze.split()
        for down in range(times)
    ]
    block = [(down, right) for down in range(times) for right in range(times)]
    changes = {
        step
        * times
        ** 2: {
            (row * times + down, col * times + right): wall
            for (row, col), wall in walls.items()
            for down, right in block
        }
        for step, walls in task.changes.items()
    }
    return Task("\n".join(rows), task.steps * times**2, changes, task.slip)


def generated(kind, seed, held_out=False):
    """A random maze with changes of one kind. The held-out set has other shapes and timings too."""
    rng = random.Random(f"{kind} {seed} {held_out}")
    sides, walls, periods = (
        ((4, 14), (0.2, 0.45), (8, 45)) if held_out else ((5, 11), (0.25, 0.4), (12, 35))
    )
    while True:
        rows, cols = rng.randint(*sides), rng.randint(*sides)
        maze = Maze.generate(rows, cols, rng.getrandbits(32), rng.uniform(*walls))
        text, size = maze.text(), len(maze.free_cells())
        count = 3 if kind == "several" else 1
        kinds = [kind if kind in KINDS[:3] else rng.choice(KINDS[:3]) for _ in range(count)]
        changes, step = {}, 0
        for each in kinds:
            step += round(size * rng.uniform(*periods))
            changes[step] = _change(maze, each, rng)
        if all(changes.values()):
            slip = rng.uniform(0.05, 0.2) if kind == "slippery" else 0
            return Task(text, step + round(size * rng.uniform(*periods) * 1.5), changes, slip)


def _change(maze, kind, rng):
    """Make, and return, a change of that kind which leaves the floor in one piece; or None."""
    before, ahead, behind = (
        maze.shortest(),
        maze.distances(maze.goals),
        maze.distances([maze.start]),
    )
    route = [cell for cell in ahead if ahead[cell] + behind[cell] == before]
    route = [cell for cell in route if maze.symbol(cell) == "."]
    cells = [(row, col) for row in range(maze.rows) for col in range(maze.cols)]
    walls = [
        (row, col)
        for row, col in cells
        if sum((row + down, col + right) in ahead for down, right in FOUR_MOVES.values()) > 1
        and (row, col) not in ahead
    ]
    for _ in range(30 if route and walls else 0):
        change = {} if kind == "shortcut" else {rng.choice(route): True}
        change |= {} if kind == "block" else {rng.choice(walls): False}
        rebuild(maze, change)
        whole = len(maze.distances(maze.goals)) == len(maze.free_cells())
        if whole and (
            maze.shortest() <= 0.8 * before if kind == "shortcut" else maze.shortest() > before
        ):
            return change
        rebuild(maze, {cell: not wall for cell, wall in change.items()})
    return None
