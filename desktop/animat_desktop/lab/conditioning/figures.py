"""A protocol's figures. Each sets its groups side by side."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from animat.errors import AnimatError
from animat.mind import THRESHOLD
from animat_desktop.lab.conditioning.curves import Curves
from animat_desktop.lab.conditioning.design import Protocol, label
from animat_desktop.lab.report.results import Figure, Panels, Series

MAX_PANELS = 40
MAX_COLUMNS = 4
MAX_CURVES = 12
MAX_DRAWN_POINTS = 2000


def side_by_side(protocol: Protocol, results: Sequence[Curves]) -> Panels:
    """A column for each group, and a row for each model and outcome."""
    if not any(each.cues for each in results):
        raise AnimatError("The protocol has no cue, so there is nothing to draw.")
    if swept := results[0].sitting.swept:
        alike: dict[str, list[Curves]] = {}
        for each in _in_rows(results):
            alike.setdefault(_title(each, results), []).append(each)
        charts = [_sweep(title, protocol, sat) for title, sat in alike.items()]
        caption = f"The last readings, against {next(iter(swept))}."
        return _panels("sweep", caption, charts, protocol)
    charts = [_curves(_title(each, results), each) for each in _in_rows(results)]
    return _panels("curves", "The prediction after each trial.", charts, protocol)


def for_report(protocol: Protocol, results: Sequence[Curves]) -> tuple[list[Panels], list[str]]:
    """The figures, and a note if something is left out of them."""
    if not any(each.cues for each in results):
        return [], []
    drawn = [side_by_side(protocol, results)]
    if not results[0].sitting.swept:
        rows: dict[str, list[Curves]] = {}
        for each in results:
            rows.setdefault(_title(each, results, group=False), []).append(each)
        if any(each.probes for each in results) and len(protocol.groups) <= MAX_CURVES:
            charts = [_probes(title, sat) for title, sat in rows.items()]
            drawn.insert(0, Panels("probes", "The probes.", charts[:MAX_PANELS], 3))
        if len(rows) == 1 and results[0].has_nodes:
            charts = [_curves(each.sitting.group, each, nodes=True) for each in results]
            drawn.append(_panels("nodes", "The prediction's two parts.", charts, protocol))
    series = max(len(chart.series) for each in drawn for chart in each.charts)
    cut = series == MAX_CURVES or any(len(each.charts) == MAX_PANELS for each in drawn)
    note = f"At most {MAX_PANELS} panels of {MAX_CURVES} curves are drawn. `--csv` has them all."
    return drawn, [note] * cut


def _in_rows(results: Sequence[Curves]) -> list[Curves]:
    rows = list(dict.fromkeys((each.sitting.model, each.outcome) for each in results))
    return sorted(results, key=lambda each: rows.index((each.sitting.model, each.outcome)))


def _title(each: Curves, results: Sequence[Curves], group: bool = True) -> str:
    several = results[0].outcome != results[-1].outcome
    return ", ".join([*[each.sitting.group] * group, each.sitting.model, *[each.outcome] * several])


def _panels(name: str, caption: str, charts: list[Figure], protocol: Protocol) -> Panels:
    columns = len(protocol.groups) if 1 < len(protocol.groups) <= MAX_COLUMNS else 3
    shown = [replace(chart, series=chart.series[:MAX_CURVES]) for chart in charts[:MAX_PANELS]]
    return Panels(name, caption, shown, columns)


def _chart(title: str, x_label: str, series: list[Series], of: Curves) -> Figure:
    if of.has_nodes:
        return Figure(
            "", title, x_label, "P(outcome)", series, False, (0, 1), (), [(THRESHOLD, "")]
        )
    return Figure("", title, x_label, "V", series, levels=[(0, "")])


def _curves(title: str, curves: Curves, nodes: bool = False) -> Figure:
    """The prediction for each cue and compound; or with `nodes`, P(H1) and P(H2) for each cue."""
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
            series.append(Series(each.sitting.group, names, [read[n] for n in names], style="bars"))
    return _chart(title, "", series, groups[0])


def _sweep(title: str, protocol: Protocol, sat: list[Curves]) -> Figure:
    """The last probe of each kind, or else the last phase's end, against the first parameter."""
    first, *others = sat[0].sitting.swept
    lines: dict[str, dict[float, float]] = {}
    for each in sat:
        group, swept = protocol.groups[each.sitting.group], each.sitting.swept
        for probe, reading in (each.probes or each.phase_ends(group)).items():
            name = ", ".join([label(probe.cues), *(f"{n}={swept[n]}" for n in others)])
            lines.setdefault(name, {})[swept[first] + 0] = float(reading[0])
    series = [Series(name, sorted(at), [at[x] for x in sorted(at)]) for name, at in lines.items()]
    return _chart(title, first, series, sat[0])
