"""The sensors. A mode is slow to set, so each keeps one, and a tick only reads its cached value."""

from struct import Struct

from ev3dev2 import DeviceNotFound

from animat_robot.devices import REMOTE
from animat_robot.devices.ports import DEVICE_ERRORS, Attributes, Plug, Socket

_BAD_READS_TO_LOSE = 5
_RGB = Struct("<hhh")


class SensorPlug(Plug):
    DRIVERS = ()  # type: tuple[str, ...]
    SETTLING_READS = 2  # After a change of mode, this many still tell of the mode before.

    mode = ""
    _bad_reads = _unsettled = 0

    def use(self, mode: str) -> None:
        """The sensor is closed, and the next `find` opens it in this mode."""
        if mode != self.mode:
            self.mode, self.device = mode, None

    def find(self, sockets: "list[Socket]") -> None:
        for socket in sockets:
            if socket.driver in self.DRIVERS and self.wanted in ("auto", socket.port):
                self.attach(socket)
                return

    def open(self, socket: Socket) -> Attributes:
        sensor = Attributes("lego-sensor", socket.folder)
        if sensor.read("mode") != self.mode:  # Writing a mode can take half a second, and can fail.
            sensor.write("mode", self.mode)
            self._unsettled = self.SETTLING_READS
        sensor.read("value0")
        self._bad_reads = 0
        return sensor

    def value(self, name: str = "value0") -> "int | None":
        """None for a missing sensor or a bad read."""
        if self.device is None:
            return None
        if self._unsettled:
            self._unsettled -= 1
            return None
        try:
            value = int(self.device.read_bytes(name))
        except DEVICE_ERRORS as error:
            self._note_bad_read(error)
            return None
        self._bad_reads = 0
        return value

    def _note_bad_read(self, error: Exception) -> None:
        self._bad_reads += 1
        if isinstance(error, DeviceNotFound) or self._bad_reads >= _BAD_READS_TO_LOSE:
            self.device = None


class Sonar(SensorPlug):
    DRIVERS = ("lego-ev3-us", "lego-nxt-us")
    NO_ECHO_MM = 2550

    mode = "US-DIST-CM"  # A continuous mode: pinging on request locks the EV3's sensor up.

    def range_mm(self) -> "int | None":
        value = self.value()
        if not value or self.socket is None:  # It reads 0 until its first ping.
            return None
        range_mm = value * 10 if self.socket.driver == "lego-nxt-us" else value
        return range_mm if 0 < range_mm < self.NO_ECHO_MM else None


class Infrared(SensorPlug):
    DRIVERS = ("lego-ev3-ir",)
    SETTLING_READS = 12
    PROXIMITY, REMOTE = "IR-PROX", "IR-REMOTE"

    _KEYS = {1: "red up", 2: "red down", 3: "blue up", 4: "blue down"}  # Others are two at once.
    _held = 0

    def proximity(self) -> "int | None":
        value = self.value()
        return value if value is not None and 0 <= value <= 100 else None

    def pressed(self, channel: int) -> "tuple[str, ...]":
        """The key of the remote that has just gone down."""
        code = self.value("value{}".format(channel - 1))
        if code is None or code == self._held:
            return ()
        self._held = code
        return (REMOTE[self._KEYS[code]],) if code in self._KEYS else ()


class Gyro(SensorPlug):
    """Some gyros stick for good at 32767 degrees, so the count is zeroed long before that."""

    DRIVERS = ("lego-ev3-gyro",)
    _ZERO_FROM_DEG, _STUCK_FROM_DEG = 8000, 32000

    mode = "GYRO-ANG"
    _last = None  # type: int | None
    _turned = 0

    def open(self, socket: Socket) -> Attributes:
        sensor = super().open(socket)
        self._last = None if self._unsettled else int(sensor.read("value0"))
        return sensor

    def degrees(self, resting: bool) -> "int | None":
        """The whole turn so far, unbroken by replugging or zeroing. None if it cannot count."""
        value, last = self.value(), self._last
        if self.device is None:
            return None
        if value is not None:
            self._last = value
            if last is not None:
                self._turned += (value - last + 0x8000) % 0x10000 - 0x8000
            if abs(value) > self._ZERO_FROM_DEG and resting and value == last:
                self._zero(self.device)
            elif abs(value) > self._STUCK_FROM_DEG:
                return None
        return self._turned

    def _zero(self, sensor: Attributes) -> None:
        """Older gyros also measure their drift anew, which is why the robot must be still."""
        self._last, self._unsettled = None, 1
        try:
            sensor.write("mode", "GYRO-RATE")
            sensor.write("mode", self.mode)
        except DEVICE_ERRORS:
            self.device = None


class Touch(SensorPlug):
    DRIVERS = ("lego-ev3-touch", "lego-nxt-touch")

    mode = "TOUCH"


class Colour(SensorPlug):
    """Under load it may fall back to COL-REFLECT, whose only value is a brightness."""

    DRIVERS = ("lego-ev3-color",)
    NAMED, RAW = "COL-COLOR", "RGB-RAW"

    _code = None  # type: int | None

    def code(self) -> "int | None":
        """In NAMED: the number of the colour that it sees."""
        code = self.value()
        if code is not None and code != self._code and not self._keeps_mode():
            return None
        self._code = code
        return code

    def rgb(self) -> "tuple[int, int, int] | None":
        """In RAW. One read gives all three, so they are of one moment."""
        if self.device is None or self._unsettled:
            self.value()
            return None
        try:
            rgb = _RGB.unpack_from(self.device.read_bytes("bin_data", _RGB.size))
        except DEVICE_ERRORS as error:
            self._note_bad_read(error)
            return None
        self._bad_reads = 0
        return rgb if rgb[1] or rgb[2] or self._keeps_mode() else None

    def _keeps_mode(self) -> bool:
        """If not, it is closed, and the next `find` opens it again."""
        try:
            if self.device and self.device.read("mode") != self.mode:
                self.device = None
        except DEVICE_ERRORS:
            self.device = None
        return self.device is not None
