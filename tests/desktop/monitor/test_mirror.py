"""The mirror equals the robot's own store, whatever happens on the way."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from animat import messages
from animat.memory.memory_file import encode_record
from animat.memory.records import Notes
from animat.mind import Mind
from animat_desktop.monitor.digest import mind_of, rebuild
from animat_desktop.monitor.mirror import Mirror
from animat_desktop.monitor.robot import FollowedRobot
from animat_desktop.monitor.web.watch import Watch
from animat_robot.link.deltas import Deltas
from support.brokers import Broker, Relay
from support.monitor import LinkedRobot, journeys, running_monitor


@given(st.integers(), st.floats(0, 0.5), st.floats(0, 0.5))
def test_lost_repeated_and_late_deltas_are_made_good(seed, loss, repeats):
    rng, notes, mirror, sent = random.Random(seed), Notes(), Mirror("rover", "b"), []
    lines = {}
    deltas = Deltas(lines)
    for tick in range(260):
        calm = tick >= 200
        if not calm:
            notes.put(str(rng.randrange(30)), rng.choice([None, tick]))
        for key in notes.take_changes():
            lines[key] = encode_record(key, notes.record(key))
            deltas.note([(key, lines[key], tick)])
        if deltas.waiting or deltas.in_snapshot:
            sent.append(deltas.take("b", tick, True))
            if calm or rng.random() >= loss:
                mirror.apply("delta", json.loads(sent[-1]))
        if rng.random() < repeats and not calm:
            mirror.apply("delta", json.loads(rng.choice(sent)))
        mirror.apply("telemetry", {"t": tick, "seq": tick, "delta": deltas.number})
        if not mirror.following and tick % 10 == 0:
            deltas.restart(lines)
    assert mirror.whole and mirror.records == notes.records()


def test_a_heartbeat_overrides_a_late_will_which_keeps_the_settings():
    mirror = Mirror("rover", "b")
    mirror.apply("status", {"online": True, "settings": {"task": "forage"}})
    mirror.apply("status", {"online": False})
    assert mirror.status == {"online": False, "settings": {"task": "forage"}}
    mirror.apply("telemetry", {"t": 1, "seq": 1})
    assert mirror.status["online"]


def test_a_parameter_of_another_release_does_not_hide_the_mind():
    robot = LinkedRobot()
    robot.run(20)
    status = {"settings": {"expectancy": {"newfangled": 1, "rest_steps": 7}}}
    mirror = Mirror("rover", "b", status=status, records=robot.records())
    assert mind_of(mirror)["links"]
    assert rebuild(mirror, ("e:",)).agent.parameters["rest_steps"] == 7


@pytest.mark.parametrize("keywords", [{}, {"fatigue_increment": 0.1}])
def test_the_policy_map_is_the_robots_own_when_it_is_warned_or_tired(keywords):
    mind, warnings = Mind(expectancy=keywords), []
    for decision in journeys(mind, 15):
        records = json.loads(json.dumps(mind.records()))
        shown = mind_of(Mirror("rover", "b", goal=decision["goal"], records=records))
        assert shown["policy"] == mind.agent.policy(decision["goal"])
        assert shown["links"] == mind.agent.links()
        warnings += shown["warned"]
    assert ("r0c1", "E") in warnings


def test_missed_messages_are_counted_and_repeats_are_not():
    mirror = Mirror("rover", "b")
    taken = [mirror.apply("telemetry", {"t": n, "seq": n}) for n in (7, 8, 8, 11, 9)]
    assert taken == [True, True, False, True, False] and mirror.lost == 2


@pytest.fixture(params=["embedded", "mosquitto"])
def broker(request, tmp_path):
    with Broker(request.param, tmp_path) as broker:
        yield broker


def assert_mirrored(monitor, robot, robot_id="rover"):
    def same():
        listed = monitor.fleet.listed.get(robot_id)
        mirror = listed.mirror if listed else Mirror("", "")
        known = mirror.boot == robot.link.boot and "settings" in (mirror.status or {})
        return known and mirror.whole and mirror.records == robot.records()

    assert len(robot.records()) > 3
    robot.until(lambda: monitor.ask(same))


def learn(robot):
    robot.run(40)
    robot.pair()


def test_a_late_or_restarted_monitor_gets_the_whole_mind(broker):
    with LinkedRobot(broker.address) as robot:
        for _ in range(2):
            learn(robot)
            robot.run_for(5)
            with running_monitor(broker=broker.address) as monitor:
                assert_mirrored(monitor, robot)


def test_the_mirror_is_whole_again_after_a_lost_link_and_a_restart_of_the_broker(broker):
    with (
        running_monitor(broker=broker.address) as monitor,
        Relay(broker.address) as relay,
        LinkedRobot(relay.address) as robot,
    ):
        relay.flowing.clear()
        learn(robot)
        relay.cut()
        relay.flowing.set()
        assert_mirrored(monitor, robot)
        broker.close()
        robot.order("forget")
        robot.order("start")
        learn(robot)
        broker.start()
        assert_mirrored(monitor, robot)


def test_a_mind_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("animat_desktop.monitor.mirror.MAX_RECORDS", 2)
    with pytest.raises(ValueError, match="at most 2 records"):
        Mirror("a", "b").apply(messages.DELTA, {"n": 1, "records": dict.fromkeys("xyz", 1)})


def test_telemetry_that_overtakes_a_decision_reaches_the_page_with_it():
    watch = Watch(FollowedRobot(Mirror("rover", "1")))

    def hear(kind, **message):
        assert watch.robot.mirror.apply(kind, message)
        watch.note(kind, message)
        return [row["t"] for row in (watch.take() or {}).get("telemetry", [])]

    assert hear("telemetry", t=1, seq=1, moves=0) == [1]
    assert hear("telemetry", t=2, seq=2, moves=1) == []
    assert hear("events", n=1, events=[{"t": 2, "kind": "decision"}]) == [2]
    assert hear("telemetry", t=3, seq=3, moves=2) == []  # This decision is lost on the way.
    assert hear("telemetry", t=4, seq=4, moves=2) == [3, 4]
