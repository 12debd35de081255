"""Runs a group on a model, and averages its learning curves and probes over seeds."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from animat_desktop.lab.conditioning.design import Cues, Group, schedule, shown_in
from animat_desktop.lab.conditioning.models import Model, Read

Array = NDArray[np.float64]


class Point(NamedTuple):
    """A place on the curves: the start, or just after a trial or a rest."""

    phase: int
    trial: int  # Trials so far, in all phases.
    after: str  # The trial or rest as it was written; empty where the order is shuffled.


class Probe(NamedTuple):
    phase: int
    cues: Cues
    repeat: int  # How many of the same came before it in its phase.


class Run(NamedTuple):
    """Each reading is P, P(H1) and P(H2)."""

    curves: Array  # By point, then by cues as `shown_in` lists them.
    probes: Array  # In the order of `probes_of`.


@dataclass(frozen=True)
class Curves:
    """A group's means on one model. Each reading is P, P(H1), P(H2) and the σ of P over seeds."""

    model: str
    group: str
    seeds: int
    points: list[Point]
    cues: list[Cues]
    readings: Array
    probes: dict[Probe, Array]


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


def run_group(model: Model, group: Group, seed: int) -> Run:
    steps, watched = [step for _, step in schedule(group, seed)], shown_in(group)
    ended = iter([None, *steps])
    curves = np.empty((1 + sum(step.kind != "probe" for step in steps), len(watched), 3))
    rows, probed = iter(curves), []

    def watch(read: Read) -> None:
        step = next(ended)
        if step and step.kind == "probe":
            probed.append(read(step.cues))
        elif watched:
            next(rows)[:] = [read(cues) for cues in watched]

    model(steps, seed, watch)
    probes = dict(zip(probes_of(group, seed), probed, strict=True))
    return Run(curves, np.array([probes[probe] for probe in probes_of(group)]).reshape(-1, 3))


def averaged(model: str, name: str, group: Group, runs: Iterable[Run]) -> Curves:
    curves, probes = _Mean(), _Mean()
    for run in runs:
        curves.add(run.curves)
        probes.add(run.probes)
    probed = dict(zip(probes_of(group), probes.result(), strict=True))
    points, cues = points_of(group), shown_in(group)
    return Curves(model, name, curves.count, points, cues, curves.result(), probed)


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
