"""A researcher's own model: a class with `predict(cues, outcome)` and `trial(cues, outcomes)`."""

import inspect
import runpy
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import isfinite, nan
from numbers import Real
from pathlib import Path
from typing import Any

from animat.errors import AnimatError
from animat.parameters import Parameter
from animat_desktop.lab.conditioning.design import Cues, Step
from animat_desktop.lab.conditioning.models import Watch
from animat_desktop.lab.conditioning.parameters import size_and_rate

SEED = "seed"  # A class with this keyword is given each run's seed.


def is_model(kind: object) -> bool:
    return inspect.isclass(kind) and all(hasattr(kind, name) for name in ("predict", "trial"))


def models_in(path: Path) -> list[type]:
    """Those that a Python file defines."""
    names = runpy.run_path(str(path), run_name=path.stem)
    found = [kind for kind in names.values() if is_model(kind) and kind.__module__ == path.stem]
    if not found:
        raise AnimatError(f"{path} has no class with the methods predict and trial.")
    return found


class Keyword(Parameter):
    """It takes any value. Text from a file or a command is read as its default is."""

    def __init__(self, default: Any) -> None:
        super().__init__(default, default, -1e100, 1e100)

    def check(self, name: str, value: Any) -> Any:
        if not isinstance(value, str) or isinstance(self.default, str):
            return value
        if isinstance(self.default, bool):
            return super().check(name, value)
        with suppress(AnimatError):
            number = Parameter(0.0, 0.0, self.low, self.high).check(name, value)
            return int(number) if isinstance(self.default, int) and number % 1 == 0 else number
        return super().check(name, value) if isinstance(self.default, Real) else value


def keywords_of(kind: type, given: Iterable[str]) -> dict[str, Parameter]:
    """A class that takes any keyword takes all those that are `given`."""
    keywords: dict[str, Parameter] = {}
    for name, each in inspect.signature(kind).parameters.items():
        if each.kind == each.VAR_KEYWORD:
            keywords = dict.fromkeys(given, Keyword(None)) | keywords
        elif each.kind != each.VAR_POSITIONAL:
            keywords[name] = Keyword(each.default)
    return keywords


@dataclass(frozen=True)
class OwnModel:
    """It is told of each trial as a whole, and nothing of time."""

    kind: type
    keywords: Sequence[str]
    settings: Mapping[str, Any]
    outcomes: Sequence[str]  # Of the whole design.

    def __call__(self, steps: Sequence[Step], seed: int, watch: Watch) -> None:
        given = {SEED: seed, **self.settings}
        model = self.kind(**{name: given[name] for name in self.keywords if name in given})
        sizes = {name: given[name] for name in given if name not in self.keywords}

        def read(cues: Cues, outcome: str) -> tuple[float, float, float]:
            p: Any = model.predict(cues, outcome)
            if not (isinstance(p, Real) and isfinite(p)):
                raise AnimatError(f"{self.kind.__name__}.predict gave {p!r:.60}, not a number.")
            return float(p), nan, nan

        watch(read)
        for step in steps:
            if step.kind == "trial":
                came = {each.name: size_and_rate(sizes, each)[0] for each in step.outcomes}
                model.trial(step.cues, dict.fromkeys(self.outcomes, 0) | came)
            watch(read)
