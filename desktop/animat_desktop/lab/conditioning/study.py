"""A protocol's groups on each model, over seeds; or a refusal, if that would be too much."""

from collections.abc import Mapping
from contextlib import closing
from functools import partial
from itertools import islice

from animat.conditioning import PARAMETERS
from animat.errors import AnimatError
from animat.parameters import resolve
from animat_desktop.lab.conditioning.curves import Curves, averaged, run_group
from animat_desktop.lab.conditioning.design import INTERVAL_S, Group, Protocol, Step, shown_in
from animat_desktop.lab.conditioning.models import Model, Ours
from animat_desktop.lab.parallel import run_all

SEEDS, ROVER_SEEDS = 30, 5
ROVER = "rover"
MAX_KEPT_READINGS = 2_000_000

# Work is counted in readings of a prediction.
TRIAL_WORK, TICK_WORK, ROVER_WORK_PER_S = 10, 1, 100
BRIEF_WORK, MAX_WORK = 400_000, 200_000_000


def run_study(
    protocol: Protocol, models: Mapping[str, Model], seeds: int | None, first_seed: int
) -> list[Curves]:
    """A group is run for several `seeds` only where chance plays a part."""
    plan, kept, work = [], 0, 0.0
    for name, group in protocol.groups.items():
        readings = sum(map(len, group)) * len(shown_in(group))
        for model in models:
            if model == ROVER:
                count, each = seeds or ROVER_SEEDS, _rover_work(group)
            else:
                count = (seeds or SEEDS) if any(phase.shuffled for phase in group) else 1
                each = _work(group, models[model])
            plan.append((model, name, group, count))
            kept += readings
            work += count * (readings + each)
    if kept > MAX_KEPT_READINGS:
        raise AnimatError(
            f"The curves would have {kept:,} points, and the limit is {MAX_KEPT_READINGS:,}. "
            "Use fewer trials, kinds of trial or models."
        )
    if work > MAX_WORK:
        raise AnimatError(
            f"That is {work / MAX_WORK:.1f} times the most work that one run may take. "
            "Use fewer seeds or trials."
        )
    jobs = [
        partial(run_group, models[model], group, first_seed + k)
        for model, _, group, count in plan
        for k in range(count)
    ]
    with closing(run_all(jobs, "groups", brief=work <= BRIEF_WORK)) as runs:
        return [averaged(model, name, group, islice(runs, n)) for model, name, group, n in plan]


def _counts(group: Group) -> list[tuple[int, Step]]:
    return [counted for phase in group for counted in phase.counts]


def _rover_work(group: Group) -> float:
    return ROVER_WORK_PER_S * sum(n * (step.rest_s or INTERVAL_S) for n, step in _counts(group))


def _work(group: Group, model: Model) -> float:
    work: float = TRIAL_WORK * sum(n * (1 + len(step.onsets)) for n, step in _counts(group))
    on = isinstance(model, Ours) and resolve(PARAMETERS, model.preset, model.keywords)
    if on and not on["whole_trials"]:  # Each cue learns on every tick that is left of its trace.
        for n, step in _counts(group):
            if step.outcome_at is not None:
                left = (max(0, at + on["window"] - step.outcome_at) for _, at in step.onsets)
                work += TICK_WORK * n * sum(left) / on["tick"]
    return work
