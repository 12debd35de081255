"""Writes every message that the monitor accepts."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from animat import messages
from animat.errors import AnimatError
from animat_desktop.monitor import incoming
from animat_desktop.monitor.digest import Beliefs, thinned_events, weights_of
from animat_desktop.monitor.mirror import Json, Mirror
from animat_desktop.monitor.recording.container import CLOSING, OPENING, McapWriter
from animat_desktop.monitor.recording.recording import KEEP_EVERY, Recording
from animat_desktop.monitor.recording.track import Track

FLUSH_EVERY_S = 0.5
SEGMENT_NS = 60 * 10**9
SEGMENT_MESSAGES = 600
_CHUNK_BYTES = 128 * 1024
_CLOSINGS_A_FLUSH = 3  # So that a class that started together does not hold up the page together.
_KEPT_EVENTS = 40


@dataclass
class _Open:
    """A segment being written, and what its closing record will hold."""

    mirror: Mirror
    opened_ns: int
    messages: int = 0
    rows: int = 0
    telemetry: list[Json] = field(default_factory=list)
    events: list[Json] = field(default_factory=list)


class Recorder:
    """A disk that fails ends the recording, not the monitor; `problem` then says so."""

    def __init__(self, path: Path) -> None:
        if path.is_file() and path.stat().st_size:
            raise AnimatError(f"{path} exists. Choose another name, or remove it.")
        self.path = path
        self.problem: str | None = None
        self._writer = McapWriter(path.open("wb"))
        self._tracks: dict[tuple[str, str], Track] = {}
        self._open: dict[tuple[str, str], _Open] = {}
        self._mirrors: dict[tuple[str, str], Mirror] = {}

    @property
    def empty(self) -> bool:
        return not self._tracks

    def so_far(self) -> Recording:
        """All that has been added up to now, for reading in any thread."""
        self.flush()
        channels = {channel.id: topic for topic, channel in self._writer.channels.items()}
        return Recording(self.path, self._writer.size, channels, self._tracks.copy())

    def add(
        self,
        mirror: Mirror,
        kind: str,
        message: Json,
        payload: bytes,
        time_ns: int,
        called: str = "",
    ) -> None:
        """Record a message that `mirror` has just taken in."""
        if self.problem:
            return
        with self._guarded():
            run = mirror.name, mirror.boot
            segment = self._open.get(run) or self._begin(mirror, time_ns, called)
            self._writer.add((mirror.name, kind), payload, time_ns)
            segment.mirror = mirror
            segment.messages += 1
            if kind == messages.TELEMETRY:
                if segment.rows % KEEP_EVERY == 0:
                    segment.telemetry.append(message)
                segment.rows += 1
            elif kind == messages.EVENTS:
                segment.events += message["events"]
        if self._writer.unflushed_bytes > _CHUNK_BYTES:
            self.flush(time_ns)

    def hear(self, topic: str, payload: bytes, time_ns: int) -> None:
        """Record a message for which nobody else keeps a mirror, unless it is malformed."""
        with suppress(AnimatError):
            name, kind = incoming.split_topic(topic)
            message = incoming.decode(kind, payload)
            run = name, message["boot"]
            mirror = self._mirrors.get(run) or self._mirrors.setdefault(run, Mirror(*run))
            if mirror.apply(kind, message):
                self.add(mirror, kind, message, payload, time_ns)
                if run in self._open and self._open[run].messages >= SEGMENT_MESSAGES:
                    self.flush(time_ns)

    def flush(self, time_ns: int = 0) -> None:
        """Put all on the disk, and close the segments that are due by this time."""
        if self.problem:
            return
        with self._guarded():
            self._writer.flush()
            if not self.path.exists():
                raise AnimatError("Its file has been deleted or moved.")
            due = [
                key
                for key, segment in self._open.items()
                if segment.messages >= SEGMENT_MESSAGES or time_ns - segment.opened_ns >= SEGMENT_NS
            ]
            for key in due[:_CLOSINGS_A_FLUSH]:
                self._end(key)

    def close(self) -> None:
        if not self.problem:
            with self._guarded():
                self._writer.flush()
                for key in list(self._open):
                    self._end(key)
                self._writer.finish()
        with suppress(OSError):
            self._writer.close()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except (OSError, AnimatError) as error:
            cause = f"{error.strerror}." if isinstance(error, OSError) else error
            self.problem = f"The recording {self.path.name} has stopped. {cause}"
            self._open.clear()

    def _begin(self, mirror: Mirror, time_ns: int, called: str) -> _Open:
        key, offset = (mirror.name, mirror.boot), self._writer.size
        track = self._tracks.setdefault(key, Track(*key, called))
        head = {"run": key, "t": mirror.t, "called": track.called}
        self._writer.add_private(OPENING, head, vars(mirror))
        track.open(mirror.t, offset)
        segment = self._open[key] = _Open(mirror, time_ns)
        return segment

    def _end(self, key: tuple[str, str]) -> None:
        segment, offset = self._open.pop(key), self._writer.size
        beliefs = Beliefs().changes(weights_of(segment.mirror), segment.mirror.t)
        events = thinned_events(segment.events, _KEPT_EVENTS) + beliefs
        body = {"telemetry": segment.telemetry, "events": events}
        self._writer.add_private(CLOSING, {"run": key}, body)
        self._tracks[key].close(offset)
