"""Effects that no model here was fitted to. They were written down before any was run.

Each has groups, and inequalities that must all hold by `MARGIN`. `x:AB` is the prediction of group
x for A and B after its last phase, and `x:AB/food` is that of the outcome `food`. The directions
are those reported for animals or people; the numbers of trials are ours. K and L are contexts.
Do not tune a model on these, or the score means no more than a training score.
"""

import re
from collections.abc import Iterable
from statistics import fmean

from animat_desktop.lab.conditioning.design import REWARD, schedule
from animat_desktop.lab.conditioning.models import Model, Read
from animat_desktop.lab.conditioning.notation import Notation

MARGIN = 0.05

_EXCITORS_AND_INHIBITORS = "20A+/20C+/20X+/20XB-/20XD-"

#: name: (groups, inequalities)
UNFITTED = {
    "an unpaired cue inhibits": (
        {"x": "20B+ | rand/30XK-/30K+", "c": "20B+ | rand/30XK-/30K-"},
        ["c:BX > x:BX"],
    ),
    "signalled extra outcomes do less harm": (
        {"x": "rand/20AK+/20BK+/20K-", "c": "rand/20AK+/20K+/20K-"},
        ["x:A > c:A"],
    ),
    "latent inhibition belongs to its context": (
        {"x": "30AK-/30L- | 4AL+", "c": "30AL-/30K- | 4AL+"},
        ["x:AL > c:AL"],
    ),
    "overshadowing counteracts latent inhibition": (
        {"x": "30A- | 6AB+", "c": "30A- | 6A+"},
        ["x:A > c:A"],
    ),
    "exposure in a compound gives less latent inhibition": (
        {"x": "30AB- | 3A+", "c": "30A- | 3A+"},
        ["x:A > c:A"],
    ),
    "exposure slows the learning of inhibition": (
        {"x": "30X- | 20A+/20B+ | 4A+/4AX-", "c": "30Y- | 20A+/20B+ | 4A+/4AX-"},
        ["x:BX > c:BX"],
    ),
    "an inhibitor gains more than an excitor beside it": (
        {"x": _EXCITORS_AND_INHIBITORS + " | 4AB+"},
        ["x:BC > x:AD"],
    ),
    "an excitor loses more than an inhibitor beside it": (
        {"x": _EXCITORS_AND_INHIBITORS + " | 4AB-"},
        ["x:BC > x:AD"],
    ),
    "a stronger excitor makes a stronger inhibitor": (
        {"x": "30A+/30B+ | 8AX-", "c": "2A+/30B+ | 8AX-"},
        ["c:BX > x:BX"],
    ),
    "extinction of its excitor weakens an inhibitor": (
        {"x": "20B+/20A+/20AX- | 30A-", "c": "20B+/20A+/20AX- | 30C-"},
        ["x:BX > c:BX"],
    ),
    "a cue gains when its companion fails alone": (
        {"x": "rand/20AX+/20A-", "c": "rand/20AX+/20B-"},
        ["x:X > c:X"],
    ),
    "a positive feature is easier than a negative one": (
        {"x": "rand/8AX+/8A-", "c": "rand/8A+/8AX-"},
        ["x:AX - x:A > c:A - c:AX"],
    ),
    "positive patterning is easier than negative": (
        {"x": "rand/8A-/8B-/16AB+", "c": "rand/8A+/8B+/16AB-"},
        ["x:AB - x:A > c:A - c:AB"],
    ),
    "a common cue makes a discrimination harder": (
        {"x": "rand/12AC+/12ABC-", "c": "rand/12A+/12AB-"},
        ["c:A - c:AB > x:AC - x:ABC"],
    ),
    "taking a cue away costs more than adding one": ({"x": "30AB+"}, ["x:ABC > x:A"]),
    "a negative feature outlasts its own reward": ({"x": "30A+/30AB- | 20B+"}, ["x:A > x:AB"]),
    "two extinguished cues summate": ({"x": "20A+/20B+ | 6A-/6B-"}, ["x:AB > x:A"]),
    "renewal on leaving the only context": (
        {"x": "20AK+/20K-/20L- | 25AK-/25K-/25L-"},
        ["x:AL > x:AK"],
    ),
    "extinction in several contexts lessens renewal": (
        {"x": "20AK+/20K- | 10AL-/10AM-/10AN-", "c": "20AK+/20K- | 30AL-"},
        ["c:AP > x:AP"],
    ),
    "rare rewards in extinction slow reacquisition": (
        {"x": "20A+ | 36A-/4A+ | 8A- | 2A+", "c": "20A+ | 48A- | 2A+"},
        ["c:A > x:A"],
    ),
    "a reversal fades with rest": (
        {"x": "20A+/20B- | 20A-/20B+ | rest 1 day", "c": "20A+/20B- | 20A-/20B+"},
        ["x:A - x:B > c:A - c:B"],
    ),
    "reversals become faster": (
        {
            "x": "15A+/15B- | 15A-/15B+ | 15A+/15B- | 15A-/15B+ | 15A+/15B- | 3A-/3B+",
            "c": "15A+/15B- | 3A-/3B+",
        },
        ["x:B - x:A > c:B - c:A"],
    ),
    "a cue in the gap helps a distant one": ({"x": "8A>B+@3.5", "c": "8A+@4.5"}, ["x:A > c:A"]),
    "third-order conditioning": (
        {"x": "30A+ | 6B>A- | 6C>B-", "c": "30A+ | 6B>D- | 6C>B-"},
        ["x:C > c:C"],
    ),
    "blocking of sensory preconditioning": (
        {"x": "20A>C- | 10AB>C- | 20C+", "c": "20D>C- | 10AB>C- | 20C+"},
        ["c:B > x:B"],
    ),
    "acquired equivalence": (
        {"x": "15A>C-/15B>C- | 15A+", "c": "15A>C-/15B>D- | 15A+"},
        ["x:B > c:B"],
    ),
    "revaluation reaches a companion's companion": (
        {"x": "10AB+ | 10BC+ | 20A+", "c": "10AB+ | 10BC+ | 20A-"},
        ["x:C > c:C"],
    ),
    "a new outcome lifts blocking": (
        {"x": "20A+(e) | 10AB+(f)", "c": "20A+(f) | 10AB+(f)"},
        ["x:B/f > c:B/f"],
    ),
    "highlighting": (
        {"x": "15AB+(e) | rand/15AB+(e)/15AC+(f)"},
        ["x:A/e > x:A/f", "x:BC/f > x:BC/e"],
    ),
    "a cue that predicted learns a new outcome faster": (
        {"x": "rand/16AV+(e)/16AW+(e)/16BV+(f)/16BW+(f) | 4AV+(g)"},
        ["x:A/g > x:V/g"],
    ),
}


def reading(model: Model, phases: str, asked: Iterable[str], shuffles: int) -> dict[str, float]:
    """Each prediction `asked` for, such as AB or AB/food, after the phases: a mean over orders."""
    notation, ends = Notation(), []
    group = [notation.phase(phase) for phase in phases.split("|")]
    for seed in range(shuffles if any(phase.shuffled for phase in group) else 1):
        reads: list[Read] = []
        model([step for _, step in schedule(group, seed)], seed, reads.append)
        parts = {key: key.partition("/") for key in asked}
        ends.append({k: reads[-1](tuple(c), o or REWARD)[0] for k, (c, _, o) in parts.items()})
    return {key: fmean(end[key] for end in ends) for key in ends[0]}


def shows(model: Model, name: str, shuffles: int = 30) -> bool:
    groups, inequalities = UNFITTED[name]
    value = {}
    for group, phases in groups.items():
        asked = re.findall(rf"{group}:(\S+)", " ".join(inequalities))
        for key, p in reading(model, phases, asked, shuffles).items():
            value[f"{group}:{key}"] = p

    def side(text: str) -> float:
        first, *less = text.split(" - ")
        return value[first] - sum(value[term] for term in less)

    sides = (inequality.split(" > ") for inequality in inequalities)
    return all(side(left) - side(right) >= MARGIN for left, right in sides)
