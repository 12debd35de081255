"""Orders and views as a teacher meets them: moving robots, cut links, restarts and namesakes."""

import re

import pytest
from playwright.sync_api import expect

from animat_desktop.maze import Maze
from animat_desktop.monitor import wishes
from support.brokers import Broker, Relay, eventually
from support.monitor import LinkedRobot, running_monitor
from support.programs import free_port


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


@pytest.mark.parametrize("speed", [1, 2])
def test_orders_to_a_moving_robot_are_acknowledged(monitor, visit, simulated, speed):
    live = simulated(Maze.load("classroom"), speed, task="forage", name="rover")
    page, world = visit(monitor.url), live.simulation.world
    for cue in ("A", "B", "C"):
        eventually(lambda pose=world.pose: world.pose != pose)
        page.get_by_label("Cue", exact=True).fill(cue)
        press(page, "Give cue")
        expect(page.locator(".receipt.done").filter(has_text=f"Cue {cue}")).to_be_visible()
    press(page, "Stop rover")
    expect(page.locator(".receipt.done").filter(has_text="Stop")).to_be_visible()
    assert live.simulation.controller.state == "paused"
    assert page.locator(".receipt:not(.done)").count() == 0


def test_every_silent_robot_is_named_until_it_answers(monitor, visit, running, stack):
    relay = stack.enter_context(Relay(monitor.broker))
    cut = [LinkedRobot(relay.address, f"cut {n}", "condition") for n in range(5)]
    for robot in cut:
        stack.enter_context(stack.enter_context(robot).in_real_time())
    running(1, name="near", task="condition")
    page = visit(monitor.url + "#classroom")
    expect(page.get_by_text("6 running")).to_be_visible()
    relay.flowing.clear()
    press(page, "Stop cut 0")
    for _ in range(5):
        press(page, "Stop near")
    press(page, "Stop all")
    silent = page.locator(".receipt.silent")
    expect(silent).to_contain_text(
        ["No answer from cut 0.", "No answer from cut 0, cut 1, cut 2, cut 3 and cut 4."]
    )
    expect(page.locator("#receipts")).not_to_contain_text("Not done")
    relay.cut()
    relay.flowing.set()
    expect(page.get_by_text("Acknowledged by 6 robots")).to_be_visible()
    expect(silent).to_have_count(0)
    assert {robot.controller.state for robot in cut} == {"paused"}


def test_the_view_stays_with_its_robot_when_a_namesake_comes(monitor, visit, running, stack):
    first = running(task="condition")
    page = visit(monitor.url)
    expect(page.get_by_role("heading", name="rover", exact=True)).to_be_visible()
    second = running(task="condition")
    expect(page.locator("nav")).to_contain_text("rover #2")
    press(page, "Stop rover")
    expect(page.locator(".receipt.done")).to_be_visible()
    assert (first.controller.state, second.controller.state) == ("paused", "running")

    page.goto(monitor.url + "#robot=ada")
    expect(page.get_by_role("heading", name="ada is not connected")).to_be_visible()
    expect(page.get_by_role("button", name=re.compile("Stop (?!all)"))).to_have_count(0)


def test_a_restart_is_told_and_the_earlier_run_can_be_seen_and_removed(monitor, visit, running):
    with LinkedRobot(monitor.broker, serial="77") as first, first.in_real_time():
        page = visit(monitor.url)
        expect(page.get_by_label("Task", exact=True)).to_have_value("forage")
    expect(page.get_by_label("Remove rover")).to_be_enabled()
    running(task="condition", serial="77")
    expect(page.locator(".news")).to_contain_text("rover has restarted")
    expect(page.get_by_label("Task", exact=True)).to_have_value("condition")
    page.get_by_role("link", name="rover (run 1)").click()
    expect(page.locator(".robot")).to_contain_text("Find the way to a goal")
    press(page, "Remove rover (run 1)")
    eventually(lambda: list(monitor.fleet.listed) == ["rover"])


def test_stop_all_outlasts_a_restart_of_the_monitor(visit, stack, tmp_path):
    broker, port = stack.enter_context(Broker("embedded", tmp_path)), free_port()
    relay = stack.enter_context(Relay(broker.address))
    ada, bob = LinkedRobot(broker.address, "ada"), LinkedRobot(relay.address, "bob")
    for robot in (ada, bob):
        stack.enter_context(stack.enter_context(robot).in_real_time())
    with running_monitor(port=port, broker=broker.address) as monitor:
        page = visit(monitor.url + "#classroom")
        expect(page.get_by_text("2 running")).to_be_visible()
    expect(page.locator(".monitor-state")).to_contain_text("The monitor does not answer")
    relay.flowing.clear()
    press(page, "Stop ada")
    expect(page.locator(".receipt.silent")).to_contain_text("no connection to the monitor")
    with running_monitor(port=port, broker=broker.address):
        expect(page.locator(".news")).to_contain_text("The monitor was restarted")
        expect(page.get_by_text("Acknowledged by ada")).to_be_visible()
        assert ada.controller.state == "paused"
        press(page, "Stop all")
        expect(page.locator(".receipt.silent")).to_contain_text("No answer from bob")
        relay.flowing.set()
        expect(page.get_by_text("Acknowledged by 2 robots")).to_be_visible()
        assert bob.controller.state == "paused"


def test_a_page_with_an_old_token_says_why_it_is_read_only(monitor, visit, monkeypatch):
    monkeypatch.setattr("animat_desktop.monitor.web.access.Access.may_control", lambda *_: False)
    page = visit(monitor.url + "?token=yesterdays")
    expect(page.locator(".monitor-state")).to_contain_text("this address is out of date")


def test_stop_start_stop_on_a_held_link_stands(monitor, visit, stack):
    relay = stack.enter_context(Relay(monitor.broker))
    robot = stack.enter_context(LinkedRobot(relay.address, task="condition"))
    stack.enter_context(robot.in_real_time())
    page = visit(monitor.url)
    expect(page.get_by_label("Stop rover")).to_be_visible()
    relay.flowing.clear()
    for label in ("Stop", "Start", "Stop"):
        press(page, f"{label} rover")
    relay.flowing.set()
    expect(page.locator(".receipt.done").filter(has_text="Stop")).to_be_visible()
    expect(page.locator(".mode")).to_have_text("paused")
    assert robot.controller.state == "paused"


def test_a_stop_outlasts_its_receipt_the_page_and_the_monitor(visit, stack, tmp_path):
    broker = stack.enter_context(Broker("embedded", tmp_path))
    relay = stack.enter_context(Relay(broker.address))
    robot = stack.enter_context(LinkedRobot(relay.address, task="condition"))
    stack.enter_context(robot.in_real_time())
    options = {"broker": broker.address, "wishes": tmp_path / "orders.json"}
    with running_monitor(**options) as monitor:
        page = visit(monitor.url)
        expect(page.get_by_label("Stop rover")).to_be_visible()
        relay.flowing.clear()
        press(page, "Stop rover")
        press(page, "Dismiss")
        page.reload()
        expect(page.get_by_text("Stop waits")).to_be_visible()
    page.close()
    with running_monitor(**options):
        relay.cut()
        assert robot.controller.state == "running"
        relay.flowing.set()
        eventually(lambda: robot.controller.state == "paused")


def test_a_receipt_tells_of_a_program_that_was_started_after_the_stop(
    monitor, visit, running, stack, monkeypatch
):
    monkeypatch.setattr(wishes, "LAUNCH_S", -5)
    running(name="ada", task="condition")
    killed = stack.enter_context(LinkedRobot(monitor.broker, "bob", "condition", serial="77"))
    killed.until(lambda: "bob" in monitor.fleet.listed)
    page = visit(monitor.url + "#classroom")
    expect(page.locator(".robot-card")).to_have_count(2)
    press(page, "Stop all")
    expect(page.locator(".receipt")).to_contain_text("Acknowledged by 1 of 2 robots")
    again = running(name="bob", task="condition", serial="77")
    receipt = page.locator(".receipt.overruled")
    expect(receipt).to_contain_text("bob: Its program was started again after this Stop.")
    expect(receipt).to_contain_text("Acknowledged by 1 of 2 robots")
    assert again.controller.state == "running"


def test_no_button_moves_under_the_pointer_or_the_focus(monitor, visit, running):
    bob, dan = (running(name=name, task="condition") for name in ("bob", "dan"))
    with LinkedRobot(monitor.broker, "ben", "condition") as ben:
        ben.until(lambda: "ben" in monitor.fleet.listed)
    page = visit(monitor.url)
    press(page, "Stop all")
    expect(page.get_by_text("Acknowledged by 2 robots")).to_be_visible()

    def places():
        return [page.get_by_label(name).bounding_box() for name in ("Start bob", "Stop dan")]

    before = places()
    page.get_by_label("Remove ben").click()
    expect(page.get_by_label("Remove ben")).to_be_hidden()
    page.mouse.down()
    page.mouse.up()
    assert places() == before

    press(page, "Start dan")
    eventually(lambda: dan.controller.state == "running")
    page.get_by_label("Stop dan").focus()
    page.mouse.move(0, 0)
    running(name="ada", task="condition")
    expect(page.get_by_label("Stop ada")).to_be_visible()
    assert places() == before
    page.keyboard.press("Enter")
    eventually(lambda: dan.controller.state == "paused")
    assert bob.controller.state == "paused"

    page.get_by_role("button", name="Stop all").focus()
    expect(page.locator(".robot-card h3")).to_have_text(["ada", "bob", "dan"])

    link = page.locator("nav").get_by_role("link", name="dan")
    link.focus()
    before = link.bounding_box()
    running(name="abe", task="condition")
    expect(page.locator("nav a")).to_have_text(["Classroom", "ada", "bob", "dan", "abe"])
    assert link.bounding_box() == before


def controls(page):
    """Where Stop all is, and each control of the view."""
    return page.locator(".stop-all, #view :is(button, select)").evaluate_all(
        "all => all.map(each => each.getBoundingClientRect().toJSON())"
    )


@pytest.mark.parametrize("width", [390, 1366])
def test_no_control_moves_when_the_links_to_robots_become_a_menu(monitor, visit, running, width):
    for name in ("ada", "bob", "cat", "dan"):
        running(1, name=name, task="condition")
    page = visit(monitor.url + "#classroom", width=width)
    expect(page.get_by_text("4 running")).to_be_visible()
    before = controls(page)
    running(1, name="eve", task="condition")
    expect(page.get_by_label("Robot", exact=True)).to_be_visible()
    assert controls(page)[: len(before)] == before


@pytest.mark.parametrize("width", [390, 800])
def test_no_control_moves_when_the_monitor_raises_an_alarm(monitor, visit, running, width):
    running(1, task="condition")
    page = visit(monitor.url, width=width, height=844)
    press(page, "Stop rover")
    expect(page.locator(".mode")).to_have_text("paused")
    before = controls(page)
    problem = "The recording lesson.mcap has stopped. No space left on device."
    monitor.ask(lambda: setattr(monitor.fleet.recorder, "problem", problem))
    expect(page.locator("#top .chip")).to_contain_text(problem)
    assert controls(page) == before
    assert page.locator("#top .chip").evaluate("it => it.scrollHeight <= it.clientHeight")


@pytest.mark.parametrize("width", [390, 800])
def test_no_control_moves_with_what_the_robot_does_or_says(monitor, visit, robot, width):
    rover = robot(task="condition")
    page = visit(monitor.url, width=width, height=844)

    def shown(text):
        rover.until(lambda: text in page.locator(".robot-bar").inner_text())
        return controls(page)

    before = shown("nothing expected")
    rover.order("pause")
    assert shown("paused") == before
    rover.order("name_tag", tag="tag:04A1B2C3", name="a rather long name", role="reward")
    assert shown("a rather long name") == before


def test_a_robot_that_ran_through_a_restart_of_the_monitor_has_not_ended(visit, stack, tmp_path):
    broker, first = stack.enter_context(Broker("embedded", tmp_path)), tmp_path / "first.mcap"
    stack.enter_context(stack.enter_context(LinkedRobot(broker.address)).in_real_time())
    with running_monitor(broker=broker.address, record=first) as monitor:
        eventually(lambda: monitor.fleet.listed)
    with running_monitor(broker=broker.address, earlier=[first]) as monitor:
        earlier = visit(monitor.url + "#classroom").locator("[data-robot='rover (run 1)']")
        expect(earlier).to_contain_text("Heard before the monitor restarted")
