"""What each of LEGO's sensors measures of the world, in each mode that the robot uses."""

from collections.abc import Callable, Sequence

from animat_desktop.sim.world import World
from animat_desktop.virtual_brick.hardware import Hardware

COLOURS = ("none", "black", "blue", "green", "yellow", "red", "white", "brown")
_REMOTE_KEYS = ("", "red up", "red down", "blue up", "blue down")

Modes = dict[str, Callable[[], Sequence[int]]]


class Measures:
    def __init__(self, world: World, hardware: Hardware) -> None:
        self.floor_colour = hardware.floor_colour
        self._world, self._hardware = world, hardware
        self._gyro_zero, self._gyro_stuck = 0, 0

    def modes(self, part: str) -> tuple[str, Modes]:
        """The driver's name, and its modes. A sensor wakes in the first."""
        sensors = self._world.sensors
        if part == "sonar" and self._hardware.sonar == "nxt":
            return "lego-nxt-us", {"US-DIST-CM": lambda: [round((sensors.range_mm() or 2550) / 10)]}
        if part == "sonar":
            return "lego-ev3-us", {"US-DIST-CM": lambda: [sensors.range_mm() or 2550]}
        if part == "infrared":
            return "lego-ev3-ir", {
                "IR-PROX": lambda: [sensors.proximity()],
                "IR-REMOTE": self._remote,
            }
        if part == "gyro":
            return "lego-ev3-gyro", {"GYRO-ANG": self._angle, "GYRO-RATE": lambda: [0]}
        if part == "touch":
            return "lego-ev3-touch", {"TOUCH": lambda: [int(sensors.touch())]}
        return "lego-ev3-color", {
            "COL-REFLECT": lambda: [5],
            "COL-COLOR": self._colour,
            "RGB-RAW": sensors.floor_rgb,
        }

    def zero_gyro(self) -> None:
        """As plugging it in does, and any change of its mode."""
        self._gyro_zero, self._gyro_stuck = self._world.sensors.gyro_deg(), 0

    def _angle(self) -> list[int]:
        angle = self._world.sensors.gyro_deg() - self._gyro_zero
        if self._hardware.gyro_sticks and abs(angle) >= 0x7FFF:
            self._gyro_stuck = 0x7FFF
        return [self._gyro_stuck or (angle + 0x8000) % 0x10000 - 0x8000]

    def _remote(self) -> list[int]:
        code = _REMOTE_KEYS.index(self._world.sensors.remote_key())
        return [code if channel == self._hardware.remote_channel else 0 for channel in (1, 2, 3, 4)]

    def _colour(self) -> list[int]:
        if cards := self._world.in_field("colour"):
            return [COLOURS.index(cards[0].partition(":")[2])]
        return [COLOURS.index(self.floor_colour) if self._world.faces_floor("colour") else 0]
