"""Prints every choice, and a digest of the final dump, for each preset in five kinds of world."""

import hashlib
import json
from random import Random

from animat import ExpectancyAgent

MOVES = {"N": (-1, 0), "E": (0, 1), "S": (1, 0), "W": (0, -1)}


def live(preset, kind):
    world, agent = Random(1), ExpectancyAgent(dict.fromkeys(MOVES, 1), preset, seed=7)
    here, lamp, choices = (4, 2), [], ""
    for step in range(900):
        signs = [str((here[0], here[1] % 2) if kind == "alike" else here), *lamp]
        signs += [name for name in "xyz" if kind == "flicker" and world.random() < 0.3]
        if agent.sense(signs + ["food"] * (here == (0, 4))):
            here, lamp = (4, 2), [str(world.random() < 0.5)] * (kind == "lamp")
            agent.carried()
            continue
        if agent.top_goal is None:
            agent.set_goal("food")
        choices += agent.act()
        row, col = here[0] + MOVES[choices[-1]][0], here[1] + MOVES[choices[-1]][1]
        door = 0 if step > 400 or "True" in lamp else 4
        slips = kind == "slip" and world.random() < 0.2
        if 0 <= row < 5 and 0 <= col < 5 and (row != 2 or col == door) and not slips:
            here = row, col
    dump = json.dumps(agent.dump(), sort_keys=True)
    print(choices, hashlib.sha256(dump.encode()).hexdigest())


for preset in ("paper", "default"):
    for kind in ("plain", "slip", "flicker", "lamp", "alike"):
        live(preset, kind)
