"""The CPU time of each of ExpectancyAgent's calls, on a usual mind and on one ten times as big."""

import json
from time import process_time

from mazework import options

from animat import ExpectancyAgent
from animat_desktop.maze import FOUR_MOVES, Maze, place

SIDES = (17, 53)  # About 200 and 2,000 places.
STEPS = 1000


def milliseconds(call, repeats=1):
    began = process_time()
    for _ in range(repeats):
        call()
    return (process_time() - began) * 1000 / repeats


def costs(side, seed, keywords):
    maze, actions = Maze.generate(side, side, seed), list(FOUR_MOVES)
    agent, cell, goal = ExpectancyAgent(actions, seed=seed, **keywords), maze.start, maze.goal

    def step(seeking=False):
        nonlocal cell
        if seeking and not agent.top_goal:
            agent.set_goal(place(goal if cell == maze.start else maze.start))
        down, right = FOUR_MOVES[agent.act()]
        if maze.is_free((cell[0] + down, cell[1] + right)):
            cell = cell[0] + down, cell[1] + right
        agent.sense([place(cell)])

    agent.sense([place(cell)])
    exploring = milliseconds(step, 8 * len(maze.free_cells()))
    records, dumped = (json.loads(json.dumps(each)) for each in (agent.records(), agent.dump()))
    return {
        "act and sense, exploring": exploring,
        "policy, for a new goal": milliseconds(lambda: agent.policy(place(goal))),
        "act and sense, to a goal": milliseconds(lambda: step(seeking=True), STEPS),
        "valence_levels": milliseconds(lambda: agent.valence_levels(place(goal)), 5),
        "links": milliseconds(agent.links, 5),
        "records": milliseconds(agent.records, 5),
        "from_records": milliseconds(lambda: ExpectancyAgent.from_records(records, actions), 5),
        "dump": milliseconds(agent.dump, 5),
        "load": milliseconds(lambda: ExpectancyAgent.load(dumped), 5),
    }


def main():
    args = options.parse(options.parser(__doc__, seeds=3))
    runs = [[costs(side, seed, args.keywords) for seed in args.seeds] for side in SIDES]
    rows = []
    for call in runs[0][0]:
        usual, large = (sum(run[call] for run in size) / len(size) for size in runs)
        rows.append([call, usual, large, large / usual])
    header = ["call", "200 places, ms", "2,000 places, ms", "ratio"]
    options.show(f"CPU time, {len(args.seeds)} seeds", header, rows)


if __name__ == "__main__":
    main()
