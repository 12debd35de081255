"""A robot learns that a tag announces an obstacle, then unlearns it.

The script shows the tag and holds the obstacle. Every response is the robot's own.
"""

from animat.mind import THRESHOLD
from animat_desktop.demo.story import StoryRobot
from animat_desktop.sim.live import LiveRobot
from animat_desktop.sim.person import Script, open_floor
from animat_desktop.sim.simulation import Simulation
from animat_robot.settings import Settings

SPEED, OWN_SPEED = 2.2, 1


def pavlov(seed: int) -> StoryRobot:
    settings = Settings(name="pavlov", task="condition", speed_mm_s=90)
    simulation = Simulation(open_floor(), settings, seed)
    return StoryRobot(simulation, "Learning a warning", _story, OWN_SPEED)


def _story(robot: LiveRobot) -> Script[None]:
    person = robot.presenter

    def expects() -> bool:
        return (robot.simulation.telemetry()["p_reward"] or 0.0) > THRESHOLD

    def until_it_expects(wanted: bool, obstacle: bool) -> Script[int]:
        trials = 0
        while expects() != wanted:
            yield from person.pairing("A", obstacle)
            trials += 1
        return trials

    robot.tell("Tag A is shown, and 3 s later an obstacle comes. Each pairing teaches.", SPEED)
    trials = yield from until_it_expects(True, obstacle=True)

    robot.tell(f"After {trials} pairings the tag alone turns its light red: it expects it.", SPEED)
    for _ in range(3):
        yield from person.pairing("A", obstacle=True)

    robot.tell("Now the tag is shown and no obstacle comes. It waits in vain.", SPEED)
    trials = yield from until_it_expects(False, obstacle=False)

    robot.tell(f"After {trials} false alarms it ignores the tag. This is extinction.", SPEED)
    for _ in range(3):
        yield from person.pairing("A", obstacle=False)

    invitation = "It has unlearned it. Your turn: open its view, show a tag, hold an obstacle."
    robot.tell(invitation, OWN_SPEED)
