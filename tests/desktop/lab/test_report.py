import csv

import pytest

from animat_desktop.commands.reproduce import SECTIONS
from animat_desktop.lab.report.contents import Chapter, Figure, Finding, Series, Table
from animat_desktop.lab.report.page import write_report
from animat_desktop.lab.report.seeds import against_control, measured, rank_sum_p
from support.browser import chromium

HOSTILE = "<script>document.title='run'</script> $\\frac$ 名"


def test_the_rank_sum_test_gives_the_textbook_value():
    # U = 17 of 20 pairs: z = (17 - 10 - 0.5) / sqrt(20 * 10 / 12).
    assert rank_sum_p([19, 22, 16, 29, 24], [20, 11, 17, 12]) == pytest.approx(0.0557, abs=1e-4)


def test_an_effect_is_shown_only_on_the_expected_side_of_its_control_and_beyond_chance():
    high, low = list(range(20, 30)), list(range(10))
    cases = [(high, low), (low, high), (high, high), ([1] * 9, [1] * 9), ([2], [1]), ([], low)]
    verdicts = [against_control("", "", *case, "above").shown for case in cases]
    assert verdicts == [True, False, False, False, False, False]


def test_a_figure_outside_its_range_is_not_shown():
    assert [measured("", "", [n], (11, 14)).shown for n in (10, 11, 15)] == [False, True, False]


def test_experiments_and_sections_have_names_of_their_own():
    names = [*SECTIONS, *(each.name for _, section in SECTIONS.values() for each in section)]
    assert len(set(names)) == len(names)


def test_the_page_stands_alone_shows_failures_and_keeps_text_as_text(tmp_path):
    curves = [Series(HOSTILE, [1, 2], [3, None]), Series("=b", [1, 2], [1, 2], [0, 1], [2, 3])]
    figures = [
        Figure("curves", HOSTILE, "x", "y", curves, marks=[(1, HOSTILE)]),
        Figure("bars", "", "", "y", [Series("a", ["one", "two"], [1, 0], style="bars")]),
    ]
    findings = [Finding("holds", "1", 1, True), Finding(HOSTILE, "2", 1, False, control=1)]
    tables = [Table(HOSTILE, [HOSTILE], [[HOSTILE]])]
    chapter = Chapter(findings, figures, tables, [HOSTILE], "c", HOSTILE, HOSTILE, 2)
    page = write_report(tmp_path / "out", "Title", {HOSTILE: [chapter]})
    with page.with_name("curves.csv").open(encoding="utf-8-sig") as file:
        assert list(csv.reader(file))[-1] == ["'=b", "2", "2", "1", "3"]
    assert page.with_name("bars.svg").read_text(encoding="utf-8").count("<svg") == 1
    with chromium() as browser:
        tab = browser.new_page()
        tab.goto(page.rename(tmp_path / "alone.html").as_uri())
        assert tab.title() == "Title"
        assert "further checks, 1 of 2 are shown" in tab.inner_text(".lead")
        assert "not shown" in tab.locator(".findings tr", has_text=HOSTILE).inner_text()
        assert tab.evaluate("[...document.images].map(i => i.naturalWidth > 0)") == [True, True]
