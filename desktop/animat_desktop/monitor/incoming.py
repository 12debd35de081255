"""Reads what robots send, and refuses whatever lacks a field that the monitor relies on."""

from urllib.parse import unquote

from animat import messages
from animat.errors import AnimatError
from animat.messages import DELTA, EVENTS, STATUS, TELEMETRY, WORLD, is_count, is_number, is_word
from animat_desktop.monitor.mirror import Json

MAX_FIELDS = 100
_MAX_BYTES = {TELEMETRY: 16 * 1024, STATUS: 32 * 1024, EVENTS: 64 * 1024}


def split_topic(text: str) -> tuple[str, str]:
    """The robot's name and the kind of message."""
    match text.split("/"):
        case ["animat", name, kind] if 0 < len(unquote(name)) <= messages.MAX_NAME:
            return unquote(name), kind
    raise AnimatError(f"{text[:80]!r} is not a robot's topic.")


def decode(kind: str, payload: bytes) -> Json:
    message = messages.decode(kind, payload, _MAX_BYTES.get(kind, messages.MAX_BYTES))
    if not _has_its_fields(kind, message):
        raise AnimatError(f"This is not a well-formed {kind} message.")
    return message


def _has_its_fields(kind: str, message: Json) -> bool:
    get = message.get
    if kind == TELEMETRY:
        numbered = is_count(get("seq")) and is_count(get("delta", 0))
        return numbered and is_number(get("t")) and len(message) <= MAX_FIELDS
    if kind == EVENTS:
        events = get("events")
        return is_count(get("n")) and isinstance(events, list) and all(map(_is_event, events))
    if kind == DELTA:
        return is_count(get("n")) and is_number(get("t")) and isinstance(get("records"), dict)
    return kind in (STATUS, WORLD)


def _is_event(event: object) -> bool:
    return isinstance(event, dict) and is_number(event.get("t")) and is_word(event.get("kind"))
