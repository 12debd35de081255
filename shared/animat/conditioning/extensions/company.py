"""How often other cues have come with one cue, over its last few trials: [trials, {cue: rate}]."""

from animat.hints import Any

MAX_COMPANIONS = 8
MEMORY_TRIALS = 10.0
FAINT = 0.05
NOBODY = [0.0, {}]  # type: list[Any]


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
