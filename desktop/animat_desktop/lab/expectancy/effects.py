"""The effects that the paper argues for without running them, each against a control group."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from animat_desktop.lab.expectancy.shipped import Groups, first_trials, from_example, typical
from animat_desktop.lab.grid.figures import learning_curve, press_record
from animat_desktop.lab.grid.log import Run
from animat_desktop.lab.report.contents import Chapter, Figure, Series
from animat_desktop.lab.report.seeds import against_control, median_and_spread

ARGUED = "argued, not run"
LEAST_BURST = 5
LEAST_LULL = 20


def _bars(name: str, caption: str, unit: str, groups: Mapping[str, Sequence[float]]) -> Figure:
    heights, low, high = zip(*map(median_and_spread, groups.values()), strict=True)
    return Figure(name, caption, "", unit, [Series(unit, list(groups), heights, low, high, "bars")])


def _bursts(run: Run) -> int:
    """How many unbroken runs of presses the extinction phase had, with a lull before each."""
    presses = run.phases["extinction"].presses
    ends = [
        last
        for first, last in zip(presses, presses[LEAST_BURST - 1 :], strict=False)
        if last - first < LEAST_BURST
    ]
    return sum(index == 0 or end - ends[index - 1] > LEAST_LULL for index, end in enumerate(ends))


def _skinner_box(groups: Groups) -> Chapter:
    model, control = ([_bursts(run) for run in runs] for runs in groups.values())
    claim = "Pressing dies away in separate bursts"
    finding = against_control(claim, "a stylised record", model, control, "above", "bursts")
    stepped, smooth = (typical("skinner-box", runs, "extinction") for runs in groups.values())
    records = [
        press_record("witkowski-1", "Figure 1: the record is stepped.", stepped),
        press_record("skinner-box-control", "The control: one run, to the end.", smooth),
    ]
    note = f"A burst is {LEAST_BURST} presses running, or more, after a lull of {LEAST_LULL} steps."
    return Chapter([finding], records, notes=[note])


def _latent_learning(groups: Groups) -> Chapter:
    explored, control = ([t.steps for t in first_trials(runs, "test")] for runs in groups.values())
    claim = "Having explored, it is quick on its first trial"
    finding = against_control(claim, "no control", explored, control, "below", "steps")
    return Chapter([finding], [learning_curve("latent-learning", groups)])


def _latent_extinction(groups: Groups) -> Chapter:
    trials = {name: first_trials(runs, "test") for name, runs in groups.items()}
    steps = {name: [trial.steps for trial in trials[name]] for name in trials}
    placed, control = ([trial.door_attempts for trial in each] for each in trials.values())
    claim = "From the start, it no longer makes for the shut door"
    finding = against_control(claim, ARGUED, placed, control, "below", "attempts")
    caption = "The first run from S after B is shut. The route through A is 16 steps."
    return Chapter([finding], [_bars("latent-extinction", caption, "steps to G", steps)])


def _presses(groups: Groups, phase: str) -> dict[str, list[int]]:
    return {name: [t.presses for t in first_trials(runs, phase)] for name, runs in groups.items()}


def _spontaneous_recovery(groups: Groups) -> Chapter:
    presses = _presses(groups, "test")
    compare = partial(against_control, expect="above", unit="presses")
    rested, unrested, tireless = (presses[name] for name in ("rested", "unrested", "tireless"))
    cause = "Fatigue is the cause (control: a rest, but no fatigue)"
    findings = [
        compare("Pressing returns after a rest (control: no rest)", ARGUED, rested, unrested),
        compare(cause, ARGUED, rested, tireless, source="ours"),
    ]
    caption = "Presses when the extinguished goal is set again."
    return Chapter(findings, [_bars("spontaneous-recovery", caption, "presses", presses)])


def _partial_reinforcement(groups: Groups) -> Chapter:
    presses = _presses(groups, "extinction")
    links = {
        name: [run.phases["training"].links_to_goal for run in groups[name]] for name in groups
    }
    tests = [
        ("Partial reward slows extinction", ARGUED, presses, "", "presses"),
        ("Partial reward leaves more links to the food", "conjectured", links, "", "links"),
        ("With our default preset: slower extinction", "", presses, ", default", "presses"),
        ("With our default preset: more links", "", links, ", default", "links"),
    ]
    findings = [
        against_control(claim, paper, of[f"partial{end}"], of[f"continuous{end}"], "above", unit)
        for claim, paper, of, end, unit in tests
    ]
    findings[2:] = [replace(finding, source="ours") for finding in findings[2:]]
    notes = []
    if not findings[1].shown:
        notes.append(
            "A link is made only for a sign that no link predicted, and the link from a press "
            "predicts food however often it has failed. So in the paper's model unpaid presses "
            "make no alternatives; they only weaken the link."
        )
    if findings[2].shown:
        notes.append(
            "The default preset learns how often a link fails in ordinary use, and takes more "
            "failures to give up a less reliable one. That needs no extra links, as `--set "
            "max_delay=1 --set history_depth=0 --set differentiate=off` will show."
        )
    figures = [
        _bars("partial-reinforcement", "Presses before the goal is given up.", "presses", presses),
        _bars("partial-reinforcement-links", "Links to the food after training.", "links", links),
    ]
    return Chapter(findings, figures, notes=notes)


EXPERIMENTS = [
    from_example(
        "skinner-box",
        "The Skinner box",
        "A lever gives food, and is then disconnected. The control has no unvalenced periods.",
        _skinner_box,
    ),
    from_example(
        "latent-learning",
        "Latent learning",
        "One group wanders in the maze for 1,000 steps with no goal, while the control waits "
        "outside it. Then both are sent to G.",
        _latent_learning,
    ),
    from_example(
        "latent-extinction",
        "Latent extinction",
        "Both groups know the route through B, which is then shut. One is set down at the door "
        "for 15 steps, so that it finds the door shut without running the route.",
        _latent_extinction,
    ),
    from_example(
        "spontaneous-recovery",
        "Spontaneous recovery",
        "Lever pressing is extinguished in animats whose actions tire (FIR 0.05, FRR 0.005). After "
        "a rest of 5,000 steps the goal is set again.",
        _spontaneous_recovery,
    ),
    from_example(
        "partial-reinforcement",
        "Partial reinforcement",
        "The lever pays half the presses (all, for the control), and is then disconnected.",
        _partial_reinforcement,
        both=True,
    ),
]
