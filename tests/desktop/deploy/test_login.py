import signal
import socket
import subprocess
import sys
import threading
from contextlib import asynccontextmanager, contextmanager

import asyncssh
import pytest
from hypothesis import given
from hypothesis import strategies as st

from animat.errors import AnimatError
from animat_desktop import roster
from animat_desktop.deploy import login
from animat_desktop.roster import SshAddress
from animat_robot.link import Address
from support.brokers import Relay, in_background
from support.programs import ANIMAT, free_port
from support.sshd import write_key


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("10.42.0.7", ("robot", "10.42.0.7", 22)),
        ("Me@EV3.example:2222", ("Me", "ev3.example", 2222)),
        ("ssh://robot@[::1]:23", ("robot", "::1", 23)),
    ],
)
def test_an_address_has_the_stock_user_and_port_unless_given(text, parts):
    assert SshAddress.parse(text) == parts


@pytest.mark.parametrize("text", ["", "a:b", "a:0", "a:70000", "me:secret@a", "a b", "a..b", "a/b"])
def test_a_wrong_address_is_refused_without_repeating_a_password(text):
    with pytest.raises(AnimatError, match="USER@HOST:PORT") as refusal:
        SshAddress.parse(text)
    assert "secret" not in str(refusal.value)


@given(st.text() | st.text("a1@:[].%-"))
def test_any_text_gives_an_address_that_can_be_stored_or_our_own_error(text):
    try:
        address = SshAddress.parse(text)
    except AnimatError:
        return
    assert SshAddress.parse(str(address)) == address


@contextmanager
def silent_host():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(60)
        yield f"127.0.0.1:{listener.getsockname()[1]}", listener


def test_a_brick_that_does_not_answer_gives_one_clear_line(deploy):
    with silent_host() as (address, _):
        errors = [
            deploy(address, "--timeout", 0.2, status=1).err,
            deploy(f"127.0.0.1:{free_port()}", status=1).err,
            deploy("nowhere.invalid", status=1).err,
        ]
    for error, cause in zip(errors, ["within 0.2 s", "refused", "no brick called"], strict=True):
        assert error.count("\n") == 1 and cause in error and "top of its screen" in error


def test_a_slow_handshake_is_waited_for(brick, command):
    assert login.Login().timeout_s >= 30
    with Relay(Address("127.0.0.1", brick.port, "", "", False, "")) as relay:
        relay.flowing.clear()
        threading.Timer(1.0, relay.flowing.set).start()
        address = brick.address.replace(str(brick.port), str(relay.address.port))
        assert "not running" in command("deploy", "--stop", address, "--key", brick.key).out


def test_a_link_that_freezes_is_given_up(brick, deploy):
    with Relay(Address("127.0.0.1", brick.port, "", "", False, "")) as relay:
        pipe = brick.folder / "pipe"
        subprocess.run(["mkfifo", pipe], check=True)
        brick.program("tar", f"echo >{pipe}; cat >/dev/null; sleep 1; exit 2")
        threading.Thread(
            target=lambda: (pipe.read_text(), relay.flowing.clear()), daemon=True
        ).start()
        address = brick.address.replace(str(brick.port), str(relay.address.port))
        assert "was lost" in deploy(address, "--key", brick.key, "--timeout", 10, status=1).err


def test_ctrl_c_ends_the_wait_for_a_silent_brick():
    with silent_host() as (address, listener):
        command = [*ANIMAT, "deploy", address, "--timeout", "600"]
        process = subprocess.Popen(command, stderr=subprocess.PIPE)
        with listener.accept()[0]:
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=60) == (None, b"")
    assert process.returncode == 130


def test_ctrl_c_does_not_wait_for_a_name_to_be_looked_up():
    program = (
        "import os, socket, sys, time; from animat_desktop import cli\n"
        "socket.gethostbyname = lambda host: (os.kill(os.getpid(), 2), time.sleep(600))\n"
        "sys.exit(cli.main(['deploy', 'slow.invalid']))"
    )
    assert subprocess.run([sys.executable, "-c", program], timeout=60).returncode == 130


def test_a_changed_host_key_is_refused_before_any_login_and_the_cure_works(brick, deploy):
    deploy(*brick.login)
    name = roster.known_bricks()[0].name
    brick.stop()
    write_key(brick.host_key)
    brick.start()
    for target in (brick.address, name, "--all"):
        error = deploy(target, status=1).err
        assert "host key" in error and brick.logins == 1
    deploy(*error.partition("run: animat deploy")[2].split())
    deploy(name)


def test_a_changed_host_key_is_noticed_at_a_new_address_too(brick, deploy):
    deploy(*brick.login)
    brick.stop()
    write_key(brick.host_key)
    brick.port = free_port()
    brick.start()
    assert "host key" in deploy(*brick.login, status=1).err


def test_the_users_usual_key_is_tried_unasked(brick, command, tmp_path):
    (tmp_path / ".ssh").mkdir()
    brick.key.rename(tmp_path / ".ssh" / "id_ed25519")
    assert "not running" in command("deploy", "--stop", brick.address).out


def test_a_wrong_or_unreadable_key_is_named(brick, deploy, tmp_path):
    assert "refused the login" in deploy(brick.address, "-i", brick.host_key, status=1).err
    assert "Cannot use the key" in deploy(brick.address, "-i", tmp_path / "no", status=1).err


@asynccontextmanager
async def password_server(password):
    """OpenSSH checks passwords only against the system's users, so this one is asyncssh's."""

    class Server(asyncssh.SSHServer):
        def password_auth_supported(self):
            return True

        def validate_password(self, user, given):
            return (user, given) == ("robot", password)

    def answer(process):
        process.stdout.write("127.0.0.1 001653\n" if process.command.endswith("identify") else "")
        process.exit(0)

    key = asyncssh.generate_private_key("ssh-ed25519")
    server = await asyncssh.create_server(
        Server, "127.0.0.1", 0, server_host_keys=[key], process_factory=answer
    )
    yield f"127.0.0.1:{server.get_port()}"
    server.close()


def test_the_stock_password_needs_no_typing(command):
    with in_background(password_server("maker")) as (address, _):
        assert "not running" in command("deploy", "--stop", address).out


def test_another_password_can_be_typed_or_set_in_the_environment(command, monkeypatch):
    monkeypatch.setattr("getpass.getpass", lambda prompt: "changed")
    with in_background(password_server("changed")) as (address, _):
        assert "--ask-password" in command("deploy", "--stop", address, status=1).err
        command("deploy", "--stop", address, "--ask-password")
        monkeypatch.setenv(login.PASSWORD_VARIABLE, "changed")
        command("deploy", "--stop", address)
