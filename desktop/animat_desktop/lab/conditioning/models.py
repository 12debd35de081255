"""What can sit an experiment. A model goes through steps, and is watched between them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from animat.conditioning import Conditioner
from animat_desktop.lab.conditioning.design import INTERVAL_S, Cues, Step

#: Gives P(outcome), P(H1) and P(H2) for some cues; NaN for those that a model does not have.
Read = Callable[[Cues], tuple[float, float, float]]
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
        window = learner.parameters["window"]
        watch(learner.explain)
        for step in steps:
            start = learner.now
            if step.kind == "trial":
                learner.interrupt()  # The time between trials is no evidence of anything.
                if not step.onsets:
                    learner.trial([], {"reward": step.outcome_at is not None}, start)
                events: list[tuple[float, str | None]] = [(at, cue) for cue, at in step.onsets]
                if step.outcome_at is not None and step.onsets:
                    events.append((step.outcome_at, None))
                for at, cue in sorted(events, key=lambda event: event[0]):
                    if cue is None:
                        learner.outcome(start + at)
                    else:
                        learner.cue(cue, start + at)
                # One trial never runs into the next.
                learner.advance(max(start + self.interval_s, learner.now + window + 1))
            else:
                learner.advance(start + step.rest_s)
            watch(learner.explain)
