"""The robot's own log: it stands alone, outlasts a full card, and says what it lacks."""

import csv
import json
import random
import shutil
from itertools import pairwise
from pathlib import Path

import pytest

from animat.errors import AnimatError
from animat_desktop.cli import main
from animat_desktop.maze import Maze
from animat_desktop.monitor.recording.opening import open_recording
from animat_desktop.monitor.recording.robot_log import RobotLog
from animat_desktop.monitor.recording.tap import Tap
from animat_desktop.sim.simulation import Simulation
from animat_robot import journal
from animat_robot.body import Reading
from animat_robot.journal import Journal
from animat_robot.link import Link
from animat_robot.settings import Settings
from animat_robot.storage import log_files
from animat_robot.storage.memory import Memory

FIXTURES = Path(__file__).parents[1] / "fixtures"


class FollowedRobot(Simulation):
    """A simulated rover whose card finishes each write within the tick."""

    def __init__(self, home, task="condition"):
        memory = Memory(str(home / "memory.animat"))
        settings = Settings(task=task, stay=True, password="hunter2")
        maze = Maze.parse("S..\n.#.\n..G" if task == "forage" else ".\n.\n.\nS")
        super().__init__(maze, settings, 1, records=memory.records)
        memory.follow(self.loop.stream)
        self.journal = Journal(str(home / "logs"), self.loop.stream)
        self.loop.observers += [self.journal, memory]
        self._memory = memory

    def tick(self):
        super().tick()
        self.journal._writer.wait()

    def pair(self, times=1):
        for _ in range(times):
            self.order("cue", name="bell")
            self.run(1)
            self.order("outcome", name="food")
            self.run(9)

    def finish(self):
        self._memory.close()
        self.journal.close()
        return Path(self.journal.files.path)

    def learned(self):
        return json.loads(json.dumps(self.controller.mind.records()))


def shown(path):
    """The telemetry, the events and the last mind that the dashboard gets from a log."""
    with open_recording(path) as recording:
        found = list(recording.messages(lambda *_: True))
        mirror = recording.last_mirror(*recording.tracks.values())
    rows = [message for _, kind, message, _ in found if kind == "telemetry"]
    events = [e for _, kind, message, _ in found if kind == "events" for e in message["events"]]
    return rows, events, mirror


def notices(events):
    return " ".join(event["text"] for event in events if event["kind"] == "notice")


def exported(path, rows, tmp_path):
    assert main(["export", str(path), "--csv", str(tmp_path / "out.csv"), "--rows", rows]) == 0
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def card(monkeypatch):
    """Its `free` bytes are what the test says."""
    card = type("Card", (), {"free": 10**9})
    monkeypatch.setattr(log_files, "free_bytes", lambda folder: card.free)
    return card


@pytest.mark.parametrize("task", ["forage", "condition"])
def test_a_log_holds_every_reading_every_event_and_the_mind(task, tmp_path):
    earlier = FollowedRobot(tmp_path, task)
    earlier.pair(2)
    earlier.finish()
    robot = FollowedRobot(tmp_path, task)
    robot.order("set", name="speed_mm_s", value=200)
    robot.pair(4)
    path = robot.finish()
    rows, events, mirror = shown(path)
    assert path.name == "run-000002.jsonl" and "hunter2" not in path.read_text()
    assert events == json.loads(json.dumps(list(robot.events)))
    assert mirror.whole and mirror.records == robot.learned()
    assert mirror.status["settings"]["speed_mm_s"] == 200
    assert len(rows) > 80 and rows[-1]["mode"] == robot.telemetry()["mode"]
    assert rows[-1]["moves"] == sum(event["kind"] == "decision" for event in events) > 0
    readings = exported(path, "readings", tmp_path)
    assert len(readings) == 400 and set(readings[0]) == set(Reading.__slots__)
    assert "speed_mm_s" in readings[0]["orders"]


def test_the_log_holds_what_the_link_sends_and_goes_on_while_the_link_is_down(tmp_path):
    robot, tap = FollowedRobot(tmp_path), Tap()
    robot.loop.observers.insert(0, Link(robot.loop.stream, tap))
    robot.pair()
    sent = [json.loads(payload) for topic, payload in tap.published if topic.endswith("telemetry")]
    tap.publish = lambda *_, **__: False
    robot.run(10)
    rows = shown(robot.finish())[0]
    of_the_link = dict.fromkeys(("boot", "delta", "dropped"))
    assert [row | of_the_link for row in rows[:25]] == [row | of_the_link for row in sent]
    assert rows[-1]["t"] >= 19.9
    assert max(b["t"] - a["t"] for a, b in pairwise(rows)) < 0.8


def test_the_log_keeps_up_when_every_tick_has_events_and_no_time_left(tmp_path):
    robot = FollowedRobot(tmp_path)
    robot.people.append(lambda: robot.loop.stream.slack.begin(0))
    robot.people.append(lambda: robot.controller.events.notify("again"))
    robot.run(30)
    assert shown(Path(robot.journal.files.path))[0][-1]["t"] > 25


def test_what_is_forgotten_is_gone_from_the_logs_mind(tmp_path):
    robot = FollowedRobot(tmp_path)
    robot.pair(2)
    robot.order("forget")
    robot.run(2)
    assert shown(robot.finish())[2].records == robot.learned()


@pytest.mark.parametrize("task", ["forage", "condition"])
def test_a_log_of_the_first_release_opens_with_every_reading_and_decision(task, tmp_path, capsys):
    path = FIXTURES / f"log-1-{task}.jsonl"
    heading, *lines = map(json.loads, path.read_text().splitlines())
    records, lines = dict(lines[: heading["records"]]), lines[heading["records"] :]
    readings = [line for line in lines if isinstance(line, list)]
    decided = [line["decided"] for line in lines if isinstance(line, dict)]
    assert [row["action"] for row in exported(path, "decisions", tmp_path)] == decided != []
    for rows in ("telemetry", "readings"):
        table = exported(path, rows, tmp_path)
        assert [[float(r["t"]), int(r["left_deg"])] for r in table] == [r[:2] for r in readings]
        assert [json.loads(r["orders"] or "[]") for r in table] == [r[9] for r in readings]
    assert shown(path)[2].records == records
    assert "from animat 0.2.0" in capsys.readouterr().err


def test_a_log_of_the_second_format_opens():
    rows, events, mirror = shown(FIXTURES / "log-2-condition.jsonl")
    assert rows[-1]["rewards"] == 2 and rows[-1]["p_reward"] > 0
    assert [event["cues"] for event in events if event.get("came")] == [["bell"]] * 2
    assert mirror.whole and any("bell" in key for key in mirror.records) and not notices(events)


def test_a_card_that_is_full_for_a_while_loses_nothing(tmp_path, card):
    robot = FollowedRobot(tmp_path)
    robot.pair()
    card.free = 0
    with Path(robot.journal.files.path).open("ab") as file:
        file.write(b'[10.1,"half a li')
    robot.pair(2)
    card.free = 10**9
    robot.pair()
    _, events, mirror = shown(robot.finish())
    assert sum(event["kind"] == "outcome" for event in events) == 4 and mirror.lost == 0
    assert "card is full" in notices(events) and "gap" not in notices(events)


def test_a_card_that_is_full_for_long_keeps_what_was_held_and_marks_the_gap(
    tmp_path, card, monkeypatch, capsys
):
    monkeypatch.setattr(journal, "MOST_TICKS_HELD", 150)
    robot = FollowedRobot(tmp_path)
    robot.pair()
    card.free = 0
    robot.pair(2)
    card.free = 10**9
    robot.pair()
    rows, events, mirror = shown(robot.finish())
    [(before, after)] = [(a, b) for a, b in pairwise(rows) if b["seq"] > a["seq"] + 1]
    assert 24 < before["t"] < 27 and 30 < after["t"] < 33 and rows[-1]["t"] > 39
    assert "gap from" in notices(events) and "gap from" in capsys.readouterr().err
    assert mirror.whole and mirror.records == robot.learned() and rows[-1]["rewards"] == 4


@pytest.mark.parametrize("recovers", [True, False])
def test_a_run_that_ends_in_a_gap_writes_what_was_held_or_fails(
    tmp_path, card, monkeypatch, recovers
):
    monkeypatch.setattr(journal, "MOST_TICKS_HELD", 150)
    robot = FollowedRobot(tmp_path)
    card.free = 0
    robot.pair(3)
    if recovers:
        card.free = 10**9
        events = shown(robot.finish())[1]
        assert sum(event["kind"] == "outcome" for event in events) == 2
        assert "lacks all after" in notices(events)
    else:
        with pytest.raises(AnimatError, match="the log: the card is full"):
            robot.finish()


def test_a_run_that_is_killed_or_fails_says_so(tmp_path):
    robot = FollowedRobot(tmp_path)
    robot.run(5)
    assert "cut short" in notices(shown(Path(robot.journal.files.path))[1])
    try:
        raise KeyError("wheel")
    except KeyError:
        path = robot.finish()
    assert notices(shown(path)[1]) == "The program failed here: KeyError('wheel')"


def test_logs_are_kept_while_there_is_room_and_a_deletion_is_told(tmp_path, monkeypatch):
    (logs := tmp_path / "logs").mkdir()
    for name in ["notes.txt", *(f"run-{number:06}.jsonl" for number in range(1, 61))]:
        (logs / name).write_bytes(bytes(20_000))
    robot = FollowedRobot(tmp_path)
    robot.run(3)
    assert len(list(logs.iterdir())) == 62
    monkeypatch.setattr(
        log_files, "free_bytes", lambda _: log_files.ROOM_BYTES + 60 - len(list(logs.iterdir()))
    )
    robot.run(3)
    assert notices(robot.events).endswith("Deleted run-000001.jsonl, run-000002.jsonl.")
    assert (logs / "notes.txt").exists() and (logs / "run-000003.jsonl").exists()


@pytest.mark.parametrize(("free", "size"), [(15e6, 67_000), (15e6, 3_000_000), (0, 67_000)])
def test_no_log_is_deleted_where_that_frees_no_useful_room(tmp_path, card, free, size):
    (old := tmp_path / "logs" / "run-000001.jsonl").parent.mkdir()
    old.write_bytes(bytes(size))
    card.free = free
    FollowedRobot(tmp_path).run(5)
    assert old.exists()


def test_a_long_run_goes_on_in_a_new_file_that_stands_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(log_files, "MAX_LOG_BYTES", 25_000)
    robot = FollowedRobot(tmp_path)
    robot.pair(4)
    _, events, mirror = shown(robot.finish())
    assert mirror.records == robot.learned() and "began in run-" in notices(events)
    logs = sorted((tmp_path / "logs").iterdir())
    assert "goes on in the next log" in notices(shown(logs[0])[1])
    assert sum(kind == "reading" for log in logs for kind, _ in RobotLog(log).entries()) == 400


def test_a_log_that_is_deleted_in_the_run_begins_again(tmp_path):
    robot = FollowedRobot(tmp_path)
    robot.pair()
    shutil.rmtree(tmp_path / "logs")
    robot.pair()
    assert shown(robot.finish())[2].records == robot.learned()


@pytest.mark.parametrize("name", ["log-1-forage.jsonl", "log-2-condition.jsonl"])
def test_a_damaged_log_opens_to_its_end_or_gives_our_error(name, tmp_path):
    path, rng = tmp_path / name, random.Random(1)
    lines = (FIXTURES / name).read_bytes().splitlines(keepends=True)[:120]
    path.write_bytes(whole := b"".join(lines))
    end = shown(path)[0][-1]["t"]
    for _ in range(40):
        at = rng.randrange(len(whole))
        path.write_bytes(whole[:at] + bytes([rng.choice(b'\0-e"[{},\n\xff')]) + whole[at + 1 :])
        try:
            assert shown(path)[0][-1]["t"] >= end - 0.7
        except AnimatError:
            assert at < len(lines[0])
    path.write_bytes(whole.replace(b'"version":', b'"version":9', 1))
    with pytest.raises(AnimatError, match="newer animat"):
        shown(path)
