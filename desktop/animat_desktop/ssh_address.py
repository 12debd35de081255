"""Where a brick takes ssh logins."""

from typing import NamedTuple
from urllib.parse import urlsplit

from animat.errors import AnimatError

STOCK_USER = "robot"
STOCK_HOST = "ev3dev.local"
_SSH_PORT = 22


class SshAddress(NamedTuple):
    user: str
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> "SshAddress":
        """Read USER@HOST:PORT, where only HOST is needed."""
        try:
            parts = urlsplit("//" + text.strip().removeprefix("ssh://"))
            host, port = parts.hostname or "", parts.port
            host.encode("idna")
            whole = not (parts.path or parts.query or parts.fragment or parts.password)
            if host and whole and port != 0 and text.isprintable() and " " not in parts.netloc:
                return cls(parts.username or STOCK_USER, host, port or _SSH_PORT)
        except ValueError:
            pass
        raise AnimatError(
            "A brick is given by its name or as USER@HOST:PORT, such as robot@10.42.0.7."
        )

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.user}@{host}" + ("" if self.port == _SSH_PORT else f":{self.port}")
