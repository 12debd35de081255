"""A protocol's results as tables, figures, tidy rows and JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from math import isnan
from typing import Any

from animat.mind import THRESHOLD
from animat_desktop.lab.conditioning.curves import Array, Curves
from animat_desktop.lab.conditioning.design import Protocol, label, shown_in
from animat_desktop.lab.report.results import Figure, Result, Series, Table

VERSION = 1
MEASURES = ("p", "h1", "h2", "p_sd")
TIDY_COLUMNS = ("model", "group", "kind", "phase", "trial", "after", "cues", *MEASURES, "seeds")
MAX_FIGURES = 40
MAX_CURVES = 12
MAX_DRAWN_POINTS = 2000


def tables(protocol: Protocol, results: Sequence[Curves]) -> list[Table]:
    """One model gets a column each for P, P(H1) and P(H2); several, a column each for P."""
    models = list(dict.fromkeys(each.model for each in results))
    header = ["group", "phase", "cues", *(models if len(models) > 1 else ["P", "P(H1)", "P(H2)"])]

    def cells(readings: list[Array]) -> list[float]:
        values = [each[0] for each in readings] if len(models) > 1 else readings[0][:3]
        return [round(float(value), 3) for value in values]

    ends, probes = [], []
    for name, group in protocol.groups.items():
        sat = [each for each in results if each.group == name]
        for number, last in {point.phase: k for k, point in enumerate(sat[0].points) if k}.items():
            for cues in shown_in(group[number - 1 : number]):
                column = sat[0].cues.index(cues)
                readings = [each.readings[last, column] for each in sat]
                ends.append([name, number, label(cues), *cells(readings)])
        for probe in sat[0].probes:
            readings = [each.probes[probe] for each in sat]
            probes.append([name, probe.phase, label(probe.cues), *cells(readings)])
    captioned = {"At the end of each phase": ends, "Probes": probes}
    return [Table(caption, header, rows) for caption, rows in captioned.items() if rows]


def result(protocol: Protocol, results: Sequence[Curves]) -> Result:
    alone = len(results) == len(protocol.groups)
    figures = []
    for number, each in enumerate(results, 1):
        title = each.group if alone else f"{each.group}, {each.model}"
        figures.append(_figure(f"curves-{number}", f"{title}: the prediction.", each))
        if alone:
            figures.append(_figure(f"nodes-{number}", f"{title}: its two parts.", each, nodes=True))
    notes = list(protocol.notes)
    if len(figures) > MAX_FIGURES or any(len(each.series) > MAX_CURVES for each in figures):
        notes.append(
            f"At most {MAX_FIGURES} figures of {MAX_CURVES} curves are drawn. `--csv` has them all."
        )
    drawn = [replace(each, series=each.series[:MAX_CURVES]) for each in figures[:MAX_FIGURES]]
    return Result([], drawn, tables(protocol, results), notes)


def _figure(name: str, caption: str, curves: Curves, nodes: bool = False) -> Figure:
    """P for each cue and compound; or with `nodes`, P(H1) and P(H2) for each cue."""
    stride = 1 + len(curves.points) // MAX_DRAWN_POINTS
    trials = [point.trial for point in curves.points[::stride]]
    series = []
    for column, cues in enumerate(curves.cues):
        p, h1, h2, _ = curves.readings[::stride, column].T.tolist()
        if not nodes:
            series.append(Series(label(cues), trials, p, style="dashed" if cues[1:] else "line"))
        elif len(cues) == 1:
            series.append(Series(f"P(H1), {label(cues)}", trials, h1))
            series.append(Series(f"P(H2), {label(cues)}", trials, h2, style="dashed"))
    changes = {a.trial: f"phase {b.phase}" for a, b in pairwise(curves.points) if a.phase < b.phase}
    return Figure(
        name,
        caption,
        "trial",
        "probability" if nodes else "P(outcome)",
        series,
        y_range=(0, 1),
        marks=list(changes.items()) if 1 < len(changes) <= MAX_CURVES else (),
        levels=() if nodes else [(THRESHOLD, "")],
    )


def tidy_rows(results: Sequence[Curves]) -> Iterator[list[object]]:
    """A row for each reading, under TIDY_COLUMNS."""
    for each in results:
        sitting, names = [each.model, each.group], [label(cues) for cues in each.cues]
        for point, readings in zip(each.points, each.readings, strict=True):
            for name, reading in zip(names, readings, strict=True):
                yield [*sitting, "curve", *point, name, *_numbers(reading), each.seeds]
        for probe, reading in each.probes.items():
            place = [probe.phase, None, None, label(probe.cues)]
            yield [*sitting, "probe", *place, *_numbers(reading), each.seeds]


def as_json(protocol: Protocol, results: Sequence[Curves]) -> dict[str, Any]:
    return {
        "version": VERSION,
        "dialect": protocol.dialect,
        "notes": protocol.notes,
        "results": [
            {
                "model": each.model,
                "group": each.group,
                "seeds": each.seeds,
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
            for each in results
        ],
    }


def _numbers(values: Array) -> list[float | None]:
    return [None if isnan(value) else round(value, 6) for value in values.tolist()]
