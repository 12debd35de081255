"""Runs as long as a lesson, of which the page holds only a thinned history."""

import shutil

import pytest
from playwright.sync_api import expect

from support.browser import open_panel
from support.monitor import LinkedRobot, record, running_replay
from support.rover import events

LESSON_S, CUT_AT_S, CUT_S = 1800, 610, 20
LINES = "({chart}) => chart.lines.map(({name, ink, xs, ys}) => ({name, ink, xs, ys}))"


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    """A replay of half an hour in a maze, with one cut of the link, beside its own copy."""
    robot = LinkedRobot()
    robot.run(CUT_AT_S)
    published = robot.link.connection.published
    heard = len(published)
    robot.run(CUT_S)
    published[heard:] = [each for each in published[heard:] if "/telemetry" not in each[0]]
    robot.run(LESSON_S - CUT_AT_S - CUT_S)
    path = tmp_path_factory.mktemp("lesson") / "a.mcap"
    record(path, robot)
    with running_replay(path, shutil.copy(path, path.with_name("b.mcap"))) as replay:
        yield replay.url + "#robot=rover+(a.mcap)", robot


def lines(page, plot):
    return page.locator(f"[data-plot={plot}] plot-canvas").evaluate(LINES)


def test_a_run_beside_its_own_copy_is_one_line_in_full_detail_even_after_a_reload(lesson, visit):
    url, robot = lesson
    page = visit(url)
    page.get_by_label("Second run").select_option("rover (b.mcap)")
    page.reload()
    expect(page.get_by_label("Second run")).to_have_value("rover (b.mcap)")
    page.get_by_label("Moment shown").fill("0.2")
    for _ in range(4):
        page.get_by_label("Zoom in").click()
    canvas = page.locator("[data-plot=sonar] plot-canvas")
    since, until = canvas.evaluate("({chart}) => [chart.from, chart.to]")
    sent = [row for row in robot.sent("telemetry") if since < row["t"] < until]
    page.wait_for_function(
        """([plot, sent]) => plot.chart.lines.length === 2 && plot.chart.lines.every(({xs, ys}) =>
            sent.every(({t, range_cm}) => ys[xs.findLastIndex(x => x <= t)] === range_cm))""",
        arg=[canvas.element_handle(), sent],
    )
    assert until - since < 200 < len(sent)

    inks = [
        {line["name"].startswith("rover (b"): line["ink"] for line in reversed(lines(page, plot))}
        for plot in ("cost", "record", "sonar")
    ]
    assert len({each[True] for each in inks}) == 1
    assert all(each[True] != each[False] for each in inks)


def test_zoomed_out_the_readout_is_that_of_the_moment_and_a_gap_is_as_long_as_it_was(lesson, visit):
    url, robot = lesson
    page = visit(url)
    page.get_by_label("Moment shown").fill("0.25")
    page.get_by_label("Show the whole run").click()
    canvas = page.locator("[data-plot=cost] plot-canvas")
    [gap] = canvas.evaluate("({chart}) => chart.gaps")
    assert (gap["from"], gap["to"]) == pytest.approx((CUT_AT_S, CUT_AT_S + CUT_S), abs=0.5)

    log = open_panel(page, "Log")
    for decision in [each for each in events(robot, "decision") if each["t"] > LESSON_S / 4][:5]:
        page.keyboard.press("l")
        page.wait_for_selector(f".robot[data-t='{decision['t']:g}']")
        readout = page.locator("[data-plot=cost] .value").first.text_content()
        assert float(readout) == pytest.approx(decision["cost"], abs=0.06)
    expect(log).to_contain_text("These are the latest 50 lines")
