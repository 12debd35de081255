"""A robot explores, takes the short way, meets a shut door, and finds the other way.

The script moves the world and writes the captions. Every choice is the robot's own.
"""

from animat_desktop.demo.story import StoryRobot
from animat_desktop.maze import Maze, place
from animat_desktop.sim.live import LiveRobot
from animat_desktop.sim.person import Script
from animat_desktop.sim.simulation import Simulation
from animat_robot.settings import Settings

EXPLORE_S = 450.0
OWN_SPEED = 4


def explorer(seed: int) -> StoryRobot:
    maze = Maze.load("sutton")
    maze.shut("A")
    settings = Settings(name="explorer", task="forage", cell_mm=400, goal="none", after_goal="roam")
    return StoryRobot(Simulation(maze, settings, seed), "Finding the way", _story, OWN_SPEED)


def _story(robot: LiveRobot) -> Script[None]:
    person, simulation = robot.presenter, robot.simulation
    world, maze = simulation.world, simulation.world.maze
    assert maze.goal is not None
    goal = place(maze.goal)

    def set_off() -> None:
        world.carry()
        simulation.order("carried")
        simulation.order("goal", place=goal)

    def arrival() -> Script[int]:
        """Gives the number of moves tried since the goal was set."""
        yield from person.event("goal", what="reached")
        moves = 0
        for event in reversed(simulation.events):
            if event["kind"] == "goal" and event["what"] == "set":
                break
            moves += event["kind"] == "decision"
        return moves

    robot.tell("It has no map and no goal. It explores, and learns where each move leads.", 50)
    while world.cell != maze.goal:
        yield
    yield from person.event("decision", EXPLORE_S - world.t, reason="probe")  # Nothing is untried.

    set_off()
    robot.tell("Back on the start, it is given a goal. It plans a route, and the cost falls.", 8)
    moves = yield from arrival()

    set_off()
    maze.shut("B")
    maze.open("A")
    robot.tell(f"That took {moves} moves. Now door B is shut and A is open. It is not told.", 8)
    row, col = maze.doors["B"][0]
    yield from person.event("decision", expects=place((row, col)))

    robot.tell("It persists. Each failed try raises the cost towards the break point.", 4)
    yield from person.event("decision", period="unvalenced")

    robot.tell("The cost has passed the break point. It rests from its goal, and looks about.", 8)
    yield from person.event("decision", period="goal-directed")

    robot.tell("It has found door A. The cost drops, and it takes up its goal again.", 8)
    yield from arrival()

    set_off()
    robot.tell("Back on the start, its plan now goes through door A.", 8)
    yield from arrival()

    simulation.order("set", name="after_goal", value="home")
    invitation = "Your turn: open its view, shut and open doors, and click a cell as its goal."
    robot.tell(invitation, OWN_SPEED)
