"""Figures as SVG, drawn by matplotlib, and the same numbers as rows of a table."""

import math
import textwrap
import warnings
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator, NullLocator

from animat_desktop.lab.report.contents import Drawing, Figure, MazeFigure, Panels, Series
from animat_desktop.lab.report.text import cell_text
from animat_desktop.maze import EIGHT_MOVES, Maze

# After Okabe and Ito, whose colours stay apart for the colour-blind.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6b4c9a", "#555555")
DASHES = ("-", "-.", ":")
INK, FAINT, WALL = "#27313b", "#77828c", "#3d4852"
SIZE_INCHES, WIDE_INCHES = (6.4, 3.7), (13.2, 3.7)
ROW_INCHES = 3.1
MAX_LEGEND = 24
STYLE = Path(__file__).with_name("report.mplstyle")
PLAIN_NUMBER = "{x:,.10g}"
ARROWS = dict(zip(EIGHT_MOVES, "↑→↓←↗↘↙↖", strict=True))


def canvas(figure: Figure | Panels, wide: bool = False) -> Canvas:
    """Charts side by side, with one legend. Those of the same quantity share their scale."""
    titled = isinstance(figure, Panels)
    panels = figure if isinstance(figure, Panels) else Panels("", "", [figure])
    charts, columns = panels.charts, min(panels.columns, len(panels.charts))
    rows = math.ceil(len(charts) / columns)
    width, height = WIDE_INCHES if wide or columns > 1 else SIZE_INCHES
    characters = int(width * 11)  # About as many as fit across it.
    labels = list(dict.fromkeys(series.label for chart in charts for series in chart.series))
    with matplotlib.rc_context(fname=STYLE):
        drawn = Canvas((width, height + (rows - 1) * ROW_INCHES))
        handles: dict[str, Any] = {}
        scales: dict[str, Axes] = {}  # The first chart of each quantity.
        for number, chart in enumerate(charts, 1):
            axes = drawn.add_subplot(rows, columns, number, sharey=scales.get(chart.y_label))
            scales.setdefault(chart.y_label, axes)
            handles = _chart(axes, chart, labels) | handles
            _annotate(axes, chart, characters // columns)
            if titled:
                axes.set_title(textwrap.fill(chart.caption, 100 // columns))
        for quantity, axes in scales.items():
            _scale(axes, [chart for chart in charts if chart.y_label == quantity])
        shown = [label for label in labels if label][:MAX_LEGEND]
        if len(shown) > 1 or (shown and titled):
            across = max(1, min(8, characters // (max(map(len, shown)) + 6)))
            entries = [handles[label] for label in shown]
            drawn.legend(entries, shown, loc="outside upper left", ncols=across)
    return drawn


def write_svg(path: Path, figure: Drawing, wide: bool) -> None:
    with matplotlib.rc_context(fname=STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # The viewer's fonts draw the text, not ours.
        if isinstance(figure, MazeFigure):
            drawn = Canvas(SIZE_INCHES)
            _maze(drawn.add_subplot(), figure)
        else:
            drawn = canvas(figure, wide)
        drawn.savefig(path, metadata={"Date": None, "Creator": None})


def numbers(figure: Drawing) -> tuple[list[str], Iterator[tuple[object, ...]]]:
    """The header and rows of what a figure shows."""
    if isinstance(figure, MazeFigure):
        return ["row", "col", "cost", "action"], iter(figure.policy)
    if isinstance(figure, Panels):
        titled = ((chart.caption, *row) for chart in figure.charts for row in numbers(chart)[1])
        return ["panel", *numbers(figure.charts[0])[0]], titled
    rows = (
        (series.label, *point)
        for series in figure.series
        for point in zip_longest(series.x, series.y, series.low, series.high)
    )
    return ["series", figure.x_label or "x", figure.y_label or "y", "low", "high"], rows


def _chart(axes: Axes, figure: Figure, labels: list[str]) -> dict[str, Any]:
    """Draws the series, each in the colour of its place among `labels`, and gives their handles."""
    bars = [series for series in figure.series if series.style == "bars"]
    handles: dict[str, Any] = {}
    for series in figure.series:
        turn, index = divmod(labels.index(series.label), len(COLOURS))
        if series.style == "bars":
            handles[series.label] = _bars(axes, series, bars, COLOURS[index])
        else:
            drawn = _curve(axes, series, COLOURS[index], DASHES[turn % len(DASHES)])
            handles.setdefault(series.label, drawn)
    axes.set(xlabel=figure.x_label, ylabel=figure.y_label)
    if all(isinstance(x, int) for series in figure.series for x in series.x):
        axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter(PLAIN_NUMBER)
    return handles


def _curve(axes: Axes, series: Series, colour: str, dashes: str) -> object:
    x, y, low, high = series.x, *(np.array(v, float) for v in (series.y, series.low, series.high))
    if series.low:
        axes.fill_between(np.array(x), low, high, color=colour, alpha=0.16, linewidth=0)
    dotted = series.style == "points" or len(x) == 1
    return axes.plot(
        x,
        y,
        color=colour,
        linestyle={"dashed": "--", "points": "none"}.get(series.style, dashes),
        drawstyle="steps-post" if series.style == "steps" else "default",
        marker="o" if dotted else "",
    )[0]


def _bars(axes: Axes, series: Series, bars: list[Series], colour: str) -> object:
    names = list(dict.fromkeys(str(name) for each in bars for name in each.x))
    width = 0.62 / len(bars)
    offset = width * ([*map(id, bars)].index(id(series)) - (len(bars) - 1) / 2)
    x, y = [names.index(str(name)) + offset for name in series.x], np.array(series.y, float)
    whiskers = abs(np.array([series.low, series.high]) - y) if series.low else None
    drawn = axes.bar(x, y, width * 0.92, yerr=whiskers, color=colour, ecolor=INK)
    if len(names) * len(bars) <= MAX_LEGEND:
        axes.bar_label(drawn, [cell_text(round(height, 2)) for height in y], padding=3, size=9)
    wrapped = [textwrap.fill(name, 60 // len(names) + 1, break_long_words=False) for name in names]
    if len(names) * max(len(line) for name in wrapped for line in name.split("\n")) > 66:
        axes.set_xticks(range(len(names)), names, rotation=30, ha="right")
    else:
        axes.set_xticks(range(len(names)), wrapped)
    axes.set_xlim(-0.7, len(names) - 0.3)
    return drawn


def _scale(axes: Axes, alike: list[Figure]) -> None:
    """The scale that some charts of one quantity share."""
    series = [each for chart in alike for each in chart.series]
    heights = [y for each in series for y in (*each.y, *each.low) if y is not None]
    if alike[0].y_range:
        axes.set_ylim(alike[0].y_range)
    elif alike[0].log_y and any(y > 0 for y in heights):
        axes.set_yscale("log")
        axes.yaxis.set_minor_locator(NullLocator())
    elif min(heights, default=0) >= 0:
        axes.set_ylim(bottom=0)
    axes.yaxis.set_major_formatter(PLAIN_NUMBER)


def _annotate(axes: Axes, figure: Figure, characters: int) -> None:
    rule: Any = {"color": FAINT, "linewidth": 0.9, "linestyle": ":"}
    note: Any = {"textcoords": "offset points", "fontsize": 9, "color": FAINT}
    left, right = axes.get_xlim()
    clear_from, line = -math.inf, 0
    for x, label in sorted(figure.marks):
        line = (line + 1) % 3 if x < clear_from else 0  # A label that would collide goes higher.
        clear_from = x + (right - left) * len(label) / characters
        axes.axvline(x, **rule)
        axes.annotate(label, (x, 1), (2, 3 + 10 * line), axes.get_xaxis_transform(), **note)
    for y, label in figure.levels:
        axes.axhline(y, **rule)
        axes.annotate(label, (0, y), (4, 3), xycoords=axes.get_yaxis_transform(), **note)


def _maze(axes: Axes, figure: MazeFigure) -> None:
    maze = Maze.parse(figure.maze)
    axes.set(xlim=(-0.55, maze.cols - 0.45), ylim=(maze.rows - 0.45, -0.55), aspect="equal")
    axes.set_axis_off()
    highest = max((cost for _, _, cost, _ in figure.policy), default=0) or 1
    shade = matplotlib.colormaps["Blues"]
    costs = {(row, col): cost for row, col, cost, _ in figure.policy}
    for row in range(maze.rows):
        for col in range(maze.cols):
            cell, symbol = (row, col), maze.symbol((row, col))
            fill = shade(0.5 - 0.45 * costs[cell] / highest) if cell in costs else "#f1f3f5"
            fill = fill if maze.is_free(cell) else COLOURS[1] if symbol.isalpha() else WALL
            axes.add_artist(Rectangle((col - 0.5, row - 0.5), 1, 1, fc=fill, ec="white"))
            if symbol.isalpha():
                axes.text(col - 0.43, row - 0.4, symbol, weight="bold", va="top", in_layout=False)
    for row, col, cost, action in figure.policy:
        axes.text(col + 0.44, row + 0.42, f"{cost:.0f}", size=7.5, ha="right", in_layout=False)
        axes.text(col, row, ARROWS.get(action, ""), size=14, ha="center", va="center")
