"""What a task file adds to the brick's tick: its coroutine, and all that runs and watches it.

usage: python tests/benchmarks/task_ticks.py

A controller is run once with the task, and once with the same moves as a plain generator. Needs
what counting.py needs. Times are estimates, good to a factor of two.
"""

import sys
import tempfile
from pathlib import Path
from statistics import mean

sys.path.insert(0, str(Path(__file__).parents[1]))

from counting import ARM, INSTRUCTION_S, OLD, OUR_SHARE, X86, Counter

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
motion = controller.motion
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


def added(python, folder):
    """The instructions that the task adds to each tick."""
    task, counter, counts = Path(folder, "mine.py"), Counter(python, folder), []
    task.write_text(TASK)
    for kind in ("task", "plain"):
        counter.run(RUN, task, kind)
        counts.append(counter.counts()[3::2])
    return [ours - theirs for ours, theirs in zip(*counts, strict=True)]


def main():
    with tempfile.TemporaryDirectory() as folder:
        old, x86, arm = (added(python, folder) for python in (OLD, X86, ARM))
    plain_ms = 1000 * INSTRUCTION_S
    arm_ms = plain_ms * sum(arm) / sum(x86) / OUR_SHARE
    for how, ms in (("x86 counts", plain_ms), ("ARM counts, with a fifth taken", arm_ms)):
        print(f"By {how}: {mean(old) * ms:.2f} ms a tick, and {max(old) * ms:.2f} ms at most.")


if __name__ == "__main__":
    main()
