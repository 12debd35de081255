"""A robot learns that a tag announces an obstacle, then unlearns it.

The story shows the tag and holds the obstacle. Every response is the robot's own.
"""

from animat.mind import THRESHOLD
from animat_desktop.demo.story import StoryRobot
from animat_desktop.maze import open_floor
from animat_desktop.sim.experimenters.presenter import pairing
from animat_desktop.sim.experimenters.room import Room
from animat_desktop.sim.simulation import Simulation
from animat_robot.settings import Settings

SPEED, OWN_SPEED = 2.2, 1


def pavlov(seed: int) -> StoryRobot:
    settings = Settings(name="pavlov", task="condition", speed_mm_s=90)
    simulation = Simulation(open_floor(), settings, seed)
    return StoryRobot(simulation, "Learning a warning", _story, OWN_SPEED)


async def _story(room: Room) -> None:
    async def until_it_expects(wanted: bool, obstacle: bool) -> int:
        trials = 0
        while ((room.telemetry["p_reward"] or 0.0) > THRESHOLD) != wanted:
            await pairing(room, "A", obstacle)
            trials += 1
        return trials

    room.say("Tag A is shown, and 3 s later an obstacle comes. Each pairing teaches.", SPEED)
    trials = await until_it_expects(True, obstacle=True)

    room.say(f"After {trials} pairings the tag alone turns its light red: it expects it.", SPEED)
    for _ in range(3):
        await pairing(room, "A", obstacle=True)

    room.say("Now the tag is shown and no obstacle comes. It waits in vain.", SPEED)
    trials = await until_it_expects(False, obstacle=False)

    room.say(f"After {trials} false alarms it ignores the tag. This is extinction.", SPEED)
    for _ in range(3):
        await pairing(room, "A", obstacle=False)

    invitation = "It has unlearned it. Your turn: open its view, show a tag, hold an obstacle."
    room.say(invitation, OWN_SPEED)
