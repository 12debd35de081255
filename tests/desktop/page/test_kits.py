"""The page offers what this robot has, and shows what it has reported."""

import csv

import pytest
from playwright.sync_api import expect

from animat_desktop.maze import Maze, open_floor
from animat_desktop.sim.world import Kit
from support.browser import acknowledged, click_cell, open_panel, press

HOME = Kit(reader=False, colour=True, infrared=True, sonar=False)
OWN_TASK = """
async def main(robot):
    agent = robot.agent(["keep to the left", "keep to the right"])
    robot.plot("late", None)
    robot.plot("count", 12463)
    robot.show("Hello, class")
    sign = "a wall on the left side"
    for _ in range(30):
        agent.sense([sign])
        sign = "a wall on the {} side".format(agent.act().split()[-1])
        await robot.wait(0.1)
    await robot.wait(600)
"""


def test_the_home_kit_has_its_infrared_on_the_page_and_in_the_export(monitor, visit, simulated):
    simulated(open_floor(), 3, kit=HOME, task="condition")
    page = visit(monitor.url)
    expect(page.locator("[data-plot=infrared] .value")).not_to_have_text("–")
    expect(page.locator(".tools button")).to_have_text(["Inspect", "Wall or door", "Food", "Carry"])
    assert "sonar" not in page.locator("#view").text_content()
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        press(page, "CSV of telemetry")
    with download.value.path().open(encoding="utf-8-sig") as file:
        readings = [float(row["proximity"]) for row in csv.DictReader(file)]
    assert readings and all(0 <= reading <= 100 for reading in readings)


def test_a_kit_that_senses_no_food_follows_it_into_a_smaller_maze(
    monitor, visit, simulated, tmp_path
):
    simulated(Maze.load("classroom"), 5, kit=Kit(reader=False), task="forage", goal="r0c3")
    page = visit(monitor.url)
    expect(page.locator(".whereabouts")).to_contain_text("Wants r0c3")
    expect(page.get_by_text("Name a tag")).to_have_count(0)
    press(page, "Inspect")
    click_cell(page, 2, 3)
    (file := tmp_path / "small.txt").write_text("S.\n.G\n")
    open_panel(page, "Teach")
    page.get_by_label("Maze file").set_input_files(file)
    expect(page.locator(".whereabouts")).to_contain_text("Wants r1c1")
    press(page, "Goal")
    page.locator(".map > svg").press("Enter")
    expect(page.locator(".receipt").last).to_contain_text("Go to r")
    assert "r2c3" not in page.locator("#receipts").text_content()


def test_a_floor_of_tape_is_not_offered_walls(monitor, visit, simulated):
    simulated(Maze.load("classroom"), kit=HOME, task="forage", floor="tape")
    page = visit(monitor.url)
    panel = open_panel(page, "Settings")
    expect(panel.get_by_label("speed_mm_s")).to_be_editable()
    expect(panel.get_by_label("after_goal")).to_be_visible()
    expect(panel.get_by_label("floor", exact=True)).to_have_count(0)


def test_a_task_of_ones_own_has_its_screen_its_plots_and_each_actions_chance(
    monitor, visit, robot, tmp_path
):
    (task := tmp_path / "sides.py").write_text(OWN_TASK)
    rover = robot(task=str(task))
    rover.run_for(5)
    with rover.in_real_time():
        page = visit(monitor.url)
        expect(page.locator(".screen")).to_contain_text("Hello, class")
        expect(page.locator("[data-plot='plot.count'] .value")).to_have_text("12,463")
        expect(page.locator("[data-plot='plot.late'] .plot-empty")).to_be_visible()
        signs = [f"a wall on the {side} side" for side in ("left", "right")]
        expect(page.locator(".signs .contexts .sign")).to_have_text(signs)
        links = rover.mind.agent.links()
        links.sort(key=lambda link: (link["context"], link["action"], link["outcome"]))
        rows = [f"{link['action']} {link['cm']:.2f}" for link in links]
        expect(page.locator(".signs .contexts p")).to_have_text(rows)


@pytest.mark.parametrize("width", [320, 390])
def test_every_tool_and_a_notice_fit_a_phone(monitor, visit, simulated, width):
    simulated(Maze.load("classroom"), task="condition", stay=True)
    page = visit(monitor.url, width=width, height=844)
    page.get_by_label("Task", exact=True).select_option("forage")
    acknowledged(page, "Task forage")
    notice = page.get_by_text("Put the robot on the start")
    expect(notice).to_be_in_viewport(ratio=1)
    for tool in page.locator(".tools button").all():
        box = tool.bounding_box()
        assert 0 < box["x"] < box["x"] + box["width"] < width - 8
    page.locator(".run-buttons").get_by_title("Start").click()
    expect(page.locator(".mode")).not_to_have_text("paused")
    assert notice.count() == 0
