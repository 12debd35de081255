"""Tricks taught by a trainer who is late, and wrong one time in ten."""

from animat_desktop.lab.experiment import Experiment
from animat_desktop.lab.report.contents import Chapter
from animat_desktop.lab.rover.joined import Groups, Run, curves, figure, share, with_control
from animat_desktop.maze import open_floor
from animat_desktop.sim.experimenters.experimenter import conduct
from animat_desktop.sim.experimenters.room import Room
from animat_desktop.sim.experimenters.trainer import LESSON, charge, teach
from animat_desktop.sim.simulation import Simulation
from animat_robot.settings import Settings

TRAINING, TESTS = 40, 15
ONE_COMMAND, LAST = 20, 5


async def main(room: Room, paired: bool) -> Run:
    """The control group's rewards and clicks are of no use to it: its `paired` is False."""
    token = "" if paired else "nothing"
    run = {"taught": await teach(room, LESSON, TRAINING + TESTS, token)}
    run["retrained"] = await teach(room, {"A": "beep"}, ONE_COMMAND, token)
    if paired:
        await charge(room, "clicker", 4)
    run["clicked"] = await teach(room, {"D": "come"}, ONE_COMMAND, "clicker")
    return run


def run(paired: bool, seed: int) -> Run:
    return conduct(Simulation(open_floor(), Settings(task="train"), seed), main, paired)


def analyse(groups: Groups) -> Chapter:
    tests, last = slice(-TESTS, None), slice(-LAST, None)
    obeys = f"It obeys three commands after {TRAINING} showings"
    findings = [
        share(obeys, groups, "taught", tests, 90, 100),
        share("A command can be retrained", groups, "retrained", last, 80, 100),
        share("A clicker stands in for the reward", groups, "clicked", last, 80, 100),
    ]
    caption = "Three commands, shown in turn, over five tricks."
    lines, mark = curves(groups, "taught", "rewarded", "control"), (TRAINING, "the test begins")
    return Chapter(findings, [figure("tricks", caption, "obey", lines, mark)])


EXPERIMENT = Experiment(
    "tricks",
    "Tricks",
    "A simulated trainer rewards the wanted trick up to 2 s late, and errs one time in ten. Then "
    "one command is given another trick, and a new one is taught with a clicker alone. The control "
    "group's trainer shows tags that were never paired with food.",
    with_control(run),
    analyse,
    seeds=8,
)
