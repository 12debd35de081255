"""Who is who, and that a stop gets through, whatever happens to robots, links and monitors."""

import json
import time
from contextlib import ExitStack

import pytest

from animat_desktop.monitor import fleet, wishes
from support.brokers import Broker, Client, Relay, eventually
from support.monitor import LinkedRobot, Page, running_monitor


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def monitor(stack):
    return stack.enter_context(running_monitor())


@pytest.fixture
def page(stack, monitor):
    return stack.enter_context(Page(monitor.url))


def listed(page, robot, robot_id="rover", **fields):
    """Run the robot until the page has it under this id."""
    wanted = {"boot": robot.link.boot, **fields}.items()
    robot.until(lambda: wanted <= page.robots().get(robot_id, {}).items())


def stop(page):
    """Give Stop to a robot that does not answer just now."""
    assert page.ask("stop", "ack", key=page.robots()["rover"]["key"])["ok"]
    eventually(lambda: page.robots()["rover"]["stop"] == "waiting")


def test_a_restart_keeps_the_id_and_the_earlier_run_and_a_namesake_gets_another(monitor, page):
    with LinkedRobot(monitor.broker, serial="77") as first:
        listed(page, first)
        with LinkedRobot(monitor.broker, task="condition") as namesake:
            listed(page, namesake, "rover #2")
            stop(page)
            listed(page, first, stop="obeyed")
            namesake.run_for(1)
            assert namesake.controller.state == "running"
    with LinkedRobot(monitor.broker, serial="77") as again:
        listed(page, again)
        assert page.robots()["rover (run 1)"]["earlier"]
        past = page.ask("state", "state", robot="rover (run 1)")["state"]
        assert past["telemetry"]["boot"] == first.link.boot
        assert not page.ask("remove", "ack", again.tick, robot="rover")["ok"]
        assert page.ask("remove", "ack", robot="rover #2")["ok"]
        again.until(lambda: set(page.robots()) == {"rover", "rover (run 1)"})
    eventually(lambda: page.ask("remove", "ack", robot="rover")["ok"])
    eventually(lambda: set(page.robots()) == {"rover (run 1)"})


def test_a_stop_is_kept_for_a_robot_whose_link_is_cut_and_its_late_answer_is_told(monitor, page):
    with Relay(monitor.broker) as relay, LinkedRobot(relay.address) as robot:
        listed(page, robot)
        relay.flowing.clear()
        stop(page)
        robot.run(60)
        relay.cut()
        relay.flowing.set()
        listed(page, robot, stop="obeyed")
        assert robot.controller.state == "paused"


def test_a_stop_outlasts_the_removal_of_its_robot(monitor, page):
    with Relay(monitor.broker) as relay, LinkedRobot(relay.address) as robot:
        listed(page, robot)
        relay.flowing.clear()
        stop(page)
        robot.run(120)
        eventually(lambda: page.ask("remove", "ack", robot="rover")["ok"])
        relay.cut()
        relay.flowing.set()
        robot.until(lambda: robot.controller.state == "paused")


@pytest.mark.parametrize("ran_s", [600, 0])
def test_a_waiting_stop_holds_for_a_new_run_that_may_have_been_launched_before(
    monitor, page, ran_s
):
    with Relay(monitor.broker) as relay, LinkedRobot(relay.address, serial="77") as killed:
        listed(page, killed)
        relay.flowing.clear()
        stop(page)
        robot = LinkedRobot(monitor.broker, task="condition", serial="77")
        robot.loop.observers.remove(robot.link)
        robot.run(ran_s)
        robot.loop.observers.append(robot.link)
        with robot:
            listed(page, robot, stop="obeyed")
            assert robot.controller.state == "paused"


def test_a_forged_time_or_number_blocks_neither_a_stop_nor_its_answer(monitor, page):
    with LinkedRobot(monitor.broker) as robot, Client(monitor.broker) as other:
        listed(page, robot)
        huge = {"boot": robot.link.boot, "t": 1e15, "seq": 10**15, "n": 10**15}
        other.publish("animat/rover/events", json.dumps(huge | {"events": []}))
        other.publish("animat/rover/telemetry", json.dumps(huge))
        eventually(lambda: page.robots()["rover"]["telemetry"]["t"] == 1e15)
        stop(page)
        listed(page, robot, stop="obeyed")
        assert robot.controller.state == "paused"


def test_stop_all_reaches_a_running_robot_that_connects_later_but_no_new_one(
    monitor, page, monkeypatch
):
    monkeypatch.setattr(wishes, "LAUNCH_S", 0)
    with Relay(monitor.broker) as relay:
        relay.flowing.clear()
        away = LinkedRobot(relay.address, "away", "condition")
        away.run(120)
        assert page.ask("stop", "ack", key=wishes.EVERYONE)["ok"]
        time.sleep(1.5)
        relay.flowing.set()
        with away, LinkedRobot(monitor.broker, "new", "condition") as new:
            listed(page, new, "new")
            away.until(lambda: away.controller.state == "paused")
            new.run_for(1)
            assert new.controller.state == "running"


def test_a_restarted_monitor_lists_the_last_ones_robots_and_keeps_their_past(stack, tmp_path):
    broker, first = stack.enter_context(Broker("embedded", tmp_path)), tmp_path / "first.mcap"
    robot = stack.enter_context(LinkedRobot(broker.address))
    with running_monitor(broker=broker.address, record=first) as monitor, Page(monitor.url) as page:
        listed(page, robot)
    with running_monitor(broker=broker.address, earlier=[first]) as again, Page(again.url) as page:
        assert not page.robots()["rover"]["online"]
        stop(page)
        listed(page, robot, online=True, stop="obeyed")
        assert robot.controller.state == "paused"
        assert page.ask("history", "history", robot="rover (run 1)")["history"]["telemetry"]


def test_each_message_that_is_missed_is_counted_once(monitor, page, monkeypatch):
    with LinkedRobot(monitor.broker, task="condition") as robot:
        robot.order("pause")
        listed(page, robot)
        mirror = monitor.fleet.listed["rover"].mirror
        robot.until(lambda: mirror.whole)
        robot.run_for(2)
        before = mirror.lost
        with monkeypatch.context() as cut:
            cut.setattr(robot.link.connection, "connected", False)
            for _ in range(83 * 4):
                robot.tick()
        robot.until(lambda: mirror.lost == before + 83)


def test_what_is_kept_of_a_robot_is_limited_in_bytes(monitor, monkeypatch):
    monkeypatch.setattr(fleet, "MAX_RUN_BYTES", 1_100_000)
    with Client(monitor.broker) as other:

        def send(n, records):
            other.publish("animat/big/delta", json.dumps({"n": n, "t": n, "records": records}))
            other.publish("animat/big/telemetry", json.dumps({"seq": n, "t": n}))
            eventually(lambda: any(r.mirror.t == n for r in list(monitor.fleet.listed.values())))
            return set(monitor.fleet.listed["big"].mirror.records)

        assert [len(send(n, {f"k{n}": "x" * 250_000})) for n in range(1, 7)] == [1, 2, 3, 4, 4, 4]
        assert send(7, {"k1": None, "k7": "x" * 250_000}) == {"k2", "k3", "k4", "k7"}
        assert monitor.fleet.malformed == 2


def test_robots_past_the_limit_are_told_of_and_stop_all_reaches_them(monitor, page, monkeypatch):
    monkeypatch.setattr(fleet, "MAX_RUNS", 1)
    with LinkedRobot(monitor.broker) as first, first.in_real_time():
        eventually(page.robots)
        with LinkedRobot(monitor.broker, "extra", "condition") as extra:
            assert "limit is 1 robots" in extra.until(lambda: page.wait("robots")["warning"])
            assert list(page.robots()) == ["rover"] and monitor.fleet.malformed == 0
            page.send("stop", key=wishes.EVERYONE)
            extra.until(lambda: extra.controller.state == "paused")
