"""A robot's log as the messages that a monitor would have heard."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from animat import messages
from animat.messages import DELTA, EVENTS, STATUS, TELEMETRY
from animat_desktop.monitor.mirror import Json
from animat_desktop.monitor.recording.robot_log import Entry, RobotLog

_RECORDS_A_DELTA = 100


def messages_of_log(path: Path) -> Iterator[tuple[str, bytes, int]]:
    """The topic, payload and time of each. The file's name stands for the run's id."""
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
