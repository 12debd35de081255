"""Conditioning experiments from Python. `animat protocol` runs them in the same way."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from functools import partial
from itertools import product
from typing import Any

from animat.conditioning import PARAMETERS
from animat.errors import AnimatError
from animat.parameters import resolve
from animat_desktop.lab.conditioning import parameters
from animat_desktop.lab.conditioning.cautions import cautions
from animat_desktop.lab.conditioning.choice import Choice
from animat_desktop.lab.conditioning.curves import Curves, Sitting, averaged, run_group
from animat_desktop.lab.conditioning.design import INTERVAL_S, counts_of, shown_in
from animat_desktop.lab.conditioning.models import Ours
from animat_desktop.lab.conditioning.parameters import ROVER
from animat_desktop.lab.conditioning.protocol_file import Design, read_protocol
from animat_desktop.lab.conditioning.results import COLUMNS, ProtocolResults
from animat_desktop.lab.parameters import Sweep, combinations, read_settings, read_sweep
from animat_desktop.lab.runner import ROVER_SEEDS, running, seed_count, seeds_from

SEEDS = 30
MAX_KEPT_READINGS = 2_000_000  # Ten times as many with an executor.

# Work is counted in readings of a prediction. A cue's trace costs one for each tick.
WORK_PER_CUE, ROVER_WORK_PER_S = 10, 100
MAX_WORK = 200_000_000


def protocol(
    design: Design,
    models: str | type | Sequence[str | type] = (),
    *,
    preset: str | None = None,
    compare: bool = False,
    sweep: Sweep | None = None,
    seeds: int | None = None,
    first_seed: int = 0,
    dialect: str | None = None,
    context: str | None = None,
    outcomes: str | Sequence[str] = (),
    executor: Executor | None = None,
    **settings: Any,
) -> ProtocolResults:
    """Run each group of a design on each model.

    `design` is a file, a table's text, a list of phases, or a dict of such lists by group.
    `models` are names of ours, or classes of your own with the methods `predict` and `trial`.
    `settings` are the models' parameters; they replace the file's own. Our learner's change the
    `preset`, which is the first one among `models` unless it is given. `compare` adds every other
    model that can run the design. `sweep` runs each combination of its values. An `executor`
    takes the runs, in place of this computer's cores.
    """
    named = outcomes if isinstance(outcomes, str) else " ".join(outcomes)
    given = {name: text for name, text in (("context", context), ("outcomes", named)) if text}
    listed = (
        list(models) if isinstance(models, Iterable) and not isinstance(models, str) else [models]
    )
    choice = Choice(listed, preset, compare, [*settings, *(sweep or {})])
    read = read_protocol(design, dialect, choice.own_parameters, **given)
    find = partial(parameters.find, read, choice.own_parameters)
    settings = read_settings(find, settings)
    conditions = combinations(read_sweep(find, sweep or {}), settings)
    for name in conditions[0].keys() & COLUMNS:
        raise AnimatError(f"The results have a column {name} already. Rename that parameter.")
    notes = [*read.notes, *choice.settle(read, [*settings, *conditions[0]])]
    asked = 0 if seeds is None else seed_count(seeds)

    plan = []
    for swept, (name, group), model in product(conditions, read.groups.items(), choice.names):
        learner = choice.make(model, {**read.settings[name], **settings, **swept}, read.outcomes)
        by_chance = choice.is_random(model) or any(phase.shuffled for phase in group)
        count = (asked or ROVER_SEEDS) if model == ROVER else (asked or SEEDS) if by_chance else 1
        plan.append(Sitting(model, name, swept, count, learner, group))
    windows = [_keywords(each).get("window") for each in plan if each.swept == conditions[-1]]
    notes += cautions(read, min(filter(None, windows), default=None))
    _check_work(plan, len(read.outcomes), limited=executor is None)
    jobs = [
        (partial(run_group, s.learner, s.phases, read.outcomes), seeds_from(first_seed, s.seeds))
        for s in plan
    ]
    curves: list[Curves] = []
    own = any(isinstance(model, type) for model in listed)  # No worker could import the class.
    with running(jobs, "groups", executor, here=own) as done:
        for sitting, runs in zip(plan, done, strict=True):
            curves += averaged(sitting, read.outcomes, runs)
    return ProtocolResults(read, curves, notes, choice.preset, settings, jobs[0][1].start)


def _keywords(sitting: Sitting) -> dict[str, Any]:
    """All those of our learner. A standard model has none."""
    ours = sitting.learner
    return resolve(PARAMETERS, ours.preset, ours.keywords) if isinstance(ours, Ours) else {}


def _check_work(plan: list[Sitting], outcomes: int, limited: bool) -> None:
    """The work is `limited` unless it goes to an executor, which may have many machines."""
    kept, work = 0, 0.0
    for each in plan:
        counts, values = counts_of(each.phases), _keywords(each)
        readings = outcomes * sum(n for n, _ in counts) * len(shown_in(each.phases))
        ticks = 0 if values.get("whole_trials", True) else values["window"] / values["tick"]
        cues = outcomes * sum(n * (1 + len(step.onsets)) for n, step in counts)
        seconds = sum(n * (step.rest_s or INTERVAL_S) for n, step in counts) * (each.model == ROVER)
        kept += readings
        work += each.seeds * (
            readings + max(WORK_PER_CUE, ticks) * cues + ROVER_WORK_PER_S * seconds
        )
    cure = "Use fewer seeds, trials, models or values."
    if kept > (most := MAX_KEPT_READINGS * (1 if limited else 10)):
        raise AnimatError(f"The curves would have {kept:,} points; the limit is {most:,}. {cure}")
    if limited and work > MAX_WORK:
        raise AnimatError(f"That is {work / MAX_WORK:.1f} times the most work of one run. {cure}")
