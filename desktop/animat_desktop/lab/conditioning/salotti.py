"""Salotti's figure 2 and the effects that he claims, for `animat reproduce`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from statistics import median
from typing import NamedTuple

from animat.conditioning import ROVER_RATES, Conditioner
from animat.mind import THRESHOLD
from animat_desktop.lab.conditioning.curves import run_group, timeline
from animat_desktop.lab.conditioning.design import REWARD, shown_in
from animat_desktop.lab.conditioning.models import Model, Ours, Rover
from animat_desktop.lab.conditioning.notation import Notation
from animat_desktop.lab.experiment import Experiment
from animat_desktop.lab.report.contents import Chapter, Figure, Finding, Series
from animat_desktop.lab.report.seeds import finding

PAPER = Ours("paper")


def rises_on(curve: Sequence[float], level: float = THRESHOLD) -> int:
    """The first trial that takes a curve up to the level; if none does, one more than there are."""
    crossings = (k for k in range(1, len(curve)) if curve[k - 1] < level <= curve[k])
    return next(crossings, len(curve))


# Figure 2

_LENGTH = 60
_STAGES = ("acquisition", "extinction", "reacquisition")


def _run_figure_2(seed: int) -> list[list[float]]:
    group = Notation().group(f"{_LENGTH}A+ | {_LENGTH}A- | {_LENGTH}A+")
    return list(run_group(PAPER, group, [REWARD], seed)[:, 0, 0].T.tolist())


def _figure_2(runs: dict[str, list[list[list[float]]]]) -> Chapter:
    p, h1, h2 = runs[""][0]
    stages = {stage: p[k * _LENGTH : (k + 1) * _LENGTH + 1] for k, stage in enumerate(_STAGES)}
    learning, extinction, relearning = stages.values()
    first, lost, again = map(rises_on, (learning, [1 - q for q in extinction], relearning))
    findings = [
        Finding(claim, "drawn", trials, trials <= most, "trials", test=test, source="paper")
        for claim, trials, most, test in (
            ("Acquisition: P rises above 0.5", first, _LENGTH, "within the phase"),
            ("Extinction: P falls below 0.5", lost, _LENGTH, "within the phase"),
            ("Reacquisition is faster", again, first - 1, "in fewer trials than acquisition"),
        )
    ]
    findings += [Finding(f"P after {stage}", "", stages[stage][-1], None) for stage in stages]
    series = [
        Series("P(reward)", range(len(p)), p),
        Series("P(H1)", range(len(p)), h1, style="dashed"),
        Series("P(H2)", range(len(p)), h2, style="dashed"),
    ]
    caption = "One cue is rewarded, then not, then again."
    marks = [(k * _LENGTH, stage) for k, stage in enumerate(_STAGES)]
    figure = Figure("salotti-figure-2", caption, "trial", "probability", series, marks=marks)
    figure = replace(figure, y_range=(0, 1), levels=[(THRESHOLD, "")])
    return Chapter(findings, [figure], notes=["The paper draws the curves, and prints no numbers."])


# The claims of sections 3 and 4


class Claim(NamedTuple):
    """Its measure must lie above its control by the margin, or below if that is negative."""

    text: str
    measure: str
    control: str
    margin: float


CLAIMS = {
    "extinction": Claim("A cue no longer rewarded predicts less", "extinguished", "left", -0.3),
    "reacquisition": Claim("It is faster than learning a new cue", "again", "new", -1),
    "blocking": Claim("A cue added to a trained one learns little", "blocked", "shared", -0.15),
    "latent inhibition": Claim("A familiar cue is slow to teach", "familiar", "new", 1),
    "inhibition": Claim("An inhibitor suppresses more than a new cue", "BX", "BZ", -0.15),
    "true inhibition": Claim("It suppresses more than a merely unrewarded cue", "BX", "BY", -0.15),
    "retardation": Claim("An inhibitor is slow to become a predictor", "inhibitor", "new", 1),
    "interval": Claim("A shorter interval teaches faster", "soon", "late", 0.05),
}

# Each measure is taken after its phases: a probe such as #B, or the trials that a cue takes to
# reach 0.5. {n} is the length of training, and {m} that of the other phases.
_INHIBITORS = "{n}B+ | {n}A+/{n}AX-/{n}GY-"
_FRESH = {
    "extinguished": ("{n}A+ | {m}A-", "#A"),
    "left": ("{n}A+ | {m}B-", "#A"),
    "again": ("{n}A+ | {m}A-", "A"),
    "new": ("", "A"),
    "blocked": ("{n}A+ | {m}AB+", "#B"),
    "shared": ("{n}C+ | {m}AB+", "#B"),
    "familiar": ("{m}A-", "A"),
    "BX": (_INHIBITORS, "#BX"),
    "BZ": (_INHIBITORS, "#BZ"),
    "BY": (_INHIBITORS, "#BY"),
    "inhibitor": (_INHIBITORS, "X"),
    "soon": ("{m}A+@1", "#A"),
    "late": ("{m}A+@4", "#A"),
}
# Cue A is trained, extinguished and retrained; then it blocks, and makes an inhibitor.
_ONE_LIFE = {
    "new": ("", "B"),
    "extinguished": ("{n}A+ | {m}A-", "#A"),
    "left": ("", "#B"),
    "again": ("", "A"),
    "blocked": ("{m}AC+", "#C"),
    "shared": ("{m}DE+", "#D"),
    "familiar": ("{m}F-", "F"),
    "BX": ("{n}A+/{n}AX-/{n}GY-", "#BX"),
    "BZ": ("", "#BZ"),
    "BY": ("", "#BY"),
    "inhibitor": ("", "X"),
    "soon": ("2H+@1 | 2I+@4", "#H"),
    "late": ("", "#I"),
}


def _measure(
    model: Model, measures: Mapping[str, tuple[str, str]], n: int, m: int, seed: int
) -> dict[str, float]:
    """The measures one after another, on one learner."""
    group, ends = [], {}
    for name, (before, test) in measures.items():
        group += Notation().group(before.format(n=n, m=m))
        group += Notation().group(test if "#" in test else f"{n}{test}+")
        ends[name] = len(timeline(group, seed)[0])
    curves, values = run_group(model, group, [REWARD], seed)[:, 0, :, 0], {}
    for name, (_, test) in measures.items():
        curve = curves[: ends[name], shown_in(group).index(tuple(test.lstrip("#")))].tolist()
        values[name] = curve[-1] if "#" in test else rises_on(curve[-n - 1 :])
    return values


def _on_fresh_learners(seed: int) -> dict[str, float]:
    return {n: _measure(PAPER, {n: _FRESH[n]}, _LENGTH, _LENGTH, seed)[n] for n in _FRESH}


def _claims(name: str, claimed: Sequence[str], runs: dict[str, list[dict[str, float]]]) -> Chapter:
    """Those `claimed` are what the paper itself says of this setting, and not elsewhere counted."""
    findings = {}
    for key, (text, measure, control, margin) in CLAIMS.items():
        ours, theirs = ([run[each] for run in runs[""]] for each in (measure, control))
        claim, unit = f"{key.capitalize()}. {text}", "" if "#" in _FRESH[measure][1] else "trials"
        findings[key] = replace(
            finding(claim, "claimed" * (key in claimed), ours, theirs, unit),
            shown=(median(ours) - median(theirs)) / margin >= 1,
            test=f"{'below' if margin < 0 else 'above'} its control by {abs(margin):g}",
            source="paper" if key in claimed else "ours",
        )
    why_not = (
        "Eqn 9 does not ask whether a reward was expected, so any unrewarded cue becomes an "
        "inhibitor. The `default` preset asks."
    )
    figures = [
        _bars(f"{name}-predictions", "P(outcome)", findings, ""),
        _bars(f"{name}-trials", "trials to reach 0.5", findings, "trials"),
    ]
    notes = [] if findings["true inhibition"].shown else [why_not]
    return Chapter(list(findings.values()), figures, notes=notes)


def _bars(name: str, y_label: str, findings: Mapping[str, Finding], unit: str) -> Figure:
    keys = [key for key in findings if findings[key].unit == unit]
    series = [
        Series("effect", keys, [findings[key].ours for key in keys], style="bars"),
        Series("control", keys, [findings[key].control for key in keys], style="bars"),
    ]
    return Figure(name, f"Each effect beside its control: {y_label}.", "", y_label, series)


_RATES = "α1 = α2 = {alpha1:g} and α3 = α4 = {alpha3:g}"
_FIGURE_2_RATES = _RATES.format(**Conditioner("paper").parameters)
_CLAIMED_IN_SECTION_3 = ["blocking", "latent inhibition", "inhibition", "interval"]

EXPERIMENTS = [
    Experiment(
        "salotti-figure-2",
        "Figure 2: acquisition, extinction and reacquisition",
        f"`60A+`, `60A-`, `60A+`, with the reward after 3 s, and {_FIGURE_2_RATES}.",
        {"": _run_figure_2},
        _figure_2,
    ),
    Experiment(
        "salotti-claims",
        "The effects that the paper claims",
        "Each group and its control is a fresh learner, at the rates of figure 2.",
        {"": _on_fresh_learners},
        partial(_claims, "salotti-claims", _CLAIMED_IN_SECTION_3),
    ),
    Experiment(
        "never-reset",
        "The same effects on one learner that is never reset",
        "One cue is trained, extinguished and retrained; then it blocks another, and makes an "
        "inhibitor. The controls are other cues of the same learner. Phases have 60 trials.",
        {"": partial(_measure, PAPER, _ONE_LIFE, 60, 60)},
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
        {"": partial(_measure, Rover("paper"), _ONE_LIFE, 6, 4)},
        partial(_claims, "salotti-rover", list(CLAIMS)[:5]),
        seeds=5,
    ),
]
