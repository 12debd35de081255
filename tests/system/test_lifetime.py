"""Starting, stopping and killing a run, in real time, from a shell on the virtual brick."""

import errno
import os
import signal
import subprocess

import pytest

from animat.mind import Mind
from animat_desktop.bundle import write_bundle
from animat_desktop.maze import Maze
from animat_desktop.sim.world import World
from animat_desktop.virtual_brick import VirtualBrick
from animat_robot.settings import Settings
from animat_robot.storage import MEMORY_FILE
from animat_robot.storage.memory_store import MemoryStore
from support.programs import need
from support.virtual import ROOM


@pytest.fixture
def brick(tmp_path):
    need("python3.5")
    write_bundle(tmp_path)
    with VirtualBrick(World(Maze.parse(ROOM), Settings()), real_time=True) as brick:
        yield brick


@pytest.fixture
def shell(brick, tmp_path):
    def run(command):
        options = {"capture_output": True, "text": True, "start_new_session": True}
        return subprocess.run(command, shell=True, cwd=tmp_path, env=brick.environment, **options)

    return run


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGSTOP])
def test_the_wheels_stand_within_half_a_second_of_a_kill_or_a_hang(brick, tmp_path, ending):
    process = brick.start(tmp_path, "--run")
    while True:
        assert brick.run(120, until=lambda: brick.kernel.powered)
        with brick.lock:  # The brick's time stands still, so a busy desktop changes nothing.
            if brick.kernel.powered:
                process.send_signal(ending)
                brick.kernel.sleep(brick.kernel.clock.now + 0.5)
                assert not brick.world.chassis.moving
                break
    brick.run(1)
    assert not brick.kernel.powered


def test_a_detached_run_outlives_its_login_is_the_only_one_and_can_be_stopped(brick, shell):
    assert shell("./main.py --detach --run; kill -HUP 0").stdout == "The robot is ready.\n"
    assert brick.run(60, until=lambda: brick.kernel.powered and "condition" in brick.screen)
    for second in ("--run", "--self-test", "--detach"):
        refused = shell(f"./main.py {second}")
        assert refused.returncode == 1 and "already running" in refused.stderr
    for _ in range(2):
        assert shell("./main.py --stop").stdout == "The robot is stopped.\n"
    assert not brick.kernel.powered


def test_a_stop_is_a_failure_if_the_run_could_not_save(brick, shell):
    assert shell("./main.py --detach --run").returncode == 0
    brick.kernel.card_error = errno.ENOSPC
    brick.run(1)
    stopped = shell("./main.py --stop")
    assert stopped.returncode == 1 and "The robot is stopped. " in stopped.stderr
    assert "lost" in stopped.stderr and not brick.kernel.powered


HANGS = """import re
def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)
async def main(robot):
    agent = robot.agent(["go"])
    for sign in "abc":
        agent.sense([sign])
        agent.act()
    await robot.wheels(99, 99, 0.3)
    open("hung", "w").close()
    {}
"""


@pytest.mark.parametrize(("call", "line"), [("fib(60)", 2), ("re.match('(a*)*b', 'a' * 60)", 10)])
def test_a_task_that_hangs_is_stopped_with_its_line_and_memory(brick, shell, tmp_path, call, line):
    (tmp_path / "tasks").mkdir(exist_ok=True)
    (tmp_path / "tasks/mine.py").write_text(HANGS.format(call))
    assert shell("./main.py --detach --run --task mine.py").returncode == 0
    assert brick.run(60, until=(tmp_path / "hung").exists)
    assert shell("./main.py --stop").returncode == 0 and not brick.kernel.powered
    assert f"mine.py, line {line}: This" in (tmp_path / "main.py.err.log").read_text()
    assert len(Mind(records=MemoryStore(tmp_path / MEMORY_FILE).load()).agent.links()) == 2


def test_a_killed_run_does_not_block_the_next(brick, shell, tmp_path):
    assert shell("./main.py --detach").returncode == 0
    os.kill(int((tmp_path / "run.lock").read_text()), signal.SIGKILL)
    assert shell("./main.py --stop && ./main.py --detach && ./main.py --stop").returncode == 0


def test_a_detached_run_that_cannot_start_says_why(shell, tmp_path):
    (tmp_path / "robot.ini").write_text("[robot]\ntsak = forage\n")
    failed = shell("./main.py --detach --run")
    assert failed.returncode == 1 and "Did you mean 'task'?" in failed.stderr
