"""An experiment of `animat reproduce`: its conditions, and the chapter that their runs end in."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from animat_desktop.lab.report.contents import Chapter
from animat_desktop.lab.runner import running, seeds_from


@dataclass(frozen=True)
class Experiment:
    """`analyse` is given each condition's runs, under its name.

    A condition is called with a seed, in another process. So it is a module's function, or a
    partial of one, and returns what can be pickled.
    """

    name: str
    title: str
    about: str
    conditions: Mapping[str, Callable[[int], Any]]
    analyse: Callable[[dict[str, list[Any]]], Chapter]
    seeds: int = 1


def chapters_of(experiments: Sequence[Experiment]) -> Iterator[Chapter]:
    jobs = [(run, seeds_from(1, e.seeds)) for e in experiments for run in e.conditions.values()]
    with running(jobs, "experiments") as done:
        for each in experiments:
            runs = {name: [run for _, run in done.pop(0)] for name in each.conditions}
            heading: Any = {key: getattr(each, key) for key in ("name", "title", "about", "seeds")}
            yield replace(each.analyse(runs), **heading)
