"""The MCAP file itself.

The mcap library encodes the records. Its writer keeps an index entry in memory for every chunk,
and its reader cannot seek in a cut file, so their order in the file is kept here.
"""

import io
import json
import mmap
import struct
import tempfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator
from typing import BinaryIO

import zstandard
from mcap import records
from mcap.data_stream import RecordBuilder
from mcap.opcode import Opcode
from mcap.writer import MCAP0_MAGIC

from animat import messages
from animat.errors import AnimatError
from animat.version import __version__
from animat_desktop.monitor.mirror import Json
from animat_desktop.monitor.recording.schemas import SCHEMAS

MAGIC = MCAP0_MAGIC
FORMAT, VERSION = "animat", 1
OPENING, CLOSING = 0x80, 0x81  # MCAP leaves these to applications, and its readers skip them.
MAX_RECORD_BYTES = 256 * 1024 * 1024
_MAX_CHANNELS = 0xFFFF

Topic = tuple[str, str]  # A robot's name, and a kind of message.

_RECORD = struct.Struct("<BQ")
HEAD = _RECORD.size
_CHUNK = struct.Struct("<QQQII4sQ")
_MESSAGE = struct.Struct("<BQHIQQ")


def _encoded(*parts: records.McapRecord) -> bytes:
    builder = RecordBuilder()
    for part in parts:
        part.write(builder)
    return bytes(builder.end())


class McapWriter:
    """Only ever appends, so that a kill leaves all that was flushed readable."""

    def __init__(self, file: BinaryIO) -> None:
        self.size = 0
        self.channels: dict[Topic, records.Channel] = {}
        self._file = file
        self._chunk_indexes = tempfile.TemporaryFile()  # noqa: SIM115
        self._schemas = {
            kind: records.Schema(n, json.dumps(schema).encode(), "jsonschema", f"animat.{kind}")
            for n, (kind, schema) in enumerate(SCHEMAS.items(), 1)
        }
        self._totals = records.Statistics(0, 0, Counter(), 0, 0, 0, 0, 1, len(SCHEMAS))
        self._chunk = bytearray()
        self._positions: dict[int, list[tuple[int, int]]] = defaultdict(list)
        self._write(MAGIC + _encoded(records.Header("", f"animat {__version__}")))
        metadata = _encoded(records.Metadata(FORMAT, {"version": str(VERSION)}))
        self._metadata_index = records.MetadataIndex(self.size, len(metadata), FORMAT)
        self._write(metadata + _encoded(*self._schemas.values()))

    @property
    def unflushed_bytes(self) -> int:
        return len(self._chunk)

    def _write(self, data: bytes) -> None:
        self._file.write(data)
        self._file.flush()
        self.size += len(data)

    def add(self, topic: Topic, payload: bytes, time_ns: int) -> None:
        if topic not in self.channels:
            if len(self.channels) == _MAX_CHANNELS:
                raise AnimatError("It has too many robots.")
            number, schema = len(self.channels) + 1, self._schemas[topic[1]].id
            self.channels[topic] = records.Channel(
                number, messages.topic(*topic), "json", {}, schema
            )
            self._write(_encoded(self.channels[topic]))
        channel, totals = self.channels[topic].id, self._totals
        totals.message_end_time = time_ns = max(time_ns, totals.message_end_time)
        totals.message_start_time = totals.message_start_time or time_ns
        totals.message_count += 1
        totals.channel_message_counts[channel] += 1
        self._positions[channel].append((time_ns, len(self._chunk)))
        length = _MESSAGE.size - HEAD + len(payload)
        self._chunk += _MESSAGE.pack(Opcode.MESSAGE, length, channel, 0, time_ns, time_ns) + payload

    def add_private(self, opcode: int, head: Json, body: Json) -> None:
        """A line of JSON that is quick to scan, then a compressed body."""
        packed = zstandard.ZstdCompressor(write_checksum=True).compress(json.dumps(body).encode())
        data = json.dumps(head).encode() + b"\n" + packed
        self._write(_RECORD.pack(opcode, len(data)) + data)

    def flush(self) -> None:
        if not self._chunk:
            return
        data, self._chunk = bytes(self._chunk), bytearray()
        positions, self._positions = self._positions, defaultdict(list)
        first = min(entries[0][0] for entries in positions.values())
        last, packed = self._totals.message_end_time, zstandard.compress(data)
        chunk = _encoded(records.Chunk("zstd", packed, last, first, zlib.crc32(data), len(data)))
        indexes, offsets = b"", {}
        for channel, entries in positions.items():
            offsets[channel] = self.size + len(chunk) + len(indexes)
            indexes += _encoded(records.MessageIndex(channel, entries))
        index = records.ChunkIndex(
            len(chunk),
            self.size,
            "zstd",
            len(packed),
            last,
            len(indexes),
            offsets,
            first,
            len(data),
        )
        self._write(chunk + indexes)
        self._chunk_indexes.write(_encoded(index))
        self._totals.chunk_count += 1

    def finish(self) -> None:
        """Write the summary, which other readers seek by."""
        self.flush()
        self._write(_encoded(records.DataEnd(0)))
        self._totals.channel_count = len(self.channels)
        groups: dict[Opcode, BinaryIO] = {
            Opcode.SCHEMA: io.BytesIO(_encoded(*self._schemas.values())),
            Opcode.CHANNEL: io.BytesIO(_encoded(*self.channels.values())),
            Opcode.STATISTICS: io.BytesIO(_encoded(self._totals)),
            Opcode.METADATA_INDEX: io.BytesIO(_encoded(self._metadata_index)),
            Opcode.CHUNK_INDEX: self._chunk_indexes,
        }
        summary_start, offsets = self.size, []
        for opcode, group in groups.items():
            start = self.size
            group.seek(0)
            while block := group.read(1024 * 1024):
                self._write(block)
            offsets.append(records.SummaryOffset(opcode, start, self.size - start))
        self._write(_encoded(*offsets, records.Footer(summary_start, self.size, 0)) + MAGIC)

    def close(self) -> None:
        with self._file:
            self._chunk_indexes.close()


def walk(data: mmap.mmap, start: int, wanted: Container[int]) -> Iterator[tuple[int, int, int]]:
    """The opcode, start and end of the content of each wanted record, up to the end or a cut."""
    unpack, size = _RECORD.unpack_from, len(data)
    stops = (0, int(Opcode.DATA_END))
    while start + HEAD <= size:
        opcode, length = unpack(data, start)
        start += HEAD + length
        if start > size or opcode in stops:
            return
        if opcode in wanted:
            yield opcode, start - length, start


def chunks(
    file: BinaryIO, start: int, end: int, progress: Callable[[int], object]
) -> Iterator[bytes]:
    """The content of each chunk between two records' offsets."""
    with mmap.mmap(file.fileno(), end, access=mmap.ACCESS_READ) as data:
        for _, first, last in walk(data, start, {int(Opcode.CHUNK)}):
            yield data[first:last]
            progress(last - start)
            start = last


def _unpacked(packed: bytes) -> bytes:
    if not 0 <= zstandard.frame_content_size(packed) <= MAX_RECORD_BYTES:
        raise zstandard.ZstdError("too long")
    return zstandard.decompress(packed)


def chunk_messages(chunk: bytes, channels: Container[int]) -> list[tuple[int, int, bytes]]:
    """The channel, time and payload of each message on these channels. None of a damaged chunk."""
    try:
        data = _unpacked(chunk[_CHUNK.size :])
        if zlib.crc32(data) != _CHUNK.unpack_from(chunk)[3]:
            return []
        found, start = [], 0
        while start < len(data):
            _, length, channel, _, time_ns, _ = _MESSAGE.unpack_from(data, start)
            end = start + HEAD + length
            if channel in channels:
                found.append((channel, time_ns, data[start + _MESSAGE.size : end]))
            start = end
    except (zstandard.ZstdError, struct.error):
        return []
    return found


def private_head(data: mmap.mmap, start: int, end: int) -> Json:
    return dict(json.loads(data[start : data.find(b"\n", start, end)]))


def private_body(file: BinaryIO, offset: int) -> Json:
    """The body of the private record that starts at `offset`."""
    try:
        file.seek(offset)
        _, length = _RECORD.unpack(file.read(HEAD))
        return dict(json.loads(_unpacked(file.read(length).partition(b"\n")[2])))
    except (zstandard.ZstdError, struct.error, ValueError):
        raise AnimatError("This part of the recording is damaged.") from None
