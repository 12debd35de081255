"""The Codatex RFID sensor on an input port: I2C, 125 kHz EM4102 tags, a few reads a second."""

from contextlib import suppress

from animat.hints import Any, Iterator  # noqa: F401
from animat_robot.devices.ports import DEVICE_ERRORS, input_port
from animat_robot.readers.reader import Reader

_ADDRESS = 0x02
_MAKER, _STATUS, _COMMAND, _ID = 0x08, 0x32, 0x41, 0x42
_READ_CONTINUOUSLY, _START_FIRMWARE = 0x02, 0x83
_ERRORS_TO_LOSE = 4


class Codatex(Reader):
    CURE = "Check its cable, and the battery: it needs 9 V from the port."
    answered = False

    def __init__(self, place: str) -> None:
        self._bus = None  # type: Any
        self._bus_number = int(place) + 2
        self._port = input_port(place)
        self._port.write("mode", "other-i2c")  # This also powers it; else every tag reads zero.
        self._ids = []  # type: list[str]
        self._steps = self._converse()
        self._due = 0.0
        self._errors = 0

    def poll(self, t: float) -> "list[str]":
        if t < self._due:
            return []
        try:
            self._due = t + next(self._steps)
        except OSError:
            self._errors += 1
            if self._errors >= _ERRORS_TO_LOSE:
                raise
            self._steps = self._read() if self.answered else self._converse()
        ids, self._ids = self._ids, []
        return ids

    def _converse(self) -> "Iterator[float]":
        """Each step is a transfer or two, and yields the seconds that must pass before the next."""
        if self._bus is None:
            import smbus

            yield 0.2  # For the port's bus to appear.
            self._bus = smbus.SMBus(self._bus_number)
        bus = self._bus
        yield self._wake()
        bus.write_byte_data(_ADDRESS, _COMMAND, _START_FIRMWARE)
        yield 0.1
        if bytes(bus.read_i2c_block_data(_ADDRESS, _MAKER, 7)) != b"CODATEX":
            raise OSError("this is another kind of sensor")
        self.answered = True
        yield from self._read()

    def _read(self) -> "Iterator[float]":
        bus = self._bus
        while True:
            yield self._wake()
            if not bus.read_byte_data(_ADDRESS, _STATUS):
                bus.write_byte_data(_ADDRESS, _COMMAND, _READ_CONTINUOUSLY)
                yield 0.25
            uid = bytes(bus.read_i2c_block_data(_ADDRESS, _ID, 5))
            self._errors = 0
            if any(uid) and uid != b"\xff" * 5:  # A bus with nothing on it reads all ones.
                self._ids.append(uid.hex().upper())
            yield 0.15

    def _wake(self) -> float:
        with suppress(OSError):  # The transfer that wakes it may fail.
            self._bus.write_byte(_ADDRESS, 0)
        return 0.005

    def close(self) -> None:
        if self._bus is not None:
            self._bus.close()
        with suppress(*DEVICE_ERRORS):
            self._port.write("mode", "auto")
