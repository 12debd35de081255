"""Turning an example schedule into an experiment of the report."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

from animat_desktop.lab.experiment import Experiment
from animat_desktop.lab.grid.log import Run, Trial
from animat_desktop.lab.grid.steps import MAX_STEPS
from animat_desktop.lab.grid.study import Condition, Study
from animat_desktop.lab.report.contents import Chapter

Groups = dict[str, list[Run]]  # By the group's name, which is "" if the schedule has none.

example = cache(Study.example)


def from_example(
    name: str, title: str, about: str, analyse: Callable[[Groups], Chapter], both: bool = False
) -> Experiment:
    """For `both` presets, each group is run again on the default one, as "GROUP, default"."""
    study = example(name)
    groups = {each.label: partial(study.run, each) for each in study.conditions()}
    for each in study.conditions() if both else ():
        on_default = replace(each, swept=(("preset", "default"),))
        groups[f"{each.label}, default"] = partial(study.run, on_default)
    about += f" To vary it: `animat maze {name}`."
    return Experiment(name, title, about, groups, analyse, study.schedule.seeds)


def typical(name: str, runs: list[Run], phase: str) -> Run:
    """The run whose phase is of median length, done again with every decision noted."""
    middle = sorted(runs, key=lambda run: run.phases[phase].steps)[len(runs) // 2]
    return example(name).run(Condition(middle.group), middle.seed, traced=MAX_STEPS)


def first_trials(runs: list[Run], phase: str) -> list[Trial]:
    return [run.trials_in(phase)[0] for run in runs]
