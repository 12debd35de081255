"""Tricks taught by a trainer who is late, and wrong one time in ten."""

from animat_desktop.lab.report.results import Experiment, Result
from animat_desktop.lab.rover.setups import curve, figure, share
from animat_desktop.sim.person import Script, open_floor
from animat_desktop.sim.simulation import Simulation
from animat_desktop.sim.trainer import LESSON, Trainer
from animat_robot.settings import Settings

TRAINING, TESTS = 40, 15
ONE_COMMAND, LAST = 20, 5

Run = dict[str, list[bool]]


def _script(trainer: Trainer, paired: bool) -> Script[Run]:
    """The control group's rewards and clicks are of no use to it: its `paired` is False."""
    reward = "treat" if paired else "nothing"
    run = {"taught": (yield from trainer.teach(LESSON, TRAINING + TESTS, reward))}
    run["retrained"] = yield from trainer.teach({"A": "beep"}, ONE_COMMAND, reward)
    if paired:
        yield from trainer.charge("clicker", 4)
    run["clicked"] = yield from trainer.teach({"D": "come"}, ONE_COMMAND, "clicker")
    return run


def run(seed: int) -> list[Run]:
    trainers = [
        Trainer(Simulation(open_floor(), Settings(task="train"), seed), seed) for _ in range(2)
    ]
    return [
        each.act(_script(each, paired))
        for each, paired in zip(trainers, (True, False), strict=True)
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
