"""A schedule in a maze, for each group and each value of a sweep."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from animat import ExpectancyAgent
from animat.errors import AnimatError
from animat_desktop.lab.grid import schedule as schedules
from animat_desktop.lab.grid.log import Run
from animat_desktop.lab.grid.procedure import Procedure
from animat_desktop.lab.grid.schedule import RUNNING, Schedule
from animat_desktop.lab.grid.steps import MAX_STEPS, Step
from animat_desktop.lab.grid.subject import Subject
from animat_desktop.lab.grid.world import GridWorld
from animat_desktop.lab.parameters import combinations
from animat_desktop.maze import Maze
from animat_desktop.text_files import blaming

MAX_TOTAL_STEPS = 500_000_000
MAX_RUNS = 100_000
FIRST_SEED = 1


@dataclass(frozen=True)
class Condition:
    group: str | None = None
    swept: tuple[tuple[str, Any], ...] = ()

    @property
    def label(self) -> str:
        parts = [self.group, *(f"{name}={value}" for name, value in self.swept)]
        return ", ".join(part for part in parts if part)


@dataclass(frozen=True)
class Study:
    """`keywords` take the place of the schedule's opening `set` lines."""

    maze: str
    schedule: Schedule
    keywords: dict[str, Any] = field(default_factory=dict)
    rover: str | None = None  #: The floor on which the simulated rover makes the moves, if it does.

    @classmethod
    def example(cls, name: str) -> "Study":
        schedule = schedules.load(schedules.EXAMPLES[name])
        return cls(schedule.named_maze().text(), schedule)

    def about(self) -> str:
        """It tells the maze as it was read, so that a wall which was taken for a door is seen."""
        schedule, maze = self.schedule, Maze.parse(self.maze)
        letters = {"doors": maze.doors, "tags": maze.tags}
        read = [f"{kind} {' '.join(each)}" for kind, each in letters.items() if each]
        read = [f"{maze.rows} x {maze.cols}", *read, *["random starts"] * (not maze.start)]
        parts = [f"Maze {schedule.maze} ({', '.join(read)})"]
        parts += [f"{schedule.preset} preset"] * ("preset" not in schedule.sweep)
        parts += [f"{name}={value}" for name, value in self.keywords.items()]
        parts += [f"on the simulated rover ({self.rover})"] * bool(self.rover)
        return f"{', '.join(parts)}, {schedule.seeds} seed{'s' * (schedule.seeds > 1)}"

    def conditions(self) -> list[Condition]:
        values = [tuple(each.items()) for each in combinations(self.schedule.sweep)]
        groups: Sequence[str | None] = self.schedule.groups or [None]
        return [Condition(group, swept) for group in groups for swept in values]

    def least_steps(self) -> int:
        """The fewest steps that all runs come to. A trial or a repeated command counts as one."""
        runs = [_least_steps(self.schedule.steps, each.group) for each in self.conditions()]
        if max(runs) > MAX_STEPS:
            raise AnimatError(f"A run is over the limit of {MAX_STEPS:,} steps.")
        return sum(runs) * self.schedule.seeds

    def check(self) -> None:
        """Refuse at once what would fail, or never end, later."""
        with blaming(self.schedule.path):
            runs = len(self.conditions()) * self.schedule.seeds
            if runs > MAX_RUNS or self.least_steps() > MAX_TOTAL_STEPS:
                raise AnimatError(
                    f"The experiment is over the limit of {MAX_RUNS:,} runs or "
                    f"{MAX_TOTAL_STEPS:,} steps. Use fewer seeds, groups or values."
                )
        for condition in {each.group: each for each in self.conditions()}.values():
            self.run(condition, FIRST_SEED, rehearsal=True)

    def run(self, condition: Condition, seed: int, traced: int = 0, rehearsal: bool = False) -> Run:
        """One animat's run, with the first `traced` of its decisions noted."""
        schedule = self.schedule
        steps = [step for step in schedule.steps if step.group in (None, condition.group)]
        opening = takewhile(lambda step: step.command not in (*RUNNING, "repeat"), steps)
        settings = [step for step in opening if step.command == "set"]
        keywords = dict(step.arguments for step in settings) | self.keywords
        keywords |= condition.swept
        preset = keywords.pop("preset", schedule.preset)
        has_lever = _has_lever(schedule.steps)
        diagonals, neighbours = schedule.moves == "8", schedule.sense == "neighbours"
        world = GridWorld(Maze.parse(self.maze), seed, diagonals, neighbours, has_lever)
        with blaming(schedule.path):
            if self.rover and (diagonals or neighbours):
                raise AnimatError("The rover has four moves, and senses its place. Drop --rover.")
            for action in sorted(set(schedule.costs) - set(world.actions)):
                raise AnimatError(f"{action} has a cost, but is no action of this experiment.")
            costs = {action: schedule.costs.get(action, 1.0) for action in world.actions}
            if self.rover:
                from animat_desktop.lab.grid.rover_world import RoverWorld  # It is slow to load.

                world = RoverWorld(world.maze, seed, has_lever, self.rover, preset)
                agent = world.agent(costs, **keywords)
            else:
                agent = ExpectancyAgent(costs, preset, seed, **keywords)
            subject = Subject(agent, world, Run(seed, preset, condition.group), traced)
            procedure = Procedure(subject, condition.group, rehearsal)
            procedure.follow(step for step in steps if step not in settings)
        return subject.finish()


def _has_lever(steps: Sequence[Step]) -> bool:
    return any(step.command == "lever" or _has_lever(step.body) for step in steps)


def _least_steps(steps: Sequence[Step], group: str | None, repeated: bool = False) -> int:
    total = 0
    for step in steps:
        if step.group not in (None, group):
            continue
        if step.command == "repeat":
            total += step.arguments[0] * max(1, _least_steps(step.body, group, True))
        elif step.command in (*RUNNING, "rest") and step.command != "seek":
            total += max(repeated, step.arguments[0])
        else:
            total += repeated
    return total
