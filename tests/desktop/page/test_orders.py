"""Orders and views as a teacher meets them: moving robots, cut links, restarts and namesakes."""

import re

import pytest
from playwright.sync_api import expect

from animat_desktop.maze import Maze
from animat_desktop.monitor import fleet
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


def test_every_silent_robot_is_named_until_it_answers(monitor, visit, running, stack, monkeypatch):
    monkeypatch.setattr(fleet, "ACK_S", 1)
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
    expect(page.get_by_label("Remove rover")).to_be_visible()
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
