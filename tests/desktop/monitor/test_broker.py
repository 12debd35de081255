"""The guards around the embedded broker, and brokers' addresses."""

import json
import os
import socket

import pytest
from hypothesis import given
from hypothesis import strategies as st
from paho.mqtt import client as paho

from animat.errors import AnimatError
from animat_desktop import roster
from animat_desktop.home import home
from animat_desktop.monitor.address import broker_login, parse_broker, robot_login
from animat_desktop.monitor.broker import MAX_PACKET_BYTES, MAX_RETAINED_BYTES
from animat_robot.link import Address, Connection
from animat_robot.link.diagnosis import diagnose
from support.brokers import LOGIN, Broker, Client, Relay, altered, eventually, tls_broker
from support.monitor import LinkedRobot, Page, running_monitor


@pytest.fixture
def broker(tmp_path):
    with Broker("embedded", tmp_path) as broker:
        yield broker


def tool(address, client_id="", password=LOGIN[1], keepalive=60, user=LOGIN[0], will="will"):
    """Somebody's MQTT tool, which runs only when its `loop` is called."""
    client = paho.Client(paho.CallbackAPIVersion.VERSION2, client_id)
    client.username_pw_set(user, password)
    client.will_set(will, "gone")
    client.connect(address.host, address.port, keepalive)
    eventually(lambda: client.loop(0.01) or client.is_connected())
    return client


def test_a_client_that_falls_silent_is_dropped_and_its_will_is_sent(broker):
    with Client(broker.address, "will") as desk:
        silent = tool(broker.address, keepalive=1)
        assert eventually(desk.heard)[0][1] == b"gone"
        silent.disconnect()


def test_a_wrong_login_under_a_live_id_does_not_silence_that_client(broker):
    plotter, got = tool(broker.address, "plotter"), []
    plotter.on_subscribe = plotter.on_message = lambda *details: got.append(details)
    plotter.subscribe("news")
    eventually(lambda: len(got) == 1, lambda: plotter.loop(0.01))
    assert not tool(broker.address, "plotter", password="wrong").is_connected()
    with Client(broker.address) as desk:
        desk.publish("news", "still here")
        eventually(lambda: len(got) == 2, lambda: plotter.loop(0.01))
    plotter.disconnect()


def test_a_stalled_reader_is_dropped_and_a_healthy_one_loses_nothing(broker):
    with Relay(broker.address) as relay, Client(broker.address, "will", "bulk") as desk:
        stalled, subscribed = tool(relay.address, keepalive=600), []
        stalled.on_subscribe = lambda *_: subscribed.append(True)
        stalled.subscribe("bulk")
        eventually(lambda: subscribed, lambda: stalled.loop(0.01))
        relay.flowing.clear()
        for _ in range(100):
            desk.publish("bulk", "x" * 100_000)
            desk.sync()
        eventually(lambda: desk.heard("will"))
        assert len(desk.heard("bulk")) == 100 and desk.session == 1


def test_a_huge_packet_or_another_protocol_ends_only_that_connection(broker):
    with Client(broker.address, "bulk") as desk, Client(broker.address) as careless:
        careless.publish("bulk", "x" * (MAX_PACKET_BYTES + 1))
        eventually(lambda: careless.session > 1)
        with socket.create_connection(
            (broker.address.host, broker.address.port), timeout=60
        ) as browser:
            browser.sendall(b"GET / HTTP/1.1\r\n" + b"Header: value\r\n" * 20)
            try:
                answer = browser.recv(100)
            except ConnectionResetError:
                answer = b""
            assert answer == b""
        desk.sync()
        assert desk.session == 1 and desk.overflow == 0 and not desk.heard()


def login_of(broker, name):
    roster.remember(roster.KnownBrick(f"serial of {name}", name, "127.0.0.1", ""))
    user, password = robot_login(name, f"serial of {name}", LOGIN[1])
    return altered(broker.address, user=user, password=password)


def test_a_bricks_login_is_good_for_its_own_topics_only(broker):
    ada, bob = login_of(broker, "ada"), login_of(broker, "bob")
    robot = LinkedRobot(bob, "renamed by hand", user=bob.user)
    with Client(broker.address, "animat/#") as desk, robot:
        robot.until(lambda: desk.heard("animat/bob/status"))
        brick = Connection(ada)
        brick.start(["#", "animat/+/status", "animat/bob/command", "animat/ada/command"])
        eventually(lambda: brick.connected)
        for topic in ("bob/command", "bob/telemetry", "ada/other", "ada/telemetry"):
            brick.publish("animat/" + topic, "from ada")
        eventually(lambda: desk.heard("ada/telemetry"))
        assert [m[0] for m in desk.heard() if m[1] == b"from ada"] == ["animat/ada/telemetry"]
        for name in ("bob", "ada"):
            desk.publish(f"animat/{name}/command", "from the desk")
        assert [m[0] for m in eventually(brick.take_messages)] == ["animat/ada/command"]
        brick.close()


def test_a_brick_is_refused_under_anothers_name_will_or_id_and_once_it_is_forgotten(broker):
    ada, bob = login_of(broker, "ada"), login_of(broker, "bob")

    def is_let_in(address, client_id="", will="animat/ada/status"):
        client = tool(address, client_id, address.password, user=address.user, will=will)
        try:
            return client.is_connected()
        finally:
            client.disconnect()

    assert is_let_in(ada)
    assert not is_let_in(altered(ada, user=bob.user), will="animat/bob/status")
    assert not is_let_in(altered(ada, user=LOGIN[0]))
    assert not is_let_in(ada, will="animat/bob/status")
    assert not is_let_in(ada, "plotter")
    roster.forget(roster.named("ada"))
    assert not is_let_in(ada)


def test_the_newest_retained_messages_are_kept_up_to_a_number_of_bytes(broker):
    with Client(broker.address) as desk:
        for n in range(60):
            desk.publish(f"kept/{n}", "x" * 100_000, retain=True)
        desk.sync()
        with Client(broker.address, "kept/#") as late:
            topics = [topic for topic, _, _ in late.heard()]
    assert topics == [f"kept/{n}" for n in range(60)][-(MAX_RETAINED_BYTES // 100_010) :]


def test_the_password_is_made_once_and_kept_for_the_user_alone():
    user, password = broker_login()
    assert (user, password) == broker_login() and len(password) >= 32
    if os.name == "posix":
        assert (home() / "broker-password").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("mqtt://desk", ("desk", 1883, "", "", False)),
        (" desk:1900 ", ("desk", 1900, "", "", False)),
        ("MQTTS://me:p%40ss@[::1]/", ("::1", 8883, "me", "p@ss", True)),
    ],
)
def test_a_brokers_address_is_read(url, expected):
    assert vars(parse_broker(url)) == vars(Address(*expected, ""))


@pytest.mark.parametrize("url", ["", "http://desk", "mqtt://desk:0", "mqtt://me:hush@desk:x"])
def test_a_wrong_address_is_refused_without_showing_its_password(url):
    with pytest.raises(AnimatError, match="mqtt://HOST") as refusal:
        parse_broker(url)
    assert "hush" not in str(refusal.value)


@given(st.text() | st.text("mqts:/@[].1a%"))
def test_any_text_gives_an_address_or_our_error(text):
    try:
        address = parse_broker(text)
    except AnimatError:
        return
    assert address.host and 0 < address.port < 65536


def test_mosquitto_with_a_login_and_tls_carries_a_robot(tmp_path, monkeypatch):
    monkeypatch.setenv("ANIMAT_BROKER_PASSWORD", LOGIN[1])
    with tls_broker(tmp_path) as broker:
        address = parse_broker(f"mqtts://{LOGIN[0]}@{broker.address}", broker.address.ca_file)
        assert "TLS with" in diagnose(altered(address, ca_file=""))
        assert "whether it wants TLS" in diagnose(altered(address, tls=False))
        with running_monitor(broker=address) as monitor, Page(monitor.url) as page:
            with LinkedRobot(address) as robot:
                robot.until(page.robots)
            assert LOGIN[1] not in json.dumps(page.received)
