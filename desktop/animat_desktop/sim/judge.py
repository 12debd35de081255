"""Scores a run from the true pose, which the controller never sees."""

from collections.abc import Callable, Mapping
from typing import Any

from animat_desktop.maze import Cell, place
from animat_desktop.sim.world import World

INSIDE = 0.25  # A move is done when the axle is within this share of a cell from a new centre.


class Judge:
    """A move is one cell driven. It is right if the robot then believes in that cell.

    A goal is an arrival on food, by the robot's own wheels, for the first time since it was on S.
    If the setting `goal` names a cell, that cell takes the place of the food.
    """

    def __init__(
        self, world: World, belief: Callable[[], Mapping[str, Any]], goal: str = "food"
    ) -> None:
        self._world, self._belief, self._goal = world, belief, goal
        self._cell, self._carries = world.cell, world.carries
        self._from_start = True
        self.moves = self.right_moves = 0
        self.route = 0  # Moves since it was last on S.
        self.goals: list[tuple[float, int]] = []  # The time of each, and the moves that it took.
        self.last_move_t = world.t

    def watch(self) -> None:
        """Call after each tick."""
        world = self._world
        cell = world.cell
        if world.carries != self._carries:
            self._carries, self.last_move_t = world.carries, world.t
        elif cell == self._cell or not self._well_inside():
            return
        else:
            belief = self._belief()
            believed = round(belief["row"]), round(belief["col"])
            self.moves += 1
            self.route += 1
            self.right_moves += believed == cell and belief.get("sure") != 0
            self.last_move_t = world.t
            if self._from_start and self._is_goal(cell):
                self._from_start = False
                self.goals.append((world.t, self.route))
        self._cell = cell
        if cell == world.start:
            self._from_start, self.route = True, 0

    def _shortest_route(self) -> int | None:
        """The fewest moves from S to a goal, as the doors stand; None if it is cut off."""
        reach = self._world.maze.distances([self._world.start])
        return min((moves for cell, moves in reach.items() if self._is_goal(cell)), default=None)

    def _is_goal(self, cell: Cell) -> bool:
        if self._goal in ("food", "none"):
            maze = self._world.maze
            other = maze.named.get(maze.symbol(cell))
            return cell in maze.goals or bool(other and other.kind == "food")
        return place(cell) == self._goal

    def _well_inside(self) -> bool:
        pose, (row, col) = self._world.grid_pose(), self._world.cell
        return max(abs(pose["row"] - row), abs(pose["col"] - col)) < INSIDE

    def report(self) -> dict[str, Any]:
        world = self._world
        return {
            "moves": self.moves,
            "right_cell_share": round(self.right_moves / self.moves, 4) if self.moves else None,
            "wall_contacts": world.chassis.wall_contacts,
            "goals": len(self.goals),
            "carries": world.carries,
            "robot_seconds": round(world.t, 1),
            "first_goal_seconds": round(self.goals[0][0], 1) if self.goals else None,
            "last_route": self.goals[-1][1] if self.goals else None,
            "shortest_route": self._shortest_route(),
        }
