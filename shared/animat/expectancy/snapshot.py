"""A whole agent as JSON: its records, and the state of what is under way.

That state is the model's other attributes, with a checksum, as nobody can check them one by one.
"""

import json
from binascii import crc32

from animat import checks
from animat.expectancy.extensions.advice import Advice
from animat.expectancy.extensions.curiosity import Errand
from animat.expectancy.extensions.expected_cost import Values
from animat.expectancy.extensions.experience import Step
from animat.expectancy.paper.goals import Goal
from animat.expectancy.paper.hypotheses import Link, Option, Sign
from animat.hints import Any

VERSION = 2
_NOT_STATE = {
    *("settings", "actions", "action_keys", "costs", "signs", "containing", "link_count", "heeded"),
    *("changed", "copied", "maps", "random", "planning", "chores"),
}
_CLASSES = {each.__name__: each for each in (Errand, Goal, Step, Values)}  # type: dict[str, Any]


def _plain(value: "Any") -> "Any":
    """Anything but a number or text becomes a list that begins with its kind."""
    kind = type(value)
    if kind is int and abs(value) > 2**53:  # More digits than other readers of JSON keep.
        return ["int", str(value)]
    if value is None or kind in (str, int, float, bool):
        return value
    if kind is Sign:
        return ["Sign", value.key]
    if kind is Option:
        return ["Option", value.context.key, value.action]
    if kind is Link:
        links = value.option.links
        return ["Link", _plain(value.option), links.index(value)] if value in links else None
    if kind in (list, tuple):
        return [kind.__name__] + [_plain(item) for item in value]
    if kind is set:
        return ["set", *sorted(map(_plain, value), key=repr)]
    pairs = [[_plain(k), _plain(v)] for k, v in (value if kind is dict else vars(value)).items()]
    return [kind.__name__, *sorted(pairs, key=lambda pair: repr(pair[0]))]


def _real(value: "Any", model: "Advice") -> "Any":
    if not isinstance(value, list):
        return value
    kind, *items = value
    if kind == "dict" or kind in _CLASSES:
        fields = {_real(key, model): _real(item, model) for key, item in items}
        if kind == "dict":
            return fields
        thing = object.__new__(_CLASSES[kind])
        vars(thing).update(fields)
        return thing
    items = [_real(item, model) for item in items]
    if kind in ("Sign", "Option"):
        return model.signs[items[0]] if kind == "Sign" else model.signs[items[0]].options[items[1]]
    if kind == "Link":
        return items[0].links[items[1]]
    return (
        int(items[0]) if kind == "int" else {"list": list, "tuple": tuple, "set": set}[kind](items)
    )


def _checksum(state: "Any") -> int:
    text = json.dumps(state, separators=(",", ":"))  # Other programs may write 1.0 as 1.
    return crc32(text.replace(".0,", ",").replace(".0]", "]").encode())


def state_of(model: "Advice") -> "dict[str, Any]":
    state = {name: value for name, value in vars(model).items() if name not in _NOT_STATE}
    state["predictions"] = [each for each in model.predictions if each[0] in each[0].option.links]
    plain = _plain(state)
    return {"state": plain, "crc32": _checksum(plain)}


def restore_state(model: "Advice", data: "Any") -> None:
    if data["version"] == 1:
        _restore_version_1(model, data)
    elif _checksum(data["state"]) != data["crc32"] or len(data["actions"]) != len(model.actions):
        raise ValueError("its checksum is wrong")
    else:
        state = _real(data["state"], model)
        vars(model).update({name: state[name] for name in vars(model) if name in state})
    model.wake(bool(model.awake or data["version"] == 1))
    model.update_costs()


def _restore_version_1(model: "Advice", data: "Any") -> None:
    """The paper's part of the state. The extensions work theirs out from the records."""

    def option(key: str) -> Option:
        context, _, action = key.partition("|")
        return model.signs[context].options[model.action_keys.index(action)]

    def link(name: "Any") -> Link:
        return option(name[0]).links[int(name[1])]

    model.now = int(data["store"]["now"])
    model.set_fatigue(
        dict(enumerate([checks.number(f, "Fatigue", 1, 1e15) for f in data["fatigue"]]))
    )
    for key, risk in data["risks"].items():
        model.risks[option(key).context.elements, option(key).action] = checks.probability(risk)
    model.present = tuple(checks.names(data["present"], "sign", 0))
    model.contexts = [model.signs[key] for key in data["contexts"]]
    model.taken = None if data["taken"] is None else list(map(option, data["taken"]))
    model.trace = [list(map(option, keys)) for keys in data["trace"]]
    model.predictions = [(link(name), int(wait)) for name, wait in data["predictions"]]
    model.following = data["following"] and link(data["following"])
    for fields in data["goals"]:
        goal = Goal(tuple(checks.names(fields["elements"], "sign", 0)), float(fields["priority"]))
        kept = ("resting", "rests", "rest_steps", "rest_began", "cost_at_break")
        numbers = {name: type(getattr(goal, name))(fields[name]) for name in kept}
        model.goals.append(goal.but(vbp=fields["vbp"] and float(fields["vbp"]), **numbers))
