"""`robot.ini` in a robot's folder."""

import os

from animat.hints import Any
from animat_robot.settings import Settings
from animat_robot.storage import SETTINGS_FILE, ini
from animat_robot.storage.card import write_whole


def read_settings(home: str) -> Settings:
    """The robot's settings; with no file, the defaults."""
    return ini.parse(_contents(home))


def update_settings(home: str, values: "dict[str, Any]") -> None:
    """Store settings, and keywords such as "expectancy.extinction_rate". Comments survive."""
    data = ini.updated(_contents(home), values)
    write_whole(os.path.join(home, SETTINGS_FILE), data, mode=0o600)  # It holds a password.


def _contents(home: str) -> bytes:
    try:
        with open(os.path.join(home, SETTINGS_FILE), "rb") as file:
            return file.read(ini.MAX_BYTES + 1)
    except FileNotFoundError:
        return ini.template()
