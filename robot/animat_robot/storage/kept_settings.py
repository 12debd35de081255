"""Saves the settings that the operator changes and asks to keep."""

from animat_robot.loop import Observer
from animat_robot.storage import SETTINGS_FILE
from animat_robot.storage.card import Writer, cannot_save
from animat_robot.storage.settings_file import update_settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from animat.mind import Mind
    from animat_robot.body import Reading


class KeptSettings(Observer):
    def __init__(self, home: str, mind: "Mind") -> None:
        self._home = home
        self._mind = mind
        self._waiting = {}  # type: dict[str, Any]
        self._writer = Writer()

    def after_tick(
        self, reading: "Reading", events: "list[dict[str, Any]]", changed: "list[str]"
    ) -> None:
        for event in events:
            if event["kind"] == "setting" and event["keep"]:
                self._waiting[event["name"]] = event["value"]
        if (self._waiting or self._writer.error) and not self._writer.busy:
            self._write()

    def close(self) -> None:
        self._writer.wait()
        self._write()
        self._writer.wait()

    def _write(self) -> None:
        error, self._writer.error = self._writer.error, None
        if error:
            self._mind.emit("notice", text=cannot_save(SETTINGS_FILE, error))
        values, self._waiting = self._waiting, {}
        if values:
            self._writer.start(lambda: update_settings(self._home, values))
