"""The PN532 NFC module on a serial line (its HSU mode): 13.56 MHz tags with 4, 7 or 10-byte ids."""

from animat_robot.readers.reader import Reader
from animat_robot.readers.serial_line import SerialLine

_START = b"\x00\xff"
_TO_CHIP, _FROM_CHIP = 0xD4, 0xD5
_LONGEST_REPLY = 96  # A tag with the longest id and answer to select.

_WAKE = b"\x55\x55" + bytes(14)
_NORMAL_MODE = b"\x14\x01\x00\x00"  # SAMConfiguration
_FEW_RETRIES = b"\x32\x05\xff\x01\x02"  # RFConfiguration: else it is silent until a tag comes.
_LIST_TAG = b"\x4a\x01\x00"  # InListPassiveTarget: one tag of type A.
#: What it sends on nearly every tick, and so need not be parsed: an ACK, and one of these replies.
_USUAL = {
    bytes.fromhex("0000FF00FF00 0000FF03FDD54B00E000"): ([b"\x4b\x00"], b""),  # An empty list.
    bytes.fromhex("0000FF00FF00 0000FF02FED5151600"): ([b"\x15"], b""),
    bytes.fromhex("0000FF00FF00 0000FF02FED533F800"): ([b"\x33"], b""),
}
_RANDOM_ID = 0x08  # Phones and passports begin a new 4-byte id with this at every reading.

_REPLY_WITHIN_S = 0.25
_TRIES = 3
# A chip can go on answering but list no tags, and nothing shows it. So after this many empty
# lists, one of the two set-up commands is sent again in place of a list.
_LISTS_TO_REFRESH = 4


def frame(command: bytes) -> bytes:
    body = bytes([_TO_CHIP]) + command
    head = bytes([len(body), -len(body) & 0xFF])
    return b"\x00" + _START + head + body + bytes([-sum(body) & 0xFF, 0])


def split_replies(data: bytes) -> "tuple[list[bytes], bytes]":
    """The sound replies in `data`, and the tail that may begin another. ACKs and noise go."""
    replies = []  # type: list[bytes]
    at = 0
    while True:
        start = data.find(_START, at)
        if start < 0:
            return replies, data[-1:] if data.endswith(b"\x00") else b""
        if len(data) < start + 4:
            return replies, data[start:]
        length, end = data[start + 2], start + 5 + data[start + 2]
        at = start + 2
        if (length + data[start + 3]) & 0xFF or not 2 <= length <= _LONGEST_REPLY:
            continue
        if len(data) < end:
            return replies, data[start:]
        body = data[start + 4 : end]
        if body[0] == _FROM_CHIP and sum(body) & 0xFF == 0:
            replies.append(body[1:-1])
            at = end


def listed_ids(reply: bytes) -> "list[str]":
    """From an InListPassiveTarget reply: code, count, number, ATQA (2), SAK, id length, id."""
    if len(reply) < 7 or reply[1] == 0 or reply[6] not in (4, 7, 10):
        return []
    uid = reply[7 : 7 + reply[6]]
    if len(uid) < reply[6] or (len(uid) == 4 and uid[0] == _RANDOM_ID):
        return []
    return [uid.hex().upper()]


class Pn532(Reader):
    CURE = "Check its four wires, and that its switches are set to HSU."
    answered = False

    _FRAMES = {command: frame(command) for command in (_NORMAL_MODE, _FEW_RETRIES, _LIST_TAG)}

    def __init__(self, place: str) -> None:
        self._line = SerialLine(place, 115200)
        self._tail = b""
        self._asked = _NORMAL_MODE
        self._tries = self._empty_lists = 0
        self._set_up = False
        self._deadline = 0.0

    def poll(self, t: float) -> "list[str]":
        data = self._line.read()
        replies, self._tail = _USUAL.get(data) or split_replies(self._tail + data)
        for reply in replies:
            if reply[0] == self._asked[0] + 1:
                ids = listed_ids(reply) if self._asked is _LIST_TAG else []
                self.answered, self._tries = True, 0
                self._set_up |= self._asked is _FEW_RETRIES
                if self._asked is _LIST_TAG and not ids:
                    self._ask(self._after_empty_list(), t)
                else:
                    self._ask(_LIST_TAG if self._set_up else _FEW_RETRIES, t)
                return ids
        if t >= self._deadline:
            if self._tries == _TRIES:
                raise OSError("it does not answer")
            # A garbled frame and a dip in its power look alike, so it is set up afresh.
            self._tries, self._tail, self._set_up = self._tries + 1, b"", False
            self._line.write(_WAKE)
            self._ask(_NORMAL_MODE, t)
        return []

    def _after_empty_list(self) -> bytes:
        self._empty_lists += 1
        turn, lists = divmod(self._empty_lists, _LISTS_TO_REFRESH)
        return _LIST_TAG if lists else _NORMAL_MODE if turn % 2 else _FEW_RETRIES

    def _ask(self, command: bytes, t: float) -> None:
        self._line.write(self._FRAMES[command])
        self._asked, self._deadline = command, t + _REPLY_WITHIN_S

    def close(self) -> None:
        self._line.close()
