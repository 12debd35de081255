"""The memory file's format: JSON Lines, so that each record is encoded apart from the others.

    {"format":"animat memory","version":3}
    ["t:tag:04A1B2C3",{"cues":["bell"],"name":"bell","role":"cue"}]
    {"crc32":1234567890}

The checksum is of all the lines before it, each ended by a line feed. Version 1 has the same
form. Version 2 holds kinds of record that animat 0.2.0 could not read.
"""

import json
from binascii import crc32

from animat.errors import AnimatError
from animat.hints import Any, Iterable
from animat.messages import encoder

VERSION = 3
MAX_BYTES = 32000000

_FORMAT = "animat memory"
_HEADER = b'{"format":"%s","version":%d}' % (_FORMAT.encode(), VERSION)
_NO_RECORD = "is damaged: a line is not a record"
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"
_encode = encoder(sort_keys=True)


class DamagedMemory(AnimatError):
    """The bytes are not a whole memory file. The message goes after the file's name."""


def encode_record(key: str, value: "Any") -> bytes:
    return _encode([key, value]).encode("ascii")


def assemble(lines: "Iterable[bytes]") -> bytes:
    """A file from encoded records."""
    body = b"\n".join([_HEADER, *lines, b""])
    return body + b'{"crc32":%d}\n' % crc32(body)


def encode(records: "dict[str, Any]") -> bytes:
    return assemble(encode_record(key, records[key]) for key in sorted(records))


def decode(data: bytes) -> "tuple[dict[str, Any], dict[str, bytes]]":
    """Each record, and the line that it came from, which saves encoding it again."""
    if len(data) > MAX_BYTES:
        raise AnimatError("is over {:,} bytes, too large to be a memory".format(MAX_BYTES))
    lines = data.lstrip(_BYTE_ORDER_MARK).rstrip().splitlines() or [b""]
    header = _json(lines[0])
    if not isinstance(header, dict) or header.get("format") != _FORMAT:
        raise DamagedMemory("is damaged, or is not a memory file")
    if isinstance(header.get("version"), int) and header["version"] > VERSION:
        raise AnimatError("was saved by a newer animat. Use that version, or upgrade")
    if _json(lines.pop()) != {"crc32": crc32(b"\n".join([*lines, b""]))}:
        raise DamagedMemory("is damaged: its checksum is wrong")
    del lines[:1]
    try:  # All in built-ins: a loop in Python would slow the brick's start.
        pairs = _json(b"[" + b",".join(lines) + b"]")
        records = dict(pairs)
        keys = next(zip(*pairs), ())
    except (TypeError, ValueError):
        raise DamagedMemory(_NO_RECORD) from None
    if len(pairs) != len(lines) or set(map(type, pairs)) - {list} or set(map(type, keys)) - {str}:
        raise DamagedMemory(_NO_RECORD)
    return records, dict(zip(keys, lines))


def _json(data: bytes) -> "Any":
    try:
        return json.loads(data.decode("ascii"))
    except (ValueError, RecursionError):
        return None
