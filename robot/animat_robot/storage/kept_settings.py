"""Saves the settings that the operator changes and asks to keep."""

from animat.events import Events
from animat.hints import Any
from animat_robot.body import Reading
from animat_robot.loop import Observer
from animat_robot.storage import SETTINGS_FILE
from animat_robot.storage.card import Writer
from animat_robot.storage.settings_file import update_settings

_RETRY_S = 3.0


class KeptSettings(Observer):
    """What the card does not take is tried again."""

    def __init__(self, home: str, events: Events) -> None:
        self._home = home
        self._kept = {}  # type: dict[str, Any]
        self._writer = Writer(SETTINGS_FILE, events.notify)
        self._unsaved = False
        self._retry_at = 0.0

    def after_tick(self, reading: Reading, events: "list[dict[str, Any]]") -> None:
        for event in events:
            if event["kind"] == "setting" and event["keep"]:
                self._kept[event["name"]], self._unsaved = event["value"], True
        if self._kept and self._writer.is_free(reading.t):
            error = self._writer.error
            if self._unsaved or (error and reading.t >= self._retry_at):
                self._retry_at = reading.t + _RETRY_S
                self._write()
            elif not error:
                self._kept = {}

    def close(self) -> None:
        self._writer.wait()
        if self._unsaved or self._writer.error:
            self._write()
            self._writer.finish()

    def _write(self) -> None:
        values, self._unsaved = dict(self._kept), False
        self._writer.start(lambda: update_settings(self._home, values))
