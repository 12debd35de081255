"""Effects shown and stream score of each model, and what each extension of the paper buys.

python tests/benchmarks/conditioning.py [models|extensions|cost|tune]

`tune` searches each other model's parameters on the training effects, and takes a few minutes.
"""

import sys
import time
from itertools import product
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from animat.conditioning import PARAMETERS, ROVER_RATES, Conditioner
from animat_desktop.lab.conditioning import unfitted
from animat_desktop.lab.conditioning.models import Ours
from animat_desktop.lab.conditioning.standard_models import STANDARD_MODELS
from animat_desktop.lab.conditioning.unfitted import MODELS
from support.battery import battery, shows
from support.further_effects import FITTED, LATER, further_effects, varied
from support.stream import stream_score

SWITCHES = [name for name, parameter in PARAMETERS.items() if parameter.default is True]
TRAINING = {**battery(), **further_effects(FITTED | LATER)}
VARIATIONS = 10
FEW_SHUFFLES = 5
STREAMS = {"stream": {}, "busier stream": {"blocks": 12, "length": 60, "presence": 0.5}}
RATES = [0.03, 0.05, 0.1, 0.15, 0.2, 0.3]
DISCOUNTS = [0.9, 0.8, 0.7, 0.6, 1]  # A tie goes to the first, which is the default.
KALMAN = {"noise": [0.1, 0.3, 1, 3, 10], "drift": [0.001, 0.003, 0.01, 0.03, 0.1]}
GRIDS = {
    "paper": {"gain": [0.002, 0.005, 0.01, 0.025, 0.05], "loss": [0.008, 0.03, 0.1, 0.2]},
    "Rescorla-Wagner": {"beta": RATES, "beta_off": RATES},
    "TD": {"beta": RATES, "beta_off": RATES, "discount": DISCOUNTS},
    "Kalman-TD": {**KALMAN, "discount": DISCOUNTS},
}


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def candidates(name, **fixed):
    grid = GRIDS[name] | {key: [value] for key, value in fixed.items() if key in GRIDS[name]}
    for values in product(*grid.values()):
        if name == "paper":
            gain, loss = values
            yield Ours(name, {"alpha1": gain, "alpha2": gain, "alpha3": loss, "alpha4": loss})
        else:
            yield STANDARD_MODELS[name](dict(zip(grid, values, strict=True)))


def training_score(model):
    return sum(shows(model, effect, FEW_SHUFFLES) for effect in TRAINING.values())


def tune():
    for name in GRIDS:
        score, best = max(((training_score(m), m) for m in candidates(name)), key=lambda x: x[0])
        row(name, f"{score} of {len(TRAINING)}", best)


def models():
    row("effect", *MODELS)
    shown = [
        [unfitted.shows(model, name) for model in MODELS.values()] for name in unfitted.UNFITTED
    ]
    for name, marks in zip(unfitted.UNFITTED, shown, strict=True):
        row(name, *("yes" if mark else "" for mark in marks))
    row(f"not fitted, of {len(shown)}", *map(sum, zip(*shown, strict=True)))
    row(f"training, of {len(TRAINING)}", *map(training_score, MODELS.values()))
    variants = [
        varied(e, f"{name} {k}") for name, e in battery().items() for k in range(VARIATIONS)
    ]
    counts = [sum(shows(model, e, FEW_SHUFFLES) for e in variants) for model in MODELS.values()]
    row(f"training, varied, of {len(variants)}", *counts)
    for title, design in STREAMS.items():  # Each peer is tuned to each stream, on other seeds.
        tuned = [
            min(
                candidates(n, discount=0.9),
                key=lambda m: stream_score(m, range(100, 105), **design),
            )
            for n in GRIDS
        ]
        row(title, *(f"{stream_score(model, **design):.4f}" for model in [*tuned, Ours()]))


def extensions():
    shown = [name for name, effect in TRAINING.items() if shows(Ours(), effect, FEW_SHUFFLES)]
    row("switched off", "not fitted", "stream", "training effects lost")
    for switch in SWITCHES:
        keywords = {switch: False}
        if switch == "whole_trials":  # A rate for each tick, not for each trial.
            keywords |= {"alpha1": ROVER_RATES["alpha1"], "alpha2": ROVER_RATES["alpha2"]}
        model = Ours(keywords=keywords)
        lost = [name for name in shown if not shows(model, TRAINING[name], FEW_SHUFFLES)]
        count = sum(unfitted.shows(model, name) for name in unfitted.UNFITTED)
        row(switch, count, f"{stream_score(model):.4f}", ", ".join(lost).replace("_", " "))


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
    for table in (models, extensions, cost, tune):
        if table.__name__ in (sys.argv[1:] or ["models", "extensions", "cost"]):
            table()
