"""Conditioning experiments from Python. `animat protocol` runs them in the same way."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from itertools import islice, product
from math import prod
from typing import Any

from animat.conditioning import PARAMETERS
from animat.errors import AnimatError, unknown
from animat.parameters import PRESETS, resolve
from animat.typed_values import read_whole
from animat_desktop.lab import amounts
from animat_desktop.lab.conditioning import parameters
from animat_desktop.lab.conditioning.cautions import cautions
from animat_desktop.lab.conditioning.curves import Curves, Sitting, averaged, run_group
from animat_desktop.lab.conditioning.design import INTERVAL_S, Group, Protocol, counts_of, shown_in
from animat_desktop.lab.conditioning.models import Model, Ours
from animat_desktop.lab.conditioning.parameters import MODELS, RESCORLA_WAGNER, ROVER, base_of
from animat_desktop.lab.conditioning.protocol_file import Design, read_protocol
from animat_desktop.lab.conditioning.results import ProtocolResults
from animat_desktop.lab.conditioning.standard_models import STANDARD_MODELS
from animat_desktop.lab.parallel import run_all

SEEDS, ROVER_SEEDS = 30, 5
MAX_COMBINATIONS = 10_000
MAX_KEPT_READINGS = 2_000_000

# Work is counted in readings of a prediction.
TRIAL_WORK, TICK_WORK, ROVER_WORK_PER_S = 10, 1, 100
BRIEF_WORK, MAX_WORK = 400_000, 200_000_000


def protocol(
    design: Design,
    models: str | Sequence[str] = (),
    *,
    preset: str | None = None,
    compare: bool = False,
    sweep: Mapping[str, Iterable[Any]] | None = None,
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
    combinations = _combinations(read, sweep or {})
    if both := settings.keys() & combinations[0].keys():
        raise AnimatError(f"{min(both)} is both set and swept. Choose one.")
    notes = list(read.notes)
    chosen = _choose(read, [models] if isinstance(models, str) else models, preset, compare, notes)
    preset = preset or next((name for name in chosen if name in PRESETS), "default")
    _check_use(read, chosen, [*settings, *combinations[0]], notes)
    asked = None if seeds is None else amounts.seeds(seeds)
    first = read_whole("The first seed", first_seed)

    plan = []
    for swept, (name, group), kind in product(combinations, read.groups.items(), chosen):
        model = _model(kind, preset, {**read.settings[name], **settings, **swept})
        shuffled = any(phase.shuffled for phase in group)
        count = (asked or ROVER_SEEDS) if kind == ROVER else (asked or SEEDS) if shuffled else 1
        plan.append((Sitting(kind, name, swept, count), model, group))
    windows = [
        {**each, **settings, **combinations[-1]}.get("window") for each in read.settings.values()
    ]
    timed = any("window" in MODELS[kind] for kind in chosen)
    notes += cautions(
        read, min(w or PARAMETERS["window"].default for w in windows) if timed else None
    )
    work = _checked_work(plan, len(read.outcomes), limited=executor is None)
    jobs = [
        partial(run_group, model, group, read.outcomes, first + k)
        for sitting, model, group in plan
        for k in range(sitting.seeds)
    ]
    curves: list[Curves] = []
    with closing(run_all(jobs, "groups", work <= BRIEF_WORK, executor, all_cores)) as runs:
        for sitting, _, group in plan:
            curves += averaged(sitting, group, read.outcomes, islice(runs, sitting.seeds))
    return ProtocolResults(read, curves, notes, preset, settings, first)


def _combinations(read: Protocol, sweep: Mapping[str, Iterable[Any]]) -> list[dict[str, Any]]:
    lists = {}
    for given, values in sweep.items():
        name = parameters.spelled(given, read)
        listed = [] if isinstance(values, str) or not isinstance(values, Iterable) else values
        lists[name] = list(dict.fromkeys(parameters.read_value(name, value) for value in listed))
        if not lists[name]:
            raise AnimatError(f"Give the values of {name} to sweep as a list, such as [0.1, 0.2].")
    if prod(map(len, lists.values())) > MAX_COMBINATIONS:
        raise AnimatError(f"A sweep can have at most {MAX_COMBINATIONS:,} combinations.")
    return [dict(zip(lists, values, strict=True)) for values in product(*lists.values())]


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
    try:
        own = read.model and parameters.model_named(read.model)
    except AnimatError:
        own, missing = (
            None,
            f"The file asks for the model {read.model!r:.60}, which we do not have.",
        )
        if not chosen and not compare:
            raise AnimatError(f"{missing} To run its design on another, give --model.") from None
        notes.append(missing)
    if not chosen:
        standard = (varied | _bases(read)) & parameters.STANDARD.keys()
        chosen = [own or (RESCORLA_WAGNER if standard else "default")]

    def objection(model: str) -> str:
        if model == ROVER and len(read.outcomes) > 1:
            return "has only one outcome"
        lacking = " or ".join(sorted(varied - MODELS[model]))
        return lacking and f"has no {lacking}, in which this design's groups, cues or trials differ"

    for model in chosen:
        if objection(model):
            able = ", ".join(each for each in MODELS if not objection(each)) or "none"
            raise AnimatError(f"The {model} model {objection(model)}. Give --model: {able}.")
    for model in MODELS if compare else ():
        if model != ROVER and objection(model):
            notes.append(f"The {model} model is left out: it {objection(model)}.")
        elif model != ROVER:
            chosen.append(model)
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


def _model(kind: str, preset: str, settings: dict[str, Any]) -> Model:
    if kind in STANDARD_MODELS:
        return STANDARD_MODELS[kind](settings)
    keywords = {name: settings[name] for name in settings if name in PARAMETERS}
    if kind == ROVER:
        from animat_desktop.lab.conditioning.rover import Rover  # The simulator is slow to import.

        return Rover(preset, keywords)
    return Ours(kind, keywords if kind == preset else {}, settings.get("interval", INTERVAL_S))


def _checked_work(plan: list[tuple[Sitting, Model, Group]], outcomes: int, limited: bool) -> float:
    """The work is `limited` unless it goes to an executor, which may have many machines."""
    kept, work = 0, 0.0
    for sitting, model, group in plan:
        readings = sum(map(len, group)) * len(shown_in(group))
        kept += outcomes * readings
        work += outcomes * sitting.seeds * (readings + _work(group, model, sitting.model == ROVER))
    most = MAX_KEPT_READINGS if limited else 10 * MAX_KEPT_READINGS
    if kept > most:
        raise AnimatError(
            f"The curves would have {kept:,} points, and the limit is {most:,}. "
            "Use fewer trials, kinds of trial, models or values."
        )
    if limited and work > MAX_WORK:
        raise AnimatError(
            f"That is {work / MAX_WORK:.1f} times the most work that one run may take. "
            "Use fewer seeds, trials or values."
        )
    return work


def _work(group: Group, model: Model, on_rover: bool) -> float:
    counts = counts_of(group)
    if on_rover:
        return ROVER_WORK_PER_S * sum(n * (step.rest_s or INTERVAL_S) for n, step in counts)
    work: float = TRIAL_WORK * sum(n * (1 + len(step.onsets)) for n, step in counts)
    values = isinstance(model, Ours) and resolve(PARAMETERS, model.preset, model.keywords)
    if values and not values["whole_trials"]:  # Each cue learns on every tick left of its trace.
        for n, step in counts:
            for outcome in step.outcomes[:1]:
                left = (max(0, at + values["window"] - outcome.at) for _, at in step.onsets)
                work += TICK_WORK * n * sum(left) / values["tick"]
    return work
