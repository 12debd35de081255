"""Orders given on the page reach the robot, and its answer comes back."""

import re

from playwright.sync_api import expect

from animat_desktop.maze import Maze, open_floor
from support.brokers import eventually
from support.browser import acknowledged, click_cell, open_panel, press


def test_stop_start_and_the_task(monitor, visit, running):
    rover = running(task="condition")
    page = visit(monitor.url)
    rover.order("cue", name="A")
    expect(page.locator(".why .sentence")).to_contain_text("after A")
    press(page, "Stop rover")
    acknowledged(page, "Stop")
    assert rover.controller.state == "paused"

    press(page, "Reward")
    expect(page.locator(".receipt.refused")).to_contain_text("Start it first")

    page.get_by_label("Task", exact=True).select_option("train")
    acknowledged(page, "Task train")
    expect(page.locator(".why .sentence")).to_contain_text("no decision yet")
    press(page, "Start rover")
    acknowledged(page, "Start")
    assert (rover.controller.state, rover.controller.task_name) == ("running", "train")
    expect(page.get_by_label("Task", exact=True)).to_have_value("train")

    page.get_by_label("Task", exact=True).select_option("forage")
    open_panel(page, "Log")
    expect(page.locator(".notice")).to_contain_text("Put the robot on the start")


def test_cues_rewards_and_tag_names(monitor, visit, running):
    rover = running(task="condition", stay=True, conditioning={"window": 60.0})
    page = visit(monitor.url)
    page.get_by_label("Cue", exact=True).fill("bell")
    press(page, "Give cue")
    acknowledged(page, "Cue bell")
    press(page, "Reward")
    eventually(lambda: rover.mind.conditioner.predict(["bell"], "food") > 0)

    page.get_by_label("Name of the tag").fill("Sit")  # Shift S is no shortcut while typing.
    page.get_by_label("Name of the tag").press("Shift+S")
    page.get_by_label("Role").select_option("reward")
    press(page, "Name")
    acknowledged(page, "Name the next tag")
    rover.world.show("tag:0A0B", 3)
    expect(page.locator(".notice")).to_contain_text("tag:0A0B is now the reward SitS.")
    assert rover.controller.state == "running"


def test_a_parameter_is_changed_and_kept_or_else_put_back(monitor, visit, running):
    rover = running()
    page = visit(monitor.url)
    panel = open_panel(page, "Settings")
    panel.get_by_label("Keep my changes").check()
    panel.get_by_text("Finding the way").click()
    field = panel.get_by_role("textbox", name="extinction_rate")
    field.fill("0,35")
    field.press("Enter")
    acknowledged(page, "extinction_rate to 0,35")
    assert rover.mind.agent.parameters["extinction_rate"] == 0.35
    assert [event["keep"] for event in list(rover.events) if event["kind"] == "setting"] == [True]

    expect(field).to_have_value("0.35")
    field.fill("7")
    field.press("Enter")
    expect(page.locator(".receipt.refused")).to_contain_text("extinction_rate")
    expect(field).to_have_value("0.35")


def test_a_cell_becomes_the_goal_by_pointer_or_by_keyboard(monitor, visit, simulated):
    live = simulated(Maze.parse("S...\n...."), speed=0.5, task="forage", goal="none")
    agent = live.simulation.controller.mind.agent
    page = visit(monitor.url)
    expect(page.locator(".map .enclosure")).to_be_visible()
    expect(page.get_by_role("button", name="Goal", exact=True, pressed=True)).to_be_visible()
    click_cell(page, 1, 3)
    acknowledged(page, "Go to r1c3")
    assert agent.top_goal == "r1c3"
    expect(page.locator(".map .goal")).to_have_attribute("transform", "translate(3 1)")

    for key in ["ArrowUp"] * 2 + ["ArrowRight"] * 4 + ["Enter"]:
        page.locator(".map > svg").press(key)
    acknowledged(page, "Go to r0c3")
    assert agent.top_goal == "r0c3"


def test_a_protocol_is_stepped_through(monitor, visit, running):
    running(task="condition", stay=True)
    page = visit(monitor.url)
    for text in ("2A*", "2A+ | B-"):
        page.get_by_label("Protocol").fill(text)
        press(page, "Load")
    expect(page.locator(".receipt.refused")).to_contain_text("2A*")
    prompt = page.locator(".prompt")
    expect(prompt).to_contain_text("Trial 1 of 3")
    expect(prompt).to_contain_text("show A", ignore_case=True)
    press(page, "Next trial")
    expect(prompt).to_contain_text("Trial 2 of 3")
    expect(page.locator(".trials")).to_contain_text("Missed A and obstacle")
    press(page, "Take back a trial")
    expect(prompt).to_contain_text("Trial 1 of 3")
    expect(page.locator(".trials")).to_be_hidden()


def test_a_simulated_hand_shows_tags_and_obstacles(monitor, visit, simulated):
    simulated(open_floor(), 3, task="condition", stay=True, conditioning={"window": 60.0})
    page = visit(monitor.url)
    press(page, "Show tag A")
    expect(page.locator(".why")).to_contain_text("after A")
    press(page, "Hold up an obstacle")
    expect(page.locator("[data-cue=A] .probability")).not_to_have_text("0.00")


def test_stop_all_reaches_thirty_robots_from_one_screen(monitor, visit, robot):
    robots = [robot(name=f"rover {n}", task="condition") for n in range(1, 31)]

    def run_until(condition):
        eventually(condition, lambda: [each.tick() for each in robots], seconds=60)

    page = visit(monitor.url)
    cards = page.locator(".robot-card")
    expect(cards.locator("h3")).to_have_text([f"rover {n}" for n in range(1, 31)])
    run_until(lambda: page.get_by_text("30 running").count())
    expect(cards.last).to_be_in_viewport(ratio=0.99)
    page.keyboard.press("Shift+S")
    run_until(lambda: page.get_by_text("Acknowledged by 30 robots").count())
    assert {each.controller.state for each in robots} == {"paused"}


def test_the_read_only_view_has_no_way_to_give_an_order(monitor, visit, running):
    running()
    page = visit(monitor.url + "?view")
    expect(page.get_by_text("Read-only view")).to_be_visible()
    expect(open_panel(page, "Settings").get_by_role("textbox").first).to_be_disabled()
    expect(page.get_by_role("button", name=re.compile("^(Stop|Start|Goal)"))).to_have_count(0)
    expect(page.get_by_role("tab", name="Teach")).to_have_count(0)
