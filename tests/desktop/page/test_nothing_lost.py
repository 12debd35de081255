"""What the page saves is all that there is, whatever it shows just then."""

import csv

from playwright.sync_api import expect

from animat_desktop.lab.conditioning import robot_trials
from animat_desktop.maze import Maze
from support.brokers import eventually
from support.browser import acknowledged, click_cell, press


def test_an_export_after_forty_minutes_has_every_trial_and_the_robots_name(monitor, visit, robot):
    rover = robot(name="Łucja", task="protocol", stay=True)
    rover.stream.interval_s = 2
    rover.order("protocol", trials=robot_trials("120A-"))
    for _ in range(120):
        rover.order("cue", name="A")
        rover.run(20)
        eventually(lambda: rover.link.connection.ready)
    rover.run_for(5)
    page = visit(monitor.url)
    expect(page.get_by_text("Export has them all")).to_be_visible()
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        press(page, "CSV of trials")
    assert download.value.suggested_filename == "Łucja-trials.csv"
    with download.value.path().open(encoding="utf-8-sig") as file:
        assert [int(row["number"]) for row in csv.DictReader(file)] == list(range(1, 121))


def test_a_maze_that_is_saved_from_a_paused_view_has_the_latest_edits(monitor, visit, simulated):
    simulated(Maze.parse("S....\n.....\n....G"), task="condition", stay=True)
    page = visit(monitor.url)
    expect(page.get_by_role("button", name="Save the maze")).to_be_visible()
    page.get_by_label("Moment shown").fill("0.5")
    page.get_by_text("Wall or door").click()
    click_cell(page, 1, 3)
    acknowledged(page, "Build a wall on r1c3")

    def saved():
        with page.expect_download() as download:
            press(page, "Save the maze")
        return Maze.load(download.value.path())

    page.wait_for_timeout(1000)
    expect(page.get_by_role("button", name="Back to live")).to_be_visible()
    assert not saved().is_free((1, 3))
