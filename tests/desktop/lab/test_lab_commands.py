"""`animat maze` and `animat reproduce`, as a user runs them."""

import csv
import json
import os
import signal
import subprocess
import time

import psutil
import pytest

from support.programs import ANIMAT, animat


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_with_no_schedule_the_animat_explores_and_then_seeks_g(tmp_path):
    (tmp_path / "maze.txt").write_text("Maze 1\nS.#G\n....\n")
    done = animat("maze", "maze.txt", "--seeds", 2, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "Maze maze.txt (2 x 4)" in done.stdout
    seeking = next(line for line in done.stdout.splitlines() if line.startswith("seeking"))
    assert seeking.split()[:5] == ["seeking", "G", "5", "100", "5"]


def test_a_schedule_finds_its_maze_and_writes_tables_and_figures(tmp_path):
    (tmp_path / "my maze.txt").write_text("S.BG\n.##.\n..A.\n")
    (tmp_path / "plan.txt").write_text(
        "maze my maze.txt\npreset paper\nexplore 300\nphase @shut\nshut B\ntrials 2"
    )
    files = [
        "--csv",
        tmp_path / "t.csv",
        "--decisions",
        tmp_path / "d.csv",
        "--out",
        tmp_path / "r",
    ]
    done = animat(
        "maze", tmp_path / "plan.txt", "--sweep", "beta=0.2,0.5", "--seeds", 2, "--seed", 7, *files
    )
    assert done.returncode == 0, done.stderr
    trials = table(tmp_path / "t.csv")
    assert [(row["extinction_rate"], row["seed"]) for row in trials[::2]] == [
        ("0.2", "7"),
        ("0.2", "8"),
        ("0.5", "7"),
        ("0.5", "8"),
    ]
    assert int(trials[0]["door_attempts"]) > int(trials[4]["door_attempts"]) > 0
    assert {row["phase"] for row in trials} == {"'@shut"}
    assert len(table(tmp_path / "d.csv")) == 4 * 300 + sum(int(row["steps"]) for row in trials)
    written = {path.name for path in (tmp_path / "r").iterdir()}
    assert {"report.html", "steps.svg", "steps.csv", "cost-2.svg", "policy-1-1.svg"} <= written


def test_a_seed_gives_the_same_json_alone_or_among_many_on_all_cores():
    def runs(hash_seed, *options):
        environment = {**os.environ, "PYTHONHASHSEED": hash_seed}
        done = animat("maze", "classroom", "--json", "--preset", "paper", *options, env=environment)
        return json.loads(done.stdout)["conditions"][0]["runs"]

    assert runs("1", "--seeds", 24)[-2:] == runs("2", "--seeds", 2, "--seed", 23)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["maze", "investigaton-1"], "Did you mean 'investigation-1'"),
        (["maze", "sutton", "--set", "betta=1"], "Did you mean 'beta'"),
        (["maze", "cut.txt"], "cut.txt: No path leads to G from the start r0c0"),
        (["maze", "plan.txt"], "plan.txt: The schedule names no maze"),
        (["maze", "sutton", "plan.txt"], "plan.txt: line 2: Unknown door 'Z'"),
        (["maze", "cut.txt", "--moves", "8", "--csv", "cut.txt"], "cut.txt is in use already"),
        (["maze", "sutton", "--csv", "nowhere/t.csv"], "There is no folder nowhere"),
        (["maze", "steps.csv", "--seeds", "1", "--out", "."], "steps.csv is in use already"),
        (["reproduce", "blockingtask"], "Did you mean 'blocking-task'"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_no_file(arguments, cause, tmp_path):
    files = {"cut.txt": "S#\n#G", "plan.txt": "explore 10\nshut Z", "steps.csv": "S,.,G"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    done = animat(*arguments, cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert cause in done.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


def test_reproduce_prints_its_findings_and_writes_the_report(tmp_path):
    done = animat("reproduce", "investigation-1", "--seeds", 5, "--json", "--out", tmp_path)
    (experiment,) = json.loads(done.stdout)["experiments"]
    assert [finding["ours"] for finding in experiment["findings"]][::2] == [10, 16]
    assert [row["verdict"] for row in table(tmp_path / "findings.csv")] == ["shown"] * 3
    assert (tmp_path / "report.html").read_text(encoding="utf-8").count("<figure") == 3


def test_reproduce_says_in_the_terminal_what_qualifies_a_finding(tmp_path):
    done = animat("reproduce", "salotti-figure-2", "--out", tmp_path)
    assert "prints no numbers" in " ".join(done.stdout.split())


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("ending", ["ctrl-c", "kill"])
def test_no_worker_outlives_an_interrupted_experiment(ending, tmp_path):
    (tmp_path / "long.txt").write_text("maze sutton\nseeds 20\nflicker 20 0.5\nexplore 2000000")
    command = [*ANIMAT, "maze", tmp_path / "long.txt"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as process:
        try:
            parent = psutil.Process(process.pid)
            family = lambda: [parent, *parent.children()]  # noqa: E731
            until(lambda: any(each.cpu_times().user > 0.6 for each in family()))
            started = family()
            if ending == "kill":
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGINT)
                assert (process.communicate(timeout=60)[1], process.returncode) == (b"", 130)
            until(lambda: all(map(is_gone, started)))
        finally:
            process.kill()
