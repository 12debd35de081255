"""Reads a recording: finished, cut short, or still being written."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, pairwise
from pathlib import Path

from animat import messages
from animat.errors import AnimatError
from animat_desktop.monitor import incoming
from animat_desktop.monitor.digest import Beliefs, thinned, thinned_events, weights_of
from animat_desktop.monitor.mirror import Json, Mirror
from animat_desktop.monitor.recording import container
from animat_desktop.monitor.recording.track import Segment, Track

MAX_ROWS, MAX_EVENTS, MAX_GAPS = 4000, 3000, 500
DETAILED_SEGMENTS = 10
KEEP_EVERY = 12  #: A segment's closing record keeps one in so many of its telemetry rows.


@dataclass(frozen=True, eq=False)
class Recording:
    path: Path
    size: int
    channels: dict[int, container.Topic]
    tracks: dict[tuple[str, str], Track]

    def messages(
        self,
        wanted: Callable[[str, str], bool],
        start: int = len(container.MAGIC),
        end: int | None = None,
        progress: Callable[[int], object] = lambda _: None,
    ) -> Iterator[tuple[str, str, Json, int]]:
        """The robot, kind, message and arrival time of each that `wanted(robot, kind)` picks."""
        topics = {channel: topic for channel, topic in self.channels.items() if wanted(*topic)}
        with self.path.open("rb") as file:
            for chunk in container.chunks(file, start, end or self.size, progress):
                for channel, time_ns, payload in container.chunk_messages(chunk, topics):
                    name, kind = topics[channel]
                    yield name, kind, incoming.decode(kind, payload), time_ns

    def _body(self, offset: int) -> Json:
        with self.path.open("rb") as file:
            return container.private_body(file, offset)

    def _read(self, track: Track, segment: Segment) -> tuple[Mirror, list[tuple[str, Json]]]:
        """The mirror as the segment opened, and its messages."""
        found = self.messages(lambda name, _: name == track.name, segment.start, segment.end)
        own = [(kind, message) for _, kind, message, _ in found if message["boot"] == track.boot]
        opening = self._body(segment.start)
        opening.pop("first_t", None)  # Recordings up to 0.3.0 have it.
        return Mirror(**opening), own

    _read_again = lru_cache(maxsize=8)(_read)  # Playing reads the same segments over and over.

    def mirror_at(self, track: Track, t: float) -> Mirror:
        """All that had happened by `t`. Events and deltas arrive late, so nearby ones are read."""
        read = []
        for segment in track.segments(t, t, self.size, margin=1):
            with suppress(AnimatError):
                read.append(self._read_again(track, segment))
        if not read:
            raise AnimatError("That part of the run was not recorded, or is damaged.")
        mirror = read[0][0].copy()
        passed = False  # Whether messages that have no time of their own are now too late.
        for kind, message in chain.from_iterable(found for _, found in read):
            if kind == messages.EVENTS:
                events = [event for event in message["events"] if event["t"] <= t]
                if events:
                    mirror.apply(kind, message | {"events": events})
                continue
            when = message.get("t", "")
            later = when > t if messages.is_number(when) else passed
            if later and mirror.telemetry:
                passed = passed or kind == messages.TELEMETRY
            else:
                mirror.apply(kind, message)
        return mirror

    def last_mirror(self, track: Track) -> Mirror | None:
        """The run at its end, or as near to it as the file is undamaged."""
        for segment in reversed(track.segments(-math.inf, math.inf, self.size)):
            with suppress(AnimatError):
                mirror, found = self._read(track, segment)
                for kind, message in found:
                    mirror.apply(kind, message)
                return mirror
        return None

    def history(self, track: Track, since: float = -math.inf, until: float = math.inf) -> Json:
        """Telemetry and events for plots: the latest minutes in full, and the rest thinned.

        The gaps, in which nothing was heard, are where the telemetry's `seq` skips.
        """
        segments = track.segments(since, until, self.size, margin=1)
        rows: list[Json] = []
        events: list[Json] = []
        beliefs = Beliefs()
        sparse: set[int] = set()  # The `seq` of each row whose followers were thinned away.
        for n, segment in enumerate(segments):
            with suppress(AnimatError, OSError):  # A damaged or deleted part leaves a gap.
                if segment.closed and 1 < n < len(segments) - DETAILED_SEGMENTS:
                    summary = self._body(segment.end)
                    rows += summary["telemetry"]
                    sparse.update(row["seq"] for row in summary["telemetry"])
                    events += summary["events"]
                    beliefs = Beliefs()
                else:
                    self._add_in_full(track, segment, rows, events, beliefs)
        known = {
            (str(event.get("cue")), str(event.get("outcome"))): event | {"t": since}
            for event in events
            if event["kind"] == "belief" and event["t"] < since
        }
        gaps = [
            gap
            for before, after in pairwise(rows)
            if after["seq"] - before["seq"] > (KEEP_EVERY if before["seq"] in sparse else 1)
            for gap in self._gaps(track, before, after, before["seq"] in sparse)
            if gap["to"] > since and gap["from"] < until
        ]
        rows = [row for row in rows if since <= row["t"] <= until]
        events = [*known.values(), *(event for event in events if since <= event["t"] <= until)]
        lengths = sorted((gap["to"] - gap["from"] for gap in gaps), reverse=True)
        shortest = min(lengths[:MAX_GAPS], default=0)
        early, late = rows[: -MAX_ROWS // 2], rows[-MAX_ROWS // 2 :]
        return {
            "from": rows[0]["t"] if rows else None,
            "to": rows[-1]["t"] if rows else None,
            "telemetry": thinned(early, MAX_ROWS // 2) + late,
            "events": thinned_events(events, MAX_EVENTS),
            "gaps": [gap for gap in gaps if gap["to"] - gap["from"] >= shortest],
        }

    def _gaps(self, track: Track, before: Json, after: Json, thinned: bool) -> list[Json]:
        """Just when nothing was heard between two rows, though those between were `thinned`."""
        rows = [before]
        for segment in track.segments(before["t"], after["t"], self.size) if thinned else ():
            with suppress(AnimatError, OSError):
                found = self._read_again(track, segment)[1]
                heard = (row for kind, row in found if kind == messages.TELEMETRY)
                rows += (row for row in heard if before["seq"] < row["seq"] < after["seq"])
        pairs = pairwise([*rows, after])
        return [{"from": a["t"], "to": b["t"]} for a, b in pairs if b["seq"] > a["seq"] + 1]

    def _add_in_full(
        self, track: Track, segment: Segment, rows: list[Json], events: list[Json], beliefs: Beliefs
    ) -> None:
        mirror, found = self._read(track, segment)
        if mirror.telemetry:
            events += beliefs.changes(weights_of(mirror), mirror.t)
        for kind, message in found:
            mirror.apply(kind, message)
            if kind == messages.TELEMETRY:
                rows.append(message)
            elif kind == messages.EVENTS:
                events += message["events"]
            elif kind == messages.DELTA and any(key[:2] == "c:" for key in message["records"]):
                events += beliefs.changes(weights_of(mirror), message["t"])
