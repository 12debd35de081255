"""Linux input devices, which the brick's buttons, its beeper and keyboard-style readers all are.

python-evdev would do this, but it imports asyncio, which costs the brick seconds.
"""

import io
import os
import struct

BUTTONS_PATH = "/dev/input/by-path/platform-gpio_keys-event"
EVENT = struct.Struct("llHHi")  # Seconds, microseconds, type, code, value.
EV_KEY = 1
KEY_UP, KEY_DOWN = 0, 1


def open_events(path: str, mode: str = "r") -> io.FileIO:
    return io.FileIO(path, mode, opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK))


def read_keys(device: io.FileIO) -> "list[tuple[int, int]]":
    """The (code, value) of each key event that is waiting. Never waits."""
    data = device.read(EVENT.size * 256)
    if not data:
        return []
    return [(code, value) for _, _, kind, code, value in EVENT.iter_unpack(data) if kind == EV_KEY]
