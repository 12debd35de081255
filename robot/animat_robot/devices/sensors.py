"""The sensors. Each is put in one mode when it is found, and a tick only reads its cached value."""

from ev3dev2 import DeviceNotFound

from animat_robot.devices.ports import DEVICE_ERRORS, Attributes, Plug, Socket

_BAD_READS_TO_LOSE = 5


class SensorPlug(Plug):
    #: The mode to use for each driver that can serve.
    MODES = {}  # type: dict[str, str]

    _bad_reads = 0

    def find(self, sockets: "list[Socket]") -> None:
        for socket in sockets:
            if socket.driver in self.MODES and self.wanted in ("auto", socket.port):
                self.attach(socket)
                return

    def open(self, socket: Socket) -> Attributes:
        sensor = Attributes("lego-sensor", socket.folder)
        mode = self.MODES[socket.driver]
        if sensor.read("mode") != mode:  # Writing a mode can take half a second, and can fail.
            sensor.write("mode", mode)
        sensor.read("value0")
        self._bad_reads = 0
        return sensor

    def value(self) -> "int | None":
        """None for a missing sensor or a bad read."""
        if self.device is None:
            return None
        try:
            value = int(self.device.read("value0"))
        except DEVICE_ERRORS as error:
            self._bad_reads += 1
            if isinstance(error, DeviceNotFound) or self._bad_reads >= _BAD_READS_TO_LOSE:
                self.device = None
            return None
        self._bad_reads = 0
        return value


class Sonar(SensorPlug):
    # Continuous modes: pinging on request locks the EV3's sensor up.
    MODES = {"lego-ev3-us": "US-DIST-CM", "lego-nxt-us": "US-DIST-CM"}
    NO_ECHO_MM = 2550

    def range_mm(self) -> "int | None":
        value = self.value()
        if not value or self.socket is None:  # It reads 0 until its first ping.
            return None
        range_mm = value * 10 if self.socket.driver == "lego-nxt-us" else value
        return range_mm if 0 < range_mm < self.NO_ECHO_MM else None


class Gyro(SensorPlug):
    MODES = {"lego-ev3-gyro": "GYRO-ANG"}

    _last = 0
    _turned = None  # type: int | None

    def open(self, socket: Socket) -> Attributes:
        sensor = super().open(socket)
        self._last, self._turned = int(sensor.read("value0")), self._turned or 0
        return sensor

    def degrees(self) -> "int | None":
        """The whole turn so far, unbroken by replugging or by the sensor's 16 bits."""
        value = self.value()
        if value is not None and self._turned is not None:
            self._turned += (value - self._last + 0x8000) % 0x10000 - 0x8000
            self._last = value
        return self._turned


class Touch(SensorPlug):
    MODES = {"lego-ev3-touch": "TOUCH", "lego-nxt-touch": "TOUCH"}


class Colour(SensorPlug):
    MODES = {"lego-ev3-color": "COL-COLOR"}
