"""Tricks taught by a trainer who is late, and wrong one time in ten."""

from animat_desktop.lab.report.results import Experiment, Result
from animat_desktop.lab.rover.setups import curve, figure, share
from animat_desktop.maze import open_floor
from animat_desktop.sim.experimenters.experimenter import conduct
from animat_desktop.sim.experimenters.room import Room
from animat_desktop.sim.experimenters.trainer import LESSON, charge, teach
from animat_desktop.sim.simulation import Simulation
from animat_robot.settings import Settings

TRAINING, TESTS = 40, 15
ONE_COMMAND, LAST = 20, 5

Run = dict[str, list[bool]]


async def main(room: Room, paired: bool) -> Run:
    """The control group's rewards and clicks are of no use to it: its `paired` is False."""
    token = "" if paired else "nothing"
    run = {"taught": await teach(room, LESSON, TRAINING + TESTS, token)}
    run["retrained"] = await teach(room, {"A": "beep"}, ONE_COMMAND, token)
    if paired:
        await charge(room, "clicker", 4)
    run["clicked"] = await teach(room, {"D": "come"}, ONE_COMMAND, "clicker")
    return run


def run(seed: int) -> list[Run]:
    return [
        conduct(Simulation(open_floor(), Settings(task="train"), seed), main, paired)
        for paired in (True, False)
    ]


def analyse(runs: list[list[Run]]) -> Result:
    def both(phase: str, start: int) -> tuple[list[list[bool]], list[list[bool]]]:
        return [pair[0][phase][start:] for pair in runs], [pair[1][phase][start:] for pair in runs]

    findings = [
        share(
            f"It obeys three commands after {TRAINING} showings", *both("taught", -TESTS), 90, 100
        ),
        share("A command can be retrained", *both("retrained", -LAST), 80, 100),
        share("A clicker stands in for the reward", *both("clicked", -LAST), 80, 100),
    ]
    taught, control = both("taught", 0)
    caption = "Three commands, shown in turn, over five tricks."
    curves = [curve("rewarded", taught), curve("control", control, True)]
    test = TRAINING, "the test begins"
    return Result(findings, [figure("tricks", caption, "obey", curves, test)])


EXPERIMENT = Experiment(
    "tricks",
    "Tricks",
    "A simulated trainer rewards the wanted trick up to 2 s late, and errs one time in ten. Then "
    "one command is given another trick, and a new one is taught with a clicker alone. The control "
    "group's trainer shows tags that were never paired with food.",
    run,
    analyse,
    seeds=8,
)
