"""Runs a conditioning protocol on the simulated rover."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from animat.conditioning import Conditioner
from animat_desktop.maze import open_floor
from animat_desktop.sim.experimenters.choice import experimenter_for
from animat_desktop.sim.simulation import Simulation
from animat_robot.settings import Settings
from animat_robot.tasks.protocol import checked_trials

_PATIENCE_S = 60.0  # A trial that the robot has not noticed by then is passed over, as missed.


def run_on_rover(
    trials: Sequence[Mapping[str, Any]],
    preset: str = "default",
    seed: int = 0,
    after_trial: Callable[[int, Conditioner], object] | None = None,
    **conditioning: Any,
) -> list[dict[str, Any]]:
    """The robot's `trial` event for each trial: what really came, and the `p` that it predicted.

    `after_trial` gets each trial's index and the robot's learner, whose outcome is "obstacle".
    """
    settings = Settings(task="protocol", preset=preset, stay=True, conditioning=conditioning)
    simulation = Simulation(open_floor(), settings, seed)
    simulation.experimenter = experimenter_for(simulation)
    simulation.order("protocol", trials=checked_trials(list(trials)))
    records: list[dict[str, Any]] = []

    def news(kind: str) -> list[dict[str, Any]]:
        return [event for event in simulation.news if event["kind"] == kind]

    while len(records) < len(trials):
        patience_s = _PATIENCE_S + (trials[len(records)].get("rest") or 0)
        if not simulation.run(patience_s, until=lambda: news("prompt") or news("trial")):
            simulation.order("next")
        for record in news("trial"):
            records.append(record)
            if after_trial:
                after_trial(len(records) - 1, simulation.controller.mind.conditioner)
    return records
