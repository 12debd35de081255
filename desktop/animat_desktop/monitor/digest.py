"""A mirror's records in the page's terms, worked out by the same code that the robot runs."""

from collections import defaultdict, deque
from collections.abc import Container, Sequence
from typing import Any

from animat import checks, conditioning, expectancy
from animat.learners import COMPASS
from animat.mind import Mind
from animat.reporting import AVOIDED, FATIGUE, RISKS
from animat_desktop.monitor.mirror import Json, Mirror

# What comes of using data from the network or a file, where anything may stand in for anything.
NONSENSE = (*checks.NONSENSE, RecursionError)
_OF_TRIALS, _MOST_OF_TRIALS = ("prompt", "trial", "undone"), 1000


def rebuild(mirror: Mirror, prefixes: tuple[str, ...]) -> Mind:
    settings = (mirror.status or {}).get("settings", {})
    return Mind(
        settings.get("preset", "default"),
        records={key: value for key, value in mirror.records.items() if key.startswith(prefixes)},
        expectancy=_known(settings.get("expectancy", {}), expectancy.PARAMETERS),
        conditioning=_known(settings.get("conditioning", {}), conditioning.PARAMETERS),
    )


def _known(keywords: Json, names: Container[str]) -> Json:
    """A robot or a recording of another release may have parameters that this one has not."""
    return {name: value for name, value in keywords.items() if name in names}


def _part(mirror: Mirror, prefix: str) -> Json:
    return {key[2:]: value for key, value in mirror.records.items() if key.startswith(prefix)}


def predictions(mind: Mind) -> list[Json]:
    """P, P(H1) and P(H2) of each outcome, after each cue or pattern of cues."""
    rows, single = [], set(mind.conditioner.cues)
    for cue, outcome, _, _ in mind.conditioner.weights():
        cues = [cue] if cue in single else cue.split(" & ")
        p, h1, h2 = mind.conditioner.explain(cues, outcome)
        rows.append({"cue": cue, "outcome": outcome, "p": p, "h1": h1, "h2": h2})
    return rows


def _weights(mind: Mind) -> list[Json]:
    """Leaves out an outcome that nothing announces, such as a stray reward, if another is."""
    rows = [
        row | {name: round(row[name], 4) for name in ("p", "h1", "h2")} for row in predictions(mind)
    ]
    announced = {row["outcome"] for row in rows if row["h1"] or row["h2"]}
    return [row for row in rows if row["outcome"] in announced or not announced]


_lately: deque[tuple[tuple[Any, ...], Json]] = deque(maxlen=16)


def mind_of(mirror: Mirror) -> Json:
    """Worked out once, however many pages show it."""
    version = mirror.whole, mirror.goal, mirror.status, mirror.records.copy()
    mind = next((mind for known, mind in list(_lately) if known == version), None)
    if mind is None:
        mind = _work_out(mirror)
        _lately.append((version, mind))
    return mind


def _take_up_costs(mind: Mind) -> None:
    """Give it what weighs on the robot's costs just now, and so the robot's policy map."""
    agent, note = mind.agent, mind.store.notes.record
    risks, avoided, fatigue = note(RISKS) or [], note(AVOIDED) or {}, note(FATIGUE) or {}
    agent.set_risks({(sign, action): risk for sign, action, risk in risks})
    for sign, cost in avoided.items():
        agent.avoid(sign, cost)
    if isinstance(fatigue, list):  # As version 0.2.0 recorded it.
        fatigue = dict(zip(COMPASS, fatigue, strict=False))
    agent.set_fatigue(fatigue)


def _work_out(mirror: Mirror) -> Json:
    view: Json = {
        "whole": mirror.whole,
        "goal": mirror.goal,
        "tags": _part(mirror, "t:"),
        "notes": _part(mirror, "n:"),
    }
    try:
        mind = rebuild(mirror, ("e", "c:", "n:"))
        _take_up_costs(mind)
        return view | {
            "links": mind.agent.links(),
            "policy": mind.agent.policy(mirror.goal) if mirror.goal else {},
            "warned": list(mind.agent.risks),
            "cues": mind.conditioner.cues,
            "weights": _weights(mind),
        }
    except NONSENSE:
        return view | {"whole": False, "links": [], "policy": {}, "weights": []}


def state_of(mirror: Mirror) -> Json:
    """What every panel shows."""
    shown = ("t", "status", "telemetry", "world", "last", "lost")
    return {key: getattr(mirror, key) for key in shown} | {"mind": mind_of(mirror)}


def weights_of(mirror: Mirror) -> list[Json]:
    try:
        return _weights(rebuild(mirror, ("c:",))) if _part(mirror, "c:") else []
    except NONSENSE:
        return []


class Beliefs:
    """Turns the weights, seen again and again, into an event for each change."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, str], Json] = {}

    def changes(self, weights: list[Json], t: float) -> list[Json]:
        before, self._known = self._known, {(row["cue"], row["outcome"]): row for row in weights}
        changed = [row for pair, row in self._known.items() if before.get(pair) != row]
        forgotten = [
            row | {"p": None, "h1": None, "h2": None}
            for pair, row in before.items()
            if pair not in self._known
        ]
        return [row | {"t": t, "kind": "belief"} for row in changed + forgotten]


def thinned(rows: Sequence[Json], most: int) -> list[Json]:
    """At most `most` rows, evenly picked, and always the first and the last."""
    most = max(most, 2)
    if len(rows) <= most:
        return list(rows)
    return [rows[i * (len(rows) - 1) // (most - 1)] for i in range(most)]


def thinned_events(events: Sequence[Json], most: int) -> list[Json]:
    """Rare kinds of event are kept whole, and the common ones share what room is left.

    A protocol's latest trials are kept besides, as a table of them must have no holes.
    """
    trials = [event for event in events if event["kind"] in _OF_TRIALS][-_MOST_OF_TRIALS:]
    groups = defaultdict(list)
    for event in (event for event in events if event["kind"] not in _OF_TRIALS):
        groups[event["kind"], str(event.get("cue")), str(event.get("outcome"))].append(event)
    kept: list[Json] = []
    for done, group in enumerate(sorted(groups.values(), key=len)):
        kept += thinned(group, (most - len(kept)) // (len(groups) - done))
    chosen = set(map(id, kept + trials))
    return sorted((event for event in events if id(event) in chosen), key=lambda event: event["t"])
