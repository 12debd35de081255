"""A recording as a table."""

import json
import math
import pickle
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import datetime, timezone
from itertools import chain
from pathlib import Path

from animat.errors import unknown
from animat.messages import EVENTS, TELEMETRY
from animat.mind import OBSTACLE
from animat_desktop.monitor.digest import NONSENSE
from animat_desktop.monitor.mirror import Json
from animat_desktop.monitor.recording.names import Run, robot_names
from animat_desktop.monitor.recording.recording import Recording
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


def trial_rows(events: Iterable[Json]) -> Iterator[Json]:
    """A protocol's trials, less those taken back; otherwise, each that the learner judged.

    `p` is always the chance before the trial, and `p_after` the chance after it.
    """
    trials: list[Json] = []
    protocol: dict[tuple[str, str], list[Json]] = {}  # What is done of each run's present one.
    prompted: dict[tuple[str, str], bool] = {}  # Unknown, if the recording began in mid-task.
    undone: set[int] = set()
    for event in events:
        run, kind = (event["robot"], event["boot"]), event.pop("kind")
        if kind == "task":
            protocol.pop(run, None)
            prompted[run] = False
        elif kind == "prompt":
            prompted[run] = event.get("number") is not None
        elif kind == "trial":
            if run not in prompted:  # What was judged so far was this same trial.
                undone.update(id(row) for row in trials if (row["robot"], row["boot"]) == run)
                prompted[run] = True
            if event.get("number") == 1:
                protocol[run] = []
            protocol.setdefault(run, []).append(event)
            trials.append(event)
        elif kind == "settled" and not prompted.get(run):
            if "p_after" not in event:  # Version 0.2.0 gave only the chance after the trial, as p.
                event["p_after"] = event.pop("p", None)
            trials.append(event)
        elif kind == "undone":
            done = protocol.get(run, [])
            numbers = [trial.get("number") for trial in done]
            if event.get("number") in numbers:
                first = numbers.index(event.get("number"))
                undone.update(map(id, done[first:]))
                del done[first:]
    return (_plain(trial) for trial in trials if id(trial) not in undone)


def _plain(event: Json) -> Json:
    """Several cues are written A+B. A row that makes no sense is left as it came."""
    with suppress(*NONSENSE):
        row = _prompted(event) if "planned" in event else event | {"type": "trial"}
        return row | {"cues": "+".join(row["cues"])}
    return event


def _prompted(event: Json) -> Json:
    """A protocol's trial: what came, beside what was asked for."""
    row = dict(event)
    planned = row.pop("planned")
    kind = "probe" if planned["probe"] else "rest" if planned["rest"] else "trial"
    asked, seen = ([cue for cue, _ in each["cues"]] for each in (planned, event))
    came = event["outcome_at"] is not None or any(at >= 0 for at in event["accidental"])
    return row | {
        "type": kind,
        "cues": asked if kind == "probe" else dict.fromkeys(seen),
        "outcome": OBSTACLE,
        "came": None if kind == "probe" else came,
        "planned_cues": "+".join(asked),
        "planned_outcome_at": planned["outcome_at"],
        "missed": "+".join(event["missed"]),
        "accidental": len(event["accidental"]),
    }
