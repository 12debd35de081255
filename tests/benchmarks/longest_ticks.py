"""The controller's longest steps on the brick, over a longer life than brick.py has time for.

usage: python tests/benchmarks/longest_ticks.py [--minutes M] [--floor F] [--seed N] ...

The life is simulated here, with brick.py's disturbances, and its Readings are counted as there.
"""

import argparse
import json
import random
import sys
import tempfile
from pathlib import Path
from statistics import mean

sys.path.insert(0, str(Path(__file__).parents[1]))

from brick import add_options, count_steps, disturb, learned, maze_of, settings_of

from animat_desktop.sim.simulation import Simulation
from animat_desktop.sim.world import Kit
from animat_robot.body import Reading


def live(args):
    """What a replay needs."""
    maze, settings = maze_of(args.places, args.seed), settings_of(args)
    sim = Simulation(maze, settings, args.seed, kit=Kit(colour=True), records=learned(maze))
    records, step, readings = sim.controller.mind.records(), sim.controller.step, []

    def noted(reading):
        readings.append({name: getattr(reading, name) for name in Reading.__slots__})
        return step(reading)

    sim.controller.step, rng, boxes = noted, random.Random(args.seed), []
    for second in range(1, 60 * args.minutes + 1):
        sim.run(1)
        disturb(sim.world, sim.order, second, rng, boxes)
    return settings.public(), args.seed, records, readings


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=30)
    add_options(parser)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        steps = count_steps(live(args), args.keep or Path(folder))[1:]  # The first is start-up.
    if args.keep:
        (args.keep / "steps.json").write_text(json.dumps(steps))
    print(f"{len(steps):,} steps took {mean(step.ms for step in steps):.1f} ms on average.")
    steps.sort(reverse=True)
    print(f"99th percentile: {steps[len(steps) // 100].ms:.0f} ms. The longest:")
    for step in steps[:10]:
        print(f"{step.ms:5.0f} ms; tick {step.tick}, {step.mode} {step.events}")


if __name__ == "__main__":
    main()
