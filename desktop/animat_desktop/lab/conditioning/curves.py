"""Runs a group on a model, and averages its learning curves and probes over seeds."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from animat.errors import AnimatError
from animat_desktop.lab.conditioning.design import Cues, Group, schedule, shown_in
from animat_desktop.lab.conditioning.models import Model, Read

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
    repeat: int  # How many of the same came before it in its phase.


class Sitting(NamedTuple):
    """One group on one model, with one value of each swept parameter."""

    model: str
    group: str
    swept: dict[str, Any]
    seeds: int


class Run(NamedTuple):
    """Each reading is P, P(H1) and P(H2)."""

    curves: Array  # By point, then by outcome, then by cues as `shown_in` lists them.
    probes: Array  # In the order of `probes_of`, then by outcome.


@dataclass(frozen=True)
class Curves:
    """A sitting's means for one outcome. Each reading is P, P(H1), P(H2) and the σ of P."""

    sitting: Sitting
    outcome: str
    points: list[Point]
    cues: list[Cues]
    readings: Array
    probes: dict[Probe, Array]

    @property
    def has_nodes(self) -> bool:
        """Whether it is of Salotti's network. The standard models give only V, in place of P."""
        return self.sitting.model in ("default", "paper", "rover")

    def phase_ends(self, group: Group) -> dict[Probe, Array]:
        """What each phase's own cues predict when it ends."""
        ends = {point.phase: k for k, point in enumerate(self.points) if k}
        return {
            Probe(phase, cues, 0): self.readings[last, self.cues.index(cues)]
            for phase, last in ends.items()
            for cues in shown_in(group[phase - 1 : phase])
        }


def points_of(group: Group) -> list[Point]:
    points = [Point(0, 0, "")]
    for phase, step in schedule(group, 0):
        if step.kind != "probe":
            after = "" if group[phase - 1].shuffled else step.text
            points.append(Point(phase, points[-1].trial + (step.kind == "trial"), after))
    return points


def probes_of(group: Group, seed: int = 0) -> Iterator[Probe]:
    before = Counter[tuple[int, Cues]]()
    for phase, step in schedule(group, seed):
        if step.kind == "probe":
            yield Probe(phase, step.cues, before[phase, step.cues])
            before[phase, step.cues] += 1


def run_group(model: Model, group: Group, outcomes: list[str], seed: int) -> Run:
    steps, watched = [step for _, step in schedule(group, seed)], shown_in(group)
    ended = iter([None, *steps])
    points = 1 + sum(step.kind != "probe" for step in steps)
    curves = np.empty((points, len(outcomes), len(watched), 3))
    rows, probed = iter(curves), []

    def watch(read: Read) -> None:
        step = next(ended)
        if step and step.kind == "probe":
            probed.append([read(step.cues, outcome) for outcome in outcomes])
        elif watched:
            next(rows)[:] = [[read(cues, outcome) for cues in watched] for outcome in outcomes]

    model(steps, seed, watch)
    if not (abs(curves[..., 0]) < MAX_READING).all():
        raise AnimatError("The weights swing ever wider at these rates. Lower alpha or beta.")
    probes = dict(zip(probes_of(group, seed), probed, strict=True))
    ordered = np.array([probes[probe] for probe in probes_of(group)])
    return Run(curves, ordered.reshape(-1, len(outcomes), 3))


def averaged(
    sitting: Sitting, group: Group, outcomes: list[str], runs: Iterable[Run]
) -> Iterator[Curves]:
    curves, probes = _Mean(), _Mean()
    for run in runs:
        curves.add(run.curves)
        probes.add(run.probes)
    points, cues, readings, probed = (
        points_of(group),
        shown_in(group),
        curves.result(),
        probes.result(),
    )
    for k, outcome in enumerate(outcomes):
        by_probe = dict(zip(probes_of(group), probed[:, k], strict=True))
        yield Curves(sitting, outcome, points, cues, readings[:, k], by_probe)


class _Mean:
    """Welford's running mean and variance, so that memory does not grow with the seeds."""

    def __init__(self) -> None:
        self.count = 0
        self._mean: Array = np.zeros(1)
        self._squares: Array = np.zeros(1)

    def add(self, readings: Array) -> None:
        self.count += 1
        change = readings - self._mean
        self._mean = self._mean + change / self.count
        self._squares = self._squares + change[..., :1] * (readings - self._mean)[..., :1]

    def result(self) -> Array:
        deviation = np.sqrt(self._squares / max(self.count - 1, 1))
        return np.concatenate([self._mean, deviation], axis=-1)
