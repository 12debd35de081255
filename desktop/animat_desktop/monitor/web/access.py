"""Who may see the robots, and who may drive them."""

import hmac
import ipaddress
import socket
from contextlib import suppress
from datetime import date
from urllib.parse import urlsplit

from aiohttp import web

from animat_desktop.monitor.address import broker_login, derived_secret

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


class Access:
    """On loopback whoever is at this computer has control; beyond it, whoever has the token.

    The token lasts for the day, so that the teacher's page keeps control if the monitor restarts.
    It is made from the broker's password, and changes with it.
    """

    def __init__(self, host: str, address: str) -> None:
        """`host` is what the user asked to listen on, and `address` what that came to."""
        self._local, self._day = ipaddress.ip_address(address).is_loopback, date.today()
        self.token = self._make_token()
        machine = socket.gethostname().lower()
        self._names = {"localhost", host.lower(), machine, machine.partition(".")[0] + ".local"}

    def _make_token(self) -> str | None:
        return None if self._local else derived_secret(broker_login()[1], f"page {self._day}")

    def renew(self) -> bool:
        """True if the token has changed."""
        before = self.token
        with suppress(OSError, ValueError):
            self.token = self._make_token()
        return self.token != before

    def admits(self, request: web.Request) -> bool:
        """Shuts out other web sites, which a browser would otherwise let in as its user."""
        headers = request.headers
        try:
            name = urlsplit("//" + request.host).hostname or ""
            if name not in self._names:  # A site can point its own name at us, but not a number.
                ipaddress.ip_address(name)
        except ValueError:
            return False
        if headers.get("Origin", f"http://{request.host}") != f"http://{request.host}":
            return False
        own = headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
        return own or request.path == "/"  # A link to the page gives nothing away.

    def may_control(self, request: web.Request) -> bool:
        if "view" in request.query:
            return False
        given = request.query.get("token", "").encode(errors="replace")
        return self.token is None or hmac.compare_digest(given, self.token.encode())
