"""A tag at the start announces that the short way is shut, and the robot takes the long one."""

from animat_desktop.lab.report.results import Experiment, Result
from animat_desktop.lab.rover.setups import classroom_robot, curve, figure, share
from animat_desktop.sim.experimenters.experimenter import conduct
from animat_desktop.sim.experimenters.room import Room

PRACTICE, TRAINING, TESTS = 3, 20, 20

Run = dict[bool, list[bool]]  # By whether it was warned: whether it took the right way at once.


async def main(room: Room) -> Run:
    shuffled = room.random.sample
    schedule = [w for n in (TRAINING, TESTS) for w in shuffled([True, False] * (n // 2), n)]
    maze, visited = room.world.maze, set()

    def is_done() -> bool:
        visited.add(room.world.cell)
        return room.called

    run: Run = {True: [], False: []}
    await room.wait(600, until=is_done)
    for warned in [False] * PRACTICE + schedule:
        room.carry()
        (room.shut if warned else room.open)("B")
        if warned:
            await room.show("warning")
        visited.clear()
        await room.wait(600, until=is_done)
        run[warned].append(maze.goal in visited and len(visited) - 1 == maze.shortest())
    del run[False][:PRACTICE]
    return run


def run(seed: int) -> list[Run]:
    """With the join, then with it cut."""
    robots = [classroom_robot(seed, joined, after_goal="wait") for joined in (True, False)]
    return [conduct(robot, main) for robot in robots]


def analyse(runs: list[list[Run]]) -> Result:
    findings, curves = [], []
    for warned, label, claim in (
        (True, "warned", "Warned, it takes the long way at once"),
        (False, "not warned", "Not warned, it takes the short way"),
    ):
        joined, cut = ([pair[group][warned] for pair in runs] for group in (0, 1))
        tested = [[run[TRAINING // 2 :] for run in group] for group in (joined, cut)]
        findings.append(share(claim, tested[0], tested[1], 90, 100))
        curves += [curve(label, joined), curve(f"{label}, join cut", cut, True)]
    caption = "Runs to the goal by the shortest open way. Each kind of trial is counted by itself."
    test = TRAINING / 2, "the test begins"
    return Result(findings, [figure("warning", caption, "take it", curves, test)])


EXPERIMENT = Experiment(
    "warning",
    "A warning of a shut door",
    "The simulated robot learns the maze with both doors open. Then on half the trials, at "
    "random, the short way's door is shut and a tag is shown at the start. The "
    f"{TESTS} trials after the first {TRAINING} are counted. In the control group conditioning "
    "sets no link costs.",
    run,
    analyse,
    seeds=6,
)
