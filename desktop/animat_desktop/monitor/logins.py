"""Who may use the embedded broker, as the password file and the list of bricks now say."""

import hmac
import secrets
from collections.abc import Callable
from contextlib import suppress

from animat_desktop import roster
from animat_desktop.monitor.address import robot_login

Login = tuple[str, str]  # A user and a password.


class Logins:
    """`own` is the monitor's. It is stored nowhere, so no change of password cuts it off."""

    def __init__(self, operator: Callable[[], Login]) -> None:
        self.own = "monitor", secrets.token_hex(16)
        self._read_operator, self._operator = operator, operator()
        self._bricks: list[roster.KnownBrick] = []
        self._passwords: dict[str, str] = {}

    def read_again(self) -> None:
        """A file that cannot be read withdraws nothing, because Stop must still get through."""
        with suppress(OSError, ValueError):
            self._operator = self._read_operator()
        with suppress(OSError, ValueError):
            self._bricks = roster.known_bricks()
        bricks = [robot_login(each.name, each.serial, self._operator[1]) for each in self._bricks]
        self._passwords = dict([*bricks, self._operator, self.own])

    def allow(self, user: str | None, password: str | None) -> bool:
        right = self._passwords.get(user or "")
        return right is not None and hmac.compare_digest((password or "").encode(), right.encode())
