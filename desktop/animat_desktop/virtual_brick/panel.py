"""What a person sees and hears of the brick."""

import re
from collections import deque
from typing import ClassVar

from animat_desktop.virtual_brick.drivers import Folder
from animat_desktop.virtual_brick.readers import INPUT_EVENT

_LED = "/sys/class/leds/led{}:{}:brick-status"
_CONTROL = re.compile(r"\x1b\[([\d?]*)([A-Za-z])")
ROWS = 9


class Panel:
    BUTTONS: ClassVar = {"up": 103, "down": 108, "left": 105, "right": 106, "enter": 28, "back": 14}

    def __init__(self, battery_v: float) -> None:
        self.battery = Folder({"voltage_now": round(battery_v * 1e6), "technology": "Li-ion"}, {})
        self.folders = {"/sys/class/power_supply/lego-ev3-battery": self.battery}
        for side in (0, 1):
            for colour in ("red", "green"):
                led = Folder({"max_brightness": 255}, {"brightness": 0, "trigger": "heartbeat"})
                self.folders[_LED.format(side, colour)] = led
        self.tones: deque[tuple[float, int]] = deque(maxlen=1000)  # When, and hertz; 0 is silence.
        self.rows = [""] * ROWS
        self._row = 0

    @property
    def light(self) -> str:
        red, green = (self.folders[_LED.format(0, colour)].values for colour in ("red", "green"))
        if green["trigger"] != "none":
            return "blinking"
        return ("off", "green", "red", "amber")[
            2 * bool(red["brightness"]) + bool(green["brightness"])
        ]

    def hear(self, data: bytes, now: float) -> None:
        for _, _, kind, code, hertz in INPUT_EVENT.iter_unpack(data):
            if (kind, code) == (0x12, 2):  # EV_SND, SND_TONE
                self.tones.append((now, hertz))

    def draw(self, output: str) -> None:
        """Take what the program wrote to its console."""
        first, *rest = _CONTROL.split(output)
        self.rows[self._row] += first
        for number, code, text in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            if code == "J":
                self.rows = [""] * ROWS
            elif code == "H":
                self._row = int(number) - 1
            elif code == "K":
                self.rows[self._row] = ""
            self.rows[self._row] += text
