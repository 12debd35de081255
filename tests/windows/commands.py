"""Each desktop command, on a Windows Python under Wine. `.ci/windows` installs and runs this.

The browser, the robots and the brick's sshd run on Linux, and reach it over loopback.
"""

import csv
import json
import os
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from playwright.sync_api import expect

from animat_desktop.maze import Maze
from animat_desktop.sim.world import World
from animat_desktop.virtual_brick import VirtualBrick
from animat_robot.link import Address
from animat_robot.settings import Settings
from support.browser import dashboard
from support.monitor import LinkedRobot
from support.programs import free_port
from support.sshd import Sshd

ANIMAT = ["wine", os.environ["ANIMAT_EXE"]]
TASK = """async def main(robot):
    while True:  # Grüße
        await robot.turn(90)
        robot.plot("one", 1)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """A user's folder, whose name fits no one code page."""
    folder = tmp_path / "Zoë's Łesson 1"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setenv("ANIMAT_HOME", f"Z:{folder / 'data'}")
    for name in ("SSH_AUTH_SOCK", "PYTHONUTF8", "PYTHONIOENCODING"):
        monkeypatch.delenv(name, raising=False)
    return folder


def start(*args):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    command = [*ANIMAT, *map(str, args)]
    return subprocess.Popen(command, encoding="cp1252", start_new_session=True, **pipes)


def animat(*args, status=0):
    with start(*args) as process:
        try:
            said = process.communicate(timeout=200)[0]
        finally:
            process.kill()
    assert process.returncode == status and "Traceback" not in said, said
    return said


@contextmanager
def serving(*args):
    """Gives the page's address, and ends the command with Ctrl-C."""
    with start(*args, "--no-browser", "--port", free_port()) as process:
        try:
            said = ""
            while "Dashboard" not in said:
                said += (line := process.stdout.readline())
                assert line, said
            yield line.split()[1]
            os.killpg(process.pid, signal.SIGINT)
            said += process.communicate(timeout=60)[0]
            assert "Traceback" not in said, said
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def rows_of(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_help_and_a_refusal():
    assert "reproduce" in animat("--help")
    assert "no file" in animat("export", "Łost.mcap", "--csv", "a.csv", status=1)


def test_sim_memory_export_and_replay(folder):
    (folder / "my maze.txt").write_text("S...\r\n.#..\r\n...G\r\n", "utf-16", newline="")
    run = "sim", "my maze.txt", "--task", "forage", "--moves", 30, "--memory", "a.animat"
    animat(*run)
    animat(*run, "--record", "a.mcap")
    assert json.loads(animat("memory", "show", "a.animat", "--json"))["links"]
    assert ".backup-" in animat("memory", "reset", "a.animat")
    animat("export", "a.mcap", "--csv", "a.csv", "--rows", "decisions")
    assert len(rows_of("a.csv")) >= 25
    with serving("replay", "a.mcap") as url, dashboard(url) as page:
        expect(page.locator(".map .rover").first).to_be_visible()


def test_a_task_of_ones_own_is_watched_and_bundled(folder):
    (folder / "mine.py").write_text(TASK, "utf-8-sig", newline="\r\n")
    with serving("sim", "--task", "mine.py", "--watch") as url, dashboard(url) as page:
        page.get_by_role("button", name="Stop all").click()
        expect(page.locator(".mode")).to_have_text("paused")
    for _ in range(2):
        assert "kept as" not in animat("bundle", "rover", "--task", "mine.py")
    assert b"\r" not in (folder / "rover" / "main.py").read_bytes()


def test_the_virtual_brick_is_refused_in_a_sentence():
    assert "Linux" in animat("sim", "--brick", "--seconds", 1, status=1)


def test_maze(folder):
    animat("maze", "sutton", "--seeds", 4, "--csv", "a.csv", "--out", "results")
    assert rows_of("a.csv") and list(folder.glob("results/*.html"))


def test_protocol(folder):
    animat("protocol", "10Ł+", "10AB+", "#B", "--compare", "--csv", "a.csv", "--out", "results")
    assert rows_of("a.csv") and list(folder.glob("results/*.html"))


def test_reproduce(folder):
    animat("reproduce", "investigation-2", "--out", "results")
    assert list(folder.glob("results/*.html"))


def test_demo(folder):
    with serving("demo", "--record", "demo.mcap") as url, dashboard(url) as page:
        expect(page.locator(".story .rover")).to_have_count(2)
        page.get_by_role("button", name="Stop all").click()
        expect(page.get_by_text("Acknowledged by 2 robots")).to_be_visible()
    assert (folder / "demo.mcap").read_bytes().endswith(b"MCAP0\r\n")


def test_monitor_and_its_restart(folder):
    port = free_port()
    command = "monitor", "--broker-host", "127.0.0.1", "--broker-port", port
    with serving(*command) as url, dashboard(url) as page:
        assert "is in use" in animat(*command, "--no-browser", "--port", 0, status=1)
        password = (folder / "data" / "broker-password").read_text().strip()
        robot = LinkedRobot(Address("127.0.0.1", port, "animat", password, False, ""), "Łucja")
        with robot, robot.in_real_time():
            page.get_by_label("Stop Łucja").click()
            expect(page.get_by_text("Acknowledged by Łucja")).to_be_visible()
            page.get_by_role("button", name="Export").click()
            with page.expect_download() as download:
                page.get_by_text("CSV of telemetry").click()
            assert rows_of(download.value.path())[0]["robot"] == "Łucja"
    with serving(*command) as url, dashboard(url + "#classroom") as page:
        expect(page.locator(".robot-card")).to_contain_text("Łucja")


def test_deploy_a_tunnel_and_the_bricks_memory(tmp_path, folder):
    world = World(Maze.parse("...\n.S.\n..."), Settings())
    with (
        VirtualBrick(world, real_time=True) as brick,
        Sshd(tmp_path, str(free_port()), brick.bin) as sshd,
    ):
        login = sshd.address, "--key", f"Z:{sshd.key}"
        try:
            assert "lets us in" in animat("deploy", *login, "--name", "Zoë", "--tunnel", "--run")
            with (
                serving("monitor", "--broker-host", "127.0.0.1", "--broker-port", 0) as url,
                dashboard(url) as page,
            ):
                page.get_by_label("Cue", exact=True).fill("bell")
                for name in ("Give cue", "Reward"):
                    page.get_by_role("button", name=name, exact=True).click()
                expect(page.locator('[data-cue="bell"]').first).to_be_visible()
                page.get_by_label("Stop Zoë").click()
                expect(page.locator(".receipt.done").filter(has_text="Stop")).to_be_visible()
            assert "stopped" in animat("deploy", "--all", "--stop")
        finally:
            if (sshd.robot / "main.py").exists():
                sshd.run("--stop")
        animat("memory", "pull", "Zoë", "--logs")
        animat("memory", "push", "Zoë.animat", "Zoë")
    animat("export", *(log.relative_to(folder) for log in folder.glob("*/run-*")), "--csv", "a.csv")
    assert rows_of("a.csv")
