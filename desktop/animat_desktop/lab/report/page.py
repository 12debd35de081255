"""The report: one HTML page that needs no other file, with each figure also as SVG and CSV."""

import re
from base64 import b64encode
from collections.abc import Iterable, Sequence
from functools import partial
from html import escape
from pathlib import Path

from animat.version import __version__
from animat_desktop.lab.parallel import run_all
from animat_desktop.lab.report import drawing
from animat_desktop.lab.report.results import Chapter, Figure, Finding, MazeFigure, Panels, Table
from animat_desktop.lab.report.text import (
    SOURCES,
    VERDICTS,
    amount_text,
    cell_text,
    is_numeric,
    spread_text,
    tally_text,
)
from animat_desktop.tables import write_csv

Sections = Sequence[tuple[str, Sequence[Chapter]]]

FEW_FIGURES = 12
FINDING_COLUMNS = "experiment claim paper ours unit low high control verdict test seeds source"


def write_report(folder: Path, title: str, sections: Sections) -> Path:
    """Write report.html, findings.csv and the figures' files; the page's path is returned."""
    folder.mkdir(parents=True, exist_ok=True)
    chapters = [chapter for _, section in sections for chapter in section]
    jobs = [
        partial(_write_figure, folder, figure, _is_wide(figure, chapter))
        for chapter in chapters
        for figure in chapter.result.figures
    ]
    drawn = dict(run_all(jobs, "drawing", brief=len(jobs) <= FEW_FIGURES))
    if rows := [_finding_row(c, finding) for c in chapters for finding in c.result.findings]:
        write_csv(folder / "findings.csv", FINDING_COLUMNS.split(), rows)
    body = [f"<h1>{escape(title)}</h1>", _overview(sections)]
    for heading, section in sections:
        body += [f"<h2>{escape(heading)}</h2>"] if heading else []
        body += [_chapter(chapter, drawn) for chapter in section]
    style = Path(__file__).with_name("report.css").read_text(encoding="utf-8")
    page = folder / "report.html"
    page.write_text(
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>\n{style}</style>\n<main>\n"
        + "\n".join(body)
        + f"\n<footer>Simulated by animat {__version__}.</footer>\n</main>\n</html>\n",
        encoding="utf-8",
    )
    return page


def _is_wide(figure: Figure | Panels | MazeFigure, chapter: Chapter) -> bool:
    """Figures stand two abreast; curves that are left over take the whole width."""
    if isinstance(figure, Panels):
        return True
    figures = [each for each in chapter.result.figures if not isinstance(each, Panels)]
    curves = isinstance(figure, Figure) and all(each.style != "bars" for each in figure.series)
    return curves and len(figures) % 2 == 1 and figure is figures[-1]


def _write_figure(
    folder: Path, figure: Figure | Panels | MazeFigure, wide: bool
) -> tuple[str, str]:
    """Write a figure's two files, and return its name and its part of the page."""
    picture, table = folder / f"{figure.name}.svg", folder / f"{figure.name}.csv"
    picture.write_text(drawing.svg(figure, wide), encoding="utf-8")
    write_csv(table, *drawing.numbers(figure))
    svg = f"data:image/svg+xml;base64,{b64encode(picture.read_bytes()).decode()}"
    csv = f"data:text/csv;base64,{b64encode(table.read_bytes()).decode()}"
    caption = escape(figure.caption)
    return figure.name, (
        f'<figure class="{"full" if wide else "half"}">'
        f'<img src="{svg}" alt="{caption}"><figcaption>{caption} '
        f'<a download="{escape(picture.name)}" href="{svg}">SVG</a> '
        f'<a download="{escape(table.name)}" href="{csv}">CSV</a></figcaption></figure>'
    )


def _finding_row(chapter: Chapter, finding: Finding) -> list[object]:
    measure = [finding.ours, finding.unit, *(finding.spread or (None, None)), finding.control]
    judgement = [VERDICTS[finding.shown], finding.test, chapter.seeds, finding.source]
    return [chapter.name, finding.claim, finding.paper, *measure, *judgement]


def _judged(chapters: Iterable[Chapter]) -> list[Finding]:
    findings = (finding for chapter in chapters for finding in chapter.result.findings)
    return [finding for finding in findings if finding.shown is not None]


def _overview(sections: Sections) -> str:
    """How many claims held, and a way to each chapter."""
    findings = _judged(chapter for _, section in sections for chapter in section)
    if not findings:
        return ""
    cards = []
    for heading, section in sections:
        links = "".join(
            f'<li><a href="#{escape(chapter.name)}">{escape(chapter.title)}</a><span>'
            + "".join(_mark(bool(each.shown), each.source) for each in _judged([chapter]))
            + "</span></li>"
            for chapter in section
        )
        cards.append(f"<div><h3>{escape(heading)}</h3><ul>{links}</ul></div>")
    return (
        f'<p class="lead"><b>{escape(tally_text(findings))}</b> Below, {_mark(True)} is shown and '
        f"{_mark(False)} is not; a further check has a pale tick. Under each value is the spread "
        "of the middle 80% of its seeds; bands and whiskers in the figures are the same.</p>"
        f'<nav>{"".join(cards)}</nav>'
    )


def _mark(shown: bool, source: str = "paper") -> str:
    kind, symbol = ("yes", "✓") if shown else ("no", "✗")
    return f'<i class="mark {kind} {source}" title="{VERDICTS[shown]}">{symbol}</i>'


def _prose(text: str) -> str:
    return re.sub("`([^`]+)`", r"<code>\1</code>", escape(text))


def _chapter(chapter: Chapter, drawn: dict[str, str]) -> str:
    result = chapter.result
    seeds = f"<small>{chapter.seeds} seeds</small>" if chapter.seeds > 1 else ""
    return "\n".join(
        [
            f'<section id="{escape(chapter.name)}"><h3>{escape(chapter.title)} {seeds}</h3>',
            f"<p>{_prose(chapter.about)}</p>",
            _findings(result.findings) if result.findings else "",
            *(f'<p class="note">{_prose(note)}</p>' for note in result.notes),
            f'<div class="figures">{"".join(drawn[each.name] for each in result.figures)}</div>',
            *map(_table, result.tables),
            "</section>",
        ]
    )


def _findings(findings: Sequence[Finding]) -> str:
    rows = []
    for each in findings:
        cells = [
            (escape(each.claim), each.test and f"Test: {each.test}"),
            (escape(each.paper), ""),
            (f"<b>{escape(amount_text(each.ours, each.unit))}</b>", spread_text(each.spread)),
            (escape(amount_text(each.control, each.unit)), spread_text(each.control_spread)),
            ("", ""),
        ]
        if each.shown is not None:
            verdict = f"{_mark(each.shown, each.source)} {VERDICTS[each.shown]}"
            cells[-1] = verdict, SOURCES[each.source]
        rows.append("".join(f"<td>{main}<small>{escape(sub)}</small></td>" for main, sub in cells))
    filled = {
        "Claim": True,
        "Paper": any(each.paper for each in findings),
        "Ours": True,
        "Control": any(each.control is not None for each in findings),
        "Verdict": any(each.shown is not None for each in findings),
    }
    header = "".join(f"<th>{name * filled[name]}</th>" for name in filled)
    return _rows("findings", "", [header, *rows])


def _table(table: Table) -> str:
    sides = [' class="number"' * is_numeric(table, index) for index in range(len(table.header))]
    rows = [
        "".join(
            f"<{tag}{side}>{escape(cell_text(value))}</{tag}>"
            for side, value in zip(sides, row, strict=True)
        )
        for tag, row in [("th", table.header), *(("td", row) for row in table.rows)]
    ]
    return _rows("data", f"<caption>{escape(table.caption)}</caption>", rows)


def _rows(kind: str, caption: str, rows: Sequence[str]) -> str:
    lines = "\n".join(f"<tr>{row}</tr>" for row in rows)
    return f'<div class="wide"><table class="{kind}">{caption}\n{lines}</table></div>'
