"""A protocol's figures. Each sets its groups side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from numbers import Real
from typing import Any

from animat.mind import THRESHOLD
from animat_desktop.lab.conditioning.curves import Curves
from animat_desktop.lab.conditioning.design import label
from animat_desktop.lab.report.contents import Figure, Panels, Series

MAX_PANELS = 40
MAX_COLUMNS = 4
MAX_CURVES = 12
MAX_DRAWN_POINTS = 2000


def side_by_side(results: Sequence[Curves]) -> Panels:
    """A column for each group, and a row for each model and outcome."""
    alike: dict[str, list[Curves]] = {}
    for row, sittings in _rows(results).items():
        for each in sittings:
            alike.setdefault(f"{each.group}, {row}", []).append(each)
    if swept := results[0].swept:
        charts = [_sweep(title, sittings) for title, sittings in alike.items()]
        return _panels("sweep", f"The last readings, against {next(iter(swept))}.", charts, results)
    charts = [_curves(title, sittings[0]) for title, sittings in alike.items()]
    return _panels("curves", "The prediction after each trial.", charts, results)


def details(results: Sequence[Curves]) -> Iterator[Panels]:
    rows = _rows(results)
    if any(each.probes for each in results):
        charts = [_probes(title, sittings) for title, sittings in rows.items()]
        yield _panels("probes", "The probes.", charts, ())
    if len(rows) == 1 and results[0].has_nodes:
        charts = [_curves(each.group, each, nodes=True) for each in results]
        yield _panels("nodes", "The prediction's two parts.", charts, results)


def _rows(results: Sequence[Curves]) -> dict[str, list[Curves]]:
    """The results for each model and outcome, under their title."""
    several = results[0].outcome != results[-1].outcome
    rows: dict[str, list[Curves]] = {}
    for each in results:
        rows.setdefault(each.model + f", {each.outcome}" * several, []).append(each)
    return rows


def _panels(name: str, caption: str, charts: list[Figure], results: Sequence[Curves]) -> Panels:
    groups = len({each.group for each in results})
    shown = [replace(chart, series=chart.series[:MAX_CURVES]) for chart in charts[:MAX_PANELS]]
    if shown != charts:
        caption += f" At most {MAX_PANELS} panels of {MAX_CURVES} curves are drawn; --csv has all."
    return Panels(name, caption, shown, groups if 1 < groups <= MAX_COLUMNS else 3)


def _chart(title: str, x_label: str, series: list[Series], of: Curves) -> Figure:
    chart = Figure("", title, x_label, "V", series, levels=[(0, "")])
    if of.has_nodes:
        return replace(chart, y_label="P(outcome)", y_range=(0, 1), levels=[(THRESHOLD, "")])
    return chart


def _curves(title: str, curves: Curves, nodes: bool = False) -> Figure:
    """The prediction for each cue and compound; or with `nodes`, P(H1) and P(H2) for each cue."""
    stride = 1 + len(curves.points) // MAX_DRAWN_POINTS
    trials = [point.trial for point in curves.points[::stride]]
    series = []
    for cues, readings in curves.readings.items():
        p, h1, h2, _ = readings[::stride].T.tolist()
        if not nodes:
            series.append(Series(label(cues), trials, p, style="dashed" if cues[1:] else "line"))
        elif len(cues) == 1:
            series.append(Series(f"P(H1), {label(cues)}", trials, h1))
            series.append(Series(f"P(H2), {label(cues)}", trials, h2, style="dashed"))
    changes = {a.trial: f"phase {b.phase}" for a, b in pairwise(curves.points) if a.phase < b.phase}
    marks = list(changes.items()) if 1 < len(changes) <= MAX_CURVES else ()
    chart = replace(_chart(title, "trial", series, curves), marks=marks)
    return replace(chart, y_label="probability", levels=()) if nodes else chart


def _probes(title: str, groups: list[Curves]) -> Figure:
    """A bar for each group, at the last of each kind of probe in a phase."""
    phased = len({probe.phase for each in groups for probe in each.probes}) > 1
    series = []
    for each in groups:
        read = {
            label(probe.cues) + f", phase {probe.phase}" * phased: float(reading[0])
            for probe, reading in each.probes.items()
        }
        if names := list(read)[-MAX_CURVES:]:
            series.append(Series(each.group, names, [read[name] for name in names], style="bars"))
    return _chart(title, "", series, groups[0])


def _sweep(title: str, sittings: list[Curves]) -> Figure:
    """The last probe of each kind, or else the last phase's end, against the first parameter."""
    first, *others = sittings[0].swept
    lines: dict[str, dict[Any, float]] = {}
    numeric = all(isinstance(each.swept[first], Real) for each in sittings)
    for each in sittings:
        for probe, reading in (each.probes or each.phase_ends()).items():
            name = ", ".join([label(probe.cues), *(f"{n}={each.swept[n]}" for n in others)])
            x = each.swept[first]
            lines.setdefault(name, {})[x + 0 if numeric else str(x)] = float(reading[0])
    series = [Series(name, sorted(at), [at[x] for x in sorted(at)]) for name, at in lines.items()]
    return _chart(title, first, series, sittings[0])
