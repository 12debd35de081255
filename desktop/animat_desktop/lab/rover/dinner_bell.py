"""A tag that has announced food sends the robot to the feeder, until the food stops."""

from math import dist

from animat_desktop.lab.report.results import Experiment, Result
from animat_desktop.lab.rover.setups import classroom_robot, curve, figure, share
from animat_desktop.maze import place
from animat_desktop.sim.experimenters.experimenter import conduct
from animat_desktop.sim.experimenters.room import Room

PAIRINGS, FED, UNFED, LAST = 6, 4, 8, 3

Run = dict[str, list[bool]]


async def main(room: Room) -> Run:
    (feeder,) = room.world.maze.goals

    async def at_home() -> None:
        await room.wait(300, until=lambda: room.place == "S" and room.telemetry["goal"] is None)
        await room.wait(6)

    async def goes_for(tag: str) -> bool:
        await room.show(tag)
        set_off = await room.wait(8, until=lambda: room.place != "S")
        went = set_off and await room.wait(90, until=lambda: room.place == "G")
        await at_home()
        return went

    def is_near() -> bool:
        pose = room.world.grid_pose()
        return dist((pose["row"], pose["col"]), feeder) < 0.9

    for _ in range(PAIRINGS):
        room.order("goal", place=place(feeder))
        await room.wait(300, until=is_near)
        await room.show("bell")
        await at_home()
        await goes_for("other")
    run: Run = {"bell": [], "other": []}
    for trial in range(FED + UNFED):
        if trial == FED:
            room.put("food", None)
        for tag, went in run.items():
            went.append(await goes_for(tag))
    return run


def run(seed: int) -> list[Run]:
    """With the join, then with it cut."""
    return [conduct(classroom_robot(seed, joined, goal="none"), main) for joined in (True, False)]


def analyse(runs: list[list[Run]]) -> Result:
    def both(tag: str, trials: slice) -> list[list[list[bool]]]:
        return [[pair[group][tag][trials] for pair in runs] for group in (0, 1)]

    bell, cut = both("bell", slice(None))
    fed, other, unfed = (
        both("bell", slice(FED)),
        both("other", slice(None)),
        both("bell", slice(-LAST, None)),
    )
    findings = [
        share("The bell sends it to the feeder", fed[0], fed[1], 90, 100),
        share("Another tag does not", other[0], other[1], 0, 10),
        share("When the food has stopped, it stops going", unfed[0], unfed[1], 0, 10),
    ]
    caption = "Trips from the start to the feeder after a tag."
    curves = [curve("bell", bell), curve("other tag", other[0]), curve("bell, join cut", cut, True)]
    return Result(findings, [figure("dinner-bell", caption, "go", curves, (FED, "the food stops"))])


EXPERIMENT = Experiment(
    "dinner-bell",
    "Dinner bell",
    f"The simulated robot is sent to the feeder {PAIRINGS} times, and is shown a tag just before "
    "it gets there. Then it is shown that tag, or another, while it waits at the start. In the "
    "control group conditioning sets no goals.",
    run,
    analyse,
    seeds=8,
)
