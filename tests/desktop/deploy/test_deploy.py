import os
import subprocess
from pathlib import Path

import pytest

from animat.memory.memory_file import encode
from animat_desktop import roster
from animat_desktop.deploy import deployment
from animat_robot.lifetime import is_running
from animat_robot.storage.settings_file import read_settings
from support.brokers import eventually
from support.programs import free_port


def programs(brick):
    return sorted(brick.robot.glob(".program-*"))


def snapshot(brick):
    return {path: path.read_bytes() for path in brick.robot.rglob("*") if path.is_file()}


@pytest.fixture
def next_version(monkeypatch):
    files = deployment.program_files()
    files["animat_robot/main.py"] = b"def main(home, argv):\n    print('next version')\n"
    monkeypatch.setattr(deployment, "program_files", lambda: dict(files))
    return files


def test_a_blank_brick_gets_a_compiled_program_over_one_connection(new_brick, deploy):
    brick = new_brick(blank=True)
    for tool in ("pip", "pip3", "apt-get", "rsync", "sudo", "curl", "wget"):
        brick.program(tool, f"touch {brick.folder}/installed")
    assert "copying" in deploy(*brick.login).out
    assert brick.logins == 1
    assert not (brick.folder / "installed").exists()
    assert [path.name for path in brick.home.iterdir()] == ["animat"]
    (program,) = programs(brick)
    assert (program / "paho" / "mqtt" / "client.py").exists()
    for source in program.rglob("*.py"):
        assert (source.parent / "__pycache__" / f"{source.stem}.cpython-35.pyc").exists()
    assert "--self-test" in brick.run("--help").stdout


def test_a_redeploy_switches_version_and_keeps_memory_settings_and_logs(
    brick, deploy, next_version
):
    (brick.robot / "logs").mkdir()
    kept = {"memory.animat": encode({"n:age": 5}), "logs/run-000001.jsonl": b"{}", "notes": b"a"}
    for name, data in kept.items():
        (brick.robot / name).write_bytes(data)
    (brick.robot / "robot.ini").write_bytes(b"# Ours\r\nname = Rex\r\nwheel_mm = 43,2\r\n")
    deploy(*brick.login, "--set", "task=train", "--set", "conditioning.window=4")
    assert brick.run().stdout == "next version\n"
    assert len(programs(brick)) == 1
    assert {name: (brick.robot / name).read_bytes() for name in kept} == kept
    settings = read_settings(str(brick.robot))
    assert (settings.name, settings.wheel_mm, settings.task) == ("Rex", 43.2, "train")
    assert settings.conditioning == {"window": 4}
    assert "# Ours" in (brick.robot / "robot.ini").read_text()


def test_unchanged_modules_keep_their_bytecode_and_damaged_ones_are_repaired(brick, deploy):
    (old,) = programs(brick)
    stamp = int((old / "animat" / "tags.py").stat().st_mtime)
    (old / "animat" / "errors.py").write_bytes(b"\0" * 100)
    bytecode = old / "animat_robot" / "__pycache__" / "main.cpython-35.pyc"
    bytecode.write_bytes(bytecode.read_bytes()[:200])
    assert brick.run("--help").returncode != 0
    deploy(*brick.login)
    assert (programs(brick)[0] / "animat" / "tags.py").stat().st_mtime == stamp
    assert brick.run("--help").returncode == 0


@pytest.mark.parametrize("after_bytes", [0, 60_000, -1])
def test_a_cut_transfer_leaves_the_old_version_working(brick, deploy, next_version, after_bytes):
    before = snapshot(brick)
    brick.program("tar", f'head -c {after_bytes} | /bin/tar "$@"')
    assert deploy(*brick.login, status=1).err.count("\n") == 1
    assert snapshot(brick) == before


def test_a_brick_that_dies_while_compiling_keeps_its_version_and_takes_the_next_deploy(
    brick, deploy, next_version
):
    python = (brick.bin / "python3").resolve()
    (brick.bin / "python3").unlink()
    parent = "$(awk '/PPid/ {print $2}' /proc/$PPID/status)"  # The login's own sshd.
    brick.program("python3", f"kill -9 {parent} $PPID")
    assert "link" in deploy(*brick.login, status=1).err
    brick.program("python3", f'exec {python} "$@"')
    assert "--self-test" in brick.run("--help").stdout
    assert len(programs(brick)) == 2
    deploy(*brick.login)
    assert brick.run().stdout == "next version\n"
    assert len(programs(brick)) == 1


def test_a_version_that_does_not_compile_is_not_switched_to(brick, deploy, next_version):
    next_version["animat/new.py"] = b"print(f'{1}')"
    deploy(*brick.login, status=1)
    assert "--self-test" in brick.run("--help").stdout


@pytest.mark.parametrize(
    ("complaint", "cure"),
    [("No space left on device", "card is full"), ("Read-only file system", "read-only")],
)
def test_a_full_or_read_only_card_is_named(brick, deploy, complaint, cure):
    brick.program("tar", f"echo 'tar: a.py: {complaint}' >&2; echo 'tar: Exiting' >&2; exit 2")
    assert cure in deploy(*brick.login, status=1).err


def test_a_mistake_in_robot_ini_stops_the_deploy_but_not_the_stop(brick, deploy, command):
    (brick.robot / "robot.ini").write_text("tsak = train")
    before = snapshot(brick)
    assert "line 1: Unknown setting 'tsak'" in deploy(*brick.login, status=1).err
    assert snapshot(brick) == before
    assert "not running" in command("deploy", "--stop", *brick.login).out


def test_a_mistake_on_the_command_line_reaches_no_brick(brick, deploy):
    assert "Did you mean 'task'" in deploy(*brick.login, "--set", "tsak=train", status=1).err
    assert "NAME=VALUE" in deploy(*brick.login, "--set", "task", status=1).err
    assert brick.logins == 0


def test_someone_elses_main_py_is_kept(brick, deploy):
    (brick.robot / "main.py").write_text("mine")
    deploy(*brick.login)
    assert (brick.robot / "main.before-deploy.py").read_text() == "mine"


def test_a_run_outlives_the_link_shows_its_name_and_stops_when_told(new_brick, command):
    brick = new_brick(devices=True)
    out = command("deploy", *brick.login, "--run", "--broker-port", free_port()).out
    assert "lets us in" in out  # No monitor runs: the deploy has stood in for it.
    name = roster.known_bricks()[0].name
    assert brick.virtual.run(60, until=lambda: any(name in row for row in brick.virtual.screen))
    eventually(lambda: list(brick.robot.glob("logs/*")), seconds=60)
    assert is_running(str(brick.robot))
    assert command("deploy", name, "--stop").out == f"{name}: stopped\n"
    assert not is_running(str(brick.robot))


def test_a_failed_self_test_names_the_fault_and_nothing_is_started(new_brick, command):
    brick = new_brick(devices=True)
    with brick.virtual.lock:
        brick.virtual.unplug("sonar")
    brick.virtual.run(0.5)
    ran = command("deploy", *brick.login, "--run", "--broker-port", free_port(), status=1)
    assert "FAIL" in ran.out and "ultrasonic" in ran.out
    assert "self-test found a fault" in ran.err
    assert not is_running(str(brick.robot))


def test_a_self_test_that_cannot_even_start_shows_why(brick, command, next_version):
    next_version["animat_robot/main.py"] = b"def main(home, argv):\n    return 'No motors here.'\n"
    ran = command("deploy", *brick.login, "--broker", "mqtt://127.0.0.1", status=1)
    assert "No motors here." in ran.out


def test_deploy_sh_passes_its_arguments_to_the_command(tmp_path):
    script = tmp_path / "a checkout" / "deploy.sh"
    program = script.parent / ".venv" / "bin" / "animat"
    program.parent.mkdir(parents=True)
    program.write_text('#!/bin/sh\nprintf "%s|" "$@"\nexit 3\n')
    program.chmod(0o755)
    original = Path(__file__).parents[3] / "deploy.sh"
    assert os.access(original, os.X_OK)
    script.write_bytes(original.read_bytes())
    ran = subprocess.run(["sh", script, "a b", "--run"], capture_output=True, text=True)
    assert (ran.returncode, ran.stdout) == (3, "deploy|a b|--run|")


def test_a_task_file_is_checked_copied_chosen_and_kept_by_later_deploys(brick, deploy, tmp_path):
    path = tmp_path / "mine.py"
    path.write_text("async def main(robot):\n    await robot.wait(1)\n")
    deploy(*brick.login, "--task", str(path))
    deploy(*brick.login)
    assert (brick.robot / "tasks" / "mine.py").read_text() == path.read_text()
    assert read_settings(str(brick.robot)).task == "mine.py"
