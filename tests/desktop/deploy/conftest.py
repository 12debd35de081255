import shutil
from contextlib import ExitStack
from typing import NamedTuple

import pytest

from animat_desktop import cli
from animat_desktop.deploy import login
from animat_desktop.maze import Maze
from animat_desktop.sim.world import World
from animat_desktop.virtual_brick import VirtualBrick
from animat_robot.settings import Settings
from support.programs import need
from support.sshd import Sshd


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch, tmp_path):
    """No test reaches the stock address, or offers the user's own keys."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("SSH_AUTH_SOCK", raising=False)
    monkeypatch.delenv(login.PASSWORD_VARIABLE, raising=False)

    def look_up(host):
        if host != "127.0.0.1":
            raise login.socket.gaierror
        return host

    monkeypatch.setattr(login, "_look_up", look_up)


@pytest.fixture
def command(capsys):
    """Run `animat` in this process, which saves a second of imports each time."""

    def run(*args, status=0):
        ran = Ran(cli.main([str(arg) for arg in args]), *capsys.readouterr())
        assert ran.status == status, ran.out + ran.err
        return ran

    return run


@pytest.fixture
def deploy(command):
    return lambda *args, status=0: command("deploy", "--no-self-test", *args, status=status)


@pytest.fixture(scope="session")
def compiled(tmp_path_factory):
    """A deployed folder with no settings. Cards that start from it skip the compiling."""
    root = tmp_path_factory.mktemp("compiled")
    with pytest.MonkeyPatch.context() as patch, Sshd(root, "0") as sshd:
        patch.setenv("ANIMAT_HOME", str(root))
        assert cli.main(["deploy", "--no-self-test", *map(str, sshd.login)]) == 0
    (sshd.robot / "robot.ini").unlink()
    return sshd.robot


@pytest.fixture
def new_brick(tmp_path, compiled):
    """Makes bricks: blank, or with an unnamed program; with devices, or with only Python 3.5."""
    with ExitStack() as stack:

        def make(serial="001653000001", blank=False, devices=False):
            virtual = None
            if devices:
                need("python3.5")
                world = World(Maze.parse("...\n.S.\n..."), Settings())
                virtual = stack.enter_context(VirtualBrick(world, real_time=True))
            sshd = stack.enter_context(Sshd(tmp_path, serial, virtual and virtual.bin))
            sshd.virtual = virtual
            if not blank:
                shutil.copytree(compiled, sshd.robot)
            return sshd

        yield make


@pytest.fixture
def brick(new_brick):
    return new_brick()
