"""The bricks that this desktop has deployed to.

Stock bricks share a host name and a host key, and their addresses move. What tells them apart is
the serial number, so a brick's name belongs to that.
"""

import json
import zlib
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from animat.errors import AnimatError
from animat_desktop.home import home
from animat_robot.storage.card import write_whole

VERSION = 1

_ANIMALS = """
    badger beaver bison camel crane dingo dolphin eagle falcon ferret finch fox gecko hare heron
    ibex ibis jaguar kiwi koala lemur llama lynx magpie marmot mole moose newt otter owl panda
    pigeon puffin quail raven robin seal stoat swift tapir tiger toucan turtle walrus wombat yak
    zebra
""".split()  # noqa: SIM905
STOCK_USER = "robot"
STOCK_HOST = "ev3dev.local"
_SSH_PORT = 22


class SshAddress(NamedTuple):
    """Where a brick takes ssh logins."""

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


@dataclass(frozen=True)
class KnownBrick:
    serial: str
    name: str
    address: str
    host_key: str  # Its fingerprint.
    key_file: str | None = None
    tunnel: bool = False

    def __post_init__(self) -> None:
        for field in fields(self):
            if not isinstance(getattr(self, field.name), field.type):  # type: ignore[arg-type]
                raise TypeError(field.name)

    @property
    def ssh(self) -> SshAddress:
        return SshAddress.parse(self.address)


def known_bricks() -> list[KnownBrick]:
    try:
        stored = json.loads(_path().read_text("utf-8-sig"))
        if stored["version"] <= VERSION:
            return [KnownBrick(**brick) for brick in stored["bricks"]]
    except FileNotFoundError:
        return []
    except (ValueError, KeyError, TypeError):
        raise AnimatError(
            f"{_path()} is damaged. Delete it and deploy again; the bricks keep their names."
        ) from None
    raise AnimatError(f"{_path()} was saved by a newer animat. Use that version, or upgrade.")


def named(name: str) -> KnownBrick | None:
    return next((b for b in known_bricks() if b.name.casefold() == name.casefold()), None)


def with_serial(serial: str) -> KnownBrick | None:
    return next((brick for brick in known_bricks() if brick.serial == serial), None)


def remember(brick: KnownBrick) -> None:
    _store([*_all_but(brick), brick])


def forget(brick: KnownBrick) -> None:
    _store(_all_but(brick))


def new_name(serial: str) -> str:
    """An animal that no known brick has. The number keeps it apart from another desktop's."""
    taken = [brick.name.casefold() for brick in known_bricks()]
    number, first = divmod(zlib.crc32(serial.encode()), len(_ANIMALS))
    animals = _ANIMALS[first:] + _ANIMALS[:first]
    animal = min(animals, key=lambda word: sum(name.startswith(word) for name in taken))
    number = 10 + number % 90
    while f"{animal}-{number}" in taken:
        number += 1
    return f"{animal}-{number}"


def tunnel_port(serial: str) -> int:
    """Where a robot finds its tunnel. Virtual bricks share one loopback, so each has its own."""
    return 20000 + zlib.crc32(serial.encode()) % 10000


def _all_but(brick: KnownBrick) -> list[KnownBrick]:
    return [other for other in known_bricks() if other.serial != brick.serial]


def _store(bricks: list[KnownBrick]) -> None:
    listed = [asdict(brick) for brick in sorted(bricks, key=lambda brick: brick.name)]
    text = json.dumps({"version": VERSION, "bricks": listed}, indent=2)
    write_whole(str(_path()), text.encode(), mode=0o600)


def _path() -> Path:
    return home() / "bricks.json"
