"""The JSON schema of each topic, from which Foxglove and PlotJuggler list the fields."""

from animat.messages import DELTA, EVENTS, STATUS, TELEMETRY, WORLD
from animat_desktop.monitor.mirror import Json


def _object(**fields: str | Json) -> Json:
    """Each keyword is a JSON type with the names of its fields, or a field with its schema."""
    properties: Json = {}
    for key, value in fields.items():
        if isinstance(value, str):
            properties |= {name: {"type": key} for name in value.split()}
        else:
            properties[key] = value
    return {"type": "object", "properties": properties}


_EVENT = _object(
    number="t cost vbp p p_after h1 h2",
    string="kind action sign reason period goal what cue outcome mode state task text why",
)

SCHEMAS = {
    TELEMETRY: _object(
        number="t seq cost vbp p_reward range_cm proximity battery_v row col heading sure "
        "step goals moves reached rewards trial trials tick_ms dropped delta",
        boolean="on_floor",
        string="task state mode light period goal place fault screen naming boot",
    ),
    STATUS: _object(boolean="online", string="boot version task", object="settings"),
    EVENTS: _object(number="n", string="boot", events={"type": "array", "items": _EVENT}),
    DELTA: _object(number="n t", string="boot", boolean="reset whole", object="records"),
    WORLD: _object(number="speed", string="boot caption", pose=_object(number="row col heading")),
}
