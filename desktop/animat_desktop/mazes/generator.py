"""Seeded random mazes, in which every floor cell can be reached."""

import random

from animat.errors import AnimatError
from animat_desktop.mazes.notation import FLOOR, MAX_SIDE, START, WALL

RING = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))


def scatter(rows: int, cols: int, seed: int, walls: float) -> list[str]:
    """A grid with S somewhere and no G, and up to the share `walls` of it walled."""
    if not (2 <= rows <= MAX_SIDE and 2 <= cols <= MAX_SIDE):
        raise AnimatError(f"A random maze has 2 to {MAX_SIDE} rows and columns.")
    rng = random.Random(seed)
    cells = [(row, col) for row in range(rows) for col in range(cols)]
    rng.shuffle(cells)
    # Walls that touch share a group; all that is outside the grid is in the group of None.
    leader: dict[tuple[int, int] | None, tuple[int, int] | None] = {None: None}

    def group(cell: tuple[int, int] | None) -> tuple[int, int] | None:
        while leader[cell] != cell:
            leader[cell] = leader[leader[cell]]
            cell = leader[cell]
        return cell

    grid = [[FLOOR] * cols for _ in range(rows)]
    (row, col), *others = cells
    grid[row][col] = START
    wanted = min(round(walls * len(cells)), len(cells) - 2)
    for row, col in others:
        if len(leader) > wanted:
            break
        around = [(row + down, col + right) for down, right in RING]
        ring = [(r, c) if 0 <= r < rows and 0 <= c < cols else None for r, c in around]
        # To join two stretches of wall that are already of one group would cut the floor in two.
        solid = [
            cell in leader or (i % 2 == 1 and (ring[i - 1] in leader or ring[i - 7] in leader))
            for i, cell in enumerate(ring)
        ]
        firsts = [i for i in range(8) if solid[i] and not solid[i - 1]]
        groups = [group(ring[i] if ring[i] in leader else ring[i - 7]) for i in firsts]
        if len(set(groups)) == len(groups):
            grid[row][col] = WALL
            leader[row, col] = groups[0] if groups else (row, col)
            for each in groups[1:]:
                leader[each] = groups[0]
    return ["".join(symbols) for symbols in grid]
