"""Scrubbing a live run, and replaying recorded ones."""

import csv
import re

import matplotlib.image
import pytest
from playwright.sync_api import expect

from support.browser import open_panel
from support.monitor import LinkedRobot, record, running_replay


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """Two foragers' recordings."""
    folder = tmp_path_factory.mktemp("runs")
    robots = [LinkedRobot(seed=seed) for seed in (1, 2)]
    for number, robot in enumerate(robots):
        robot.run(120)
        record(folder / f"{number}.mcap", robot)
    with running_replay(folder / "0.mcap", folder / "1.mcap") as replay:
        yield replay.url


@pytest.fixture
def page(runs, visit):
    return visit(runs + "#robot=rover+(0.mcap)")


def test_a_live_run_is_paused_scrubbed_and_rejoined(monitor, visit, robot):
    pupil = robot(task="condition", stay=True)
    with pupil.in_real_time(4):
        page = visit(monitor.url)
        panel = open_panel(page, "Cues")
        page.get_by_label("Pause the view").click()
        expect(page.locator(".past")).to_contain_text("Looking back")
    pupil.run_for(5)
    pupil.pair("bell", times=2)
    with pupil.in_real_time(2):
        expect(page.locator(".time")).to_contain_text(re.compile(r"of (0:[3-5]|[1-9]:)"))
        expect(panel).to_contain_text("No cue has been learned about yet")
        page.get_by_role("button", name="Back to live").click()
        now = f"{pupil.mind.conditioner.predict(['bell'], 'food'):.2f}"
        expect(panel.locator(".probability")).to_have_text(now)

        open_panel(page, "Log").get_by_role("button", name="Saw the cue bell").last.click()
        expect(page.locator(".why")).to_contain_text("after bell")
        expect(page.locator(".log")).not_to_contain_text("Outcome: food")
        expect(page.locator(".needle").first).to_be_visible()


def test_replay_plays_at_the_chosen_speed_to_its_end(page):
    page.get_by_label("Playing speed").select_option("100")  # At 1× it would outlast our patience.
    expect(page.get_by_label("Play", exact=True)).to_be_visible()
    expect(page.locator(".time")).to_have_text(re.compile(r"(1:59|2:00) of \1"))
    expect(open_panel(page, "Links").locator("tbody tr").first).to_be_visible()
    page.get_by_label("Moment shown").fill("0")
    expect(page.get_by_role("tabpanel")).to_contain_text("None yet")


def test_a_drag_zooms_and_the_range_is_exported(page):
    page.get_by_label("Pause the view").click()
    area = page.locator("[data-plot=cost] .u-over")
    width = area.bounding_box()["width"]
    area.drag_to(
        area,
        source_position={"x": width / 4, "y": 20},
        target_position={"x": width / 2, "y": 20},
    )
    page.get_by_role("button", name="Export").click()
    page.get_by_label(re.compile("Only 0:(29|30) to")).check()
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV of telemetry").click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        times = [float(row["t"]) for row in csv.DictReader(file)]
    assert (times[0], times[-1]) == pytest.approx((30, 60), abs=1.5)

    area.click(position={"x": width / 2, "y": 20})
    expect(page.locator(".time b")).to_have_text(re.compile("0:4[45]"))


def test_two_runs_share_a_plot_which_saves_as_an_image(page):
    def saved():
        with page.expect_download() as download:
            page.get_by_label("Save as an image: Running total").click()
        return matplotlib.image.imread(download.value.path(), "png")

    page.get_by_label("Moment shown").fill("1")
    alone = saved()
    page.get_by_label("Second run").select_option(index=1)
    key = page.locator("[data-plot=record] .plot-key")
    expect(key).to_contain_text(re.compile(r"rover \(.*\): goals reached\s+\d"))
    both = saved()
    assert alone.shape == both.shape
    assert alone.shape[1] > 1000
    below_the_key = slice(100, None)
    assert (alone[below_the_key] != both[below_the_key]).any()


def test_a_run_that_has_ended_keeps_its_colours_in_a_comparison(monitor, visit, running):
    with LinkedRobot(monitor.broker, "over") as over:
        over.run_for(3)
    running()
    page = visit(monitor.url + "#robot=over")
    expect(page.get_by_text("Its program has ended")).to_be_visible()
    page.get_by_label("Second run").select_option("rover")
    expect(page.locator("[data-plot=sonar] .plot-key")).to_contain_text("rover: range")
    for part in ("", " .plot-area", " canvas"):
        expect(page.locator(f"[data-plot=sonar]{part}")).to_have_css("filter", "none")
    expect(page.locator(".plots")).to_have_css("filter", "none")
