"""What is under way in a model, as JSON: the attributes of its parts, with a checksum.

Only this release can go on from all of that. From an earlier dump it takes what is in `_KEPT`.
"""

import json
from binascii import crc32

from animat.expectancy.default.chart import Chart
from animat.expectancy.default.explorer import Errand
from animat.expectancy.default.features import Moment, Recall
from animat.expectancy.default.planner import Expected
from animat.expectancy.default.rules import Rules
from animat.expectancy.goals import Goal
from animat.expectancy.hypotheses import INFINITY, Link, Option, Sign
from animat.expectancy.paper.differentiation import Step
from animat.hints import Any
from animat.memory.migration import state_from_version_1

VERSION = 3
_PARTS = ["network", "costs", "goals", "situations", "counts", "priors", "restocking", "learner"]
_PARTS += ["planner", "explorer", "persistence"]
_NOT_STATE = {*_PARTS, "settings", "random", "chores", "actions", "action_keys", "of_actions"}
_NOT_STATE |= {"signs", "containing", "prized", "facts", "link_count", "changed", "copied", "maps"}
_KEPT = {
    "network": "now barred",
    "costs": "fatigue avoided risks allowed",
    "": "present contexts taken trace predictions following",
}
_CLASSES = {c.__name__: c for c in (Chart, Errand, Expected, Goal, Moment, Recall, Rules, Step)}
_BUILT_IN = {"list": list, "tuple": tuple, "set": set}


def _plain(value: "Any") -> "Any":
    """Anything but a number or text becomes a list that begins with its kind."""
    kind = type(value)
    if (kind is int and abs(value) > 2**53) or (kind is float and abs(value) == INFINITY):
        return [kind.__name__, str(value)]  # More than other readers of JSON keep.
    if value is None or kind in (str, int, float, bool):
        return value
    if kind is Sign:
        return ["Sign", value.key]
    if kind is Option:
        return ["Option", value.context.key, value.action]
    if kind is Link:
        links = value.option.links
        return ["Link", _plain(value.option), links.index(value)] if value in links else None
    if kind in (list, tuple, set):
        items = list(map(_plain, value))
        return [kind.__name__, *(sorted(items, key=repr) if kind is set else items)]
    if kind is not dict:
        value = {
            name: getattr(value, name) for name in getattr(kind, "__slots__", ()) or vars(value)
        }
    pairs = [[_plain(key), _plain(item)] for key, item in value.items()]
    return [kind.__name__, *sorted(pairs, key=lambda pair: repr(pair[0]))]


def _real(value: "Any", signs: "dict[str, Sign]") -> "Any":
    if not isinstance(value, list):
        return value
    kind, *items = value
    if kind == "dict" or kind in _CLASSES:
        fields = {_real(key, signs): _real(item, signs) for key, item in items}
        thing = fields if kind == "dict" else object.__new__(_CLASSES[kind])
        for name in () if kind == "dict" else fields:
            setattr(thing, name, fields[name])
        return thing
    items = [_real(item, signs) for item in items]
    if kind in ("Sign", "Option"):
        return signs[items[0]] if kind == "Sign" else signs[items[0]].options[items[1]]
    if kind == "Link":
        return items[0].links[items[1]]
    return (
        _BUILT_IN[kind](items) if kind in _BUILT_IN else {"int": int, "float": float}[kind](*items)
    )


def _checksum(state: "Any") -> int:
    text = json.dumps(state, separators=(",", ":"))  # Other programs may write 1.0 as 1.
    return crc32(text.replace(".0,", ",").replace(".0]", "]").encode())


def state_of(model: "Any") -> "dict[str, Any]":
    state = {}
    for name in ["", *[name for name in _PARTS if hasattr(model, name)]]:
        fields = vars(getattr(model, name, model))
        state[name] = {field: fields[field] for field in fields if field not in _NOT_STATE}
    plain = _plain(state)
    return {"state": plain, "crc32": _checksum(plain)}


def restore_state(model: "Any", data: "Any") -> None:
    signs, version = model.network.signs, data["version"]
    if version > 1 and _checksum(data["state"]) != data["crc32"]:
        raise ValueError("its checksum is wrong")
    if version == VERSION:
        state = _real(data["state"], signs)
    else:
        old = dict(data["state"][1:]) if version == 2 else state_from_version_1(data)
        kept = dict(_KEPT) if data["preset"] == "paper" else dict(_KEPT, **{"": "present"})
        state = {
            part: {n: _real(old[n], signs) for n in kept[part].split() if n in old} for part in kept
        }
        state["goals"] = {"queue": _real(old["goals"], signs)}
    for name, fields in state.items():
        vars(getattr(model, name, model)).update(fields)
    model.costs.refresh(())
    if (
        version < VERSION and data["preset"] != "paper"
    ):  # It finds its sign again, by today's rules.
        for elements in [goal.elements for goal in model.goals.queue] + sorted(model.costs.avoided):
            model.seek(elements)
        model.sense(model.present, 0.0)
