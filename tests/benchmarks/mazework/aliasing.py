"""The best that can be done in a maze whose places look alike."""

from animat_desktop.lab.grid.world import GridWorld


def optimum(maze):
    """Least mean steps to G with the map known and unlimited memory, from an unknown start.

    A belief lists where the animat would be now, for each start that fits all it has sensed.
    """
    world = GridWorld(maze, seed=0, diagonals=True, neighbours=True)
    starts = [cell for cell in maze.free_cells() if cell not in maze.goals]
    looks, leads_to = {}, {}
    for cell in starts:
        for action in world.actions:
            world.position = cell
            looks[cell] = tuple(world.signs())
            world.step(action)
            leads_to[cell, action] = world.position

    def told_apart(cells):
        alike = {}
        for cell in sorted(cell for cell in cells if cell in looks):
            alike.setdefault(looks[cell], []).append(cell)
        return [tuple(belief) for belief in alike.values()]

    choices, waiting = {}, told_apart(starts)
    while waiting:
        belief = waiting.pop()
        if belief not in choices:
            moved = ([leads_to[cell, action] for cell in belief] for action in world.actions)
            choices[belief] = [told_apart(cells) for cells in moved]
            waiting += [after for choice in choices[belief] for after in choice]
    steps, before = dict.fromkeys(choices, 0), None
    while steps != before:
        before = steps
        steps = {
            belief: len(belief) + min(sum(map(before.get, choice)) for choice in choices[belief])
            for belief in choices
        }
    return sum(steps[belief] for belief in told_apart(starts)) / len(starts)
