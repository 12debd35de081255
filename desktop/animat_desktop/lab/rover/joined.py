"""What the experiments on the joined mind have in common."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from statistics import mean
from typing import Any

from animat_desktop.lab.report.contents import Figure, Finding, Series
from animat_desktop.lab.report.seeds import finding
from animat_desktop.maze import Maze
from animat_desktop.sim.simulation import Simulation
from animat_desktop.sim.world import Kit
from animat_robot.settings import Settings

Run = dict[str, list[bool]]  # For each kind of trial, whether something happened on each.
Groups = dict[str, list[Run]]


def classroom_robot(seed: int, joined: bool, **settings: Any) -> Simulation:
    """A forager in the classroom maze. Its reader faces the hand; a green card on G is food."""
    mounted = Settings(task="forage", reader_faces="hand", colour_faces="floor", **settings)
    simulation = Simulation(Maze.load("classroom"), mounted, seed, kit=Kit(colour=True))
    simulation.controller.mind.joined = joined
    return simulation


def with_control(run: Callable[[bool, int], Run]) -> dict[str, Callable[[int], Run]]:
    """The two conditions. `run` is given True for the one that should show the effect."""
    return {"test": partial(run, True), "control": partial(run, False)}


def share(claim: str, groups: Groups, kind: str, trials: slice, low: int, high: int) -> Finding:
    """A share of some trials of one kind, which must lie in a range."""
    ours, theirs = ([100 * mean(run[kind][trials]) for run in runs] for runs in groups.values())
    test = f"at least {low}% of trials" if high == 100 else f"at most {high}% of trials"
    found = finding(claim, "not in the papers", ours, theirs, "%", mean)
    return replace(found, shown=low <= mean(ours) <= high, test=test)


def figure(
    name: str, caption: str, what: str, lines: list[Series], mark: tuple[float, str]
) -> Figure:
    """`what` is what the robots do, and `mark` the trial after which something changes."""
    marks = [(mark[0] + 0.5, mark[1])]
    y_label = f"share of robots that {what}"
    return Figure(name, caption, "trial", y_label, lines, y_range=(-0.05, 1.05), marks=marks)


def curves(groups: Groups, kind: str, label: str, control_label: str) -> list[Series]:
    """For each group, the share of its seeds in which it happened, trial by trial."""
    ours, theirs = (
        [mean(trial) for trial in zip(*(run[kind] for run in runs), strict=False)]
        for runs in groups.values()
    )
    trials = range(1, len(ours) + 1)
    return [Series(label, trials, ours), Series(control_label, trials, theirs, style="dashed")]
