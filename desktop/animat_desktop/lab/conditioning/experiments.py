"""Salotti's figure 2 and the effects that he claims, for `animat reproduce`."""

from collections.abc import Mapping, Sequence
from functools import partial
from statistics import median
from typing import Any, NamedTuple

from animat.conditioning import ROVER_RATES, Conditioner
from animat.mind import THRESHOLD
from animat_desktop.lab.conditioning.battery import battery, judge, measure, rises_on, shows
from animat_desktop.lab.conditioning.curves import Curves, averaged, run_group
from animat_desktop.lab.conditioning.models import Model, Ours
from animat_desktop.lab.conditioning.notation import Notation
from animat_desktop.lab.conditioning.peers import PEERS
from animat_desktop.lab.conditioning.rover import Rover
from animat_desktop.lab.report.results import Experiment, Figure, Finding, Result, Series, Table
from animat_desktop.lab.report.spread import spread

PAPER = Ours("paper")
FEW_SHUFFLES = 5

# Figure 2

_LENGTH = 60
_STAGES = {"acquisition": (35, 0.699), "extinction": (21, 0.267), "reacquisition": (25, 0.734)}


def _run_figure_2(seed: int) -> Curves:
    group = [Notation().phase(f"{_LENGTH}A{sign}") for sign in "+-+"]
    return averaged("paper", "A", group, [run_group(PAPER, group, seed)])


def _figure_2(runs: list[Curves]) -> Result:
    p, h1, h2, _ = runs[0].readings[:, 0].T.tolist()
    findings = []
    for k, (stage, (trial, final)) in enumerate(_STAGES.items()):
        curve = p[k * _LENGTH : (k + 1) * _LENGTH + 1]
        crossing = rises_on([1 - q for q in curve] if stage == "extinction" else curve, THRESHOLD)
        findings += [
            Finding(
                f"Trials until {stage} crosses 0.5",
                f"{trial}, by its rules",
                crossing,
                crossing == trial,
            ),
            Finding(
                f"P after {stage}",
                f"{final}, by its rules",
                curve[-1],
                round(curve[-1], 3) == final,
            ),
        ]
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
    note = "The paper draws these curves and prints no numbers; its column is what its rules give."
    return Result(findings, [figure], notes=[note])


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

_IN_BATTERY = {
    "extinction": ("extinction", "experimental_A", "control_A"),
    "reacquisition": ("faster_reacquisition", "trials_again", "trials_new"),
    "blocking": ("blocking", "experimental_B", "control_B"),
    "latent inhibition": ("latent_inhibition", "trials_familiar", "trials_new"),
    "inhibitor, new": ("inhibition_summation", "experimental_BX", "experimental_BY"),
    "inhibitor, unrewarded": ("inhibition_summation", "experimental_BX", "control_BX"),
    "retardation": ("inhibition_retardation", "trials_inhibitor", "trials_new"),
    "interval": ("shorter_interval", "experimental_A", "control_A"),
}


def _on_fresh_learners(seed: int) -> Measured:
    effects, measured = battery(), {}
    for claim, (effect, ours, control) in _IN_BATTERY.items():
        values: dict[str, float] = {}
        for each in judge(PAPER, effects[effect]):
            values |= {each.left: each.left_value, each.right: each.right_value}
        measured[claim] = values[ours], values[control]
    return measured


def in_one_life(model: Model, train: int, undo: int, seed: int) -> Measured:
    """Cue A is trained, extinguished and retrained; then it blocks, and makes an inhibitor."""
    phases: list[str] = []
    measures: dict[str, dict[str, Any]] = {}

    def probe(name: str, cues: str, *before: str) -> None:
        phases.extend([*before, f"#{cues}"])
        measures[name] = {"phase": len(phases), "probe": cues}

    def time(name: str, cue: str, *before: str) -> None:
        phases.extend([*before, f"{train}{cue}+"])
        measures[name] = {"phase": len(phases), "cues": cue, "trials_to": THRESHOLD}

    time("new", "B")
    probe("extinguished", "A", f"{train}A+", f"{undo}A-")
    probe("left alone", "B")
    time("again", "A")
    probe("blocked", "C", f"{undo}AC+")
    probe("overshadowed", "D", f"{undo}DE+")
    time("familiar", "F", f"{undo}F-")
    probe("with inhibitor", "BX", f"{train}A+/{train}AX-/{train}GY-")
    probe("with new", "BZ")
    probe("with unrewarded", "BY")
    time("inhibitor", "X")
    probe("soon", "H", "2H+@1", "2I+@4")
    probe("late", "I")
    value = measure(model, [Notation().phase(phase) for phase in phases], measures, seed)
    pairs = [
        ("extinguished", "left alone"),
        ("again", "new"),
        ("blocked", "overshadowed"),
        ("familiar", "new"),
        ("with inhibitor", "with new"),
        ("with inhibitor", "with unrewarded"),
        ("inhibitor", "new"),
        ("soon", "late"),
    ]
    return {claim: (value[a], value[b]) for claim, (a, b) in zip(CLAIMS, pairs, strict=True)}


def _claims(name: str, runs: Sequence[Measured]) -> Result:
    findings = {}
    for key, claim in CLAIMS.items():
        ours, control = zip(*(run[key] for run in runs), strict=True)
        gap = (median(ours) - median(control)) * (-1 if claim.below else 1)
        findings[key] = Finding(
            claim.text,
            "claimed",
            median(ours),
            gap >= claim.margin,
            claim.unit,
            spread(ours) if len(runs) > 1 else None,
            median(control),
            spread(control) if len(runs) > 1 else None,
            f"{'below' if claim.below else 'above'} its control by {claim.margin:g}",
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

MODELS: dict[str, Model] = {"paper": PAPER, **PEERS, "default": Ours()}


def _run_battery(seed: int) -> dict[str, list[bool]]:
    return {
        name.replace("_", " "): [shows(model, effect, FEW_SHUFFLES) for model in MODELS.values()]
        for name, effect in battery().items()
    }


def _battery(runs: list[dict[str, list[bool]]]) -> Result:
    shown = runs[0]
    totals = zip(MODELS, map(sum, zip(*shown.values(), strict=True)), strict=True)
    findings = [Finding(f"Shown by {model}", "", n, None, "effects") for model, n in totals]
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
        partial(_claims, "salotti-claims"),
    ),
    Experiment(
        "never-reset",
        "The same effects on one learner that is never reset",
        "One cue is trained, extinguished and retrained; then it blocks another, and makes an "
        "inhibitor. The controls are other cues of the same learner. Phases have 60 trials.",
        partial(in_one_life, PAPER, 60, 60),
        partial(_claims, "never-reset"),
    ),
    Experiment(
        "salotti-rover",
        "The same effects on the simulated rover",
        "The rover is never reset either. Cues are tags shown by hand, and the outcome is an "
        "obstacle that its sonar meets. Section 4 adapts the rates so that three pairings teach, "
        f"but does not give them: here {_RATES.format(**ROVER_RATES)}. A cue is trained for 6 "
        "trials, and extinction, blocking and pre-exposure take 4. At these rates whole trials "
        "are a coarse measure: after 6 of extinction, relearning takes as long as learning.",
        partial(in_one_life, Rover("paper"), 6, 4),
        partial(_claims, "salotti-rover"),
        seeds=5,
    ),
    Experiment(
        "effects-by-model",
        "Twenty textbook effects, by model",
        "Both presets beside three standard models. Each effect must beat its controls; shuffled "
        f"designs are means of {FEW_SHUFFLES} orders.",
        _run_battery,
        _battery,
    ),
]
