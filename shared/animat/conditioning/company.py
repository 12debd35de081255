"""What a cue learns from the company that it keeps: [trials, {cue: how often that came too}].

`chaining`: a cue brings to mind those that usually follow it or come with it (after Wagner's SOP,
1981). This gives second-order conditioning and sensory preconditioning.

`rivalry`: cues that earn an outcome together are rivals for it (after Dickinson and Burke, 1996).
This gives overexpectation, backward blocking, and recovery from overshadowing.
"""

from animat.conditioning.model import Trial
from animat.conditioning.store import Store
from animat.conditioning.traces import Trace
from animat.hints import Any, Record

MAX_COMPANIONS = 8
MEMORY_TRIALS = 10.0
FAINT = 0.05
NOBODY = [0.0, {}]  # type: list[Any]

TOGETHER = 0.5  # A cue that comes with another counts for less than one that follows it.
COINCIDENCE = 0.25
# A cue is recalled mostly as it was at its best, because the very trials that chain another cue to
# it are, for itself, trials of extinction.
AS_IT_WAS = 0.75

SHEDDING = 0.1
RIVAL_LOSES, RIVAL_GAINS = 0.5, 0.12
NO_NEWS = 0.01


def counted(company: "list[Any]", seen: "dict[str, float]") -> "list[Any]":
    """After one more trial, on which these cues came, each to a degree from 0 to 1."""
    trials = min(company[0] + 1, MEMORY_TRIALS)
    if not (seen or company[1]):
        return [trials, {}]
    step = 1 / (trials + 1)
    rates = {cue: rate * (1 - step) for cue, rate in company[1].items()}
    for cue, degree in seen.items():
        rates[cue] = min(1.0, rates.get(cue, 0.0) + step * degree)
    kept = [cue for cue in rates if rates[cue] > FAINT]
    if len(kept) > MAX_COMPANIONS:
        kept.sort(key=lambda cue: (cue not in seen, -rates[cue], cue))
    return [trials, {cue: rates[cue] for cue in kept[:MAX_COMPANIONS]}]


def chain(unit: "Record", trace: Trace, present: "list[Trace]") -> None:
    """Count the cues that followed this one, or came with it when no outcome distracted."""
    seen = {}
    for other in present:
        if other.cue != trace.cue and trace.start < other.start <= trace.end:
            seen[other.cue] = 1.0
        elif other.cue != trace.cue and other.start == trace.start and not trace.met:
            seen[other.cue] = TOGETHER
    unit["evokes"] = counted(unit.get("evokes", NOBODY), seen)


def recalled(store: Store, cues: "list[str]", outcome: str) -> "list[float]":
    """The causes that these cues bring to mind. They enter eqn 2 with P(X) below 1."""
    causes, units = [], store.tables["cue"]
    for cue in cues:
        rates = units[cue,].get("evokes", NOBODY)[1] if (cue,) in units else {}
        for other in sorted([c for c in rates if rates[c] > COINCIDENCE and c not in cues]):
            link = store.find_link((other,), outcome)
            if link:
                in_mind = (rates[other] - COINCIDENCE) / (1 - COINCIDENCE)
                h1 = link["h1"] + AS_IT_WAS * max(0.0, link.get("saved", 0) - link["h1"])
                causes.append(in_mind * h1 * (1 - link["h2"]))
    return causes


def compete(store: Store, trial: Trial, k: int) -> float:
    """Gives what the k-th cue sheds: a share of what it and its rivals claim beyond one."""
    link, claimed = trial.links[k], trial.causes[k]
    company = link.get("rivals", NOBODY)
    for cue, rate in sorted(company[1].items()):
        if cue in trial.cues:
            claimed += rate * trial.causes[trial.cues.index(cue)]
        elif abs(trial.error) > NO_NEWS and (trial.outcome, cue) in store.links:
            # What a cue proves by itself counts the other way for its absent rivals.
            rival = store.write("link", (trial.outcome, cue))
            room = RIVAL_LOSES * rival["h1"] if trial.came else RIVAL_GAINS * (1 - rival["h1"])
            rival["h1"] -= rate * trial.error * room
    others = dict.fromkeys(trial.cues[:k] + trial.cues[k + 1 :], 1.0) if trial.came else {}
    link["rivals"] = counted(company, others)
    return SHEDDING * max(0.0, claimed - 1) if trial.came else 0.0
