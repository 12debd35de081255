"""Twenty textbook effects that the default was fitted to, and the test of a model on one."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from animat_desktop.lab.conditioning.design import REWARD, Group, schedule
from animat_desktop.lab.conditioning.models import Model, Read
from animat_desktop.lab.conditioning.notation import Notation
from animat_desktop.lab.conditioning.salotti import rises_on

SHUFFLES = 30

#: An effect as battery.json has it, whose `how_to_read` explains it.
Effect = Mapping[str, Any]


@dataclass(frozen=True)
class Criterion:
    """It holds if the measure named `left` exceeds the one named `right` by the margin."""

    left: str
    right: str
    margin: float
    left_value: float
    right_value: float

    @property
    def holds(self) -> bool:
        return self.left_value - self.right_value >= self.margin


def battery() -> dict[str, Effect]:
    text = Path(__file__).with_name("battery.json").read_text(encoding="utf-8")
    return {effect["id"]: effect for effect in json.loads(text)["effects"]}


def shows(model: Model, effect: Effect, shuffles: int = SHUFFLES) -> bool:
    return all(criterion.holds for criterion in judge(model, effect, shuffles))


def judge(model: Model, effect: Effect, shuffles: int = SHUFFLES) -> list[Criterion]:
    """Run each group on a fresh model; a shuffled one, once for each of so many seeds."""
    values = defaultdict(list)
    for name, phases in effect["groups"].items():
        group = [Notation().phase(phase) for phase in phases]
        measures = {key: spec for key, spec in effect["measures"].items() if spec["group"] == name}
        for seed in range(shuffles if any(phase.shuffled for phase in group) else 1):
            for key, value in measure(model, group, measures, seed).items():
                values[key].append(value)
    return criteria(effect, {key: fmean(values[key]) for key in values})


def criteria(effect: Effect, values: Mapping[str, float]) -> list[Criterion]:
    return [
        Criterion(**rule, left_value=values[rule["left"]], right_value=values[rule["right"]])
        for rule in effect["criteria"]
    ]


def measure(
    model: Model, group: Group, measures: Mapping[str, Mapping[str, Any]], seed: int
) -> dict[str, float]:
    """Each measure on one run: a probe's reading, or the trials taken to rise through a level."""
    steps = schedule(group, seed)
    cues = {key: tuple(sorted(spec.get("probe") or spec["cues"])) for key, spec in measures.items()}
    readings: dict[str, list[float]] = {key: [] for key in measures}
    # Each watch lies between two steps.
    gaps = zip([(0, None), *steps], [*steps, (0, None)], strict=True)

    def watch(read: Read) -> None:
        (ended, step), (begins, _) = next(gaps)
        for key, spec in measures.items():
            if "probe" in spec:
                wanted = ended == spec["phase"] and step and step.cues == cues[key]
            else:
                wanted = spec["phase"] in (ended, begins)
            if wanted:
                readings[key].append(read(cues[key], REWARD)[0])

    model([step for _, step in steps], seed, watch)
    return {
        key: readings[key][-1] if "probe" in spec else rises_on(readings[key], spec["trials_to"])
        for key, spec in measures.items()
    }
