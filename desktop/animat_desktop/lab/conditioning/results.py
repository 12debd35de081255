"""A protocol's results as tidy rows, tables, figures and JSON."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import isnan
from typing import Any

from animat_desktop.lab.conditioning import figures
from animat_desktop.lab.conditioning.curves import Array, Curves
from animat_desktop.lab.conditioning.design import INTERVAL_S, Protocol, label
from animat_desktop.lab.conditioning.parameters import ROVER
from animat_desktop.lab.report.contents import Panels, Table
from animat_desktop.lab.results import Results, Rows

DIGITS = 12  # Enough for a fit to follow the slope, without the noise of the last bits.
MEASURES = ("p", "h1", "h2", "p_sd")
COLUMNS = [
    "model",
    "group",
    "kind",
    "phase",
    "trial",
    "after",
    "cues",
    *MEASURES,
    "seeds",
    "outcome",
]


@dataclass(repr=False)
class ProtocolResults(Results):
    """There is a row for each reading, and a column for each swept parameter."""

    protocol: Protocol
    curves: list[Curves]
    notes: list[str]
    preset: str
    settings: dict[str, Any]
    first_seed: int
    _to_have_curves = "Give the protocol a cue."

    def __post_init__(self) -> None:
        self.models = list(dict.fromkeys(each.model for each in self.curves))
        seeds = max(each.seeds for each in self.curves)
        first = self.curves[0]
        parts = [f"{self.preset} preset" if first.has_nodes else f"{first.model} model"]
        parts[0] += " on the simulated rover" * (first.model == ROVER)
        own, *others = self.protocol.settings.values()
        common = {name: own[name] for name in own if all(e.get(name) == own[name] for e in others)}
        parts += [f"{name}={value}" for name, value in (common | self.settings).items()]
        parts += [f"{self.protocol.dialect} notation"]
        self.about = ", ".join(parts) + f", means of {seeds} seeds" * (seeds > 1)

    def _rows(self) -> Rows:
        rows = (
            [each.model, each.group, *reading, each.seeds, each.outcome, *each.swept.values()]
            for each in self.curves
            for reading in _readings(each)
        )
        return [*COLUMNS, *self.curves[0].swept], rows

    def _curves(self) -> list[Panels]:
        return [figures.side_by_side(self.curves)] if self.protocol.cues else []

    def _details(self) -> list[Panels]:
        is_plain = self.protocol.cues and not self.curves[0].swept
        return list(figures.details(self.curves)) if is_plain else []

    def tables(self) -> list[Table]:
        """One model of ours gets a column each for P, P(H1) and P(H2); otherwise each gets one."""
        in_parts = len(self.models) == 1 and self.curves[0].has_nodes
        measures = ["P", "P(H1)", "P(H2)"] if in_parts else self.models
        several = len(self.protocol.outcomes) > 1
        whose = [*self.curves[0].swept, "group", *["outcome"] * several]
        tables = []
        for caption, readings in (
            ("At the end of each phase", [each.phase_ends() for each in self.curves]),
            ("Probes", [each.probes for each in self.curves]),
        ):
            repeated = any(probe.repeat for probes in readings for probe in probes)
            rows: dict[object, list[object]] = {}
            for each, probes in zip(self.curves, readings, strict=True):
                owner = (*each.swept.values(), each.group, *[each.outcome] * several)
                for probe, reading in probes.items():
                    place = [probe.phase, *[probe.trial] * repeated, label(probe.cues)]
                    row = rows.setdefault((owner, probe), [*owner, *place])
                    row += (reading[: 3 if in_parts else 1].round(3) + 0.0).tolist()  # Never -0.
            header = [*whose, "phase", *["trial"] * repeated, "cues", *measures]
            tables.append(Table(caption, header, list(rows.values())))
        return [table for table in tables if table.rows]

    def as_json(self) -> dict[str, Any]:
        settings = dict(self.settings)
        return {
            "dialect": self.protocol.dialect,
            "notes": self.notes,
            "preset": self.preset,
            "interval_s": settings.pop("interval", None if self.models == [ROVER] else INTERVAL_S),
            "set": settings,
            "set_by_file": {group: each for group, each in self.protocol.settings.items() if each},
            "first_seed": self.first_seed,
            "results": list(map(_as_json, self.curves)),
        }


def _readings(each: Curves) -> Iterator[list[object]]:
    names = list(map(label, each.readings))
    for point, *readings in zip(each.points, *each.readings.values(), strict=True):
        for name, reading in zip(names, readings, strict=True):
            yield ["curve", *point, name, *_numbers(reading)]
    for probe, reading in each.probes.items():
        yield ["probe", probe.phase, probe.trial, None, label(probe.cues), *_numbers(reading)]


def _as_json(each: Curves) -> dict[str, Any]:
    return {key: getattr(each, key) for key in ("model", "group", "swept", "seeds", "outcome")} | {
        "probes": [
            {"phase": probe.phase, "trial": probe.trial, "cues": label(probe.cues)}
            | dict(zip(MEASURES, _numbers(reading), strict=True))
            for probe, reading in each.probes.items()
        ],
        "phase": [point.phase for point in each.points],
        "trial": [point.trial for point in each.points],
        "curves": {
            label(cues): dict(zip(MEASURES, map(_numbers, readings.T), strict=True))
            for cues, readings in each.readings.items()
        },
    }


def _numbers(values: Array) -> list[float | None]:
    return [None if isnan(value) else value for value in values.round(DIGITS).tolist()]
