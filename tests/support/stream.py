"""The stream test: how well a model tracks noisy causes that change without notice."""

from random import Random
from statistics import fmean

from animat_desktop.lab.conditioning.design import DELAY_S, REWARD, Outcome, Step


def stream(seed, blocks=6, length=150, presence=0.35):
    """Each trial, with the true chance of its outcome."""
    u = Random(seed).random
    letters = "ABCDEFGH"[: 4 + seed % 5]
    for _ in range(blocks):
        first, second, inhibitor = sorted(letters, key=lambda _: u())[:3]
        strength = {letter: 0.6 + 0.35 * u() for letter in (first, second, inhibitor)}
        for _ in range(length):
            shown = []
            while not shown:
                shown = [letter for letter in letters if u() < presence]
            spared = {letter: 1 - s * (letter in shown) for letter, s in strength.items()}
            chance = (1 - spared[first] * spared[second]) * spared[inhibitor]
            onsets = tuple((letter, 0.0) for letter in shown)
            yield Step("trial", onsets, (Outcome(REWARD, DELAY_S),) * (u() < chance)), chance


def stream_score(model, seeds=range(20), **design):
    """The model's Brier score less that of an oracle that knows the true chances."""
    excess = []
    for seed in seeds:
        trials = list(stream(seed, **design))
        coming = iter(trials)

        def watch(read, coming=coming):
            step, chance = next(coming, (None, 0))
            if step:
                came = bool(step.outcomes)
                p = min(max(read(step.cues, REWARD)[0], 0), 1)  # A V beyond these only loses.
                excess.append((p - came) ** 2 - (chance - came) ** 2)

        model([step for step, _ in trials], seed, watch)
    return fmean(excess)
