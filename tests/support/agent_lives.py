"""A small world with a lamp, a lever, flickering signs and places that look alike.

The fixtures in tests/fixtures/agents-N are dumps of agents that lived here.
"""

import random

MOVES = {"N": (-1, 0), "E": (0, 1), "S": (1, 0), "W": (0, -1)}
ACTIONS = dict(dict.fromkeys(MOVES, 1), press=2)


def live(agent, kind, steps, seed):
    """The agent's choices. It begins with a carry, and ends between `act` and `sense`."""
    rng, choices, due = random.Random(seed), [], None
    here, lamp = (3, 1), "red"
    agent.carried()
    for step in range(steps):
        look = (1, 1) if kind == "alike" and here in ((3, 0), (0, 2)) else here
        signs = ["a&b<{}|{}%".format(*look)]
        if kind == "lamp":
            signs += [lamp] + [name for name in "xy" if rng.random() < 0.3]
        light = kind == "light" and rng.random() < 0.5
        if agent.sense(signs + ["light"] * light + ["food"] * (due == step)):
            here, lamp = (3, 1), rng.choice(["red", "green"])
            agent.carried()
            continue
        if "food" not in agent.goals:
            agent.set_goal("food", 2)
        choices.append(agent.act())
        if choices[-1] == "press" and here == (0, 3) and (light or kind != "light"):
            due = step + (3 if kind == "delay" else 1)
        down, right = MOVES.get(choices[-1], (0, 0))
        row, col = here[0] + down, here[1] + right
        if 0 <= row < 4 and 0 <= col < 4 and (row != 2 or col == (0 if lamp == "red" else 3)):
            here = row, col
    return choices
