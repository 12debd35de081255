"""What a task file adds to the brick's tick: its coroutine, and all that runs and watches it.

usage: python tests/benchmarks/task_ticks.py

Python 3.5 runs a controller under callgrind, once with the task, and once with the same moves as a
plain generator. Needs python3.5 and valgrind. Times are estimates, good to a factor of two.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean

sys.path.insert(0, str(Path(__file__).parents[1]))

from brick import CALLGRIND, INSTRUCTION_S, counts

from animat_desktop.virtual_brick.image import find_python

ROOT = Path(__file__).parents[2]
TASK = """
async def leg(robot):
    await robot.drive(100)
    await robot.turn(90)

async def main(robot):
    while True:
        await leg(robot)
        await robot.wait(0.3)
        robot.plot("near", (robot.range_mm or 1000) < 280)
"""
RUN = """
import gc, os, sys
from animat_robot.body import Reading
from animat_robot.controller import Controller
from animat_robot.settings import Settings
controller = Controller(Settings(task=sys.argv[1]))
motion = controller.robot.motion
def plain():
    while True:
        yield from motion.drive(100)
        yield from motion.turn(90)
        yield from motion.wait(0.299)
if sys.argv[2] == "plain":
    controller.runner.step = lambda shown, moves=plain(): next(moves)
gc.disable()
left = right = 0
for tick in range(200):
    reading = Reading(tick / 10, int(left), int(right), 500 + tick % 50)
    os.getppid()
    command = controller.step(reading)
    os.getppid()
    left, right = left + command.left_dps / 10, right + command.right_dps / 10
assert controller.state == "running"
"""


def ticks_ms(folder, kind):
    task, log = Path(folder, "mine.py"), Path(folder, kind)
    task.write_text(TASK)
    command = [*(CALLGRIND + str(log)).split(), find_python(), "-B", "-c", RUN, task, kind]
    environment = {"PYTHONPATH": f"{ROOT / 'shared'}:{ROOT / 'robot'}", "PATH": "/usr/bin"}
    subprocess.run(command, env=environment, stderr=subprocess.DEVNULL, check=True)
    return [count * INSTRUCTION_S * 1000 for count in counts(log)[3::2]]


def main():
    with tempfile.TemporaryDirectory() as folder:
        task, plain = ticks_ms(folder, "task"), ticks_ms(folder, "plain")
    added = [ours - theirs for ours, theirs in zip(task, plain, strict=True)]
    print(f"The controller's step takes {mean(task):.2f} ms on average.")
    print(f"The task adds {mean(added):.2f} ms of that, and {max(added):.2f} ms at most.")


if __name__ == "__main__":
    main()
