"""The report: one HTML page that needs no other file, with each figure also as SVG and CSV."""

from base64 import b64encode
from functools import partial
from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from animat.version import __version__
from animat_desktop.lab.report import drawing, text
from animat_desktop.lab.report.contents import Chapter, Drawing, Figure, Finding, Panels
from animat_desktop.lab.runner import on_all_cores
from animat_desktop.tables import write_csv

FINDING_COLUMNS = "experiment claim paper ours unit low high control verdict test seeds source"
_TEMPLATES = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)


def write_report(folder: Path, title: str, sections: dict[str, list[Chapter]]) -> Path:
    """Write report.html, findings.csv and the figures' files; the page's path is returned."""
    folder.mkdir(parents=True, exist_ok=True)
    chapters = [chapter for section in sections.values() for chapter in section]
    jobs = [
        partial(_write_figure, folder, figure, _is_wide(figure, chapter))
        for chapter in chapters
        for figure in chapter.figures
    ]
    drawn = dict(on_all_cores(jobs))
    if rows := [_finding_row(c, finding) for c in chapters for finding in c.findings]:
        write_csv(folder / "findings.csv", FINDING_COLUMNS.split(), rows)
    page, template = folder / "report.html", _TEMPLATES.get_template("report.html.jinja")
    contents = {"title": title, "tally": text.tally_text(chapters), "sections": sections}
    template.stream(contents, drawn=drawn, text=text, version=__version__).dump(str(page), "utf-8")
    return page


def _is_wide(figure: Drawing, chapter: Chapter) -> bool:
    """Figures stand two abreast; panels, and curves that are left over, take the whole width."""
    if isinstance(figure, Panels):
        return True
    figures = [each for each in chapter.figures if not isinstance(each, Panels)]
    curves = isinstance(figure, Figure) and all(each.style != "bars" for each in figure.series)
    return curves and len(figures) % 2 == 1 and figure is figures[-1]


def _write_figure(folder: Path, figure: Drawing, wide: bool) -> tuple[str, list[object]]:
    """Write a figure's two files, and return its name and what the page needs of it."""
    files = picture, table = folder / f"{figure.name}.svg", folder / f"{figure.name}.csv"
    drawing.write_svg(picture, figure, wide)
    write_csv(table, *drawing.numbers(figure))
    return figure.name, [wide, *(b64encode(file.read_bytes()).decode() for file in files)]


def _finding_row(chapter: Chapter, finding: Finding) -> list[object]:
    measure = [finding.ours, finding.unit, *(finding.spread or (None, None)), finding.control]
    judgement = [text.VERDICTS[finding.shown], finding.test, chapter.seeds, finding.source]
    return [chapter.name, finding.claim, finding.paper, *measure, *judgement]
