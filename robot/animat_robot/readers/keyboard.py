"""USB readers that type a tag's id and Enter, once for each showing."""

import fcntl

from animat_robot.devices.input_events import KEY_DOWN, open_events, read_keys
from animat_robot.readers.reader import Reader

_EVIOCGRAB = 0x40044590
_ENTER = (28, 96)
_SHIFT = (42, 54)
_KEYS = dict(zip((2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 30, 48, 46, 32, 18, 33), "1234567890ABCDEF"))
_KEYS.update(zip((79, 80, 81, 75, 76, 77, 71, 72, 73, 82), "1234567890"))  # The keypad.
_SHORTEST, _LONGEST = 6, 32
_PAUSE_S = 0.5  # No reader pauses for this long within an id.


class Keyboard(Reader):
    CURE = "Check its USB cable."

    def __init__(self, place: str) -> None:
        self._device = open_events(place)
        fcntl.ioctl(self._device, _EVIOCGRAB, 1)  # Or it also types into the brick's own menus.
        self._typed = ""
        self._typed_at = 0.0

    def poll(self, t: float) -> "list[str]":
        ids = []
        keys = read_keys(self._device)
        if keys:
            self._typed_at = t
        elif t - self._typed_at > _PAUSE_S:
            self._typed = ""
        for code, value in keys:
            if value != KEY_DOWN or code in _SHIFT:
                continue
            if code not in _ENTER:
                self._typed = (self._typed + _KEYS.get(code, "?"))[: _LONGEST + 1]
                continue
            if _SHORTEST <= len(self._typed) <= _LONGEST and "?" not in self._typed:
                ids.append(self._typed)
            self._typed = ""
        return ids

    def close(self) -> None:
        self._device.close()
