"""The CPU cost of a step, against tuned Dyna-Q+ and against size; and of a policy map's repair."""

import heapq
import random
from functools import partial
from time import process_time

from mazework import options, peers
from mazework.changing import Animat, enlarged, goals_reached, sutton

from animat import ExpectancyAgent
from animat_desktop.maze import FOUR_MOVES, Maze, place

SIDE = 100
REPAIRS = 100


class Replay:
    """Repeats a learner's choices at no cost, to time the world alone."""

    def __init__(self, choices, seed):
        self.choose = partial(next, iter(choices))

    def learn(self, *experience):
        pass


def microseconds_a_step(tasks, make_learner):
    """CPU time of whole runs, less that of the world that they ran in."""
    spent = 0.0
    for seed, task in tasks.items():
        choices = []
        began = process_time()
        goals_reached(task, make_learner, seed, choices)
        middle = process_time()
        goals_reached(task, partial(Replay, choices), seed, [])
        spent += (middle - began) - (process_time() - middle)
    return spent * 1e6 / sum(task.steps for task in tasks.values())


def step_costs(args):
    ours, rows = partial(Animat, **args.keywords), []
    for name in ("blocking", "slippery", "jittered"):
        tasks = {seed: sutton(name, seed) for seed in args.seeds}
        cost = microseconds_a_step(tasks, ours)
        if not args.no_peers:
            peer = microseconds_a_step(tasks, peers.TUNED_DYNA_Q_PLUS)
            rows.append([f"a step, {name}", cost, "Dyna-Q+", peer, cost / peer, 0.2])
        large = {seed: enlarged(tasks[seed], 4) for seed in args.seeds[:2]}
        larger = microseconds_a_step(large, ours)
        rows.append([f"a step, {name}, 16 times the size", larger, "usual", cost, larger / cost, 3])
    return rows


def dijkstra(incoming, goal):
    """As fast as plain Python goes: signs are numbers, and links are lists."""
    values, queue = [float("inf")] * len(incoming), [(0.0, goal)]
    values[goal] = 0.0
    while queue:
        value, sign = heapq.heappop(queue)
        if value == values[sign]:
            for context, cost in incoming[sign]:
                if value + cost < values[context]:
                    values[context] = value + cost
                    heapq.heappush(queue, (value + cost, context))
    return values


def repair_cost(seed, walls, keywords):
    """A link of the policy becomes costly, then cheap again, in a map of SIDE x SIDE signs."""
    side = round(SIDE / (1 - walls) ** 0.5)
    maze = Maze.generate(side, side, seed, walls)
    agent = ExpectancyAgent(list(FOUR_MOVES), seed=seed, **keywords)
    for row, col in maze.free_cells():
        for action, (down, right) in FOUR_MOVES.items():
            if maze.is_free((row + down, col + right)):
                agent.foresee(place((row, col)), action, place((row + down, col + right)))
    goal = place(maze.goal)
    agent.sense([place(maze.start)])
    agent.set_goal(goal)
    policy = agent.policy(goal)
    signs = random.Random(seed).sample(sorted(set(policy) - {goal}), REPAIRS)
    began = process_time()
    for sign in signs:
        for risks in ({}, {(sign, policy[sign][1]): 0.9}):
            agent.set_risks(risks)
            assert agent.cost_to_goal is not None  # Reading it finishes the repair.
    repair = (process_time() - began) / (2 * REPAIRS)
    number = {sign: index for index, sign in enumerate(policy)}
    incoming = [[] for _ in number]
    for link in agent.links():
        incoming[number[link["outcome"]]].append((number[link["context"]], link["ce"]))
    began = process_time()
    values = dijkstra(incoming, number[goal])
    full = process_time() - began
    repaired = agent.policy(goal)
    assert all(abs(repaired[sign][0] - values[number[sign]]) < 1e-6 for sign in policy)
    return repair * 1e6, full * 1e6


def main():
    parser = options.parser(__doc__, seeds=4)
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--only", choices=["step", "repair"])
    args = options.parse(parser)
    rows = [] if args.only == "repair" else step_costs(args)
    for walls in [] if args.only == "step" else [0.0, 0.25]:
        costs = [repair_cost(seed, walls, args.keywords) for seed in args.seeds]
        repair, full = (sum(each) / len(costs) for each in zip(*costs, strict=True))
        name = f"a repair, {SIDE**2:,} signs, {walls:.0%} walls"
        rows.append([name, repair, "Dijkstra", full, repair / full, 0.1])
    header = ["what", "us", "against", "us", "ratio", "target"]
    options.show(f"CPU time, {len(args.seeds)} seeds", header, rows)


if __name__ == "__main__":
    main()
