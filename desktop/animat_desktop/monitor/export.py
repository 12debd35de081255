"""A recording as a table."""

import json
import math
import pickle
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timezone
from itertools import chain
from pathlib import Path

from animat.errors import unknown
from animat.messages import EVENTS, TELEMETRY
from animat_desktop.monitor.mirror import Json
from animat_desktop.monitor.recording.names import Run, robot_names
from animat_desktop.monitor.recording.recording import Recording
from animat_desktop.monitor.trial_rows import trial_rows
from animat_desktop.tables import write_csv

#: The columns that each kind of table starts with. Any others follow, in the order first met.
ROWS = {
    "telemetry": "seq task state mode cost vbp p_reward",
    "decisions": "action",
    "trials": "type cues outcome came p p_after",
    "plots": "",
    "events": "kind",
}
MAX_COLUMNS = 500
_CALENDAR_NS = range(10**18, 10**19)  # A robot's log has no calendar; its times start near 0.


def export_csv(
    recording: Recording,
    path: Path,
    rows: str = "telemetry",
    runs: Iterable[Run] | None = None,
    since: float = -math.inf,
    until: float = math.inf,
    progress: Callable[[int], object] = lambda _: None,
) -> int:
    """Write the rows of these (name, boot) runs, or of all, and say how many there were."""
    if rows not in ROWS:
        raise unknown("kind of row", rows, ROWS)
    kinds = (TELEMETRY, EVENTS) if rows == "telemetry" else (EVENTS,)
    found = _found(recording, kinds, set(recording.tracks if runs is None else runs), progress)
    if rows == "telemetry":
        found = _with_missed_plots(found)
    elif rows == "trials":
        found = map(_flat, trial_rows(found))
    elif rows == "events":
        found = map(_flat, found)
    else:
        found = (_flat(row) for row in found if row.pop("kind") == rows.removesuffix("s"))
    first = f"robot boot time t {ROWS[rows]}".split()
    return write_rows(path, first, (row for row in found if since <= row["t"] <= until))


def write_rows(path: Path, first_columns: list[str], rows: Iterable[Json]) -> int:
    """Say how many there were."""
    columns, count = dict.fromkeys(first_columns), 0
    with tempfile.TemporaryFile() as spool:  # The columns are known only after the last row.
        for row in rows:
            if len(columns) < MAX_COLUMNS:
                columns.update(dict.fromkeys(row))
            pickle.dump(row, spool)
            count += 1
        spool.seek(0)
        spooled = (pickle.load(spool) for _ in range(count))
        write_csv(path, list(columns), (list(map(row.get, columns)) for row in spooled))
    return count


def _found(
    recording: Recording, kinds: Iterable[str], runs: set[Run], progress: Callable[[int], object]
) -> Iterator[Json]:
    topics = {(name, kind) for name, _ in runs for kind in kinds}
    names = robot_names(recording.tracks.values())
    for name, kind, message, time_ns in recording.messages(
        lambda *topic: topic in topics, progress=progress
    ):
        if (run := (name, message["boot"])) in runs:
            source = {"robot": names.get(run, name), "boot": message["boot"], "time": _utc(time_ns)}
            for row in message["events"] if kind == EVENTS else [message]:
                yield row | source


def _utc(time_ns: int) -> str | None:
    if time_ns not in _CALENDAR_NS:
        return None
    return datetime.fromtimestamp(time_ns / 1e9, timezone.utc).isoformat(timespec="milliseconds")


def _with_missed_plots(rows: Iterable[Json]) -> Iterator[Json]:
    """The telemetry, and a row for each plotted value that fell between two of its samples."""
    waiting: dict[Run, list[Json]] = defaultdict(list)
    for row in rows:
        run = row["robot"], row["boot"]
        if "kind" not in row:
            missed = waiting.pop(run, [])
            if missed and all(row.get(k) == v for k, v in missed[-1].items() if k[:5] == "plot."):
                missed.pop()
            yield from (*missed, row)
        elif row.pop("kind") == "plot":
            waiting[run].append(row)
    yield from chain.from_iterable(waiting.values())


def _flat(row: Json, prefix: str = "") -> Json:
    """An object's fields become columns, such as options.N; lists are written as JSON."""
    flat = {}
    for key, value in row.items():
        if isinstance(value, dict):
            flat.update(_flat(value, f"{prefix}{key}."))
        elif isinstance(value, list):
            flat[prefix + key] = json.dumps(value, ensure_ascii=False)
        else:
            flat[prefix + key] = value
    return flat
