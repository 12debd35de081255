"""A robot explores, takes the short way, meets a shut door, and finds the other way.

The story moves the world and writes the captions. Every choice is the robot's own.
"""

from animat_desktop.demo.story import StoryRobot
from animat_desktop.maze import Maze, place
from animat_desktop.sim.experimenters.room import Room
from animat_desktop.sim.simulation import Simulation
from animat_robot.body import TICK_S
from animat_robot.settings import Settings

EXPLORE_S = 450.0
OWN_SPEED = 4


def explorer(seed: int) -> StoryRobot:
    maze = Maze.load("sutton")
    maze.shut("A")
    settings = Settings(name="explorer", task="forage", cell_mm=400, goal="none", after_goal="roam")
    return StoryRobot(Simulation(maze, settings, seed), "Finding the way", _story, OWN_SPEED)


async def _story(room: Room) -> None:
    lettered = room.world.maze.lettered()

    def set_off() -> None:
        room.carry()
        room.order("goal", place=place(lettered["G"][0]))

    async def arrival() -> int:
        """Gives the number of moves that it tries on the way."""
        moves = 0
        await room.wait(TICK_S)  # For a goal that has just been ordered.
        while room.latest("goal")["what"] != "reached":
            moves += bool(await room.event("decision", within=TICK_S))
        return moves

    room.say("It has no map and no goal. It explores, and learns where each move leads.", 50)
    await room.reaches("G")
    await room.event("decision", max(0, EXPLORE_S - room.t), reason="probe")  # Nothing is untried.

    set_off()
    room.say("Back on the start, it is given a goal. It plans a route, and the cost falls.", 8)
    moves = await arrival()

    set_off()
    room.shut("B")
    room.open("A")
    room.say(f"That took {moves} moves. Now door B is shut and A is open. It is not told.", 8)
    await room.event("decision", expects=place(lettered["B"][0]))

    room.say("It persists. Each failed try raises the cost towards the break point.", 4)
    await room.event("decision", period="unvalenced")

    room.say("The cost has passed the break point. It rests from its goal, and looks about.", 8)
    await room.event("decision", period="goal-directed")

    room.say("It has found door A. The cost drops, and it takes up its goal again.", 8)
    await arrival()

    set_off()
    room.say("Back on the start, its plan now goes through door A.", 8)
    await arrival()

    room.order("set", name="after_goal", value="home")
    invitation = "Your turn: open its view, shut and open doors, and click a cell as its goal."
    room.say(invitation, OWN_SPEED)
