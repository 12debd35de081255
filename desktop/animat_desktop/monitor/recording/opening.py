"""Opens whatever a user may bring to replay or export: a recording, or a robot's log."""

import io
import mmap
import struct
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from mcap import records
from mcap.data_stream import ReadDataStream
from mcap.exceptions import McapError
from mcap.opcode import Opcode
from mcap.stream_reader import StreamReader

from animat import messages
from animat.errors import AnimatError
from animat_desktop.monitor import incoming
from animat_desktop.monitor.digest import NONSENSE
from animat_desktop.monitor.recording import container
from animat_desktop.monitor.recording.container import CLOSING, OPENING
from animat_desktop.monitor.recording.recorder import Recorder
from animat_desktop.monitor.recording.recording import Recording
from animat_desktop.monitor.recording.robot_log import messages_of_log
from animat_desktop.monitor.recording.track import Track


@contextmanager
def open_recording(path: Path) -> Iterator[Recording]:
    if not path.is_file():
        raise AnimatError(f"There is no file {path}.")
    with path.open("rb") as file:
        is_mcap = file.read(len(container.MAGIC)) == container.MAGIC
    if is_mcap and (recording := _scan(path)).tracks:
        yield recording
        return
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        source = _messages_of_any_mcap(path) if is_mcap else messages_of_log(path)
        recording = _transcribe(source, Path(folder) / "recording.mcap")
        if not recording.tracks:
            raise AnimatError(f"{path} holds no robot's messages.")
        yield recording


def _scan(path: Path) -> Recording:
    """Skips from record to record, so it needs no summary and takes a cut file as a whole one."""
    channels: dict[int, container.Topic] = {}
    tracks: dict[tuple[str, str], Track] = {}
    version = container.VERSION
    wanted = {int(Opcode.METADATA), int(Opcode.CHANNEL), OPENING, CLOSING}
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        size = len(data)
        for opcode, start, end in container.walk(data, len(container.MAGIC), wanted):
            with suppress(McapError, struct.error, *NONSENSE):
                if opcode in (OPENING, CLOSING):
                    head, offset = container.private_head(data, start, end), start - container.HEAD
                    name, boot = map(str, head["run"])
                    if opcode == OPENING:
                        t, track = float(head["t"]), Track(name, boot, str(head.get("called", "")))
                        tracks.setdefault((name, boot), track).open(t, offset)
                    else:
                        tracks[name, boot].close(offset)
                    continue
                stream = ReadDataStream(io.BytesIO(data[start:end]))
                if opcode == Opcode.CHANNEL:
                    channel = records.Channel.read(stream)
                    if (topic := incoming.split_topic(channel.topic))[1] in messages.FROM_ROBOT:
                        channels[channel.id] = topic
                elif (metadata := records.Metadata.read(stream)).name == container.FORMAT:
                    version = int(metadata.metadata["version"])
    if version > container.VERSION:
        raise AnimatError(f"{path} was recorded by a newer animat. Upgrade to open it.")
    return Recording(path, size, channels, tracks)


def _messages_of_any_mcap(path: Path) -> Iterator[tuple[str, bytes, int]]:
    """A tool that trims or merges recordings leaves out the records that we seek by."""
    topics = {}
    # Each decompressor has an error of its own for damage.
    with path.open("rb") as file, suppress(Exception):
        for record in StreamReader(file, record_size_limit=container.MAX_RECORD_BYTES).records:
            if isinstance(record, records.Channel):
                topics[record.id] = record.topic
            elif isinstance(record, records.Message):
                yield topics[record.channel_id], record.data, record.log_time


def _transcribe(source: Iterable[tuple[str, bytes, int]], path: Path) -> Recording:
    recorder = Recorder(path)
    with closing(recorder):
        for heard in source:
            recorder.hear(*heard)
    if recorder.problem:
        raise AnimatError(recorder.problem)
    return _scan(path)
