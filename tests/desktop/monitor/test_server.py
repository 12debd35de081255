"""What a page is told, what it may do, and who is shut out."""

import csv
import io
import json
import socket
import time
from contextlib import ExitStack
from http.client import HTTPConnection
from urllib.parse import quote, urlsplit

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from websockets.exceptions import InvalidStatus

from animat import messages
from animat_desktop.monitor.digest import weights_of
from animat_desktop.monitor.mirror import Mirror
from animat_desktop.monitor.running import LOOPBACK, listen
from animat_desktop.monitor.web.access import Access
from animat_desktop.monitor.web.server import serving
from animat_desktop.monitor.web.source import Source
from support.brokers import Broker, Client, eventually
from support.monitor import LinkedRobot, Page, running_monitor


@pytest.fixture
def monitor():
    with running_monitor() as monitor:
        yield monitor


@pytest.fixture
def page(monitor):
    with Page(monitor.url) as page:
        yield page


@pytest.fixture
def robot(monitor, page):
    with LinkedRobot(monitor.broker) as robot, robot.in_real_time(speed=4):
        eventually(page.robots)
        yield robot


def get(url, path, **headers):
    connection = HTTPConnection(urlsplit(url).netloc, timeout=60)
    connection.request("GET", path, headers={k.replace("_", "-"): v for k, v in headers.items()})
    response = connection.getresponse()
    response.text = response.read().decode("utf-8-sig")
    connection.close()
    return response


def test_a_late_page_gets_the_past_and_then_the_rest_with_no_gap_or_repeat(monitor, page):
    with LinkedRobot(monitor.broker) as robot:
        robot.run_for(20)
        robot.until(page.robots)
        page.send("watch", robots=["rover"])
        watching = page.wait("watching", robot.tick)
        robot.until(lambda: sum(len(update["telemetry"]) for update in page.all("update")) > 20)
    rows = watching["history"]["telemetry"] + [
        row for update in page.all("update") for row in update["telemetry"]
    ]
    numbers = [row["seq"] for row in rows]
    missed = monitor.fleet.listed["rover"].mirror.lost
    assert numbers == sorted(set(numbers)) and numbers[-1] - numbers[0] < len(numbers) + missed
    assert watching["state"]["telemetry"] == watching["history"]["telemetry"][-1]
    assert watching["history"]["from"] < 10


def test_a_stray_reward_adds_no_empty_curves():
    robot = LinkedRobot(task="condition", stay=True)
    for do, name in [("outcome", "food"), ("cue", "A"), ("outcome", "obstacle")]:
        robot.order(do, name=name)
        robot.run(3)
    robot.run(6)
    mirror = Mirror("rover", "")
    mirror.records = robot.records()
    assert [(row["cue"], row["outcome"]) for row in weights_of(mirror)] == [("A", "obstacle")]


def test_the_page_is_given_the_robots_own_links_policy_and_beliefs(monitor, page):
    with LinkedRobot(monitor.broker) as robot:
        page.send("watch", robots=["rover"])
        page.wait("watching", robot.tick)
        robot.run(3600, until=lambda: any(e.get("what") == "reached" for e in robot.events))
        robot.pair()
        robot.run(60, until=lambda: robot.telemetry()["goal"])
        robot.order("pause")
        robot.tick()
        links = {
            (link["context"], link["action"], link["outcome"]) for link in robot.mind.agent.links()
        }

        def latest():
            minds = [update["mind"] for update in page.all("update") if "mind" in update]
            mirrored = monitor.ask(lambda: monitor.fleet.listed["rover"].mirror.records.copy())
            return mirrored == robot.records() and minds and minds[-1]

        def complete():
            mind = latest() or {"links": [], "weights": []}
            shown = {(link["context"], link["action"], link["outcome"]) for link in mind["links"]}
            return shown == links and mind["weights"] and mind

        mind = robot.until(complete)
    assert mind["policy"].keys() == robot.mind.agent.policy(mind["goal"]).keys() != set()
    events = [event for update in page.all("update") for event in update["events"]]
    belief = [event for event in events if event["kind"] == "belief"][-1]
    assert belief["p"] == pytest.approx(robot.mind.conditioner.predict(["bell"], "food"), abs=1e-3)


def test_scrubbing_back_while_live_shows_the_mind_as_it_was(monitor, page):
    with LinkedRobot(monitor.broker, task="condition") as robot:
        robot.run_for(3)
        robot.until(page.robots)
        robot.run_for(1)
        before = robot.mind.t
        robot.pair()
        robot.until(lambda: page.ask("state", "state", robot="rover")["state"]["mind"]["weights"])
        state = page.ask("state", "state", robot="rover", t=before)["state"]
    assert state["mind"]["weights"] == [] and "cue" not in state["last"] and state["t"] <= before


def test_the_page_stays_live_and_is_told_if_the_recording_is_deleted(monitor, page, robot):
    monitor.fleet.recorder.path.unlink()
    page.send("watch", robots=["rover"])
    assert page.wait("watching")["history"]["telemetry"] == []
    assert page.wait("update")
    assert "deleted or moved" in eventually(lambda: page.wait("robots")["problem"])


def test_a_page_is_told_to_start_afresh_when_its_robot_restarts(monitor, page):
    page.send("watch", robots=["rover"])
    for runs in (1, 2):
        with LinkedRobot(monitor.broker, serial="77") as robot:
            robot.until(lambda runs=runs: len(page.all("watching")) == runs)
            assert page.all("watching")[-1]["state"]["telemetry"]["boot"] == robot.link.boot


def test_each_order_comes_back_with_the_robots_answer(page, robot):
    assert page.ask("command", "ack", robot="rover", order={"do": "stop"})["ok"]
    assert robot.controller.state == "paused"
    refusal = page.ask("command", "ack", robot="rover", order={"do": "task", "name": "forrage"})
    assert not refusal["ok"] and "Did you mean 'forage'?" in refusal["error"]
    assert "No robot" in page.ask("command", "ack", robot="other", order={"do": "stop"})["error"]


def test_a_typed_protocol_reaches_the_robot_as_trials(page, robot):
    assert page.ask("protocol", "ack", robot="rover", text="2A+/1B-")["error"] is None
    assert robot.controller.task_name == "protocol" and robot.telemetry()["trials"] == 3
    assert not page.ask("protocol", "ack", robot="rover", text="2A+/(")["ok"]


@pytest.mark.parametrize("kind", ["embedded", "mosquitto"])
def test_thirty_robots_are_listed_and_all_stop_at_once(kind, tmp_path):
    with ExitStack() as stack:
        broker = stack.enter_context(Broker(kind, tmp_path))
        page = stack.enter_context(
            Page(stack.enter_context(running_monitor(broker=broker.address)).url)
        )
        robots = [LinkedRobot(broker.address, f"r{n}", "condition", n) for n in range(30)]
        for robot in robots:
            stack.enter_context(robot)

        def tick():
            for robot in robots:
                robot.tick()
            time.sleep(0.1)

        eventually(lambda: len(page.robots()) == 30, tick)
        for name in page.robots():
            page.send("command", ref="all", robot=name, order={"do": "stop"})
        eventually(lambda: len(page.all("ack", ref="all", ok=True)) == 30, tick)
        assert {robot.controller.state for robot in robots} == {"paused"}


def test_malformed_and_oversized_messages_are_counted_and_dropped(monitor, page):
    with Client(monitor.broker) as other:
        for payload in ("", "{", '{"t": NaN, "seq": 1}', "x" * (messages.MAX_BYTES + 1)):
            other.publish("animat/bad/telemetry", payload)
        other.publish("animat//telemetry", '{"t": 1, "seq": 1}')
        other.publish("animat/good/telemetry", '{"t": 1, "seq": 1}')
        page.wait("robots", malformed=5)
        assert list(eventually(page.robots)) == ["good"]


JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-3, 9) | st.floats(-9, 9) | st.text("abe:", max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab"), inner, max_size=3),
    max_leaves=5,
)


def test_nonsense_from_a_robot_or_a_page_is_answered_and_ends_nothing(monitor, page):
    keys = st.sampled_from(["e:x", "c:cue:A", "c:link:food|A", "t:a", "n:age", ""])
    fields = st.sampled_from(["robot", "robots", "t", "from", "to", "order", "text"])
    kinds = st.sampled_from(["state", "history", "command", "protocol", "remove", "other"])
    numbers = iter(range(1, 10**6))

    @settings(max_examples=25, suppress_health_check=[HealthCheck.too_slow])
    @given(st.dictionaries(keys, JSON), JSON, JSON, kinds, st.dictionaries(fields, JSON))
    def check(records, status, value, kind, request):
        n = next(numbers)
        event = {"t": n, "kind": "belief", "cue": value, "outcome": value}
        other.publish("animat/odd/status", json.dumps({"settings": status}))
        other.publish("animat/odd/delta", json.dumps({"n": n, "t": n, "records": records}))
        other.publish("animat/odd/events", json.dumps({"n": n, "events": [event]}))
        other.publish("animat/odd/telemetry", json.dumps({"t": n, "seq": n, "goal": "a"}))
        eventually(lambda: any(m["telemetry"]["odd"]["seq"] == n for m in page.all("pulse")[-1:]))
        assert page.ask("state", "state", robot="odd")["state"]["t"] == n
        assert page.ask("history", "history", robot="odd", **{"from": n})["history"]["to"] == n
        page.send(kind, **request, ref=f"r{n}")
        answers = ("state", "history", "ack")
        eventually(lambda: any(page.all(answer, ref=f"r{n}") for answer in answers))

    with Client(monitor.broker) as other:
        page.send("watch", robots=["odd"])
        page.socket.send("not JSON")
        check()
    assert page.all("ack", ref=None, ok=False) and page.all("update")


def test_a_name_stays_text_in_topics_file_names_and_tables(monitor, page):
    name = '=1+1 ../<b>"#'
    with LinkedRobot(monitor.broker, name) as robot:
        assert list(robot.until(page.robots)) == [name]
        response = get(monitor.url, f"/export.csv?robot={quote(name)}")
    assert response.headers["Content-Disposition"] == 'attachment; filename="_1_1_b_-telemetry.csv"'
    assert next(csv.DictReader(io.StringIO(response.text)))["robot"] == "'" + name
    assert get(monitor.url, f"/export.csv?robot={quote(name)}&rows=decision").status == 400


def test_another_web_site_can_neither_drive_nor_read(monitor, robot):
    port = urlsplit(monitor.url).port
    for origin in ("http://site.example", f"http://{LOOPBACK}:{port + 1}", "null"):
        with pytest.raises(InvalidStatus, match="403"):
            Page(monitor.url, origin=origin)
    with Page(monitor.url, origin=monitor.url.rstrip("/")) as own:
        assert own.hello["control"]
    table = "/export.csv?robot=rover"
    assert get(monitor.url, table).status == 200
    assert get(monitor.url, table, Host=f"site.example:{port}").status == 403
    assert get(monitor.url, table, Sec_Fetch_Site="cross-site").status == 403
    linked = get(monitor.url, "/", Sec_Fetch_Site="cross-site")
    assert linked.status == 200
    assert "frame-ancestors 'none'" in linked.headers["Content-Security-Policy"]
    assert get(monitor.url, "/page/../service.py").status in (403, 404)


def test_the_page_listens_on_loopback_unless_told_otherwise(monitor):
    assert urlsplit(monitor.url).hostname == LOOPBACK and monitor.view_url is None


def test_beyond_loopback_control_needs_the_token(monitor, page, robot):
    listener, access = listen(LOOPBACK, 0, ""), Access("0.0.0.0", "0.0.0.0")
    url = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
    with monitor.entered(
        serving(listener, Source(None, monitor.fleet.listed, monitor.fleet), access)
    ):
        for query in ("", "?token=guess", f"?token={access.token}&view"):
            with Page(url + query) as student:
                assert not student.hello["control"] and "rover" in student.robots()
                for kind in ("command", "protocol", "stop", "lift_stops", "remove"):
                    fields = {"order": {"do": "stop"}, "text": "A+", "key": "*"}
                    ack = student.ask(kind, "ack", robot="rover", **fields)
                    assert ack["error"] == "This view is read-only."
        assert robot.controller.state == "running"
        with Page(f"{url}?token={access.token}") as teacher:
            assert teacher.ask("command", "ack", robot="rover", order={"do": "stop"})["ok"]


def test_a_page_that_stops_reading_is_cut_off_and_holds_up_no_other(monitor, page, monkeypatch):
    monkeypatch.setattr("animat_desktop.monitor.web.session._SEND_S", 1.0)
    with socket.socket() as stalled, Client(monitor.broker) as other:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        stalled.connect((LOOPBACK, urlsplit(monitor.url).port))
        stalled.sendall(
            b"GET /ws HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
        )
        eventually(lambda: len(monitor.fleet.listeners) == 2)
        numbers = iter(range(10**6))

        def publish():
            n = next(numbers)
            other.publish("animat/big/telemetry", json.dumps({"t": n, "seq": n, "x": "x" * 15_000}))
            eventually(lambda: page.all("pulse"))
            page.received.clear()

        eventually(lambda: len(monitor.fleet.listeners) == 1, publish)
        publish()
