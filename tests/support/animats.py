"""An ExpectancyAgent in a grid world, driven through its public calls alone."""

from animat import ExpectancyAgent
from animat_desktop.lab.grid.world import GridWorld
from animat_desktop.maze import Maze


class Animat:
    def __init__(self, maze, preset="default", seed=1, world=None, **keywords):
        """`maze` is a Maze or its rows; `world` holds GridWorld's keywords."""
        self.maze = maze if isinstance(maze, Maze) else Maze.parse("\n".join(maze.split()))
        self.world = GridWorld(self.maze, seed, **(world or {}))
        self.agent = ExpectancyAgent(self.world.actions, preset, seed, **keywords)
        self.agent.sense(self.world.signs())

    def step(self):
        self.world.step(self.agent.act())
        decision = self.agent.decision | {"bumped": self.world.bumped}
        return decision | {"satisfied": self.agent.sense(self.world.signs())}

    def wander(self, steps):
        return [self.step() for _ in range(steps)]

    def carry(self, where=None):
        self.world.carry(where)
        self.agent.carried()
        self.agent.sense(self.world.signs())

    def run(self, goal="G", start=None, limit=3000):
        """The decisions of one trial, until the goal is satisfied or cancelled."""
        self.carry(start)
        self.shortest = self.world.shortest(goal)
        self.agent.set_goal(self.world.sign_of(goal))
        decisions = []
        while self.agent.top_goal is not None and len(decisions) < limit:
            decisions.append(self.step())
        return decisions

    def efficiency(self, trials, start=None, limit=3000):
        """Steps taken over the fewest possible."""
        runs = [(len(self.run(start=start, limit=limit)), self.shortest) for _ in range(trials)]
        return sum(steps for steps, _ in runs) / sum(fewest for _, fewest in runs)


def link(agent, context, action, outcome, delay=1):
    """One of the agent's links, or None."""
    wanted = {"context": context, "action": action, "outcome": outcome, "delay": delay}
    return next((each for each in agent.links() if wanted.items() <= each.items()), None)
