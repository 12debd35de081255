"""A protocol's results as tidy rows, tables, figures and JSON."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import isnan
from pathlib import Path
from typing import TYPE_CHECKING, Any

from animat_desktop.lab.conditioning import figures
from animat_desktop.lab.conditioning.curves import Array, Curves
from animat_desktop.lab.conditioning.design import Protocol, label
from animat_desktop.lab.report.results import Result, Table
from animat_desktop.lab.report.text import table_text
from animat_desktop.tables import write_csv

if TYPE_CHECKING:
    from matplotlib.figure import Figure

VERSION = 1
MEASURES = ("p", "h1", "h2", "p_sd")
COLUMNS = (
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
)
DIGITS = 6  # In files. `rows` are not rounded, so that a fit can follow their slope.


@dataclass(repr=False)
class ProtocolResults:
    """What came of a protocol. Printing it gives its tables and notes."""

    protocol: Protocol
    curves: list[Curves]
    notes: list[str]
    preset: str
    settings: dict[str, Any]
    first_seed: int

    @property
    def models(self) -> list[str]:
        return list(dict.fromkeys(each.sitting.model for each in self.curves))

    @property
    def swept(self) -> list[str]:
        return list(self.curves[0].sitting.swept)

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        """A row for each reading: `pandas.DataFrame(rows)`. Each swept parameter is a column."""
        header = [*COLUMNS, *self.swept]
        return [dict(zip(header, row, strict=True)) for row in self._rows(None)]

    def to_csv(self, path: str | Path) -> None:
        write_csv(path, [*COLUMNS, *self.swept], self._rows(DIGITS))

    def figure(self) -> "Figure":
        """The groups side by side, as a matplotlib figure: their curves, or else the sweep."""
        from animat_desktop.lab.report.drawing import canvas  # matplotlib is slow to import.

        panels = figures.side_by_side(self.protocol, self.curves)
        return canvas(panels.charts, panels.columns, titled=True)

    def __repr__(self) -> str:
        notes = [f"Note: {note}" for note in self.notes]
        return "\n\n".join([*map(table_text, self.tables()), *notes])

    def _rows(self, digits: int | None) -> Iterator[list[object]]:
        for each in self.curves:
            model, group, swept, seeds = each.sitting
            names, rest = list(map(label, each.cues)), [seeds, each.outcome, *swept.values()]
            for point, readings in zip(each.points, each.readings, strict=True):
                for name, reading in zip(names, readings, strict=True):
                    yield [model, group, "curve", *point, name, *_numbers(reading, digits), *rest]
            for probe, reading in each.probes.items():
                place = [probe.phase, None, None, label(probe.cues)]
                yield [model, group, "probe", *place, *_numbers(reading, digits), *rest]

    def tables(self) -> list[Table]:
        """One model of ours gets a column each for P, P(H1) and P(H2); otherwise each gets one."""
        parts = len(self.models) == 1 and self.curves[0].has_nodes
        several = len(self.protocol.outcomes) > 1
        header = [*self.swept, "group", *["outcome"] * several, "phase", "cues"]
        header += ["P", "P(H1)", "P(H2)"] if parts else self.models
        ends: dict[tuple[Any, ...], list[float]] = {}
        probes: dict[tuple[Any, ...], list[float]] = {}
        for each in self.curves:
            whose = (*each.sitting.swept.values(), each.sitting.group, *[each.outcome] * several)
            ended = each.phase_ends(self.protocol.groups[each.sitting.group])
            for table, readings in ((ends, ended), (probes, each.probes)):
                for (phase, cues, repeat), reading in readings.items():
                    values = [
                        round(value, 3) + 0.0 for value in reading[: 3 if parts else 1].tolist()
                    ]
                    table.setdefault((*whose, phase, label(cues), repeat), []).extend(values)
        return [
            Table(caption, header, [[*key[:-1], *values] for key, values in table.items()])
            for caption, table in (("At the end of each phase", ends), ("Probes", probes))
            if table
        ]

    def for_report(self) -> Result:
        drawn, notes = figures.for_report(self.protocol, self.curves)
        return Result([], drawn, self.tables(), [*self.notes, *notes])

    def as_json(self) -> dict[str, Any]:
        return {
            "version": VERSION,
            "dialect": self.protocol.dialect,
            "notes": self.notes,
            "preset": self.preset,
            "set": {name: value for name, value in self.settings.items() if name != "interval"},
            "set_by_file": {group: each for group, each in self.protocol.settings.items() if each},
            "first_seed": self.first_seed,
            "results": list(map(_as_json, self.curves)),
        }


def _as_json(each: Curves) -> dict[str, Any]:
    return each.sitting._asdict() | {
        "outcome": each.outcome,
        "probes": [
            {"phase": probe.phase, "cues": label(probe.cues)}
            | dict(zip(MEASURES, _numbers(reading), strict=True))
            for probe, reading in each.probes.items()
        ],
        "phase": [point.phase for point in each.points],
        "trial": [point.trial for point in each.points],
        "curves": {
            label(cues): dict(zip(MEASURES, map(_numbers, readings.T), strict=True))
            for cues, readings in zip(each.cues, each.readings.swapaxes(0, 1), strict=True)
        },
    }


def _numbers(values: Array, digits: int | None = DIGITS) -> list[float | None]:
    return [None if isnan(v) else round(v, digits) if digits else v for v in values.tolist()]
