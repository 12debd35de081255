"""`animat monitor`, `replay` and `export`, as a user runs them."""

import csv
import re
import signal
import socket
import subprocess
from contextlib import contextmanager

import pytest
from mcap.reader import make_reader

from animat_desktop.cli import main
from animat_desktop.home import home
from animat_desktop.monitor.address import broker_login
from animat_desktop.monitor.recording.opening import open_recording
from animat_robot.link import Address
from animat_robot.link.diagnosis import diagnose
from support.brokers import altered, eventually
from support.monitor import LinkedRobot, Page, record
from support.programs import ANIMAT, animat, free_port

ON_LOOPBACK = ("--broker-host", "127.0.0.1", "--no-browser")


@contextmanager
def started(*args):
    """The command's process, and a page open on it."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*ANIMAT, *map(str, args), "--port", "0"], **pipes) as process:
        try:
            line = next((line for line in process.stdout if line.startswith("Dashboard")), None)
            assert line, process.stderr.read()
            with Page(re.search(r"http\S+", line)[0]) as page:
                yield process, page
        finally:
            process.kill()


def table(source, folder, *options):
    assert main(["export", str(source), "--csv", str(folder / "out.csv"), *options]) == 0
    with (folder / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def address():
    return Address("127.0.0.1", free_port(), *broker_login(), False, "")


def test_the_monitor_wants_its_password_records_by_default_and_ends_on_ctrl_c(address):
    with started("monitor", *ON_LOOPBACK, "--broker-port", address.port) as (process, page):
        assert "refused the login" in diagnose(altered(address, user=""))
        with LinkedRobot(address) as robot:
            robot.until(page.robots)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130 and process.stderr.read() == ""
    (path,) = (home() / "recordings").iterdir()
    with path.open("rb") as file:
        assert make_reader(file).get_summary().statistics.message_count > 0


def test_earlier_runs_stay_listed_through_restarts_even_of_a_monitor_that_heard_nothing(address):
    for name in ("ada", None, "bob", None):
        with started("monitor", *ON_LOOPBACK, "--broker-port", address.port) as (process, page):
            if name:
                with LinkedRobot(address, name) as robot:
                    robot.until(lambda name=name: name in page.robots())
                eventually(lambda name=name: page.robots()[name]["ended"])
            overview = page.wait("robots")
            process.send_signal(signal.SIGINT)
            process.wait(60)
    assert [run["name"] for run in overview["robots"]] == ["ada", "bob"]
    assert overview["recalled"] == sorted(path.name for path in (home() / "recordings").iterdir())


def test_closing_the_terminal_leaves_no_unwanted_recording_behind(tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    with started("monitor", *ON_LOOPBACK, "--broker-port", 0, "--no-record") as (process, _):
        assert list(scratch.rglob("*.mcap"))
        process.send_signal(signal.SIGHUP)
        process.wait(60)
    assert not list(scratch.iterdir())


def test_a_killed_monitors_recording_replays_and_exports(address, tmp_path):
    path = tmp_path / "killed.mcap"
    command = "monitor", *ON_LOOPBACK, "--broker-port", address.port, "--record", path
    with started(*command) as (process, page), LinkedRobot(address) as robot:
        robot.run_for(10)
        seen = robot.until(lambda: page.all("pulse"))[-1]["telemetry"]["rover"]

        def on_disk():
            with open_recording(path) as recording:
                return any(
                    seen in recording.history(t)["telemetry"] for t in recording.tracks.values()
                )

        eventually(on_disk)
        process.kill()
    assert str(seen["seq"]) in [row["seq"] for row in table(path, tmp_path)]
    with started("replay", path, "--no-browser") as (_, page):
        assert page.robots()["rover"]["telemetry"]["t"] >= seen["t"]


def assert_one_line(result, words):
    assert result.returncode == 1 and result.stderr.count("\n") == 1 and words in result.stderr


@pytest.mark.parametrize("option", ["--port", "--broker-port"])
def test_a_busy_port_gives_one_line(option):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        result = animat("monitor", *ON_LOOPBACK, "--port", 0, "--broker-port", 0, option, port)
    assert_one_line(result, f"Port {port} is in use")
    assert result.stderr.endswith(f" {option}.\n")


def test_a_wrong_broker_gives_one_line_and_leaves_no_recording():
    url = f"mqtt://127.0.0.1:{free_port()}"
    assert_one_line(animat("monitor", "--port", 0, "--broker", url), "No broker is listening")
    assert not list(home().rglob("*.mcap"))


def test_a_certificate_with_no_broker_is_refused_rather_than_ignored(capsys):
    assert main(["monitor", *ON_LOOPBACK, "--broker-port", "0", "--ca-file", "school.pem"]) == 1
    assert "--ca-file goes with --broker" in capsys.readouterr().err


@pytest.mark.parametrize("content", [None, b"", b"t,cost\n1,2\n", b"\x89MCAP0\r\n"])
def test_a_file_that_is_no_recording_gives_one_line(content, tmp_path, capsys):
    path = tmp_path / "what.mcap"
    if content is not None:
        path.write_bytes(content)
    for command in (["replay", "--port", "0"], ["export", "--csv", str(tmp_path / "out.csv")]):
        assert main([*command, str(path)]) == 1
        error = capsys.readouterr().err
        assert error.count("\n") == 1 and "what.mcap" in error


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    forager, learner = LinkedRobot(), LinkedRobot(name="pavlov", task="condition", stay=True)
    forager.run(60)
    learner.pair("=bell", times=3)
    for robot in (forager, learner):
        robot.link.close()
    path = tmp_path_factory.mktemp("lesson") / "lesson.mcap"
    record(path, forager, learner)
    return path, forager, learner


def test_export_gives_a_row_for_each_telemetry_message(lesson, tmp_path):
    path, forager, learner = lesson
    rows, sent = table(path, tmp_path), forager.sent("telemetry") + learner.sent("telemetry")
    assert len(rows) == len(sent) and rows[0]["time"].startswith("2027-01-15T08:00:00")
    for row, message in zip(rows, sent, strict=True):
        assert all(row[key] == ("" if v is None else str(v)) for key, v in message.items())


def test_export_gives_one_robots_decisions_in_a_range_of_time(lesson, tmp_path):
    path, forager, _ = lesson
    rows = table(
        path, tmp_path, *["--rows", "decisions", "--robot", "rover", "--from", "10", "--to", "50"]
    )
    made = [e for e in forager.events if e["kind"] == "decision" and 10 <= e["t"] <= 50]
    assert [(float(row["t"]), row["action"]) for row in rows] == [
        (e["t"], e["action"]) for e in made
    ]
    assert len(rows) > 2 and "options.N" in rows[0]


def test_export_gives_trials_and_events_and_a_cues_name_is_no_formula(lesson, tmp_path):
    trials = table(lesson[0], tmp_path, "--rows", "trials")
    assert [row["cues"] for row in trials if row["came"] == "True"] == ["'=bell"] * 3
    events = table(lesson[0], tmp_path, "--rows", "events")
    assert [row["cue"] for row in events if row["kind"] == "cue"] == ["'=bell"] * 3


def test_a_protocols_trial_that_was_taken_back_is_not_exported(tmp_path):
    robot = LinkedRobot(task="protocol")
    trials = [{"cues": [[cue, 0]], "outcome_at": None} for cue in "ABC"]
    for do in ("protocol", "next", "next", "undo", "next", "protocol", "next", "undo"):
        robot.order(do, trials=trials)
        robot.run(1)
    record(tmp_path / "protocol.mcap", robot)
    rows = table(tmp_path / "protocol.mcap", tmp_path, "--rows", "trials")
    assert [(row["number"], int(float(row["t"]))) for row in rows] == [("1", 1), ("2", 4)]


def test_a_recording_begun_in_mid_protocol_has_each_trial_once_and_those_after_it(tmp_path):
    robot = LinkedRobot(task="protocol", stay=True)
    robot.order("protocol", trials=[{"cues": [["A", 0]], "outcome_at": None}])
    robot.run(1)
    published = robot.link.connection.published
    published[:] = [message for message in published if not message[0].endswith("/events")]
    for cue in "AB":
        robot.order("cue", name=cue)
        robot.run(1)
        robot.order("outcome", name="obstacle")
        robot.run(8)
    record(tmp_path / "late.mcap", robot)
    rows = table(tmp_path / "late.mcap", tmp_path, "--rows", "trials")
    assert [row["cues"] for row in rows] == ["A", "B"]


def test_export_suggests_a_misspelt_robot_and_never_replaces_the_recording(lesson, capsys):
    path, before = str(lesson[0]), lesson[0].read_bytes()
    assert main(["export", path, "--csv", path + ".csv", "--robot", "pavlow"]) == 1
    assert "Did you mean 'pavlov'?" in capsys.readouterr().err
    assert main(["export", path, "--csv", path]) == 1 and lesson[0].read_bytes() == before
