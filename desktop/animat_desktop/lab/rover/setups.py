"""What the experiments on the joined mind have in common."""

from collections.abc import Sequence
from statistics import mean
from typing import Any

from animat_desktop.lab.report.results import Figure, Finding, Series
from animat_desktop.lab.report.spread import spread
from animat_desktop.maze import Maze
from animat_desktop.sim.simulation import Simulation
from animat_desktop.sim.world import Kit
from animat_robot.settings import Settings

Runs = Sequence[Sequence[bool]]  # For each seed, whether something happened on each trial.


def classroom_robot(seed: int, joined: bool, **settings: Any) -> Simulation:
    """A forager in the classroom maze. Its reader faces the hand; a green card on G is food."""
    mounted = Settings(task="forage", reader_faces="hand", colour_faces="floor", **settings)
    simulation = Simulation(Maze.load("classroom"), mounted, seed, kit=Kit(colour=True))
    simulation.controller.mind.joined = joined
    return simulation


def share(claim: str, runs: Runs, control: Runs, low: float, high: float) -> Finding:
    """A share of all trials that must lie in a range."""
    ours, theirs = ([100 * mean(run) for run in group] for group in (runs, control))
    test = f"at least {low:g}% of trials" if high == 100 else f"at most {high:g}% of trials"
    shown = low <= mean(ours) <= high
    return Finding(
        claim, "not in the papers", mean(ours), shown, "%", spread(ours), mean(theirs),
        spread(theirs), test,
    )  # fmt: skip


def figure(
    name: str, caption: str, what: str, curves: list[Series], mark: tuple[float, str]
) -> Figure:
    """`what` is what the robots do, and `mark` the trial after which something changes."""
    marks = [(mark[0] + 0.5, mark[1])]
    y_label = f"share of robots that {what}"
    return Figure(name, caption, "trial", y_label, curves, y_range=(-0.05, 1.05), marks=marks)


def curve(label: str, runs: Runs, dashed: bool = False) -> Series:
    """The share of the seeds in which it happened, trial by trial."""
    shares = [mean(trial) for trial in zip(*runs, strict=False)]
    return Series(label, range(1, len(shares) + 1), shares, style="dashed" if dashed else "line")
