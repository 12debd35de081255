"""A whole agent as JSON: its records, and the live state that they leave out."""

from animat.errors import AnimatError
from animat.expectancy.goals import Goal
from animat.expectancy.memory import MALFORMED, number, texts
from animat.expectancy.probing import Gap, Survey

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any

    from animat.expectancy.agent import ExpectancyAgent
    from animat.expectancy.network import Link, Option

VERSION = 1
_INTENT = ("repeats", "reason", "patrols", "patrol_began", "version", "alert", "setting_out")


def _plain_state(agent: "ExpectancyAgent") -> "list[tuple[str, object, tuple[str, ...]]]":
    """The parts' attributes that are numbers, text or lists of them, and are stored as they are."""
    return [
        ("store", agent.store, ("now", "version", "full", "slip_rate", "order")),
        ("corroboration", agent.learning.corroboration, ("slips", "moves")),
        ("aliasing", agent.differentiation.aliasing, ("splits", "agreements", "disagreements")),
        ("chart", agent.chart, ("undoing", "trust", "frames", "fits", "misfits")),
        ("selection", agent.selection, ("failed",)),
        ("intent", agent.selection.intent, _INTENT),
    ]


def _lists(value: "Any") -> "Any":
    return [_lists(item) for item in value] if isinstance(value, (list, tuple)) else value


def _tuples(value: "Any") -> "Any":
    return tuple([_tuples(item) for item in value]) if isinstance(value, list) else value


def dump(agent: "ExpectancyAgent") -> "dict[str, Any]":
    store, perception, selection = agent.store, agent.perception, agent.selection
    key, alternatives = agent.memory.key, agent.differentiation.alternatives
    copied, records = store.copied, agent.records()
    store.copied = copied  # Nobody keeps a dump up to date.

    def keys(options: "Iterable[Option]") -> "list[str]":
        return [key(option) for option in options]

    def name(link: "Link | None") -> "list[Any] | None":
        if link is None or link not in link.option.links:
            return None
        return [key(link.option), link.option.links.index(link)]

    data = {
        "version": VERSION,
        "actions": _lists(list(zip(store.actions, store.costs))),
        "preset": agent.preset,
        "parameters": agent.parameters,
        "records": records,
        "random": list(agent.random.getstate()[1]),
        "fatigue": list(store.fatigue),
        "risks": {key(option): risk for option, risk in store.risks.items()},
        "present": list(perception.present),
        "history": list(perception.history),
        "bases": [sign.key for sign in perception.bases],
        "contexts": [sign.key for sign in perception.contexts],
        "taken": None if agent.taken is None else keys(agent.taken),
        "trace": [keys(options) for options in agent.learning.trace],
        "predictions": [[name(k), wait] for k, wait in agent.learning.predictions if name(k)],
        "cases": {key(o): _lists(cases) for o, cases in agent.differentiation.cases.items()},
        "alternatives": [_lists(alternatives.steps), alternatives.wait],
        # As text, because a point has more digits than other readers of JSON keep.
        "points": {sign.key: str(point) for point, sign in agent.chart.at.items()},
        "goals": [{k: _lists(v) for k, v in vars(goal).items()} for goal in selection.goals],
        "following": name(selection.following),
        "route": keys(selection.intent.route),
        "barren": sorted(selection.intent.barren),
        "surveys": {
            goal: [
                [[keys(g.options), g.gain, g.detour] for g in s.gaps],
                s.charted,
                s.origin,
                s.version,
                s.made,
                due,
            ]
            for goal, (s, due) in selection.intent.surveys.items()
        },
    }  # type: dict[str, Any]
    for title, part, names in _plain_state(agent):
        data[title] = {name: _lists(getattr(part, name)) for name in names}
    return data


def load(cls: "type[ExpectancyAgent]", data: "Mapping[str, Any]") -> "ExpectancyAgent":
    if isinstance(data, (str, bytes)):
        raise AnimatError("Give load() the data, not its text: use json.loads first.")
    try:
        if data["version"] != VERSION:
            message = "This agent was dumped in format {!r:.20}, and this animat reads format {}."
            raise AnimatError(message.format(data["version"], VERSION))
        agent = cls([name for name, _ in data["actions"]], data["preset"], 0, **data["parameters"])
        agent.store.costs = [number(cost, 0.001) for _, cost in data["actions"]]
        agent.store.step_cost = min(agent.store.costs)
        agent.memory.restore(data["records"])
        agent.store.copied = False
        _restore(agent, data)
    except AnimatError:
        raise
    except MALFORMED:
        raise AnimatError("This is not a dumped ExpectancyAgent, or it is damaged.") from None
    return agent


def _assign(part: object, name: str, value: "Any") -> None:
    """Set an attribute to a stored value of the same kind."""
    old = getattr(part, name)
    if isinstance(old, list):
        if len(value) != len(old) or not all(v is None or isinstance(v, int) for v in value):
            raise ValueError(name)
        value = list(value)
    elif not (
        old is value is None or isinstance(value, str if isinstance(old, str) else (int, float))
    ):
        raise ValueError(name)
    setattr(part, name, value)


def _restore(agent: "ExpectancyAgent", data: "Mapping[str, Any]") -> None:
    store, perception, selection = agent.store, agent.perception, agent.selection
    option = agent.memory.option

    def options(keys: "Iterable[str]") -> "list[Option]":
        return [option(key) for key in keys]

    def link(name: "Any") -> "Link":
        return option(name[0]).links[int(name[1])]

    agent.random.setstate((3, tuple(data["random"]), None))
    store.set_fatigue([number(data["fatigue"][i], 1) for i in range(len(store.actions))])
    store.set_risks({option(key): number(risk, 0, 1) for key, risk in data["risks"].items()})
    perception.present, perception.history = texts(data["present"]), texts(data["history"])
    perception.bases = [store.signs[key] for key in data["bases"]]
    perception.contexts = [store.signs[key] for key in data["contexts"]]
    agent.taken = None if data["taken"] is None else options(data["taken"])
    agent.learning.trace = [options(keys) for keys in data["trace"]]
    agent.learning.predictions = [(link(name), int(wait)) for name, wait in data["predictions"]]
    agent.differentiation.cases = {option(k): list(_tuples(v)) for k, v in data["cases"].items()}
    alternatives = agent.differentiation.alternatives
    steps, wait = data["alternatives"]
    alternatives.steps = [(texts(one), int(action), texts(other)) for one, action, other in steps]
    alternatives.wait = int(wait)
    for key, point in data["points"].items():
        store.signs[key].point = int(point)
        agent.chart.at[int(point)] = store.signs[key]
    for fields in data["goals"]:
        goal = Goal(texts(fields["elements"]), 1.0)
        for name in set(vars(goal)) - {"elements"}:
            _assign(goal, name, fields[name])
        selection.goals.append(goal)
    selection.following = link(data["following"]) if data["following"] else None
    selection.intent.route = options(data["route"])
    selection.intent.barren = frozenset(texts(data["barren"]))
    for name, (rows, charted, origin, version, made, due) in data["surveys"].items():
        gaps = [Gap(options(keys), number(gain), number(detour)) for keys, gain, detour in rows]
        survey = Survey(gaps, charted, origin, version, int(made))
        selection.intent.surveys[name] = survey, number(due)
    for title, part, names in _plain_state(agent):
        for name in names:
            _assign(part, name, data[title][name])
    agent.chart.lay_axes()
