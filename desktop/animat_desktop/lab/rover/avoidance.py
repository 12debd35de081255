"""The robot turns away from an announced obstacle, yet finds out when it is really gone."""

from animat_desktop.lab.experiment import Experiment
from animat_desktop.lab.report.contents import Chapter
from animat_desktop.lab.rover.joined import Groups, Run, curves, figure, share, with_control
from animat_desktop.maze import open_floor
from animat_desktop.sim.experimenters import presenter
from animat_desktop.sim.experimenters.experimenter import conduct
from animat_desktop.sim.experimenters.room import Room
from animat_desktop.sim.simulation import Simulation
from animat_robot.settings import Settings

LEARNING, THERE, GONE, LAST = 3, 33, 25, 10


async def main(room: Room) -> Run:
    """Whether it turned away on each trial. The obstacle is met only by a robot that does not."""
    turned = []
    for trial in range(THERE + GONE):
        await presenter.trial(room, {"cues": [["A", 0.0]], "outcome_at": None})
        turned.append(bool(await room.event("mode", within=3, mode="avoiding")))
        if trial < THERE and not turned[-1]:
            room.obstacle()
        await room.wait(4.0)
    return {"turned": turned}


def run(joined: bool, seed: int) -> Run:
    simulation = Simulation(open_floor(15), Settings(response="avoid"), seed)
    simulation.controller.mind.joined = joined
    return conduct(simulation, main)


def analyse(groups: Groups) -> Chapter:
    there, late, gone = slice(LEARNING, THERE), slice(THERE - LAST, THERE), slice(-LAST, None)
    findings = [
        share("It turns away from the announced obstacle", groups, "turned", there, 85, 100),
        share("Never meeting it does not undo that", groups, "turned", late, 85, 100),
        share("Once the obstacle is gone, it finds out", groups, "turned", gone, 0, 10),
    ]
    caption = "Turning away. The dips are the trials on which the robot goes to look."
    lines, mark = curves(groups, "turned", "joined", "join cut"), (THERE, "the obstacle is gone")
    return Chapter(findings, [figure("avoidance", caption, "turn away", lines, mark)])


EXPERIMENT = Experiment(
    "avoidance",
    "Avoidance",
    "A tag announces an obstacle, which the simulated robot never meets if it turns away. One time "
    "in ten it goes to look. In the control group an avoided obstacle counts as one that failed "
    "to come, as it does in Salotti's model alone.",
    with_control(run),
    analyse,
    seeds=8,
)
