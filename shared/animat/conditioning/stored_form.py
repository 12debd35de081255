"""Reads what was saved: records, and the open traces of a `dump()`. Nonsense raises an error."""

from animat import checks
from animat.conditioning.store import blank, key_of, parts_of
from animat.conditioning.traces import NEVER, Trace, Traces
from animat.hints import Any, Mapping, Record

VERSION = 2


def _company(value: "Any") -> "list[Any]":
    trials, rates = value
    cues = checks.names(list(rates), "cue")
    return [checks.seconds(trials), {cue: checks.probability(rates[cue]) for cue in cues}]


_FIELDS = {
    "at": checks.seconds,
    "awaited": bool,
    "mean": lambda value: checks.number(value, "An error", -1, 1),
    "evokes": _company,
    "rivals": _company,
}  # type: dict[str, Any]
_CHANCES = ("h1", "h2", "attention", "saved", "hits", "seen")
_FIELDS.update(dict.fromkeys(_CHANCES, checks.probability))


def read_records(records: "Mapping[str, Any]") -> "dict[Any, Record | None]":
    """Each record by its kind and names. None stands for one that is gone."""
    found = {}  # type: dict[Any, Record | None]
    for key, given in records.items():
        kind, names = parts_of(key)
        found[kind, names] = record = blank(kind, names)
        if kind == "outcome":
            (outcome,) = names
            checks.name(outcome, "outcome")
        elif not record["cues"] or checks.names(record["cues"], "cue") != record["cues"]:
            raise ValueError("{!r:.60} does not name cues".format(key))
        if given is None:
            found[kind, names] = None
            continue
        for field in _FIELDS.keys() & {*record, *given}:
            record[field] = _FIELDS[field](given[field])
    return found


def dump_traces(traces: Traces) -> "dict[str, Any]":
    rows = [[t.cue, t.start, t.end, t.due if t.due < NEVER else None, t.met[:]] for t in traces.all]
    return {"open": rows, "end": traces.end}


def read_traces(dumped: "Mapping[str, Any]") -> Traces:
    traces = []
    for cue, start, end, due, met in dumped["open"]:
        start, end = sorted(map(checks.seconds, (start, end)))
        due = NEVER if due is None else max(end, checks.seconds(due))
        met = [checks.name(outcome, "outcome") for outcome in met]
        traces.append(Trace(checks.name(cue, "cue"), start, end, due, met))
    return Traces(sorted(traces, key=lambda trace: trace.start), checks.seconds(dumped["end"]))


def from_version_1(old: "Mapping[str, Any]") -> "dict[str, Any]":
    """Version 1 kept the errors of patterns outside the records, and knew no contingency."""

    def errors(means: "list[Any]") -> "dict[str, Any]":
        return {key_of("error", names): {"at": old["now"], "mean": mean} for names, mean in means}

    new = dict(old, traces={"open": old["traces"], "end": old["now"]})
    new["parameters"] = dict(old["parameters"], contingency=False)
    new["records"] = dict(old["records"], **errors(old["errors"]))
    if old["checkpoint"]:
        traces, means, links = old["checkpoint"]
        records = {**dict.fromkeys(errors(old["errors"])), **errors(means), **links}
        new["checkpoint"] = {"traces": {"open": traces, "end": old["now"]}, "records": records}
    return new
