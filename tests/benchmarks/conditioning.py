"""Effects shown and stream score of each model, and what each departure from the paper buys.

python tests/benchmarks/conditioning.py [models|departures|cost]
"""

import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from animat.conditioning import PARAMETERS, ROVER_RATES, Conditioner
from animat_desktop.lab.conditioning.battery import battery, shows
from animat_desktop.lab.conditioning.models import Ours
from animat_desktop.lab.conditioning.peers import PEERS
from support.further_effects import FITTED, LATER, further_effects, varied
from support.stream import stream_score

SWITCHES = [name for name, parameter in PARAMETERS.items() if parameter.default is True]
VARIATIONS = 10
FEW_SHUFFLES = 5


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def models():
    entrants = {"paper": Ours("paper"), **PEERS, "default": Ours()}
    row("effect", *entrants)
    for effects in (battery(), further_effects(FITTED), further_effects(LATER)):
        shown = [
            [shows(model, effect) for model in entrants.values()] for effect in effects.values()
        ]
        for name, marks in zip(effects, shown, strict=True):
            row(name.replace("_", " "), *("yes" if mark else "" for mark in marks))
        row(f"of {len(effects)}", *map(sum, zip(*shown, strict=True)))
    variants = [
        varied(e, f"{name} {k}") for name, e in battery().items() for k in range(VARIATIONS)
    ]
    counts = [sum(shows(model, e, FEW_SHUFFLES) for e in variants) for model in entrants.values()]
    row(f"varied, of {len(variants)}", *counts)
    row("stream", *(f"{stream_score(model):.4f}" for model in entrants.values()))
    other = {"seeds": range(200, 220), "blocks": 12, "length": 60, "presence": 0.5}
    row("busier stream", *(f"{stream_score(model, **other):.4f}" for model in entrants.values()))


def departures():
    effects = {**battery(), **further_effects(FITTED | LATER)}
    shown = [name for name, effect in effects.items() if shows(Ours(), effect, FEW_SHUFFLES)]
    row("switched off", "stream", "effects lost")
    for switch in SWITCHES:
        keywords = {switch: False}
        if switch == "whole_trials":  # A rate for each tick, not for each trial.
            keywords |= {"alpha1": ROVER_RATES["alpha1"], "alpha2": ROVER_RATES["alpha2"]}
        model = Ours(keywords=keywords)
        lost = [name for name in shown if not shows(model, effects[name], FEW_SHUFFLES)]
        row(switch, f"{stream_score(model):.4f}", ", ".join(lost).replace("_", " "))


def cost(trials=5000):
    row("known cues", "cues a trial", "us a trial", "us an idle advance")
    for known, active in ((4, 1), (400, 1), (4000, 1), (40, 3), (400, 3), (400, 10)):
        learner, began = Conditioner(), time.process_time()
        for k in range(trials):
            for j in range(active):
                learner.cue(f"tag {(k * 7 + j * (1 + k % 5)) % known}", 30.0 * k)
            if k % 3:
                learner.outcome(30.0 * k + 3)
        taught = time.process_time()
        for k in range(trials, 11 * trials):
            learner.advance(30.0 * k)
        idle = (time.process_time() - taught) / 10
        row(known, active, f"{(taught - began) / trials * 1e6:.0f}", f"{idle / trials * 1e6:.2f}")


if __name__ == "__main__":
    for table in (models, departures, cost):
        if table.__name__ in (sys.argv[1:] or [table.__name__]):
            table()
