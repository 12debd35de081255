"""A tag at the start announces that the short way is shut, and the robot takes the long one."""

from animat_desktop.lab.experiment import Experiment
from animat_desktop.lab.report.contents import Chapter
from animat_desktop.lab.rover.joined import (
    Groups,
    Run,
    classroom_robot,
    curves,
    figure,
    share,
    with_control,
)
from animat_desktop.sim.experimenters.experimenter import conduct
from animat_desktop.sim.experimenters.room import Room

PRACTICE, TRAINING, TESTS = 3, 20, 20


async def main(room: Room) -> Run:
    """Whether it took the right way at once, when it was warned and when it was not."""
    shuffled = room.random.sample
    schedule = [w for n in (TRAINING, TESTS) for w in shuffled([True, False] * (n // 2), n)]
    maze, visited = room.world.maze, set()

    def is_done() -> bool:
        visited.add(room.world.cell)
        return room.called

    run: Run = {"warned": [], "not warned": []}
    await room.wait(600, until=is_done)
    for warned in [False] * PRACTICE + schedule:
        room.carry()
        (room.shut if warned else room.open)("B")
        if warned:
            await room.show("warning")
        visited.clear()
        await room.wait(600, until=is_done)
        at_once = maze.goal in visited and len(visited) - 1 == maze.shortest()
        run["warned" if warned else "not warned"].append(at_once)
    del run["not warned"][:PRACTICE]
    return run


def run(joined: bool, seed: int) -> Run:
    return conduct(classroom_robot(seed, joined, after_goal="wait"), main)


def analyse(groups: Groups) -> Chapter:
    tests = slice(TRAINING // 2, None)
    findings = [
        share("Warned, it takes the long way at once", groups, "warned", tests, 90, 100),
        share("Not warned, it takes the short way", groups, "not warned", tests, 90, 100),
    ]
    lines = curves(groups, "warned", "warned", "warned, join cut")
    lines += curves(groups, "not warned", "not warned", "not warned, join cut")
    caption = "Runs to the goal by the shortest open way. Each kind of trial is counted by itself."
    mark = TRAINING / 2, "the test begins"
    return Chapter(findings, [figure("warning", caption, "take it", lines, mark)])


EXPERIMENT = Experiment(
    "warning",
    "A warning of a shut door",
    "The simulated robot learns the maze with both doors open. Then on half the trials, at "
    "random, the short way's door is shut and a tag is shown at the start. The "
    f"{TESTS} trials after the first {TRAINING} are counted. In the control group conditioning "
    "sets no link costs.",
    with_control(run),
    analyse,
    seeds=6,
)
