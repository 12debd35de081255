"""What the link sends, with no network in the way."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from animat.memory.memory_file import encode_record
from animat_desktop.monitor.mirror import Mirror
from animat_robot.link.deltas import Deltas
from support.monitor import LinkedRobot


def test_telemetry_is_flat_numbered_and_has_the_promised_fields():
    robot = LinkedRobot()
    robot.run(40)
    rows = robot.sent("telemetry")
    assert [row["seq"] for row in rows] == list(range(1, 101))
    for row in rows:
        assert {"t", "seq", "mode", "cost", "vbp", "p_reward", "boot", "dropped"} <= row.keys()
        assert not any(isinstance(value, (dict, list)) for value in row.values())
    assert rows[-1]["moves"] == sum(
        event["kind"] == "decision" and event["t"] <= rows[-1]["t"] for event in robot.events
    )


def test_a_foraging_robot_sends_under_two_kilobytes_a_second_and_no_more_than_a_tick_has_time_for():
    robot = LinkedRobot()
    published = robot.link.connection.published
    robot.stream.slack.clock = lambda: 0.02 * len(published)
    for _ in range(3000):
        robot.stream.slack.begin(0.03)  # A message takes 0.02 s by this clock.
        before = len(published)
        robot.tick()
        assert len(published) - before <= 1
    assert sum(len(topic) + len(payload) + 5 for topic, payload in published) < 2000 * 300


def test_a_snapshot_waits_for_the_broker_to_take_each_part_and_learning_does_not(monkeypatch):
    robot = LinkedRobot(records={f"n:note {n}": ["r1c1", 1, 1.0, 0.5] * 3 for n in range(1400)})
    with monkeypatch.context() as slow:
        slow.setattr(type(robot.link.connection), "idle", False)
        robot.run(20)
    sent = {key for delta in robot.sent("delta") for key in delta["records"]}
    assert sent and not any(key.startswith("n:note") for key in sent)
    assert robot.run(20, until=lambda: robot.sent("delta")[-1].get("whole"))


@pytest.mark.parametrize("speed", [0.25, 1, 2, 5, 50])
def test_a_world_that_changes_on_every_tick_holds_up_nothing(speed):
    robot = LinkedRobot()
    robot.stream.interval_s = speed / 10
    published, waited = robot.link.connection.published, []
    for tick in range(600):
        robot.link.publish_world({"tick": tick})
        if tick % 7 == 0:
            robot.order("set", name="speed_mm_s", value=100 + tick % 50, id=tick)
        before = len(published)
        robot.tick()
        for topic, payload in published[before:]:
            message = json.loads(payload)
            for event in message.get("events", []):
                waited.append(robot.mind.t - event["t"])
                assert event["kind"] != "ack" or waited[-1] < 0.05
            if topic.endswith("delta"):
                waited.append(robot.mind.t - message["t"])
    assert max(waited) < speed / 10 + 1.5
    assert len(robot.sent("telemetry")) >= 600 // (max(speed, 2) + 1)
    assert len(robot.sent("world")) == len(robot.sent("telemetry"))
    assert len(robot.sent("delta")) > 10 and len(robot.sent("status")) > 4


@pytest.mark.parametrize("long_ticks", [1, 2, 30])
def test_sending_waits_for_a_tick_with_time_left_but_not_for_long(long_ticks):
    robot = LinkedRobot()
    robot.run(1)
    published = robot.link.connection.published
    published.clear()
    robot.order("stop", id="a")
    for tick in range(40):
        robot.stream.slack.begin(0 if tick < long_ticks else 0.1)
        robot.tick()
        assert bool(published) == (tick >= min(long_ticks, 2))
    assert robot.sent("events")[0]["events"][-1]["id"] == "a" and len(robot.sent("telemetry")) >= 9


def test_a_snapshot_ends_on_a_brick_that_never_has_time_left():
    robot = LinkedRobot(records={f"n:note {n}": "x" * 30 for n in range(1500)})
    robot.people.append(lambda: robot.stream.slack.begin(0))
    robot.run(20)
    assert any(delta.get("whole") for delta in robot.sent("delta"))


def test_an_acknowledgement_passes_the_events_that_a_lost_link_has_left(monkeypatch):
    robot = LinkedRobot()
    with monkeypatch.context() as cut:
        cut.setattr(type(robot.link.connection), "ready", False)
        robot.run(400)
    robot.order("stop", id="a")
    robot.tick()
    assert robot.sent("events")[0]["events"][-1]["id"] == "a"


def test_after_forgetting_the_copy_is_empty_at_once():
    robot = LinkedRobot()
    robot.run(300)
    robot.order("forget")
    robot.run(1.5)
    mirror = Mirror("rover", "")
    for delta in robot.sent("delta"):
        mirror.apply("delta", delta)
    assert mirror.whole and mirror.records.keys() == robot.records().keys()


def test_every_event_is_sent_once_and_in_order():
    robot = LinkedRobot(task="condition")
    robot.pair(times=3)
    robot.link.close()
    sent = [event for message in robot.sent("events") for event in message["events"]]
    assert sent == json.loads(json.dumps(list(robot.events)))


def test_the_status_follows_a_setting_and_never_holds_the_password():
    robot = LinkedRobot(password="hunter2", speed_mm_s=150)
    robot.run(1)
    robot.order("set", name="speed_mm_s", value=99)
    robot.run(1)
    assert [status["settings"]["speed_mm_s"] for status in robot.sent("status")] == [150, 99]
    assert not any(b"hunter2" in payload for _, payload in robot.link.connection.published)


def test_a_sped_up_simulation_sends_less_often_and_its_world_only_when_it_changes():
    robot = LinkedRobot()
    robot.stream.interval_s = 3.0
    for tick in range(300):
        robot.link.publish_world({"caption": "early" if tick < 150 else "late"})
        robot.tick()
    assert len(robot.sent("telemetry")) == 10
    assert [world["caption"] for world in robot.sent("world")] == ["early", "late"]


def test_the_worst_tick_since_the_last_message_is_reported():
    robot = LinkedRobot()
    for seconds in (0.01, 0.02, 0.09, 0.03, *[0.01] * 5):
        robot.stream.tick_took(seconds)
        robot.tick()
    assert [row["tick_ms"] for row in robot.sent("telemetry")] == [10, 90, 10]


def lines_of(records):
    return {key: encode_record(key, records[key]) for key in records}


@given(st.dictionaries(st.text('a",\\é:[', max_size=5), st.text('a",') | st.integers()))
def test_any_key_comes_through_a_snapshot(records):
    assert json.loads(Deltas(lines_of(records)).take("b", 0, True))["records"] == records


def test_a_snapshot_ends_however_busy_the_mind():
    lines = lines_of({f"k{n}": "x" * 100 for n in range(100)})
    deltas, sent = Deltas(lines), []
    while not (sent and sent[-1].get("whole")):
        busy = lines_of({f"busy{n}": "x" * (1000 + len(sent)) for n in range(10)})
        deltas.note([(key, line, 0.0) for key, line in busy.items()])
        lines.update(busy)
        sent.append(json.loads(deltas.take("boot", 0.0, True)))
        assert len(sent) <= 20
    assert [delta["n"] for delta in sent if delta.get("reset")] == [1]
    assert {key for delta in sent for key in delta["records"]} >= {f"k{n}" for n in range(100)}


def test_records_that_come_and_go_with_no_link_do_not_pile_up(monkeypatch):
    robot = LinkedRobot(task="train")
    monkeypatch.setattr(type(robot.link.connection), "ready", False)
    for n in range(1000):
        robot.mind.store.notes.put(str(n), 1)
        robot.mind.store.notes.put(str(n - 1), None)
        robot.tick()
    held = [*vars(robot.link._deltas).values(), *vars(robot.stream).values()]
    assert max(len(each) for each in held if isinstance(each, (dict, list))) < 300
