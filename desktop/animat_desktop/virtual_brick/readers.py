"""The tag readers, byte for byte, with their habits. They share no code with the robot's."""

import errno
import os
import pty
import struct
import termios
import tty
from collections.abc import Callable
from functools import reduce
from operator import xor
from random import Random
from typing import ClassVar

from animat_desktop.virtual_brick.drivers import Clock, fail

#: The id of the tag in the field now, if any.
Field = Callable[[], bytes | None]
INPUT_EVENT = struct.Struct("llHHi")


def key_events(code: int, value: int) -> bytes:
    """A key event as the kernel sends it: with a scan code before, and a sync after."""
    events = ((4, 4, code), (1, code, value), (0, 0, 0))
    return b"".join(INPUT_EVENT.pack(0, 0, *event) for event in events)


class FakeReader:
    ID_BYTES = 0  # The length of its tags' ids, if they are all of one length.

    def __init__(self, field: Field, clock: Clock, rng: Random, trouble: float) -> None:
        self._field: Field = lambda: (uid := field()) and self.fitted(uid)
        self._clock, self._rng, self._trouble = clock, rng, trouble

    @classmethod
    def fitted(cls, uid: bytes) -> bytes:
        """The id that one of the simulator's tags has, if it is made for this reader."""
        return uid[-cls.ID_BYTES :].rjust(cls.ID_BYTES, b"\0")

    def work(self) -> None:
        """Some time has passed."""

    def close(self) -> None:
        """It has been unplugged."""


class SerialReader(FakeReader):
    """At the far end of a real pseudo-terminal. At the wrong baud rate it is deaf, and noise."""

    BAUD = 0

    def __init__(self, field: Field, clock: Clock, rng: Random, trouble: float) -> None:
        super().__init__(field, clock, rng, trouble)
        self._wire, self._terminal = pty.openpty()
        tty.setraw(self._terminal)
        os.set_blocking(self._wire, False)
        self.path = os.ttyname(self._terminal)
        self._unsent = b""

    def work(self) -> None:
        in_tune = termios.tcgetattr(self._terminal)[4] == self.BAUD
        try:
            heard = os.read(self._wire, 4096)
        except BlockingIOError:
            heard = b""
        said = bytearray(self._answer(heard if in_tune else b""))
        if said and self._rng.random() < self._trouble:
            said[self._rng.randrange(len(said))] ^= 1 << self._rng.randrange(8)
        data, self._unsent = self._unsent + bytes(said), b""
        if said and self._rng.random() < 20 * self._trouble:
            cut = len(data) - self._rng.randrange(len(said))
            data, self._unsent = data[:cut], data[cut:]
        if data:
            try:
                os.write(self._wire, data if in_tune else self._rng.randbytes(len(data)))
            except BlockingIOError:
                return  # Nobody is reading, and the adapter's buffer is full.

    def _answer(self, heard: bytes) -> bytes:
        raise NotImplementedError

    def close(self) -> None:
        os.close(self._wire)
        os.close(self._terminal)


class Pn532(SerialReader):
    """Asleep until woken. A resting tag answers every second poll."""

    BAUD = termios.B115200
    _ACK = bytes.fromhex("0000FF00FF00")
    _ERROR = bytes.fromhex("0000FF01FF7F8100")

    wired = True
    deaf = False  # It answers, but lists no tags until it is set up again.
    _awake = _configured = _gives_up = _listing = _just_read = False

    def _answer(self, heard: bytes) -> bytes:
        if not self.wired:
            self._awake = self._configured = self._gives_up = self._listing = False
            return b""
        self._awake |= heard.startswith(b"\x55\x55" + bytes(3))
        said = b""
        for frame in heard.split(b"\x00\x00\xff")[1:] if self._awake else []:
            body = frame[2 : 3 + frame[0]]
            if (frame[0] + frame[1]) % 256 == sum(body) % 256 == 0 and body[0] == 0xD4:
                said += self._ACK + self._obey(body[1:-1])
        return said + (self._list() if self._listing else b"")

    def _obey(self, command: bytes) -> bytes:
        self._listing = self._configured and command == b"\x4a\x01\x00"
        if self._listing:
            return b""
        if command[:2] == b"\x14\x01":
            self._configured, self.deaf = True, False
        elif self._configured and command[:2] == b"\x32\x05":
            self._gives_up = command[4] != 0xFF
        else:
            return self._ERROR
        return self._frame(bytes([command[0] + 1]))

    def _list(self) -> bytes:
        uid = None if self._just_read or self.deaf else self._field()
        self._just_read = uid is not None
        self._listing = not (uid or self._gives_up)
        if uid:
            return self._frame(b"\x4b\x01\x01\x00\x04\x08" + bytes([len(uid)]) + uid)
        return self._frame(b"\x4b\x00") if self._gives_up else b""

    @staticmethod
    def _frame(data: bytes) -> bytes:
        body = b"\xd5" + data
        return bytes([0, 0, 0xFF, len(body), 256 - len(body), *body, -sum(body) % 256, 0])


class Rdm6300(SerialReader):
    BAUD = termios.B9600
    ID_BYTES = 5
    _due = 0.0

    def _answer(self, heard: bytes) -> bytes:
        uid = self._field()
        if uid is None or self._clock.now < self._due:
            return b""
        self._due = self._clock.now + 0.06
        return b"\x02" + (uid + bytes([reduce(xor, uid)])).hex().upper().encode() + b"\x03"


class Keyboard(FakeReader):
    """Types an id once for each showing, a few keys at a time."""

    _CODES: ClassVar = dict(
        zip("1234567890ABCDEF\n", (*range(2, 12), 30, 48, 46, 32, 18, 33, 28), strict=True)
    )
    _SHIFT = 42

    _typing = ""
    _last: bytes | None = None
    send: Callable[[bytes], None]

    def work(self) -> None:
        uid = self._field()
        if uid and uid != self._last:
            self._typing += uid.hex().upper() + "\n"
        self._last = uid
        for key in self._typing[:6]:
            codes = [self._SHIFT] * key.isalpha() + [self._CODES[key]]
            self.send(b"".join(key_events(code, value) for value in (1, 0) for code in codes))
        self._typing = self._typing[6:]


class Codatex(FakeReader):
    """Sleeps when left alone, and then fails one transfer. It keeps a tag seen between polls."""

    ID_BYTES = 5
    _SLEEPS_AFTER_S = 2.0
    _READ_S = 0.2
    _BYTE_S = 0.001  # The bus runs at 9.6 kbit/s.

    powered = False
    _started = False
    _touched_at = float("-inf")
    _reading_from = float("inf")
    _seen = bytes(5)

    def work(self) -> None:
        uid = self._field()
        if uid and self.powered and self._clock.now >= self._reading_from:
            self._seen = uid

    def transfer(self, address: int, written: bytes, count: int) -> bytes:
        asleep = self._clock.now > self._touched_at + self._SLEEPS_AFTER_S
        self._clock.now += (2 + len(written) + count) * self._BYTE_S
        if address != 0x02:
            raise fail(errno.ENXIO)
        self._touched_at = self._clock.now
        if asleep:
            self._reading_from = float("inf")
        if asleep or self._rng.random() < self._trouble:
            raise fail(errno.EIO)
        if written == b"\x41\x83":
            self._started = True
        elif written == b"\x41\x02" and self._started:
            self._reading_from = self._clock.now + self._READ_S
        registers = bytearray(b"V1.0\0\0\0\0CODATEX\0RFID".ljust(0x47, b"\0"))
        registers[0x32] = self._clock.now >= self._reading_from
        registers[0x42:] = self._seen
        if written == b"\x42":
            self._seen = bytes(5)
        return bytes(registers[written[0] : written[0] + count])


KINDS: dict[str, type[FakeReader]] = {
    "pn532": Pn532,
    "rdm6300": Rdm6300,
    "keyboard": Keyboard,
    "codatex": Codatex,
}
