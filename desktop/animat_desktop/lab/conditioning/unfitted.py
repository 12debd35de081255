"""Which of the effects in unfitted.ini each model shows. None was fitted to them."""

import re
from collections.abc import Iterable
from configparser import ConfigParser
from functools import partial
from pathlib import Path
from statistics import fmean

from animat.conditioning import ROVER_RATES
from animat_desktop.lab.conditioning.design import REWARD, schedule
from animat_desktop.lab.conditioning.models import Model, Ours, Read
from animat_desktop.lab.conditioning.notation import Notation
from animat_desktop.lab.conditioning.standard_models import STANDARD_MODELS
from animat_desktop.lab.experiment import Experiment
from animat_desktop.lab.report.contents import Chapter, Finding, Table

MARGIN = 0.05
SHUFFLES = 30

#: `tests/benchmarks/conditioning.py tune` finds no better parameters on the training effects.
MODELS: dict[str, Model] = {
    "paper": Ours("paper", ROVER_RATES),
    **{name: model() for name, model in STANDARD_MODELS.items()},
    "default": Ours(),
}

_file = ConfigParser()
_file.read(Path(__file__).with_suffix(".ini"), encoding="utf-8")
UNFITTED = {name: dict(_file[name]) for name in _file.sections()}


def _predictions(model: Model, phases: str, asked: Iterable[str]) -> dict[str, float]:
    """Each prediction `asked` for, such as AB or AB/food, after the phases: a mean over orders."""
    group, ends = Notation().group(phases), []
    for seed in range(SHUFFLES if any(phase.shuffled for phase in group) else 1):
        reads: list[Read] = []
        model([step for _, step in schedule(group, seed)], seed, reads.append)
        ends.append(reads[-1])
    parts = {key: key.partition("/") for key in asked}
    return {
        key: fmean(read(tuple(cues), outcome or REWARD)[0] for read in ends)
        for key, (cues, _, outcome) in parts.items()
    }


def shows(model: Model, name: str) -> bool:
    groups, value = dict(UNFITTED[name]), {}
    test = groups.pop("test")
    for group, phases in groups.items():
        for key, p in _predictions(model, phases, re.findall(rf"{group}:(\S+)", test)).items():
            value[f"{group}:{key}"] = p

    def side(text: str) -> float:
        first, *less = text.split(" - ")
        return value[first] - sum(value[term] for term in less)

    sides = (inequality.split(" > ") for inequality in test.split(" and "))
    return all(side(left) - side(right) >= MARGIN for left, right in sides)


def _shown_by(model: Model, seed: int) -> list[str]:
    return [name for name in UNFITTED if shows(model, name)]


def _analyse(runs: dict[str, list[list[str]]]) -> Chapter:
    shown, unit = {model: names for model, (names,) in runs.items()}, f"of {len(UNFITTED)}"
    findings = [Finding(f"Shown by {model}", "", len(shown[model]), None, unit) for model in shown]
    marks = [[name, *("yes" * (name in each) for each in shown.values())] for name in UNFITTED]
    designs = [[name, each["x"], each.get("c"), each["test"]] for name, each in UNFITTED.items()]
    tables = [
        Table("Effects by model", ["effect", *MODELS], marks),
        Table(
            "The designs. x:AB is what group x predicts for AB.", ["effect", *"xc", "test"], designs
        ),
    ]
    return Chapter(findings, tables=tables)


EXPERIMENT = Experiment(
    "effects-by-model",
    "Effects that no model was fitted to",
    "`default` and the three standard models were tuned on 74 other effects. These were "
    f"written down afterwards. Each must hold by {MARGIN}, as a mean of {SHUFFLES} orders.",
    {name: partial(_shown_by, model) for name, model in MODELS.items()},
    _analyse,
)
