"""An export has every plotted value, one plain row a trial, and each robot's own name."""

import csv

import pytest

from animat_desktop.cli import main
from animat_desktop.lab.conditioning import robot_trials
from support.monitor import LinkedRobot, Page, record, running_monitor, running_replay


def table(path, rows, *options):
    out = path.with_name("out.csv")
    assert main(["export", str(path), "--csv", str(out), "--rows", rows, *options]) == 0
    with out.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def plotter(tmp_path, values, step):
    """A robot that plots 0, 1, 2 and so on, and their halves, and does `step` after each."""
    (task := tmp_path / "count.py").write_text(
        "async def main(robot):\n"
        f"    for n in range({values}):\n"
        "        robot.plot('n', n)\n"
        "        robot.plot('half', n / 2)\n"
        f"        {step}\n"
        "    await robot.wait(600)\n"
    )
    return LinkedRobot(task=str(task))


@pytest.mark.parametrize(
    ("step", "interval_s"),
    [("await robot.wait(0.5)", 1.0), ("await robot.wait(0.1)", 0.4), ("pass", 0.4)],
)
def test_every_plotted_value_is_exported(tmp_path, step, interval_s):
    robot, path = plotter(tmp_path, 40, step), tmp_path / "run.mcap"
    robot.stream.interval_s = interval_s
    robot.run(25)
    record(path, robot)
    plotted = [(float(row["plot.n"]), float(row["plot.half"])) for row in table(path, "plots")]
    assert plotted == [(n, n / 2) for n in range(40)]
    rows = table(path, "telemetry")
    assert {float(row["plot.n"]) for row in rows} == set(range(40))
    assert sum(bool(row["seq"]) for row in rows) == len(robot.sent("telemetry"))


@pytest.mark.parametrize(
    ("step", "told"),
    [("pass", "between two awaits"), ("if n % 50 == 49: await robot.wait(0.1)", "could not carry")],
)
def test_more_values_than_can_be_kept_are_refused_aloud(tmp_path, step, told):
    robot = plotter(tmp_path, 1000, step)
    robot.run(10)
    record(tmp_path / "run.mcap", robot)
    events = table(tmp_path / "run.mcap", "events")
    assert [told in row["text"] for row in events if row["kind"] == "notice"] == [True]


def test_a_protocol_is_one_plain_row_a_trial(tmp_path):
    robot = LinkedRobot(task="protocol", stay=True)
    robot.order("protocol", trials=robot_trials("AB+ | A- | #AB | A+"))
    for cues, obstacle in [("AB", True), ("A", False), ("A", False), ("C", True)]:
        for cue in cues:
            robot.order("cue", name=cue)
        robot.run(3)
        if obstacle:
            robot.order("outcome", name="obstacle")
        robot.run(8)
    record(tmp_path / "run.mcap", robot)
    rows = table(tmp_path / "run.mcap", "trials")
    assert [[row[key] for key in ("type", "cues", "outcome", "came")] for row in rows] == [
        ["trial", "A+B", "obstacle", "True"],
        ["trial", "A", "obstacle", "False"],
        ["probe", "A+B", "obstacle", ""],
        ["trial", "A", "obstacle", "False"],
        ["trial", "C", "obstacle", "True"],
    ]
    assert rows[3]["missed"] == "obstacle"
    assert not any("[" in cell for row in rows for cell in row.values())


def test_namesakes_are_called_in_a_replay_and_an_export_as_they_were_live(tmp_path):
    path = tmp_path / "two.mcap"
    with (
        running_monitor(record=path) as monitor,
        LinkedRobot(monitor.broker, task="forage", serial="11") as first,
    ):
        first.run_for(2)
        with LinkedRobot(monitor.broker, task="train", serial="22") as second:
            for robot in (second, first, second):
                robot.run_for(2)
            assert sorted(monitor.fleet.listed) == ["rover", "rover #2"]
    with running_replay(path) as replay, Page(replay.url) as page:
        assert sorted(page.robots()) == ["rover", "rover #2"]
    for name, task in (("rover", "forage"), ("rover #2", "train")):
        rows = table(path, "telemetry", "--robot", name)
        assert {(row["robot"], row["task"]) for row in rows} == {(name, task)}
