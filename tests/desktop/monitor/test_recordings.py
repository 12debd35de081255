"""Recordings open in the standard reader, seek to any moment, and survive cuts and damage."""

import json
import random
from collections import Counter

import pytest
from mcap.reader import make_reader
from mcap.writer import Writer

from animat.errors import AnimatError
from animat_desktop.monitor.export import export_csv
from animat_desktop.monitor.recording import recording as reading
from animat_desktop.monitor.recording.opening import open_recording
from animat_desktop.monitor.recording.recorder import Recorder
from animat_desktop.monitor.web.source import replay_of
from support.monitor import LinkedRobot, Page, record, running_replay

JSON_TYPES = {"number": (int, float), "string": str, "boolean": bool, "object": dict, "array": list}


@pytest.fixture(scope="module")
def robot():
    """A run of several segments. `pauses` has what it knew at the end of each of its pauses."""
    robot = LinkedRobot()
    robot.pauses = {}
    for _ in range(5):
        robot.order("start")
        robot.run(45)
        robot.pair()
        robot.order("pause")
        robot.run(4)
        robot.pauses[robot.mind.t] = robot.records()
    robot.link.close()
    return robot


@pytest.fixture(scope="module")
def path(robot, tmp_path_factory):
    path = tmp_path_factory.mktemp("recordings") / "run.mcap"
    record(path, robot)
    return path


def rows_of(path):
    with open_recording(path) as recording:
        return [row for t in recording.tracks.values() for row in recording.history(t)["telemetry"]]


def test_the_standard_reader_finds_every_message_by_the_index_and_a_schema_for_it(robot, path):
    with path.open("rb") as file:
        reader = make_reader(file, validate_crcs=True)
        summary, found = reader.get_summary(), list(reader.iter_messages())
    assert [(c.topic, m.data) for _, c, m in found] == robot.link.connection.published
    assert summary.statistics.channel_message_counts == Counter(c.id for _, c, _ in found)
    assert summary.statistics.chunk_count == len(summary.chunk_indexes) > 1
    assert all(index.message_index_offsets for index in summary.chunk_indexes)
    for schema, channel, message in found:
        assert (schema.encoding, channel.message_encoding) == ("jsonschema", "json")
        fields = json.loads(schema.data)["properties"]
        for name, value in json.loads(message.data).items():
            if value is not None and not channel.topic.endswith("status"):
                assert isinstance(value, JSON_TYPES[fields[name]["type"]]), name


def test_seeking_in_any_order_gives_the_mind_and_the_decision_of_that_moment(robot, path):
    decisions = [event for event in robot.events if event["kind"] == "decision"]
    with open_recording(path) as recording:
        (track,) = recording.tracks.values()
        for t in random.Random(1).sample(sorted(robot.pauses), 5):
            assert recording.mirror_at(track, t).records == robot.pauses[t]
        for decision in decisions[::-1]:
            assert recording.mirror_at(track, decision["t"]).last["decision"] == decision


def test_a_range_is_given_in_full_and_starts_with_what_was_then_believed(robot, path):
    with open_recording(path) as recording:
        (track,) = recording.tracks.values()
        history = recording.history(track, 100, 200)
    assert history["telemetry"] == [
        row for row in robot.sent("telemetry") if 100 <= row["t"] <= 200
    ]
    beliefs = [e for e in history["events"] if e["kind"] == "belief" and e["outcome"] == "food"]
    assert beliefs[0]["t"] == 100 and 0 < beliefs[0]["p"] < beliefs[-1]["p"]


def test_a_long_history_is_thinned_but_keeps_its_ends_and_its_rare_events(robot, path, monkeypatch):
    monkeypatch.setattr(reading, "DETAILED_SEGMENTS", 1)
    monkeypatch.setattr(reading, "MAX_ROWS", 100)
    monkeypatch.setattr(reading, "MAX_EVENTS", 80)
    with open_recording(path) as recording:
        history = recording.history(*recording.tracks.values())
    rows, sent = history["telemetry"], robot.sent("telemetry")
    assert len(rows) <= 100 and (rows[0], rows[-1]) == (sent[0], sent[-1])
    assert len(history["events"]) <= 80
    assert sum(event["kind"] == "cue" for event in history["events"]) == 5


def test_a_file_cut_anywhere_gives_all_up_to_the_cut(robot, path, tmp_path):
    whole, cut, sent = path.read_bytes(), tmp_path / "cut.mcap", robot.sent("telemetry")
    counts = []
    for size in sorted(random.Random(2).sample(range(20_000, len(whole)), 8)):
        cut.write_bytes(whole[:size] + b"\0" * (size % 2 * 999))  # A power cut may leave zeros.
        rows = rows_of(cut)
        assert rows == sent[: len(rows)]
        assert len(rows) >= len(sent) * (size - 20_000) / len(whole)
        counts.append(len(rows))
    assert counts == sorted(counts)


def test_any_damage_gives_true_rows_or_our_error(robot, path, tmp_path):
    rng, damaged = random.Random(3), tmp_path / "damaged.mcap"
    sent, whole = robot.sent("telemetry"), path.read_bytes()[:60_000]
    outcomes = Counter()
    for _ in range(60):
        data = bytearray(whole[: rng.choice([9, 200, 3000, 8000, 60_000, 60_000])])
        for _ in range(rng.randrange(6)):
            data[rng.randrange(len(data))] = rng.randrange(256)
        damaged.write_bytes(data)
        try:
            with open_recording(damaged) as recording:
                replay_of([("damaged", recording)])
                export_csv(recording, tmp_path / "out.csv")
            assert all(row == sent[row["seq"] - 1] for row in rows_of(damaged))
            outcomes["read"] += 1
        except AnimatError:
            outcomes["refused"] += 1
    assert outcomes["read"] > 10 and outcomes["refused"] > 10


def test_a_recording_that_another_tool_has_rewritten_still_opens(robot, path, tmp_path):
    with path.open("rb") as source, (tmp_path / "other.mcap").open("wb") as out:
        writer, channels = Writer(out), {}
        writer.start()
        for _, channel, message in make_reader(source).iter_messages():
            if channel.topic not in channels:
                channels[channel.topic] = writer.register_channel(channel.topic, "json", 0)
            writer.add_message(channels[channel.topic], message.log_time, message.data, 0)
        writer.finish()
    assert rows_of(tmp_path / "other.mcap") == robot.sent("telemetry")


def test_a_newer_recording_is_refused(path, tmp_path):
    newer = tmp_path / "newer.mcap"
    newer.write_bytes(path.read_bytes().replace(b"version\1\0\0\0001", b"version\1\0\0\0002", 1))
    with pytest.raises(AnimatError, match="newer animat"):
        rows_of(newer)


def test_a_recording_is_never_overwritten(path):
    before = path.read_bytes()
    with pytest.raises(AnimatError, match="exists"):
        Recorder(path)
    assert path.read_bytes() == before


def test_a_full_disk_ends_the_recording_with_a_message_and_keeps_what_it_has(robot, tmp_path):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, limits[1]))
    try:
        recorder = record(tmp_path / "full.mcap", robot, finish=False)
        recording = recorder.so_far()
        live = recording.history(*recording.tracks.values())["telemetry"]
        recorder.close()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert recorder.problem == "The recording full.mcap has stopped. File too large."
    assert len(live) > 10 and live == robot.sent("telemetry")[: len(live)]
    assert rows_of(tmp_path / "full.mcap")[: len(live)] == live


def test_replay_serves_each_run_of_each_file_and_takes_no_orders(robot, path, tmp_path):
    again = LinkedRobot(task="condition")
    again.run(5)
    record(tmp_path / "again.mcap", again)
    with running_replay(path, tmp_path / "again.mcap") as replay, Page(replay.url) as page:
        assert (page.hello["mode"], page.hello["control"]) == ("replay", False)
        runs = page.robots()
        first, second = runs
        assert (first, second) == ("rover (run.mcap)", "rover (again.mcap)")
        assert runs[first]["telemetry"] == robot.sent("telemetry")[-1]
        page.send("watch", robots=[first])
        watching = page.wait("watching")
        assert watching["state"]["telemetry"] == robot.sent("telemetry")[0]
        assert watching["history"]["telemetry"] == robot.sent("telemetry")
        other = page.ask("history", "history", robot=second)["history"]
        assert other["telemetry"] == again.sent("telemetry")
        assert page.ask("state", "state", robot=first, t=200)["state"]["mind"]["links"]
        assert not page.ask("command", "ack", robot=first, order={"do": "start"})["ok"]
