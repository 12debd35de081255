"""Kills a learning mind again and again, and prints what each next one wakes with, as JSON.

Its clock runs fast, but a write may take up to 2 s of it, as on a slow card.
"""

import json
import mmap
import os
import random
import signal
import struct
import sys
import time
from types import SimpleNamespace

from animat_robot.controller import Controller
from animat_robot.settings import Settings
from animat_robot.storage.memory import Memory
from animat_robot.stream import Stream

PATH = "memory.animat"
MOVES = {"N": (-1, 0), "E": (0, 1), "S": (1, 0), "W": (0, -1)}


def live(memory, controller, progress, rng):
    os.fsync = lambda descriptor: time.sleep(0.001)  # Kills land in writes on any disk.
    mind, stream = controller.mind, Stream(controller)
    lived = mind.store.notes.record("lived") or 0
    memory.follow(stream)
    row = col = 0
    for tick in range(1, 10**9):
        controller.slack.tick = tick
        mind.tick(tick / 10)
        if tick % 5 == 0:
            mind.sense(["r{}c{}".format(row, col)])
            down, right = MOVES[mind.act()]
            row, col = (row + down) % 6, (col + right) % 6
            mind.trial([rng.choice("ABC")], {"food": rng.random() < 0.5})
        mind.store.notes.put("lived", lived + tick)
        progress[:] = struct.pack("q", lived + tick)
        news = SimpleNamespace(t=tick / 10), [], controller.store.take_changes()
        stream.after_tick(*news)
        memory.after_tick(*news[:2])
        if tick % 20 == 0:
            memory._writer.wait()


def wake():
    memory = Memory(PATH)
    controller = Controller(Settings(), records=memory.records)
    return memory, controller, controller.mind


def main(times):
    rng, progress, kills = random.Random(1), mmap.mmap(-1, 8), []
    memory, controller, mind = wake()
    for _ in range(times):
        kill_after = (mind.store.notes.record("lived") or 0) + rng.randrange(1, 130)
        progress[:] = bytes(8)
        child = os.fork()
        if not child:
            try:
                live(memory, controller, progress, rng)
            finally:
                os._exit(1)
        while struct.unpack("q", progress)[0] < kill_after:
            assert os.waitpid(child, os.WNOHANG)[0] == 0, "it died by itself"
            time.sleep(0.001)
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        memory, controller, mind = wake()
        lost = struct.unpack("q", progress)[0] - (mind.store.notes.record("lived") or 0)
        writing = os.path.exists(PATH + ".part")
        kills.append(
            {"lost_s": lost / 10, "while_writing": writing, "links": len(mind.agent.links())}
        )
    print(json.dumps(kills))


main(int(sys.argv[1]))
