"""Turning an example schedule into an experiment of the report."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

from animat_desktop.lab.grid.log import Run, Trial
from animat_desktop.lab.grid.steps import MAX_STEPS
from animat_desktop.lab.grid.study import Condition, Study
from animat_desktop.lab.report.results import Experiment, Result

Groups = dict[str, list[Run]]  # By the group's name, which is "" if the schedule has none.

example = cache(Study.example)


def from_example(
    name: str,
    title: str,
    about: str,
    analyse: Callable[[Groups], Result],
    also_default: bool = False,
    own_claims: int | None = None,
) -> Experiment:
    """With `also_default` each group is run again on the default preset, as "GROUP, default".

    The first `own_claims` findings are the paper's, and the rest are ours. By default all are.
    """
    about += f" To vary it: `animat maze {name}`."
    run = partial(_run, name, also_default)
    return Experiment(
        name,
        title,
        about,
        run,
        partial(_regroup, analyse, own_claims),
        example(name).schedule.seeds,
    )


def _run(name: str, also_default: bool, seed: int) -> dict[str, Run]:
    study = example(name)
    studies = {"": study}
    if also_default:
        studies[", default"] = replace(study, schedule=replace(study.schedule, preset="default"))
    return {
        condition.label + suffix: each.run(condition, seed)
        for suffix, each in studies.items()
        for condition in each.conditions()
    }


def _regroup(
    analyse: Callable[[Groups], Result], own_claims: int | None, seeds: list[dict[str, Run]]
) -> Result:
    result = analyse({group: [runs[group] for runs in seeds] for group in seeds[0]})
    papers = [replace(finding, source="paper") for finding in result.findings[:own_claims]]
    return replace(result, findings=[*papers, *result.findings[len(papers) :]])


def typical(name: str, runs: list[Run], phase: str, group: str | None = None) -> Run:
    """The run whose phase is of median length, done again with every decision noted."""
    middle = sorted(runs, key=lambda run: run.phases[phase].steps)[len(runs) // 2]
    return example(name).run(Condition(group), middle.seed, traced=MAX_STEPS)


def first_trials(runs: list[Run], phase: str) -> list[Trial]:
    return [run.trials_in(phase)[0] for run in runs]
