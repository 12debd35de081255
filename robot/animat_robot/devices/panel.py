"""What is built into the brick: buttons, lights, beeper and battery."""

from animat_robot.devices.input_events import (
    BUTTONS_PATH,
    EVENT,
    KEY_DOWN,
    KEY_UP,
    open_events,
    read_keys,
)
from animat_robot.devices.ports import Attributes

BUTTONS = {103: "up", 108: "down", 105: "left", 106: "right", 28: "enter", 14: "back"}

BEEPER_PATH = "/dev/input/by-path/platform-sound-event"
_EV_SND, _SND_TONE = 0x12, 2
#: Hertz, one note a tick.
TUNES = {
    "beep": (880,),
    "cue": (1320,),
    "reward": (784, 988, 1175),
    "alert": (330, 330),
    "help": (660, 0, 440, 440),
}


class Buttons:
    def __init__(self) -> None:
        self.held = set()  # type: set[str]
        self._device = open_events(BUTTONS_PATH)

    def pressed(self) -> "tuple[str, ...]":
        """The buttons that went down since the last call, however briefly."""
        pressed = []
        for code, value in read_keys(self._device):
            if code in BUTTONS and value == KEY_DOWN:
                pressed.append(BUTTONS[code])
                self.held.add(BUTTONS[code])
            elif code in BUTTONS and value == KEY_UP:
                self.held.discard(BUTTONS[code])
        return tuple(pressed)


class Lights:
    _LIT = {"off": (), "green": ("green",), "amber": ("green", "red"), "red": ("red",)}

    def __init__(self) -> None:
        self._lit = None  # type: tuple[str, ...] | None
        self._leds = []  # type: list[tuple[str, Attributes, str]]
        for side in "01":
            for part in ("green", "red"):
                led = Attributes("leds", "led{}:{}:brick-status".format(side, part))
                led.write("trigger", "none")  # brickrun leaves them blinking.
                self._leds.append((part, led, led.read("max_brightness")))

    def show(self, colour: str) -> None:
        before, lit = self._lit, self._LIT[colour]
        if lit is not before:
            self._lit = lit
            for part, led, full in self._leds:
                if before is None or (part in lit) != (part in before):
                    led.write("brightness", full if part in lit else 0)


class Beeper:
    """Writes tones to the driver. ev3dev2's Sound starts a process for each, which takes a tick."""

    def __init__(self) -> None:
        self._device = open_events(BEEPER_PATH, "r+")
        self._notes = []  # type: list[int]

    def play(self, sound: "str | None") -> None:
        """Call every tick, with a sound to start or None."""
        if sound:
            self._notes = [*TUNES[sound], 0]
        if self._notes:
            self._tone(self._notes.pop(0))

    def hush(self) -> None:
        self._tone(0)

    def _tone(self, hertz: int) -> None:
        self._device.write(EVENT.pack(0, 0, _EV_SND, _SND_TONE, hertz))


class Battery:
    _READ_EVERY_S = 5.0

    def __init__(self) -> None:
        self._supply = Attributes("power_supply", "lego-ev3-battery")
        rechargeable = self._supply.read("technology") == "Li-ion"
        self._low_v = 6.5 if rechargeable else 5.5  # Where ev3dev starts to warn.
        self._due = 0.0
        self.volts = 0.0
        self.low = False

    def read(self, t: float) -> float:
        if t >= self._due:
            microvolts = int(self._supply.read("voltage_now"))
            self.volts, self._due = microvolts // 10000 / 100, t + self._READ_EVERY_S
            self.low = self.volts < self._low_v
        return self.volts
