"""The robot turns away from an announced obstacle, yet finds out when it is really gone."""

from animat_desktop.lab.report.results import Experiment, Result
from animat_desktop.lab.rover.setups import curve, figure, share
from animat_desktop.maze import open_floor
from animat_desktop.sim.experimenters import presenter
from animat_desktop.sim.experimenters.experimenter import conduct
from animat_desktop.sim.experimenters.room import Room
from animat_desktop.sim.simulation import Simulation
from animat_robot.settings import Settings

LEARNING, THERE, GONE, LAST = 3, 33, 25, 10


async def main(room: Room) -> list[bool]:
    """Whether it turned away on each trial. The obstacle is met only by a robot that does not."""
    turned = []
    for trial in range(THERE + GONE):
        await presenter.trial(room, {"cues": [["A", 0.0]], "outcome_at": None})
        turned.append(bool(await room.event("mode", within=3, mode="avoiding")))
        if trial < THERE and not turned[-1]:
            room.obstacle()
        await room.wait(4.0)
    return turned


def run(seed: int) -> list[list[bool]]:
    """With the join, then with it cut."""
    groups = []
    for joined in (True, False):
        simulation = Simulation(open_floor(15), Settings(response="avoid"), seed)
        simulation.controller.mind.joined = joined
        groups.append(conduct(simulation, main))
    return groups


def analyse(runs: list[list[list[bool]]]) -> Result:
    def both(start: int, end: int | None) -> tuple[list[list[bool]], list[list[bool]]]:
        return [pair[0][start:end] for pair in runs], [pair[1][start:end] for pair in runs]

    findings = [
        share("It turns away from the announced obstacle", *both(LEARNING, THERE), 85, 100),
        share("Never meeting it does not undo that", *both(THERE - LAST, THERE), 85, 100),
        share("Once the obstacle is gone, it finds out", *both(-LAST, None), 0, 10),
    ]
    joined, cut = both(0, None)
    caption = "Turning away. The dips are the trials on which the robot goes to look."
    curves = [curve("joined", joined), curve("join cut", cut, True)]
    gone = THERE, "the obstacle is gone"
    return Result(findings, [figure("avoidance", caption, "turn away", curves, gone)])


EXPERIMENT = Experiment(
    "avoidance",
    "Avoidance",
    "A tag announces an obstacle, which the simulated robot never meets if it turns away. One time "
    "in ten it goes to look. In the control group an avoided obstacle counts as one that failed "
    "to come, as it does in Salotti's model alone.",
    run,
    analyse,
    seeds=8,
)
