"""The demo: two simulated robots, each of which acts out a story until the viewer takes over.

A story moves the world and writes the captions. Every choice is the robot's own.
"""

from collections.abc import Callable, Coroutine
from typing import Any

from animat.mind import THRESHOLD
from animat_desktop.maze import Maze, open_floor, place
from animat_desktop.sim.experimenters.experimenter import Experimenter
from animat_desktop.sim.experimenters.presenter import pairing
from animat_desktop.sim.experimenters.room import Room
from animat_desktop.sim.live import LiveRobot
from animat_desktop.sim.simulation import Simulation
from animat_robot.body import TICK_S
from animat_robot.settings import Settings

TAKEN_OVER = "You are in charge now, and it goes on learning."
_ASTRAY_SPEED = 25
_WATCHING = ("start", "pause", "stop", "sim.speed")  # Orders that leave a story true.
EXPLORE_S = 450.0
MAZE_OWN_SPEED = 4
TAG_SPEED, TAG_OWN_SPEED = 2.2, 1


class StoryRobot(LiveRobot):
    """`own_speed` is the speed at which the viewer is given it."""

    def __init__(
        self,
        simulation: Simulation,
        title: str,
        story: Callable[[Room], Coroutine[None, None, None]],
        own_speed: float,
    ) -> None:
        super().__init__(simulation, title)
        self._story, self._own_speed = Experimenter(simulation, story), own_speed

    def begin_story(self) -> None:
        self.simulation.experimenter = self._story

    @property
    def speed_now(self) -> float:
        """A search for its place is no part of the story, so it is passed over quickly."""
        scene = self.simulation
        telling = scene.experimenter is self._story and not self._story.ended
        astray = telling and scene.telemetry().get("place", "") is None
        return self._chosen_speed or (_ASTRAY_SPEED if astray else scene.speed)

    def _obeyed(self, order: dict[str, Any]) -> None:
        super()._obeyed(order)
        if order["do"] not in _WATCHING:
            self._story.ended = True
            self._story.room.say(TAKEN_OVER, self._own_speed)


def explorer(seed: int) -> StoryRobot:
    """It explores, takes the short way, meets a shut door, and finds the other way."""
    maze = Maze.load("sutton")
    maze.shut("A")
    settings = Settings(name="explorer", task="forage", cell_mm=400, goal="none", after_goal="roam")
    return StoryRobot(
        Simulation(maze, settings, seed), "Finding the way", _maze_story, MAZE_OWN_SPEED
    )


async def _maze_story(room: Room) -> None:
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
    room.say(invitation, MAZE_OWN_SPEED)


def pavlov(seed: int) -> StoryRobot:
    """It learns that a tag announces an obstacle, then unlearns it."""
    settings = Settings(name="pavlov", task="condition", speed_mm_s=90)
    simulation = Simulation(open_floor(), settings, seed)
    return StoryRobot(simulation, "Learning a warning", _tag_story, TAG_OWN_SPEED)


async def _tag_story(room: Room) -> None:
    async def until_it_expects(wanted: bool, obstacle: bool) -> int:
        trials = 0
        while ((room.telemetry["p_reward"] or 0.0) > THRESHOLD) != wanted:
            await pairing(room, "A", obstacle)
            trials += 1
        return trials

    room.say("Tag A is shown, and 3 s later an obstacle comes. Each pairing teaches.", TAG_SPEED)
    trials = await until_it_expects(True, obstacle=True)

    room.say(f"After {trials} pairings the tag alone turns its light red: it expects it.")
    for _ in range(3):
        await pairing(room, "A", obstacle=True)

    room.say("Now the tag is shown and no obstacle comes. It waits in vain.")
    trials = await until_it_expects(False, obstacle=False)

    room.say(f"After {trials} false alarms it ignores the tag. This is extinction.")
    for _ in range(3):
        await pairing(room, "A", obstacle=False)

    invitation = "It has unlearned it. Your turn: open its view, show a tag, hold an obstacle."
    room.say(invitation, TAG_OWN_SPEED)
