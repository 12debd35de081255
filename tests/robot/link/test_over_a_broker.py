"""The link against both real brokers."""

import gc
import json
import os
import socket
import subprocess
import tracemalloc
from pathlib import Path

import pytest
from paho.mqtt import client as paho

from animat.errors import AnimatError
from animat_desktop.bundle import PAHO
from animat_robot.link import Address
from animat_robot.link.diagnosis import diagnose
from support.brokers import Broker, Client, Relay, altered, eventually
from support.monitor import LinkedRobot
from support.programs import free_port, need

ROOT = Path(__file__).parents[3]
COMMAND = "animat/rover/command"


@pytest.fixture(params=["embedded", "mosquitto"])
def broker(request, tmp_path):
    with Broker(request.param, tmp_path) as broker:
        yield broker


@pytest.fixture
def desk(broker):
    with Client(broker.address, "animat/+/telemetry", "animat/+/events", "animat/+/status") as desk:
        yield desk


def command(robot, **fields):
    robot.run_for(0.5)
    return json.dumps({"id": "c1", "boot": robot.link.boot, "t": robot.mind.t - 0.45} | fields)


def acks(desk):
    events = [e for _, payload, _ in desk.heard("events") for e in json.loads(payload)["events"]]
    return {event["id"]: event for event in events if event["kind"] == "ack"}


def give(robot, desk, **fields):
    """Send a command, with the robot's clock held until it has come, and return the answer."""
    robot.run_for(1)
    payload = command(robot, **fields)
    arrived = []
    robot.link.connection.on_arrival = lambda: arrived.append(True)
    eventually(lambda: arrived, lambda: desk.publish(COMMAND, payload) and desk.sync())
    return robot.until(lambda: acks(desk).get(json.loads(payload)["id"]))


def test_a_command_is_obeyed_and_acknowledged_and_a_wrong_one_says_why(broker, desk):
    with LinkedRobot(broker.address) as robot:
        assert give(robot, desk, do="stop")["ok"]
        assert robot.controller.state == "paused"
        assert "Did you mean 'start'?" in give(robot, desk, do="strat", id="c2")["error"]


def test_stale_repeated_and_malformed_commands_are_not_obeyed(broker, desk):
    with LinkedRobot(broker.address) as robot:
        robot.run(20)
        assert "too late" in give(robot, desk, do="pause", id=1, t=robot.mind.t - 6)["error"]
        assert "too late" in give(robot, desk, do="pause", id=2, t=robot.mind.t + 60)["error"]
        assert "too late" in give(robot, desk, do="pause", id=3, t="now")["error"]
        assert "another run" in give(robot, desk, do="stop", id=4, boot="namesake")["error"]
        for payload in (command(robot, do="stop", id=4), "stop", "{}", "[" * 300_000, b"\xff"):
            desk.publish(COMMAND, payload)
        assert give(robot, desk, do="snapshot", id=5)["ok"]
        assert robot.controller.state == "running"


def test_a_stop_is_obeyed_however_late_and_a_repeat_is_only_answered_again(broker, desk):
    with LinkedRobot(broker.address, serial="77") as robot:
        robot.run(20)
        for n, how in enumerate(
            [{"t": 0}, {"t": 1e200}, {"t": None, "boot": ""}, {"boot": "77-a"}]
        ):
            assert give(robot, desk, do="stop", id=n, **how)["ok"]
            assert robot.controller.state == "paused"
            robot.order("start")
        desk.sync()
        before = len(desk.heard("events"))
        desk.publish(COMMAND, command(robot, do="stop", id=0))
        robot.until(lambda: any(b'"id":0' in m[1] for m in desk.heard("events")[before:]))
        assert robot.controller.state == "running"


def test_a_retained_command_is_not_obeyed_even_if_it_is_fresh(broker, desk):
    with Relay(broker.address) as relay:
        relay.flowing.clear()
        robot = LinkedRobot(relay.address)
        desk.publish(COMMAND, command(robot, do="stop", id="retained"), retain=True)
        desk.sync()
        arrived = []
        robot.link.connection.on_arrival = lambda: arrived.append(True)
        relay.flowing.set()
        eventually(lambda: arrived)
        with robot:
            assert give(robot, desk, do="snapshot")["ok"]
            assert robot.controller.state == "running" and "retained" not in acks(desk)


def test_simulator_orders_go_to_the_simulator_and_a_real_robot_refuses_them(broker, desk):
    def obey(order):
        if order["speed"] < 0:
            raise AnimatError("Too slow.")

    with LinkedRobot(broker.address) as robot:
        assert "Unknown" in give(robot, desk, do="sim.speed", speed=2, id=1)["error"]
        robot.link.on_sim_order = obey
        assert give(robot, desk, do="sim.speed", speed=2, id=2)["ok"]
        assert give(robot, desk, do="sim.speed", speed=-1, id=3)["error"] == "Too slow."


def test_a_robot_still_hears_commands_after_the_broker_restarts(broker):
    with LinkedRobot(broker.address) as robot:
        broker.restart()
        eventually(lambda: robot.link.connection.session == 2)
        with Client(broker.address, "animat/+/events", "animat/+/status") as desk:
            assert give(robot, desk, do="stop")["ok"]
            assert json.loads(robot.until(lambda: desk.heard("status"))[-1][1])["online"]


def test_robots_of_one_name_do_not_evict_each_other(broker, desk):
    with LinkedRobot(broker.address) as first, LinkedRobot(broker.address) as second:
        assert give(first, desk, do="stop")["ok"]
        second.run_for(1)
        assert second.controller.state == "running"
        for robot in (first, second):
            assert robot.link.connection.connected and robot.link.connection.session == 1


def test_a_broken_link_leaves_the_will_and_a_late_joiner_gets_the_status(broker, desk):
    with Relay(broker.address) as relay, LinkedRobot(relay.address) as robot:
        robot.until(lambda: desk.heard("status"))
        with Client(broker.address, "animat/+/status") as late:
            _, payload, retained = eventually(late.heard)[0]
        assert retained and json.loads(payload)["online"]
        relay.cut()
        will = {"online": False, "boot": robot.link.boot}
        eventually(lambda: will in [json.loads(payload) for _, payload, _ in desk.heard("status")])


def test_a_frozen_network_costs_no_memory_and_the_drops_are_counted(broker, desk):
    with Relay(broker.address) as relay, LinkedRobot(relay.address, task="condition") as robot:
        robot.events = type(robot.events)(maxlen=1)
        relay.flowing.clear()
        tracemalloc.start()
        held = []
        for seconds in (400, 200):  # In the first, every bounded queue fills.
            robot.run(seconds)
            gc.collect()
            held.append(tracemalloc.get_traced_memory()[0])
        tracemalloc.stop()
        assert held[1] - held[0] < 75_000  # Its 500 telemetry messages alone are over 150 KB.
        relay.flowing.set()
        robot.until(lambda: any(json.loads(m[1])["dropped"] > 450 for m in desk.heard("try")[-1:]))


def test_a_broker_that_never_answers_holds_up_neither_the_ticks_nor_the_end():
    with socket.create_server(("127.0.0.1", 0)) as mute:
        robot = LinkedRobot(Address(*mute.getsockname(), "", "", False, ""))
        robot.run(60)
        robot.loop.close()
        assert robot.link.connection.session == 0
        assert any(event["kind"] == "decision" for event in robot.events)


def test_an_error_in_a_callback_does_not_end_the_network_thread(broker, desk):
    with Client(broker.address, "a") as client:
        client.on_arrival = lambda: 1 / 0
        for word in ("one", "two"):
            desk.publish("a", word)
        eventually(lambda: len(client.heard()) == 2)


def test_an_error_inside_paho_does_not_end_the_link(broker, monkeypatch):
    reconnect, errors = paho.Client.reconnect, [ValueError("as a wrong name in a certificate")]

    def fail_once(client):
        if errors:
            raise errors.pop()
        return reconnect(client)

    monkeypatch.setattr(paho.Client, "reconnect", fail_once)
    monkeypatch.setattr("animat_robot.link.connection._MAX_RETRY_S", 0.1)
    with Client(broker.address) as client:
        assert client.connected and not errors


ON_THE_BRICK = """
import sys, time
from animat_robot.body import Reading
from animat_robot.controller import Controller
from animat_robot.link import Address, Connection, Link
from animat_robot.loop import Loop
from animat_robot.settings import Settings

class Still:
    t = 0.0
    def read(self):
        self.t += 0.1
        return Reading(self.t, 0, 0, None, None, False, False, (), (), (), (), 8.0)
    def apply(self, command):
        time.sleep(0.05)

settings = Settings(name="rover", broker="127.0.0.1", port=sys.argv[1], user="animat")
settings.set("password", "secret")
loop = Loop(Still(), Controller(settings))
link = Link(loop.stream, Connection(Address.of(settings)))
loop.observers.append(link)
assert not {"paho", "ssl", "socket"} & set(sys.modules)
while not loop.controller.paused:
    loop.tick()
loop.close()
import paho.mqtt
from animat_robot.link.diagnosis import diagnose
link.connection.address.password = "wrong"
print(paho.mqtt.__version__, diagnose(link.connection.address))
"""


def test_the_link_works_on_the_bricks_python_and_paho_which_it_loads_late(broker, desk):
    path = os.pathsep.join(map(str, [ROOT / "shared", ROOT / "robot", PAHO]))
    with subprocess.Popen(
        [need("python3.5"), "-B", "-c", ON_THE_BRICK, str(broker.address.port)],
        env={"PYTHONPATH": path},
        stdout=subprocess.PIPE,
        text=True,
    ) as brick:

        def stop():
            for _, payload, _ in desk.heard("telemetry")[-1:]:
                row = json.loads(payload)
                desk.publish(COMMAND, json.dumps(row | {"do": "stop", "id": row["seq"]}))

        try:
            eventually(lambda: brick.poll() is not None, stop)
        finally:
            brick.kill()
        assert brick.returncode == 0
        assert brick.stdout.read().startswith(f"1.6.1 The broker at {broker.address} refused")
    eventually(lambda: any(ack["ok"] for ack in acks(desk).values()))
    eventually(lambda: json.loads(desk.heard("status")[-1][1])["online"] is False)


def test_the_diagnosis_passes_a_good_login_and_names_a_bad_or_missing_one(broker):
    assert diagnose(broker.address) is None
    assert "refused the login" in diagnose(altered(broker.address, password="wrong"))
    assert "refused the login" in diagnose(altered(broker.address, user=""))


def test_the_diagnosis_names_each_other_fault_and_its_cure(tmp_path):
    nobody = Address("127.0.0.1", free_port(), "", "", False, "")
    assert f"'listener {nobody.port}' and a 'password_file'" in diagnose(nobody)
    assert "no computer called 'a..b'" in diagnose(altered(nobody, host="a..b"))
    missing = str(tmp_path / "missing.pem")
    assert f"no certificate file {missing}" in diagnose(altered(nobody, tls=True, ca_file=missing))
    with socket.create_server(("127.0.0.1", 0)) as mute:
        assert "firewall" in diagnose(altered(nobody, port=mute.getsockname()[1]), timeout_s=0.3)
