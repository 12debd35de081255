"""The simulated rover as a model: it meets the cues as tags, and the outcome as an obstacle."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from animat.conditioning import Conditioner
from animat.mind import OBSTACLE
from animat_desktop.lab.conditioning.design import Step
from animat_desktop.lab.conditioning.models import Watch
from animat_desktop.lab.rover.trials import run_on_rover


@dataclass(frozen=True)
class Rover:
    """With the `paper` preset it has section 4's rates."""

    preset: str = "default"
    keywords: Mapping[str, Any] = field(default_factory=dict)

    def __call__(self, steps: Sequence[Step], seed: int, watch: Watch) -> None:
        def show(_: int, learner: Conditioner) -> None:
            watch(lambda cues, _: learner.explain(cues, OBSTACLE))

        show(0, Conditioner(self.preset))
        run_on_rover([step.for_robot() for step in steps], self.preset, seed, show, **self.keywords)
