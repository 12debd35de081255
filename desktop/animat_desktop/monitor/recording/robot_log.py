"""Reads a robot's log of any version (docs/stored.md), and gives it as a monitor's messages."""

import json
import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from tqdm import tqdm

from animat import messages
from animat.errors import AnimatError
from animat.messages import DELTA, EVENTS, STATUS, TELEMETRY
from animat_desktop.monitor.mirror import Json
from animat_robot import journal

MAX_BYTES = 100 * 1024 * 1024
_MAX_HEADING_BYTES = 64 * 1024
_MOST_PRINTED = 10
_FIELDS_OF_VERSION_1 = """
    t left_deg right_deg range_mm gyro_deg bumped stalled tags buttons orders faults battery_v
""".split()  # noqa: SIM905
_OLD_LOG = (
    "This log is from animat {}. It holds the readings, the orders, each decision's action and "
    "the memory at the start, but not what the robot learned or believed."
)
_GAP = "The log has a gap from {:.1f} s to {:.1f} s: {}."
_CUT_SHORT = (
    "The log is cut short here: Back was pressed, the battery ran flat or the program was killed, "
    "or the log was fetched while the robot ran."
)

#: A kind, and its value: "reading", "telemetry" or "status" (an object), "events" (a list),
#: "record" (a key and a value), "mind" (a whole mind's records follow) or "gap" (lines are lost).
Entry = tuple[str, Any]
_RECORDS_A_DELTA = 100


class RobotLog:
    """`t` is the time of the last Reading that `entries` gave."""

    def __init__(self, path: Path) -> None:
        self.path, self.t, self._remarks = path, 0.0, 0
        with path.open("rb") as file:
            heading = _parsed(file.readline(_MAX_HEADING_BYTES))
        if not isinstance(heading, dict) or heading.get("format") != journal.FORMAT:
            raise AnimatError(f"{path} is neither a recording (.mcap) nor a robot's log.")
        if heading.get("version") not in range(1, journal.VERSION + 1):
            raise AnimatError(f"{path} was written by a newer animat. Upgrade to open it.")
        if path.stat().st_size > MAX_BYTES:
            raise AnimatError(f"{path} is over {MAX_BYTES >> 20} MB, more than any robot logs.")
        self._heading, self._old = heading, heading["version"] == 1
        try:
            self.robot = str(heading["settings"]["name"] if self._old else heading["robot"])
            self.fields = _FIELDS_OF_VERSION_1 if self._old else list(map(str, heading["fields"]))
        except (KeyError, TypeError):
            raise AnimatError(f"The first line of {path} is damaged.") from None

    def entries(self) -> Iterator[Entry]:
        """Everything in the log, in its order and in the terms of the present version."""
        return self._upgraded() if self._old else self._lines()

    def _remark(self, text: str) -> Entry:
        """A sentence about the log itself, for the page and for the terminal."""
        self._remarks += 1
        if self._remarks <= _MOST_PRINTED:
            print(f"animat: {self.path.name}: {text}", file=sys.stderr)
        return "events", [{"t": self.t, "kind": "notice", "text": text}]

    def _upgraded(self) -> Iterator[Entry]:
        """Version 1 has no telemetry, so each Reading stands in for it."""
        program, settings = str(self._heading.get("program"))[:20], self._heading["settings"]
        yield "status", {"version": program, "task": settings.get("task"), "settings": settings}
        yield self._remark(_OLD_LOG.format(program))
        yield "mind", None
        moves, task = 0, settings.get("task")
        for kind, value in self._lines():
            if kind == "decided":
                moves += 1
                why = f"It chose {value!r}. This log does not say why."
                yield "events", [{"t": self.t, "kind": "decision", "action": value, "why": why}]
            else:
                yield kind, value
            if kind == "reading":
                for order in value["orders"] if isinstance(value["orders"], list) else ():
                    if isinstance(order, dict) and order.get("do") in ("task", "protocol"):
                        task = order.get("name", "protocol")
                range_mm = value["range_mm"]
                range_cm = range_mm / 10 if isinstance(range_mm, int) else None
                known = {"task": task, "moves": moves, "range_cm": range_cm}
                yield "telemetry", flat(value) | known | {"on_floor": task == "forage"}

    def _lines(self) -> Iterator[Entry]:
        lost = ""  # Why lines are missing since the last Reading.
        end = "stopped" if self._old else None  # Version 1 does not say how it ended.
        with (
            self.path.open("rb") as file,
            tqdm(file, self.path.name, unit=" lines", delay=1, leave=False, disable=None) as lines,
        ):
            for line in lines:
                match _parsed(line):
                    case [int() | float() as t, *_] as values if (
                        len(values) == len(self.fields) and 0 <= t < 1e9
                    ):
                        if lost:
                            yield "gap", None
                            yield self._remark(_GAP.format(self.t, t, lost))
                        self.t, lost = t, ""
                        yield "reading", dict(zip(self.fields, values, strict=True))
                    case [str() as key, record]:
                        yield "record", (key, record)
                    case {"format": _, "after": journal.GAP}:
                        lost = "the card took nothing"
                    case {"format": _, "after": str(before)}:
                        yield self._remark(f"This run began in {before[:40]}.")
                    case {"format": _}:
                        pass
                    case {"end": str(end)}:
                        pass
                    case (
                        {"telemetry": dict()}
                        | {"status": dict()}
                        | {"events": list()}
                        | {"mind": _}
                        | {"decided": _}
                    ) as report if (len(report) == 1):
                        yield from report.items()
                    case _ if line.strip():
                        lost = lost or "the file is damaged there"
        if lost:
            yield self._remark(f"The log lacks all after {self.t:.1f} s: {lost}.")
        if end == "continued":
            yield self._remark("This run goes on in the next log.")
        elif end != "stopped":
            yield self._remark(f"The program failed here: {end[:200]}" if end else _CUT_SHORT)


def flat(reading: Json) -> Json:
    """A Reading for a table: lists are written as JSON, and an empty one is no value."""
    return {
        name: (
            (json.dumps(value, ensure_ascii=False) if value else None)
            if isinstance(value, (list, dict))
            else value
        )
        for name, value in reading.items()
    }


def _parsed(line: bytes) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def messages_of_log(path: Path) -> Iterator[tuple[str, bytes, int]]:
    """The topic, payload and time of each that a monitor would have heard.

    The file's name stands for the run's id.
    """
    log = RobotLog(path)
    topics = {kind: messages.topic(log.robot, kind) for kind in messages.FROM_ROBOT}
    for kind, message in _numbered(log):
        payload = messages.encode(message | {"boot": path.stem[: messages.MAX_NAME]})
        yield topics[kind], payload.encode(), round(log.t * 1e9)


def _numbered(log: RobotLog) -> Iterator[tuple[str, Json]]:
    seq = events = deltas = 0
    records: Json = {}
    reset = False
    last: Entry = "end", None  # It sends the records that are still held.
    for kind, value in chain(log.entries(), [last]):
        more = kind == "record"
        if (records or reset) and (not more or len(records) == _RECORDS_A_DELTA):
            deltas += 1
            part = {"reset": reset, "whole": not more, "records": records}
            yield DELTA, {"n": deltas, "t": log.t, **part}
            records, reset = {}, False
        if kind == "record":
            records[value[0]] = value[1]
        elif kind == "mind":
            reset = True
        elif kind == TELEMETRY:
            seq += 1
            yield TELEMETRY, value | {"seq": seq, "delta": deltas}
        elif kind == STATUS:
            yield STATUS, value | {"online": True}
        elif kind == "gap":
            seq += 1  # The page draws a gap where a number is skipped.
        elif kind == EVENTS:
            events += 1
            yield EVENTS, {"n": events, "events": value}
    yield STATUS, {"online": False}
