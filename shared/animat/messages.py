"""The topics and JSON messages between a robot and its monitors (docs/telemetry.md)."""

import json

from animat.errors import AnimatError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

STATUS, TELEMETRY, EVENTS, DELTA, WORLD = "status", "telemetry", "events", "delta", "world"
FROM_ROBOT = (STATUS, TELEMETRY, EVENTS, DELTA, WORLD)
COMMAND = "command"
KINDS = (*FROM_ROBOT, COMMAND)

#: The order that asks a robot to send its status and every record again.
SNAPSHOT = "snapshot"
STOP = "stop"

#: A login that is good for one robot's topics only is this, and then its name.
ROBOT_USER = "robot/"

MAX_BYTES = 256 * 1024
_MAX_BYTES_OF = {TELEMETRY: 16 * 1024, STATUS: 32 * 1024, EVENTS: 64 * 1024}
MAX_NAME = 64
MAX_FIELDS = 100
_MAX_DEPTH = 10
_MAX_NUMBER = 1e300

encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def topic(robot: str, kind: str) -> str:
    """What MQTT would read as a level or a wildcard is escaped as in a URL."""
    level = "".join(
        (
            letter
            if letter.isprintable() and letter not in "/+#%"
            else "".join("%{:02X}".format(byte) for byte in letter.encode("utf-8", "replace"))
        )
        for letter in robot[:MAX_NAME] or "_"
    )
    return "animat/{}/{}".format(level, kind)


def split_topic(text: str) -> "tuple[str, str]":
    """The robot's name and the kind of message."""
    from urllib.parse import unquote  # Only monitors read topics.

    levels = text.split("/")
    if len(levels) != 3 or levels[0] != "animat" or not 0 < len(unquote(levels[1])) <= MAX_NAME:
        raise AnimatError("{!r} is not a robot's topic.".format(text[:80]))
    return unquote(levels[1]), levels[2]


def robot_of(user: str) -> str:
    """The name of the robot that a login is for, or "" if it is not a robot's own."""
    return user[len(ROBOT_USER) :] if user.startswith(ROBOT_USER) else ""


def serial_of(boot: str) -> str:
    """The part of a run's id that says which robot it is. It is the same in all of its runs."""
    return boot.partition("-")[0]


def is_number(value: object) -> bool:
    return isinstance(value, (int, float)) and not isinstance(value, bool)


def _is_count(value: object) -> bool:
    return type(value) is int and 0 <= value < 2**53


def _is_word(value: object) -> bool:
    return isinstance(value, str) and len(value) <= MAX_NAME


def _is_event(event: object) -> bool:
    return isinstance(event, dict) and is_number(event.get("t")) and _is_word(event.get("kind"))


def _is_plain(items: "Iterable[Any]", depth: int) -> bool:
    """Whether every reader can take them: nested at most `depth` deep, with no NaN or infinity."""
    for item in items:
        kind = type(item)
        if kind is float or kind is int:
            if not -_MAX_NUMBER < item < _MAX_NUMBER:
                return False
        elif (kind is dict or kind is list) and not (
            depth and _is_plain(item.values() if kind is dict else item, depth - 1)
        ):
            return False
    return True


def _is_well_formed(kind: str, message: "dict[str, Any]") -> bool:
    get = message.get
    if not _is_word(message.setdefault("boot", "")):
        return False
    if kind == TELEMETRY:
        return (
            is_number(get("t"))
            and _is_count(get("seq"))
            and _is_count(get("delta", 0))
            and len(message) <= MAX_FIELDS
        )
    if kind == EVENTS:
        events = get("events")
        return _is_count(get("n")) and isinstance(events, list) and all(map(_is_event, events))
    if kind == DELTA:
        return _is_count(get("n")) and is_number(get("t")) and isinstance(get("records"), dict)
    if kind == COMMAND:
        return _is_word(get("do")) and (_is_word(get("id")) or _is_count(get("id")))
    return kind in (STATUS, WORLD)


def decode(kind: str, payload: bytes) -> "dict[str, Any]":
    """A message of this kind, with the fields that its readers rely on."""
    limit = _MAX_BYTES_OF.get(kind, MAX_BYTES)
    if len(payload) > limit:
        raise AnimatError("A {} message may have at most {} bytes.".format(kind, limit))
    try:
        message = json.loads(payload.decode("utf-8"))
    except (ValueError, RecursionError):
        message = None
    if not (
        isinstance(message, dict)
        and _is_plain(message.values(), 0 if kind == TELEMETRY else _MAX_DEPTH)
        and _is_well_formed(kind, message)
    ):
        raise AnimatError("This is not a well-formed {} message.".format(kind))
    return message
