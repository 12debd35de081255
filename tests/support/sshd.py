"""A throwaway OpenSSH server on loopback that stands for a brick, with a home folder of its own."""

import getpass
import os
import shlex
import subprocess
from pathlib import Path

import asyncssh

from support.brokers import eventually, is_listening
from support.programs import free_port, need


def write_key(path):
    key = asyncssh.generate_private_key("ssh-ed25519")
    path.write_bytes(key.export_private_key())
    path.chmod(0o600)
    path.with_suffix(".pub").write_bytes(key.export_public_key())
    return path


class Sshd:
    """Servers under one `root` share a host key, as stock bricks do, and take the same login.

    `bin` leads the PATH of a login: a virtual brick's, or one that has just Python 3.5.
    """

    def __init__(self, root, serial, bin=None):
        self.folder = root / f"brick-{serial}"
        self.home = self.folder / "home"
        self.robot = self.home / "animat"
        self.home.mkdir(parents=True)
        self.key, self.host_key = root / "user_key", root / "host_key"
        for key in (self.key, self.host_key):
            if not key.exists():
                write_key(key)
        self.board = self.folder / "board-info" / "board0" / "uevent"
        self.board.parent.mkdir(parents=True)
        self.board.write_text(f"BOARD_INFO_HW_REV=8\nBOARD_INFO_SERIAL_NUM={serial}\n")
        self.bin = self.folder / "bin"
        self.bin.mkdir()
        if bin is None:
            (self.bin / "python3").symlink_to(need("python3.5"))
        self.path = os.pathsep.join(map(str, [self.bin, bin or self.bin, "/usr/bin", "/bin"]))
        self.port = free_port()
        self._process = None

    @property
    def address(self):
        return f"{getpass.getuser()}@127.0.0.1:{self.port}"

    @property
    def login(self):
        """What an `animat` command needs to reach it."""
        return [self.address, "--key", self.key]

    @property
    def logins(self):
        return (self.folder / "log").read_text().count("Accepted publickey")

    def program(self, name, script):
        """Put a shell script in the way of one of the brick's programs."""
        (self.bin / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.bin / name).chmod(0o755)

    def run(self, *argv):
        """Run the deployed main.py, as from a shell on the brick."""
        environment = {"PATH": self.path, "HOME": str(self.home)}
        command = [self.robot / "main.py", *argv]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    def start(self):
        need("flock")
        if os.getuid() == 0:
            Path("/run/sshd").mkdir(exist_ok=True)  # sshd's empty chroot, which only root needs.
        shell = self.folder / "shell"
        shell.write_text(
            f"export PATH={shlex.quote(self.path)}\n"
            f'eval "${{SSH_ORIGINAL_COMMAND//\\/sys\\/class/{self.folder}}}"\n'
        )
        settings = {
            "ListenAddress": f"127.0.0.1:{self.port}",
            "HostKey": self.host_key,
            "AuthorizedKeysFile": self.key.with_suffix(".pub"),
            "PidFile": "none",
            "StrictModes": "no",
            "UsePAM": "no",
            "PasswordAuthentication": "no",
            "KbdInteractiveAuthentication": "no",
            "PermitUserRC": "no",
            "SetEnv": f"HOME={self.home}",
            "ForceCommand": f"exec bash {shell}",
        }
        config = self.folder / "sshd_config"
        config.write_text("".join(f"{name} {value}\n" for name, value in settings.items()))
        command = [need("sshd"), "-D", "-f", config, "-E", self.folder / "log"]
        self._process = subprocess.Popen(command)
        eventually(self._listening, seconds=60)

    def stop(self):
        self._process.terminate()
        self._process.wait()

    def _listening(self):
        assert self._process.poll() is None, (self.folder / "log").read_text()
        return is_listening(self.port)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
