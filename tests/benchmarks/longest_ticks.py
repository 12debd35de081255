"""The controller's longest ticks on the brick, over an eventful life with 200 places learned.

usage: python tests/benchmarks/longest_ticks.py [--places N] [--minutes M] [--seed N]

Boxes are moved, cues are shown and goals are ordered. The life is simulated here, which shows the
ticks worth counting. Python 3.5 then replays its Readings under callgrind. Needs python3.5 and
valgrind. Times are estimates, good to a factor of two.
"""

import argparse
import gc
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from brick import CALLGRIND, INSTRUCTION_S, counts, learned, maze_of

from animat_desktop.lab.report.results import Table
from animat_desktop.lab.report.text import table_text
from animat_desktop.maze import place
from animat_desktop.sim.simulation import Simulation
from animat_desktop.sim.world import Kit
from animat_desktop.virtual_brick.image import find_python
from animat_robot.body import Reading
from animat_robot.settings import Settings

ROOT = Path(__file__).parents[2]
COUNTED = 150
BOXES = 15
REPLAY = """
import gc, json, os, sys
from animat_robot.body import Reading
from animat_robot.controller import Controller
from animat_robot.settings import Settings
with open(sys.argv[1]) as file:
    settings, seed, records, readings, counted = json.load(file)
controller, counted = Controller(Settings(**settings), seed, records), set(counted)
gc.collect()
for number, fields in enumerate(readings):
    reading = Reading(*fields)
    if number in counted:
        os.getppid()
    controller.step(reading)
    if number in counted:
        os.getppid()
    controller.take_events(), controller.mind.take_changes()
print(json.dumps(controller.mind.records()))
"""


def live(args):
    """What a replay begins with, each tick's Reading, mode and CPU time, and the last records."""
    maze, rng = maze_of(args.places, args.seed), random.Random(args.seed)
    settings = Settings(task="forage", colour_faces="hand")
    sim = Simulation(maze, settings, args.seed, kit=Kit(colour=True), records=learned(maze))
    controller, step, world = sim.controller, sim.controller.step, sim.world
    beginning = [settings.public(), args.seed, controller.mind.records()]
    cells, boxes, ticks = sorted({*maze.free_cells()} - {maze.start, *maze.goals}), [], []

    def timed(reading):
        began = time.thread_time()
        command = step(reading)
        fields = [getattr(reading, name) for name in Reading.__slots__]
        ticks.append((fields, controller.robot.mode, time.thread_time() - began))
        return command

    controller.step = timed
    for second in range(1, 60 * args.minutes + 1):
        if second % 180 == 0:
            for cell in boxes:
                world.maze.set_wall(cell, False)
            clear = [cell for cell in cells if abs(complex(*cell) - complex(*world.cell)) > 2]
            boxes = rng.sample(clear, BOXES)
            for cell in boxes:
                world.maze.set_wall(cell, True)
        if second % 90 == 45:
            world.show("colour:" + rng.choice(["red", "blue"]))
        if second % 600 == 500:
            sim.order("goal", place=place(rng.choice(cells)))
        sim.run(1)
    return beginning, ticks, controller.mind.records()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--places", type=int, default=200)
    parser.add_argument("--minutes", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1)
    gc.disable()
    beginning, ticks, records = live(parser.parse_args())
    counted = sorted(sorted(range(len(ticks)), key=lambda n: -ticks[n][2])[:COUNTED])
    with tempfile.TemporaryDirectory() as folder:
        life, log = Path(folder, "life"), Path(folder, "counts")
        life.write_text(json.dumps([*beginning, [tick[0] for tick in ticks], counted]))
        command = [*(CALLGRIND + str(log)).split(), find_python(), "-B", "-c", REPLAY, life]
        environment = {"PYTHONPATH": f"{ROOT / 'shared'}:{ROOT / 'robot'}", "PATH": "/usr/bin"}
        replayed = subprocess.check_output(command, env=environment, stderr=subprocess.DEVNULL)
        instructions = counts(log)[1::2]
    if json.loads(replayed) != json.loads(json.dumps(records)):
        sys.exit("The replay went another way than the life.")
    longest = sorted(zip(instructions, counted, strict=True), reverse=True)[:8]
    rows = [
        [f"{count * INSTRUCTION_S * 1000:.0f}", f"{ticks[n][0][0]:.1f}", ticks[n][1]]
        for count, n in longest
    ]
    print(table_text(Table(f"The longest of {len(ticks):,} steps", ["ms", "at, s", "mode"], rows)))


if __name__ == "__main__":
    main()
