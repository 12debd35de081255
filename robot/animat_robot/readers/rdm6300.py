"""The RDM6300 on a serial line: 125 kHz EM4100 tags. It only sends, so it cannot be asked."""

from animat_robot.readers.reader import Reader
from animat_robot.readers.serial_line import SerialLine

_STX, _ETX = b"\x02", b"\x03"
_DIGITS = 12  # Five bytes and their XOR, in hex.


def split_ids(data: bytes) -> "tuple[list[str], bytes]":
    """The ids of the sound frames in `data`, and the tail that may begin another."""
    *frames, tail = data.split(_ETX)
    ids = []
    for frame in frames:
        digits = frame[-_DIGITS:].upper()
        if frame[-_DIGITS - 1 : -_DIGITS] == _STX and not digits.strip(b"0123456789ABCDEF"):
            a, b, c, d, e, checksum = bytes.fromhex(digits.decode())
            if a ^ b ^ c ^ d ^ e == checksum:
                ids.append(digits[:-2].decode())
    return ids, tail[-_DIGITS - 1 :]


class Rdm6300(Reader):
    CURE = "Check the cable of its USB serial adapter."

    def __init__(self, place: str) -> None:
        self._line = SerialLine(place, 9600)
        self._tail = b""

    def poll(self, t: float) -> "list[str]":
        ids, self._tail = split_ids(self._tail + self._line.read())
        return ids

    def close(self) -> None:
        self._line.close()
