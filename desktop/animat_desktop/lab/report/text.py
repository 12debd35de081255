"""Numbers, tables and findings as text, for the terminal and the page alike."""

import re
from collections.abc import Sequence

from animat_desktop.lab.report.contents import Chapter, Finding, Table

VERDICTS = {True: "shown", False: "not shown", None: ""}
SOURCES = {"paper": "the paper's claim", "ours": "a further check"}


def cell_text(value: object) -> str:
    """A number to about three figures, with nothing rounded off its whole part."""
    if isinstance(value, bool) or not isinstance(value, (int, float)):
        return "" if value is None else str(value)
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def amount_text(value: float | None, unit: str) -> str:
    if value is None:
        return ""
    if cell_text(value) == "1":
        unit = re.sub(r"^(\w+ss)es$|^(\w{3,})s$", r"\1\2", unit)
    return f"{cell_text(value)}{'' if unit == '%' else ' '}{unit}".strip()


def spread_text(spread: tuple[float, float] | None) -> str:
    return " to ".join(map(cell_text, spread or ()))


def numeric_columns(table: Table) -> list[bool]:
    columns = zip(table.header, *table.rows, strict=True)
    return [not any(isinstance(cell, str) for cell in cells) for _, *cells in columns]


def table_text(table: Table) -> str:
    """The caption, then aligned columns."""
    rows = [table.header, *([cell_text(value) for value in row] for row in table.rows)]
    columns = []
    for numeric, *cells in zip(numeric_columns(table), *rows, strict=True):
        pad, width = str.rjust if numeric else str.ljust, max(map(len, cells))
        columns.append([pad(cell, width) for cell in cells])
    lines = ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]
    return "\n".join([table.caption, *lines]).strip("\n")


def findings_text(findings: Sequence[Finding]) -> str:
    """Two lines a finding, as a table of them would not fit a terminal."""
    lines = []
    for finding in findings:
        ours = amount_text(finding.ours, finding.unit) or "nothing to measure"
        parts = [f"ours {ours}" + (f" ({spread_text(finding.spread)})" if finding.spread else "")]
        if finding.control is not None:
            parts.append(f"control {amount_text(finding.control, finding.unit)}")
        if finding.paper:
            parts.append(f"paper: {finding.paper}")
        if finding.shown is not None:
            parts.append(SOURCES[finding.source])
        lines += [f"  {VERDICTS[finding.shown]:9}  {finding.claim}", " " * 15 + "; ".join(parts)]
    return "\n".join(lines)


def tally_text(chapters: Sequence[Chapter]) -> str:
    """How many claims held. The papers' own are counted apart from the checks that we added."""
    findings, sentences = [each for c in chapters for each in c.findings], []
    for source, what in (("paper", "the papers' own claims"), ("ours", "our further checks")):
        if held := [f.shown for f in findings if f.source == source and f.shown is not None]:
            sentences.append(f"Of {what}, {sum(held)} of {len(held)} are shown.")
    return " ".join(sentences)
