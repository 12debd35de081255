"""Runs a group on a model, and averages its learning curves and probes over seeds."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from animat.errors import AnimatError
from animat_desktop.lab.conditioning.design import Cues, Group, schedule, shown_in
from animat_desktop.lab.conditioning.models import Model, Ours, Read

Array = NDArray[np.float64]
MAX_READING = 1e100  # Far past this, a number would overflow.


class Point(NamedTuple):
    """A place on the curves: the start, or just after a trial or a rest."""

    phase: int
    trial: int  # Trials so far, in all phases.
    after: str  # The trial or rest as it was written; empty where the order is shuffled.


class Probe(NamedTuple):
    phase: int
    cues: Cues
    trial: int | None = None  # Trials so far, unless the order is shuffled.
    repeat: int = 0  # How many of the same came before it in its phase.


@dataclass(frozen=True)
class Sitting:
    """One group on one model, with one value of each swept parameter."""

    model: str
    group: str
    swept: dict[str, Any]
    seeds: int
    learner: Model
    phases: Group

    @property
    def has_nodes(self) -> bool:
        """Whether it is of Salotti's network. The standard models give only V, in place of P."""
        return isinstance(self.learner, Ours)


@dataclass(frozen=True)
class Curves(Sitting):
    """A sitting's means for one outcome. Each reading is P, P(H1), P(H2) and the σ of P."""

    outcome: str
    points: list[Point]
    readings: dict[Cues, Array]  # One for each point.
    probes: dict[Probe, Array]

    def phase_ends(self) -> dict[Probe, Array]:
        """What each phase's own cues predict when it ends."""
        ends = {point.phase: k for k, point in enumerate(self.points) if k}
        return {
            Probe(phase, cues): self.readings[cues][last]
            for phase, last in ends.items()
            for cues in shown_in([self.phases[phase - 1]])
        }


def timeline(group: Group, seed: int) -> tuple[list[Point], dict[Probe, int]]:
    """The points, and the one at which each probe is read. A probe takes no time."""
    points, probes, before = [Point(0, 0, "")], {}, Counter[tuple[int, Cues]]()
    for phase, step in schedule(group, seed):
        trials, shuffled = points[-1].trial, group[phase - 1].shuffled
        if step.kind == "probe":
            probe = Probe(phase, step.cues, None if shuffled else trials, before[phase, step.cues])
            probes[probe] = len(points) - 1
            before[phase, step.cues] += 1
        else:
            after = "" if shuffled else step.text
            points.append(Point(phase, trials + (step.kind == "trial"), after))
    return points, probes


def run_group(model: Model, group: Group, outcomes: list[str], seed: int) -> Array:
    """P, P(H1) and P(H2): by point, then by outcome, then by cues as `shown_in` lists them."""
    steps = [step for _, step in schedule(group, seed) if step.kind != "probe"]
    watched = shown_in(group)
    curves = np.empty((1 + len(steps), len(outcomes), len(watched), 3))
    points = iter(curves)

    def watch(read: Read) -> None:
        next(points)[:] = [[read(cues, outcome) for cues in watched] for outcome in outcomes]

    if watched:
        model(steps, seed, watch)
    if not (abs(curves[..., 0]) < MAX_READING).all():
        raise AnimatError("The weights swing ever wider at these rates. Lower alpha or beta.")
    return curves


def averaged(
    sitting: Sitting, outcomes: list[str], runs: Iterable[tuple[int, Array]]
) -> Iterator[Curves]:
    """The curves for each outcome, from each seed and its run."""
    watched, (points, probes) = shown_in(sitting.phases), timeline(sitting.phases, 0)
    columns = [watched.index(probe.cues) for probe in probes]
    moved = any(probe.trial is None for probe in probes)
    curves, probed = _Mean(), _Mean()
    for seed, run in runs:
        point_of = timeline(sitting.phases, seed)[1] if moved else probes
        curves.add(run)
        probed.add(run[[point_of[probe] for probe in probes], :, columns])
    by_point, by_probe = curves.result(), probed.result()
    for k, outcome in enumerate(outcomes):
        yield Curves(
            **vars(sitting),
            outcome=outcome,
            points=points,
            readings={cues: by_point[:, k, column] for column, cues in enumerate(watched)},
            probes=dict(zip(probes, by_probe[:, k], strict=True)),
        )


class _Mean:
    """Welford's running mean and variance, so that memory does not grow with the seeds."""

    count = 0
    _mean: Array = np.zeros(1)
    _squares: Array = np.zeros(1)

    def add(self, readings: Array) -> None:
        self.count += 1
        change = readings - self._mean
        self._mean = self._mean + change / self.count
        self._squares = self._squares + change[..., :1] * (readings - self._mean)[..., :1]

    def result(self) -> Array:
        deviation = np.sqrt(self._squares / max(self.count - 1, 1))
        return np.concatenate([self._mean, deviation], axis=-1)
