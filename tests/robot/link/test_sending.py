"""What the link sends, with no network in the way."""

import json

from animat.memory.records import Notes
from animat_robot.link.deltas import RECORDS_A_TICK, Deltas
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


def test_a_foraging_robot_sends_under_two_kilobytes_a_second_and_one_message_a_tick():
    robot = LinkedRobot()
    published = robot.link.connection.published
    for _ in range(3000):
        before = len(published)
        robot.tick()
        assert len(published) - before <= 1
    assert sum(len(topic) + len(payload) + 5 for topic, payload in published) < 2000 * 300


def test_a_large_minds_snapshot_also_keeps_under_two_kilobytes_a_second():
    robot = LinkedRobot(records={f"n:note {n}": ["r1c1", 1, 1.0, 0.5] * 3 for n in range(1400)})
    assert robot.run(300, until=lambda: b'"whole"' in robot.link.connection.published[-1][1])
    published = robot.link.connection.published
    assert sum(len(topic) + len(payload) + 5 for topic, payload in published) < 2000 * robot.mind.t


def test_every_event_is_sent_once_and_in_order():
    robot = LinkedRobot(task="condition")
    robot.pair(times=3)
    robot.link.close()
    sent = [event for message in robot.sent("events") for event in message["events"]]
    assert sent == json.loads(json.dumps(list(robot.events)))


def test_the_status_follows_a_setting_and_never_holds_the_password():
    robot = LinkedRobot(password="hunter2")
    robot.run(1)
    robot.order("set", name="speed_mm_s", value=99)
    robot.run(1)
    assert [status["settings"]["speed_mm_s"] for status in robot.sent("status")] == [150, 99]
    assert not any(b"hunter2" in payload for _, payload in robot.link.connection.published)


def test_a_sped_up_simulation_sends_less_often_and_its_world_only_when_it_changes():
    robot = LinkedRobot()
    robot.link.interval_s = 3.0
    for tick in range(300):
        robot.link.publish_world({"caption": "early" if tick < 150 else "late"})
        robot.tick()
    assert len(robot.sent("telemetry")) == 10
    assert [world["caption"] for world in robot.sent("world")] == ["early", "late"]


def test_the_worst_tick_since_the_last_message_is_reported():
    robot = LinkedRobot()
    for seconds in (0.01, 0.02, 0.09, 0.03, *[0.01] * 5):
        robot.link.tick_took(seconds)
        robot.tick()
    assert [row["tick_ms"] for row in robot.sent("telemetry")] == [10, 90, 10]


def test_a_snapshot_goes_a_few_records_a_tick_and_ends_however_busy_the_mind():
    notes = Notes({f"k{n}": n for n in range(100)})
    deltas, sent = Deltas(notes), []
    while not (sent and sent[-1].get("whole")):
        for n in range(10):
            notes.put(f"busy{n}", len(sent))
        deltas.note(notes.take_changes())
        deltas.encode_some(len(sent) / 10)
        sent.append(json.loads(deltas.take("boot", 0.0)))
        assert len(sent[-1]["records"]) <= RECORDS_A_TICK and len(sent) <= 100
    assert [delta["n"] for delta in sent if delta.get("reset")] == [1]
    assert {key for delta in sent for key in delta["records"]} >= {f"k{n}" for n in range(100)}


def test_records_that_come_and_go_with_no_link_do_not_pile_up():
    notes = Notes()
    deltas = Deltas(notes)
    for n in range(30_000):
        notes.put(str(n), 1)
        notes.put(str(n - 1), None)
        deltas.note(notes.take_changes())
    assert max(len(held) for held in vars(deltas).values() if isinstance(held, (set, list))) < 6000
