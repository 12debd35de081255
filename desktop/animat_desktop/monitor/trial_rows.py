"""A run's events as one plain row a trial."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from animat.mind import OBSTACLE
from animat_desktop.monitor.digest import NONSENSE
from animat_desktop.monitor.mirror import Json


def trial_rows(events: Iterable[Json]) -> Iterator[Json]:
    """A protocol's trials, less those taken back; otherwise, each that the learner judged.

    `p` is always the chance before the trial, and `p_after` the chance after it.
    """
    trials: list[Json] = []
    protocol: dict[tuple[str, str], list[Json]] = {}  # What is done of each run's present one.
    prompted: dict[tuple[str, str], bool] = {}  # Unknown, if the recording began in mid-task.
    undone: set[int] = set()
    for event in events:
        run, kind = (event["robot"], event["boot"]), event.pop("kind")
        if kind == "task":
            protocol.pop(run, None)
            prompted[run] = False
        elif kind == "prompt":
            prompted[run] = event.get("number") is not None
        elif kind == "trial":
            if run not in prompted:  # What was judged so far was this same trial.
                undone.update(id(row) for row in trials if (row["robot"], row["boot"]) == run)
                prompted[run] = True
            if event.get("number") == 1:
                protocol[run] = []
            protocol.setdefault(run, []).append(event)
            trials.append(event)
        elif kind == "settled" and not prompted.get(run):
            if "p_after" not in event:  # Version 0.2.0 gave only the chance after the trial, as p.
                event["p_after"] = event.pop("p", None)
            trials.append(event)
        elif kind == "undone":
            done = protocol.get(run, [])
            numbers = [trial.get("number") for trial in done]
            if event.get("number") in numbers:
                first = numbers.index(event.get("number"))
                undone.update(map(id, done[first:]))
                del done[first:]
    return (_plain(trial) for trial in trials if id(trial) not in undone)


def _plain(event: Json) -> Json:
    """Several cues are written A+B. A row that makes no sense is left as it came."""
    with suppress(*NONSENSE):
        row = _prompted(event) if "planned" in event else event | {"type": "trial"}
        return row | {"cues": "+".join(row["cues"])}
    return event


def _prompted(event: Json) -> Json:
    """A protocol's trial: what came, beside what was asked for."""
    row = dict(event)
    planned = row.pop("planned")
    kind = "probe" if planned["probe"] else "rest" if planned["rest"] else "trial"
    asked, seen = ([cue for cue, _ in each["cues"]] for each in (planned, event))
    came = event["outcome_at"] is not None or any(at >= 0 for at in event["accidental"])
    return row | {
        "type": kind,
        "cues": asked if kind == "probe" else dict.fromkeys(seen),
        "outcome": OBSTACLE,
        "came": None if kind == "probe" else came,
        "planned_cues": "+".join(asked),
        "planned_outcome_at": planned["outcome_at"],
        "missed": "+".join(event["missed"]),
        "accidental": len(event["accidental"]),
    }
