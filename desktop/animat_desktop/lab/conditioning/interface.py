"""Conditioning experiments from Python. `animat protocol` runs them in the same way."""

from collections.abc import Sequence
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from itertools import islice, product
from typing import Any

from animat.conditioning import PARAMETERS
from animat.errors import AnimatError, unknown
from animat.parameters import PRESETS, resolve
from animat.typed_values import read_whole
from animat_desktop.lab.conditioning import parameters
from animat_desktop.lab.conditioning.cautions import cautions
from animat_desktop.lab.conditioning.curves import Curves, Sitting, averaged, run_group
from animat_desktop.lab.conditioning.design import INTERVAL_S, Protocol, counts_of, shown_in
from animat_desktop.lab.conditioning.models import Model, Ours, Rover
from animat_desktop.lab.conditioning.parameters import MODELS, RESCORLA_WAGNER, ROVER, base_of
from animat_desktop.lab.conditioning.protocol_file import Design, read_protocol
from animat_desktop.lab.conditioning.results import ProtocolResults
from animat_desktop.lab.conditioning.standard_models import STANDARD_MODELS
from animat_desktop.lab.parallel import run_all
from animat_desktop.lab.settings import ROVER_SEEDS, Sweep, combinations, seed_count

SEEDS = 30
MAX_KEPT_READINGS = 2_000_000  # Ten times as many with an executor.

# Work is counted in readings of a prediction. A cue's trace costs one for each tick.
WORK_PER_CUE, ROVER_WORK_PER_S = 10, 100
BRIEF_WORK, MAX_WORK = 400_000, 200_000_000


def protocol(
    design: Design,
    models: str | Sequence[str] = (),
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
    all_cores: bool = False,
    **settings: Any,
) -> ProtocolResults:
    """Run each group of a design on each model.

    `design` is a file, a table's text, a list of phases, or a dict of such lists by group.
    `settings` are the models' parameters; they replace the file's own. Our learner's change the
    `preset`, which is the first one among `models` unless it is given. `compare` adds every other
    model that can run the design. `sweep` runs each combination of its values. An `executor`
    spreads the runs, and so does `all_cores`, which needs a `__main__` guard in your script.
    """
    named = outcomes if isinstance(outcomes, str) else " ".join(outcomes)
    given = {name: text for name, text in (("context", context), ("outcomes", named)) if text}
    read = read_protocol(design, dialect, **given)
    settings = parameters.read_settings(read, settings)
    conditions = combinations(parameters.read_sweep(read, sweep or {}), settings)
    notes = list(read.notes)
    chosen = _choose(read, [models] if isinstance(models, str) else models, preset, compare, notes)
    preset = preset or next((name for name in chosen if name in PRESETS), "default")
    _check_use(read, chosen, [*settings, *conditions[0]], notes)
    asked = 0 if seeds is None else seed_count(seeds)
    first = read_whole("The first seed", first_seed)

    plan = []
    for swept, (name, group), model in product(conditions, read.groups.items(), chosen):
        learner = _learner(model, preset, {**read.settings[name], **settings, **swept})
        shuffled = any(phase.shuffled for phase in group)
        count = (asked or ROVER_SEEDS) if model == ROVER else (asked or SEEDS) if shuffled else 1
        plan.append(Sitting(model, name, swept, count, learner, group))
    windows = [_keywords(each).get("window") for each in plan if each.swept == conditions[-1]]
    notes += cautions(read, min(filter(None, windows), default=None))
    work = _checked_work(plan, len(read.outcomes), limited=executor is None)
    jobs = [
        partial(run_group, each.learner, each.phases, read.outcomes, first + k)
        for each in plan
        for k in range(each.seeds)
    ]
    curves: list[Curves] = []
    with closing(run_all(jobs, "groups", work <= BRIEF_WORK, executor, all_cores)) as runs:
        for each in plan:
            curves += averaged(each, read.outcomes, enumerate(islice(runs, each.seeds), first))
    return ProtocolResults(read, curves, notes, preset, settings, first)


def _choose(
    read: Protocol, asked: Sequence[str], preset: str | None, compare: bool, notes: list[str]
) -> list[str]:
    """The models to run. None is given a design whose differences it could not feel."""
    varied = parameters.varied_by(read)
    chosen = [parameters.model_named(name) for name in asked]
    if preset and preset not in PRESETS:
        raise unknown("preset", preset, PRESETS)
    if preset and (compare or ROVER not in chosen):
        chosen.insert(ROVER in chosen, preset)
    own = RESCORLA_WAGNER if (varied | _bases(read)) & parameters.STANDARD.keys() else "default"
    try:
        own = parameters.model_named(read.model or own)
    except AnimatError:
        notes.append(f"The file asks for the model {read.model!r:.60}, which we do not have.")
        if not chosen and not compare:
            raise AnimatError(f"{notes[-1]} To run its design on another, give --model.") from None
    chosen = chosen or [own]

    def objection(model: str) -> str:
        if model == ROVER and len(read.outcomes) > 1:
            return "has only one outcome"
        lacking = " or ".join(sorted(varied - MODELS[model]))
        return lacking and f"has no {lacking}, in which this design's groups, cues or trials differ"

    able = [model for model in MODELS if not objection(model)]
    for model in filter(objection, chosen):
        cure = f"Give --model: {', '.join(able) or 'none'}."
        raise AnimatError(f"The {model} model {objection(model)}. {cure}")
    if compare:
        chosen += [model for model in able if model != ROVER]
        unable = [model for model in MODELS if model not in (*able, ROVER)]
        notes += [f"The {model} model is left out: it {objection(model)}." for model in unable]
    return list(dict.fromkeys(chosen))


def _bases(read: Protocol) -> set[str]:
    return {base_of(name) for settings in read.settings.values() for name in settings}


def _check_use(read: Protocol, chosen: list[str], names: list[str], notes: list[str]) -> None:
    used = {base for model in chosen for base in MODELS[model]}
    for name in names:
        if base_of(name) not in used:
            owners = ", ".join(model for model in MODELS if base_of(name) in MODELS[model])
            raise AnimatError(f"{name} is no parameter of {chosen[0]}. Give --model: {owners}.")
    if unused := ", ".join(sorted(_bases(read) - used)):
        notes.append(f"The file sets {unused}, which {' and '.join(chosen)} cannot use.")


def _learner(model: str, preset: str, settings: dict[str, Any]) -> Model:
    if model in STANDARD_MODELS:
        return STANDARD_MODELS[model](settings)
    keywords = {name: settings[name] for name in settings if name in PARAMETERS}
    if model == ROVER:
        return Rover(preset, keywords)
    return Ours(model, keywords if model == preset else {}, settings.get("interval", INTERVAL_S))


def _keywords(sitting: Sitting) -> dict[str, Any]:
    """All those of our learner. A standard model has none."""
    ours = sitting.learner
    return resolve(PARAMETERS, ours.preset, ours.keywords) if isinstance(ours, Ours) else {}


def _checked_work(plan: list[Sitting], outcomes: int, limited: bool) -> float:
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
    return work
