"""The bundle on the virtual brick."""

from contextlib import contextmanager

from animat_desktop.maze import Maze
from animat_desktop.virtual_brick.simulation import BrickSimulation
from animat_robot.settings import Settings
from support.programs import need

ROOM = ".....\n.....\n..S..\n.....\n.....\n"


@contextmanager
def on_brick(maze=ROOM, kit=None, hardware=None, **settings):
    """A running BrickSimulation."""
    need("python3.5")
    with BrickSimulation(
        Maze.parse(maze), Settings(**settings), 1, kit=kit, hardware=hardware
    ) as sim:
        yield sim


def pair(sim, tag="tag:04A1B2C3"):
    """Show a tag and then an obstacle, and wait until the robot is at ease again."""
    sim.run(sim.world.show(tag, in_beam=False) - sim.world.t + 1.5)
    sim.world.obstacle(120, 1.5)
    sim.run(8)


def login(sim, *argv):
    """Run main.py to its end as from a shell. Gives its exit code and all that it printed."""
    output = sim.home / "output"
    process = sim.brick.start(sim.home, *argv, output=output)
    assert sim.brick.run(120, until=lambda: not sim.brick.running)
    return process.returncode, output.read_text()
