"""The topics and JSON messages between a robot and its monitors (docs/telemetry.md)."""

import json

from animat.errors import AnimatError
from animat.hints import Any, Callable, Iterable

STATUS, TELEMETRY, EVENTS, DELTA, WORLD = "status", "telemetry", "events", "delta", "world"
FROM_ROBOT = (STATUS, TELEMETRY, EVENTS, DELTA, WORLD)
COMMAND = "command"
KINDS = (*FROM_ROBOT, COMMAND)

#: The order that asks a robot to send its status and every record again.
SNAPSHOT = "snapshot"
START, STOP = "start", "stop"

#: A login that is good for one robot's topics only is this, and then its name.
ROBOT_USER = "robot/"

MAX_BYTES = 256 * 1024
MAX_NAME = 64
_MAX_DEPTH = 10
_MAX_NUMBER = 1e300


def encoder(sort_keys: bool) -> "Callable[[Any], str]":
    """As json.dumps, with no spaces. That sets up anew for each value, at 0.6 ms on the brick."""
    parts = json.encoder  # type: Any
    refuse, quote = json.JSONEncoder().default, parts.encode_basestring_ascii
    pieces = parts.c_make_encoder(None, refuse, quote, None, ":", ",", sort_keys, False, True)
    return lambda value: "".join(pieces(value, 0))


encode = encoder(sort_keys=False)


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


def robot_of(user: str) -> str:
    """The name of the robot that a login is for, or "" if it is not a robot's own."""
    return user[len(ROBOT_USER) :] if user.startswith(ROBOT_USER) else ""


def serial_of(boot: str) -> str:
    """The part of a run's id that says which robot it is. It is the same in all of its runs."""
    return boot.partition("-")[0]


def is_number(value: object) -> bool:
    return isinstance(value, (int, float)) and not isinstance(value, bool)


def is_count(value: object) -> bool:
    return type(value) is int and 0 <= value < 2**53


def is_word(value: object) -> bool:
    return isinstance(value, str) and len(value) <= MAX_NAME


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


def decode(kind: str, payload: bytes, limit: int = MAX_BYTES) -> "dict[str, Any]":
    """A message that any reader can take. A command also has the fields that a robot relies on."""
    if len(payload) > limit:
        raise AnimatError("A {} message may have at most {} bytes.".format(kind, limit))
    try:
        message = json.loads(payload.decode("utf-8"))  # type: dict[str, Any]
        fit = _is_plain(message.values(), 0 if kind == TELEMETRY else _MAX_DEPTH)
    except (AttributeError, ValueError, RecursionError):
        fit = False
    if fit and kind == COMMAND:
        fit = is_word(message.get("do")) and (
            is_word(message.get("id")) or is_count(message.get("id"))
        )
    if not (fit and is_word(message.setdefault("boot", ""))):
        raise AnimatError("This is not a well-formed {} message.".format(kind))
    return message
