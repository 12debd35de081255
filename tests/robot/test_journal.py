"""The robot's own log: bounded, and enough to make the same decisions again."""

import json
import random
from pathlib import Path

import pytest

from animat.errors import AnimatError
from animat.memory.memory_file import encode_record
from animat.version import __version__
from animat_desktop.monitor.recording.opening import open_recording
from animat_desktop.monitor.recording.robot_log import RobotLog
from animat_robot import journal
from animat_robot.journal import Journal, logs_in
from animat_robot.loop import Observer
from support.monitor import LinkedRobot


def logged(folder, task="forage", records=None, **options):
    robot = LinkedRobot(task=task, records=records, password="hunter2")
    lines = [encode_record(*record) for record in robot.records().items()]
    robot.journal = Journal(str(folder), robot.controller, lines=lines, **options)
    robot.loop.observers.append(robot.journal)
    return robot


def finish(robot):
    robot.loop.close()
    return Path(robot.journal.path)


class Events(list, Observer):
    def after_tick(self, reading, events, changed):
        self.extend(events)


@pytest.mark.parametrize("task", ["forage", "condition", "train"])
def test_the_logs_readings_give_the_controller_the_same_decisions(task, tmp_path):
    earlier = LinkedRobot(task=task, seed=5)
    earlier.run(60)
    earlier.pair()
    robot = logged(tmp_path, task, earlier.records())
    robot.run(30)
    robot.order("set", name="speed_mm_s", value=200)
    robot.pair()
    for cue in ("sit", "roll", "beg") * 2:
        robot.order("cue", name=cue)
        robot.run(12)
    path = finish(robot)
    log, replayed = RobotLog(path), Events()
    log.loop.observers.append(replayed)
    assert sum(1 for _ in log.ticks()) == 1150
    assert sum(event["kind"] == "decision" for event in replayed) >= 3
    assert replayed == list(robot.events) and log.diverged_at is None
    assert log.loop.controller.mind.records() == robot.mind.records()
    assert "hunter2" not in path.read_text()


def rows_of(path):
    with open_recording(path) as recording:
        rows = recording.history(*recording.tracks.values())["telemetry"]
    return [row | {"boot": None} for row in rows]


def test_a_log_opens_as_the_recording_that_a_monitor_would_have_made(tmp_path):
    robot = logged(tmp_path)
    robot.run(40)
    path = finish(robot)
    sent = [row | {"boot": None} for row in robot.sent("telemetry")]
    assert rows_of(path) == sent
    path.write_bytes(path.read_bytes()[:-5003])
    cut = rows_of(path)
    assert len(sent) / 2 < len(cut) < len(sent) and cut == sent[: len(cut)]


def test_a_replay_that_goes_another_way_stops_there_and_says_so(tmp_path, capsys):
    robot = logged(tmp_path)
    robot.run(60)
    path = finish(robot)
    lines = path.read_text().splitlines()
    third = [n for n, line in enumerate(lines) if "decided" in line][2]
    lines[third] = '{"decided": "up"}'
    path.write_text("\n".join(lines))
    t = json.loads(lines[third - 1])[0]
    assert t - 0.5 < rows_of(path)[-1]["t"] <= t
    assert f"up to {t:.1f} s only. From there this computer" in capsys.readouterr().err
    path.write_text(path.read_text().replace(__version__, "0.0.1", 1))
    assert rows_of(path) and "animat '0.0.1', which wrote it" in capsys.readouterr().err


def test_a_damaged_log_gives_rows_or_our_error(tmp_path):
    robot = logged(tmp_path, "condition")
    robot.run(5)
    path, rng, refused = finish(robot), random.Random(1), 0
    whole = path.read_bytes()
    for _ in range(60):
        data = bytearray(whole)
        data[rng.randrange(len(data))] = rng.choice(b'0-9e"[{},\n\xff')
        path.write_bytes(data)
        try:
            assert rows_of(path)
        except AnimatError:
            refused += 1
    assert 0 < refused < 60
    path.write_bytes(whole.replace(b'"version":1', b'"version":2'))
    with pytest.raises(AnimatError, match="newer animat"):
        rows_of(path)


def test_a_log_stops_at_its_limit_and_old_logs_make_room(tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "MAX_FOLDER_BYTES", 25_000)
    (tmp_path / "notes.txt").write_text("mine")
    for _ in range(4):
        robot = logged(tmp_path, "condition", max_bytes=10_000)
        robot.run(30)
        assert robot.journal.ended == "The log is full."
        assert 9000 < finish(robot).stat().st_size <= 10_000
    assert [Path(log).name for log in logs_in(tmp_path)] == ["run-000003.jsonl", "run-000004.jsonl"]
    assert (tmp_path / "notes.txt").exists() and rows_of(Path(robot.journal.path))


def test_a_card_that_cannot_be_written_ends_the_log_and_not_the_run(tmp_path):
    (tmp_path / "file").touch()
    robot = logged(tmp_path / "file" / "logs", "condition")
    robot.until(lambda: robot.journal.ended)
    robot.run(10)
    assert robot.journal.ended.startswith("Cannot save the log")
    assert not robot.journal._waiting
