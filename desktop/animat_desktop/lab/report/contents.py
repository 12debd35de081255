"""The findings, figures and tables that an experiment ends in. All are plain data."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Series:
    """One curve, with a band from `low` to `high` if given. Bars take names for `x`.

    A `y` of None is a gap. Series with one label share a colour and a legend entry.
    """

    label: str
    x: Sequence[float] | Sequence[str]
    y: Sequence[float | None]
    low: Sequence[float | None] = ()
    high: Sequence[float | None] = ()
    style: Literal["line", "dashed", "steps", "points", "bars"] = "line"


@dataclass(frozen=True)
class Figure:
    """A chart. Its name, unique in the report, is that of its SVG and CSV files."""

    name: str
    caption: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    log_y: bool = False
    y_range: tuple[float, float] | None = None
    marks: Sequence[tuple[float, str]] = ()  # Labelled vertical lines, such as changes of phase.
    levels: Sequence[tuple[float, str]] = ()  # Labelled horizontal lines, such as thresholds.


@dataclass(frozen=True)
class Panels:
    """Charts side by side, in rows of `columns`. Each is under its caption."""

    name: str
    caption: str
    charts: Sequence[Figure]
    columns: int = 2


@dataclass(frozen=True)
class MazeFigure:
    """A maze, with the cost to the goal and the move chosen in each cell of a policy map."""

    name: str
    caption: str
    maze: str
    policy: Sequence[tuple[int, int, float, str]]  # row, col, cost, action


Drawing = Figure | Panels | MazeFigure


@dataclass(frozen=True)
class Finding:
    """One claim beside what was measured. `shown` is None for a figure that tests no claim."""

    claim: str
    paper: str
    ours: float | None
    shown: bool | None
    unit: str = ""
    spread: tuple[float, float] | None = None  # The middle 80% of the seeds.
    control: float | None = None
    control_spread: tuple[float, float] | None = None
    test: str = ""  # What had to hold for `shown`.
    source: Literal["paper", "ours"] = "ours"  # Whether the paper itself makes this claim.


@dataclass(frozen=True)
class Table:
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]


@dataclass(frozen=True)
class Chapter:
    """An experiment's part of a report."""

    findings: Sequence[Finding] = ()
    figures: Sequence[Drawing] = ()
    tables: Sequence[Table] = ()
    notes: Sequence[str] = ()  # Paragraphs: why an effect is missing, which seeds were left out.
    name: str = "results"
    title: str = "Results"
    about: str = ""
    seeds: int = 1
