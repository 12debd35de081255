"""Salotti's figure 2 and the effects that he claims, for `animat reproduce`."""

from collections.abc import Mapping, Sequence
from functools import partial
from statistics import median
from typing import NamedTuple

from animat.conditioning import ROVER_RATES, Conditioner
from animat.mind import THRESHOLD
from animat_desktop.lab.conditioning.curves import run_group
from animat_desktop.lab.conditioning.design import REWARD, counts_of, shown_in
from animat_desktop.lab.conditioning.effects import MARGIN, UNFITTED, shows
from animat_desktop.lab.conditioning.models import Model, Ours
from animat_desktop.lab.conditioning.notation import Notation
from animat_desktop.lab.conditioning.rover import Rover
from animat_desktop.lab.conditioning.standard_models import STANDARD_MODELS
from animat_desktop.lab.report.results import Experiment, Figure, Finding, Result, Series, Table
from animat_desktop.lab.report.spread import spread

PAPER = Ours("paper")


def rises_on(curve: Sequence[float], level: float = THRESHOLD) -> int:
    """The first trial that takes a curve up to the level; if none does, one more than there are."""
    crossings = (k for k in range(1, len(curve)) if curve[k - 1] < level <= curve[k])
    return next(crossings, len(curve))


# Figure 2

_LENGTH = 60
_STAGES = ("acquisition", "extinction", "reacquisition")


def _run_figure_2(seed: int) -> list[list[float]]:
    group = [Notation().phase(f"{_LENGTH}A{sign}") for sign in "+-+"]
    return list(run_group(PAPER, group, [REWARD], seed).curves[:, 0, 0].T.tolist())


def _figure_2(runs: list[list[list[float]]]) -> Result:
    p, h1, h2 = runs[0]
    learning, extinction, relearning = (p[k * _LENGTH : (k + 1) * _LENGTH + 1] for k in range(3))
    first, lost, again = map(rises_on, (learning, [1 - q for q in extinction], relearning))
    findings = [
        Finding(claim, "drawn", trials, trials <= most, "trials", test=test, source="paper")
        for claim, trials, most, test in (
            ("Acquisition: P rises above 0.5", first, _LENGTH, "within the phase"),
            ("Extinction: P falls below 0.5", lost, _LENGTH, "within the phase"),
            ("Reacquisition is faster", again, first - 1, "in fewer trials than acquisition"),
        )
    ]
    for stage, curve in zip(_STAGES, (learning, extinction, relearning), strict=True):
        findings.append(Finding(f"P after {stage}", "", curve[-1], None))
    trials = range(len(p))
    series = [Series("P(reward)", trials, p)]
    series += [
        Series(name, trials, y, style="dashed") for name, y in (("P(H1)", h1), ("P(H2)", h2))
    ]
    figure = Figure(
        "salotti-figure-2",
        "One cue is rewarded, then not, then again.",
        "trial",
        "probability",
        series,
        y_range=(0, 1),
        marks=[(k * _LENGTH, stage) for k, stage in enumerate(_STAGES)],
        levels=[(THRESHOLD, "")],
    )
    return Result(
        findings, [figure], notes=["The paper draws these curves, and prints no numbers."]
    )


# The claims of sections 3 and 4


class Claim(NamedTuple):
    """Its measure must be `below` its control's, or above it, by the margin."""

    text: str
    below: bool
    margin: float
    unit: str = ""


CLAIMS = {
    "extinction": Claim("Extinction: a cue no longer rewarded predicts less", True, 0.3),
    "reacquisition": Claim("Reacquisition is faster than learning a new cue", True, 1, "trials"),
    "blocking": Claim("Blocking: a cue added to a trained one learns little", True, 0.15),
    "latent inhibition": Claim("Latent inhibition: a familiar cue is slow", False, 1, "trials"),
    "inhibitor, new": Claim("An inhibitor suppresses more than a new cue does", True, 0.15),
    "inhibitor, unrewarded": Claim(
        "An inhibitor suppresses more than a cue that was merely unrewarded", True, 0.15
    ),
    "retardation": Claim("An inhibitor is slow to become a predictor", False, 1, "trials"),
    "interval": Claim("A shorter interval teaches faster", False, 0.05),
}

#: For each claim, its measure and its control's.
Measured = dict[str, tuple[float, float]]

# Each measure is taken after its phases: a probe such as #B, or the trials that a cue takes to
# reach 0.5. {n} is the length of training, and {m} that of the other phases.
_INHIBITORS = "{n}B+ | {n}A+/{n}AX-/{n}GY-"
_FRESH = {
    "extinguished": ("{n}A+ | {m}A-", "#A"),
    "left alone": ("{n}A+ | {m}B-", "#A"),
    "again": ("{n}A+ | {m}A-", "A"),
    "new": ("", "A"),
    "blocked": ("{n}A+ | {m}AB+", "#B"),
    "overshadowed": ("{n}C+ | {m}AB+", "#B"),
    "familiar": ("{m}A-", "A"),
    "with inhibitor": (_INHIBITORS, "#BX"),
    "with new": (_INHIBITORS, "#BZ"),
    "with unrewarded": (_INHIBITORS, "#BY"),
    "inhibitor": (_INHIBITORS, "X"),
    "soon": ("{m}A+@1", "#A"),
    "late": ("{m}A+@4", "#A"),
}
# Cue A is trained, extinguished and retrained; then it blocks, and makes an inhibitor.
_ONE_LIFE = {
    "new": ("", "B"),
    "extinguished": ("{n}A+ | {m}A-", "#A"),
    "left alone": ("", "#B"),
    "again": ("", "A"),
    "blocked": ("{m}AC+", "#C"),
    "overshadowed": ("{m}DE+", "#D"),
    "familiar": ("{m}F-", "F"),
    "with inhibitor": ("{n}A+/{n}AX-/{n}GY-", "#BX"),
    "with new": ("", "#BZ"),
    "with unrewarded": ("", "#BY"),
    "inhibitor": ("", "X"),
    "soon": ("2H+@1 | 2I+@4", "#H"),
    "late": ("", "#I"),
}
_PAIRS = [
    ("extinguished", "left alone"),
    ("again", "new"),
    ("blocked", "overshadowed"),
    ("familiar", "new"),
    ("with inhibitor", "with new"),
    ("with inhibitor", "with unrewarded"),
    ("inhibitor", "new"),
    ("soon", "late"),
]


def _measure(
    model: Model, measures: Mapping[str, tuple[str, str]], n: int, m: int, seed: int
) -> dict[str, float]:
    """The measures one after another, on one learner."""
    group, ends = [], {}
    for name, (before, test) in measures.items():
        for text in [*before.format(n=n, m=m).split("|"), test if "#" in test else f"{n}{test}+"]:
            group.append(Notation().phase(text))
        ends[name] = sum(count for count, step in counts_of(group) if step.kind == "trial")
    curves, values = run_group(model, group, [REWARD], seed).curves[:, 0, :, 0], {}
    for name, (_, test) in measures.items():
        curve = curves[: ends[name] + 1, shown_in(group).index(tuple(test.lstrip("#")))].tolist()
        values[name] = curve[-1] if "#" in test else rises_on(curve[-n - 1 :])
    return values


def _beside_controls(value: Mapping[str, float]) -> Measured:
    return {claim: (value[a], value[b]) for claim, (a, b) in zip(CLAIMS, _PAIRS, strict=True)}


def _on_fresh_learners(seed: int) -> Measured:
    runs = (_measure(PAPER, {name: each}, _LENGTH, _LENGTH, seed) for name, each in _FRESH.items())
    return _beside_controls({name: run[name] for run in runs for name in run})


def _in_one_life(model: Model, train: int, undo: int, seed: int) -> Measured:
    return _beside_controls(_measure(model, _ONE_LIFE, train, undo, seed))


def _claims(name: str, claimed: Sequence[str], runs: Sequence[Measured]) -> Result:
    """Those `claimed` are what the paper itself says of this setting, and not elsewhere counted."""
    findings = {}
    for key, claim in CLAIMS.items():
        ours, control = zip(*(run[key] for run in runs), strict=True)
        gap = (median(ours) - median(control)) * (-1 if claim.below else 1)
        findings[key] = Finding(
            claim.text,
            "claimed" * (key in claimed),
            median(ours),
            gap >= claim.margin,
            claim.unit,
            spread(ours) if len(runs) > 1 else None,
            median(control),
            spread(control) if len(runs) > 1 else None,
            f"{'below' if claim.below else 'above'} its control by {claim.margin:g}",
            "paper" if key in claimed else "ours",
        )
    notes = []
    if not findings["inhibitor, unrewarded"].shown:
        notes.append(
            "Eqn 9 does not ask whether a reward was expected, so any unrewarded cue becomes an "
            "inhibitor. The `default` preset asks."
        )
    figures = [
        _bars(f"{name}-predictions", "P(outcome)", findings, ""),
        _bars(f"{name}-trials", "trials to reach 0.5", findings, "trials"),
    ]
    return Result(list(findings.values()), figures, notes=notes)


def _bars(name: str, y_label: str, findings: Mapping[str, Finding], unit: str) -> Figure:
    keys = [key for key in findings if findings[key].unit == unit]
    series = [
        Series("effect", keys, [findings[key].ours for key in keys], style="bars"),
        Series("control", keys, [findings[key].control for key in keys], style="bars"),
    ]
    return Figure(name, f"Each effect beside its control: {y_label}.", "", y_label, series)


# Beyond the paper

#: `tests/benchmarks/conditioning.py tune` finds no better parameters on the training effects.
MODELS: dict[str, Model] = {
    "paper": Ours("paper", ROVER_RATES),
    **{name: model() for name, model in STANDARD_MODELS.items()},
    "default": Ours(),
}


def _run_unfitted(seed: int) -> dict[str, list[bool]]:
    return {name: [shows(model, name) for model in MODELS.values()] for name in UNFITTED}


def _unfitted(runs: list[dict[str, list[bool]]]) -> Result:
    shown = runs[0]
    totals = zip(MODELS, map(sum, zip(*shown.values(), strict=True)), strict=True)
    findings = [
        Finding(f"Shown by {model}", "", n, None, f"of {len(shown)}") for model, n in totals
    ]
    rows = [[name, *("yes" if mark else "" for mark in marks)] for name, marks in shown.items()]
    return Result(findings, tables=[Table("Effects by model", ["effect", *MODELS], rows)])


_RATES = "α1 = α2 = {alpha1:g} and α3 = α4 = {alpha3:g}"
_FIGURE_2_RATES = _RATES.format(**Conditioner("paper").parameters)

EXPERIMENTS = [
    Experiment(
        "salotti-figure-2",
        "Figure 2: acquisition, extinction and reacquisition",
        f"`60A+`, `60A-`, `60A+`, with the reward after 3 s, and {_FIGURE_2_RATES}.",
        _run_figure_2,
        _figure_2,
    ),
    Experiment(
        "salotti-claims",
        "The effects that the paper claims",
        "Each group and its control is a fresh learner, at the rates of figure 2.",
        _on_fresh_learners,
        partial(
            _claims,
            "salotti-claims",
            ["blocking", "latent inhibition", "inhibitor, new", "interval"],
        ),
    ),
    Experiment(
        "never-reset",
        "The same effects on one learner that is never reset",
        "One cue is trained, extinguished and retrained; then it blocks another, and makes an "
        "inhibitor. The controls are other cues of the same learner. Phases have 60 trials.",
        partial(_in_one_life, PAPER, 60, 60),
        partial(_claims, "never-reset", ["extinction", "reacquisition", "blocking"]),
    ),
    Experiment(
        "salotti-rover",
        "The same effects on the simulated rover",
        "The rover is never reset either. Cues are tags shown by hand, and the outcome is an "
        "obstacle that its sonar meets. Section 4 adapts the rates so that three pairings teach, "
        f"but does not give them: here {_RATES.format(**ROVER_RATES)}. A cue is trained for 6 "
        "trials, and extinction, blocking and pre-exposure take 4. At these rates whole trials "
        "are a coarse measure: after 6 of extinction, relearning takes as long as learning.",
        partial(_in_one_life, Rover("paper"), 6, 4),
        partial(_claims, "salotti-rover", list(CLAIMS)[:5]),
        seeds=5,
    ),
    Experiment(
        "effects-by-model",
        "Effects that no model was fitted to",
        "`default` and the three standard models were tuned on 74 other effects. These were "
        f"written down afterwards. Each must hold by {MARGIN}, as a mean of 30 orders.",
        _run_unfitted,
        _unfitted,
    ),
]
