"""A tag that has announced food sends the robot to the feeder, until the food stops."""

from math import dist

from animat_desktop.lab.report.results import Experiment, Result
from animat_desktop.lab.rover.setups import classroom_robot, curve, figure, share
from animat_desktop.maze import place
from animat_desktop.sim.person import Person, Script

PAIRINGS, FED, UNFED, LAST = 6, 4, 8, 3

Run = dict[str, list[bool]]


def _script(person: Person) -> Script[Run]:
    simulation, world = person.simulation, person.world
    feeder = world.maze.goals[0]

    def at_home() -> Script[None]:
        def waits() -> bool:
            return world.cell == world.start and simulation.telemetry()["goal"] is None

        yield from person.until(waits, 300)
        yield from person.wait(6.0)

    def goes_for(tag: str) -> Script[bool]:
        yield from person.show(tag)
        went = False
        if (yield from person.until(lambda: world.cell != world.start, 8)):
            went = yield from person.until(lambda: world.cell == feeder, 90)
        yield from at_home()
        return went

    def is_near() -> bool:
        pose = world.grid_pose()
        return dist((pose["row"], pose["col"]), feeder) < 0.9

    for _ in range(PAIRINGS):
        simulation.order("goal", place=place(feeder))
        yield from person.until(is_near, 300)
        yield from person.show("bell")
        yield from at_home()
        yield from goes_for("other")
    run: Run = {"bell": [], "other": []}
    for trial in range(FED + UNFED):
        if trial == FED:
            world.floor_tags.clear()
        for tag, went in run.items():
            went.append((yield from goes_for(tag)))
    return run


def run(seed: int) -> list[Run]:
    """With the join, then with it cut."""
    people = [Person(classroom_robot(seed, joined, goal="none")) for joined in (True, False)]
    return [person.act(_script(person)) for person in people]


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
