"""A tag that has announced food sends the robot to the feeder, until the food stops."""

from math import dist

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
from animat_desktop.maze import place
from animat_desktop.sim.experimenters.experimenter import conduct
from animat_desktop.sim.experimenters.room import Room

PAIRINGS, FED, UNFED, LAST = 6, 4, 8, 3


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


def run(joined: bool, seed: int) -> Run:
    return conduct(classroom_robot(seed, joined, goal="none"), main)


def analyse(groups: Groups) -> Chapter:
    fed, every, unfed = slice(FED), slice(None), slice(-LAST, None)
    findings = [
        share("The bell sends it to the feeder", groups, "bell", fed, 90, 100),
        share("Another tag does not", groups, "other", every, 0, 10),
        share("When the food has stopped, it stops going", groups, "bell", unfed, 0, 10),
    ]
    caption = "Trips from the start to the feeder after a tag."
    bell, cut = curves(groups, "bell", "bell", "bell, join cut")
    lines = [bell, curves(groups, "other", "other tag", "")[0], cut]
    return Chapter(findings, [figure("dinner-bell", caption, "go", lines, (FED, "the food stops"))])


EXPERIMENT = Experiment(
    "dinner-bell",
    "Dinner bell",
    f"The simulated robot is sent to the feeder {PAIRINGS} times, and is shown a tag just before "
    "it gets there. Then it is shown that tag, or another, while it waits at the start. In the "
    "control group conditioning sets no goals.",
    with_control(run),
    analyse,
    seeds=8,
)
