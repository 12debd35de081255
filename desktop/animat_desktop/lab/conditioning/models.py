"""What can sit an experiment. A model goes through steps, and is watched between them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from animat.conditioning import Conditioner
from animat.mind import OBSTACLE
from animat_desktop.lab.conditioning.design import INTERVAL_S, Cues, Step, outcomes_in

#: For some cues and an outcome: the prediction, P(H1) and P(H2); NaN for those that a model lacks.
Read = Callable[[Cues, str], tuple[float, float, float]]
#: Called before the first step and after each.
Watch = Callable[[Read], None]
#: Takes the steps, a seed and a watcher, and begins with nothing learned.
Model = Callable[[Sequence[Step], int, Watch], None]


@dataclass(frozen=True)
class Ours:
    preset: str = "default"
    keywords: Mapping[str, Any] = field(default_factory=dict)
    interval_s: float = INTERVAL_S

    def __call__(self, steps: Sequence[Step], seed: int, watch: Watch) -> None:
        learner = Conditioner(self.preset, **self.keywords)
        window, outcomes = learner.parameters["window"], outcomes_in(steps)
        watch(learner.explain)
        for step in steps:
            start = learner.now
            if step.kind == "trial":
                learner.interrupt()  # The time between trials is no evidence of anything.
                if not step.onsets:
                    came = {outcome.name for outcome in step.outcomes}
                    learner.trial([], {name: name in came for name in outcomes}, start)
                events = [(at, False, cue) for cue, at in step.onsets]
                events += [(each.at, True, each.name) for each in step.outcomes]
                for at, is_outcome, name in sorted(events):
                    if is_outcome:
                        learner.outcome(start + at, name)
                    else:
                        learner.cue(name, start + at)
                # One trial never runs into the next.
                learner.advance(max(start + self.interval_s, learner.now + window + 1))
            else:
                learner.advance(start + step.rest_s)
            watch(learner.explain)


class Rover(Ours):
    """Our learner on the simulated rover: the cues are tags, and the outcome is an obstacle.

    With the `paper` preset it has section 4's rates.
    """

    def __call__(self, steps: Sequence[Step], seed: int, watch: Watch) -> None:
        from animat_desktop.lab.rover.trials import run_on_rover  # It is slow to import.

        def show(_: int, learner: Conditioner) -> None:
            watch(lambda cues, _: learner.explain(cues, OBSTACLE))

        show(0, Conditioner(self.preset))
        if trials := [step.for_robot() for step in steps]:
            run_on_rover(trials, self.preset, seed, show, **self.keywords)
