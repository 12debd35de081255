"""What the dashboard's user does to a simulated floor. The maze always holds what is drawn."""

import base64
from collections.abc import Callable
from typing import Any

from animat.errors import AnimatError
from animat.mind import FOOD
from animat.tags import checked_name
from animat_desktop.maze import Cell, Maze, place
from animat_desktop.mazes.notation import FLOOR, Thing
from animat_desktop.sim.scene import Scene
from animat_desktop.text_files import decoded

Order = dict[str, Any]


class FloorTools:
    def __init__(self, simulation: Scene) -> None:
        self._simulation, self._world = simulation, simulation.world
        self.orders: dict[str, Callable[[Order], None]] = {
            "wall": self._wall,
            "door": self._door,
            "tag": self._tag,
            "carry": self._carry,
            "maze": self._load,
        }
        self._carried_to: Cell | None = None
        self._laid_out: tuple[Maze, int, dict[Cell, str]] | None = None
        self._layout: dict[str, Any] = {}

    def layout(self) -> dict[str, Any]:
        """The fields of the `world` message that describe the floor."""
        maze, tags = self._world.maze, self._world.floor_tags
        if self._laid_out != (maze, maze.changes, tags):
            self._laid_out = maze, maze.changes, tags.copy()
            lying: dict[Cell, dict[str, Any]] = {}
            for cell, tag in tags.items():
                name, role = self._simulation.things.names.get(tag, (None, None))
                lying[cell] = {"id": tag} | ({"name": name, "role": role} if name else {})
            lying |= {cell: {"id": tags.get(cell), "role": "reward"} for cell in maze.goals}
            self._layout = {
                "maze": maze.grid(),
                "maze_text": self._text(),
                "curves": [[*cell, *ways] for cell, ways in maze.curves().items()],
                "can_lay": [FOOD, "tag"] if self._world.kit.reader else [FOOD],
                "tags": [{"row": row, "col": col} | tag for (row, col), tag in lying.items()],
            }
        return self._layout

    def _text(self) -> str:
        """The maze as a file, with the tags that `--floor-tags` laid beyond its own."""
        maze = self._world.maze
        extra = [cell for cell in self._world.floor_tags if maze.symbol(cell) == FLOOR]
        if extra:
            maze = Maze.parse(maze.text())
        for cell in extra:
            maze.mark(cell, "food" if cell in self._world.maze.goals else "tag")
        return maze.text()

    def untold(self) -> str | None:
        """Where the user put the robot down, until it knows its place again."""
        if self._carried_to:
            cell = place(self._world.cell)
            if self._simulation.telemetry().get("place", cell) == cell:
                self._carried_to = None
        return place(self._carried_to) if self._carried_to else None

    def _cell(self, order: Order) -> Cell:
        row, col, maze = order.get("row"), order.get("col"), self._world.maze
        if not (type(row) is type(col) is int and 0 <= row < maze.rows and 0 <= col < maze.cols):
            raise AnimatError("That is not a cell of this maze.")
        return row, col

    def _wall(self, order: Order) -> None:
        world, maze, cell = self._world, self._world.maze, self._cell(order)
        wall, food = bool(order.get("wall")), maze.goal
        maze.set_wall(cell, wall)
        if wall and not world.chassis.fits(*world.pose):
            maze.set_wall(cell, False)
            raise AnimatError("The robot is in the way. Try again when it has passed.")
        if wall:
            world.floor_tags.pop(cell, None)
        self._follow_food(food)

    def _door(self, order: Order) -> None:
        move = self._world.shut if order.get("shut") else self._world.maze.open
        move(checked_name(order.get("door")))

    def _tag(self, order: Order) -> None:
        """`tag` is "food", a tag's id or name, or None to lift what lies there."""
        world, cell, tag = self._world, self._cell(order), order.get("tag")
        food = world.maze.goal
        if tag == FOOD:
            world.maze.mark(cell, "food")
            self._simulation.things.lay(Thing("food", FOOD), cell)
            self._simulation.name_things()
        elif tag:
            name = checked_name(tag)
            if not world.kit.reader:
                raise AnimatError("This robot has no tag reader.")
            world.maze.mark(cell, "tag")
            world.floor_tags[cell] = name if ":" in name else self._simulation.tag_called(name)
        else:
            world.floor_tags.pop(cell, None)
            if cell in world.maze.goals or world.maze.symbol(cell) in world.maze.tags:
                world.maze.mark(cell, "floor")
        self._follow_food(food)

    def _follow_food(self, before: Cell | None) -> None:
        """A kit that cannot sense food has the food's cell for its goal."""
        was, now = (place(cell) if cell else "none" for cell in (before, self._world.maze.goal))
        if not self._world.senses_food and self._simulation.settings.goal == was != now:
            self._simulation.settings.set("goal", now)  # It may change again within this tick.
            self._simulation.order("set", name="goal", value=now)

    def _carry(self, order: Order) -> None:
        world = self._world
        cell = self._cell(order) if "row" in order else world.start
        self._simulation.carry(cell)
        self._carried_to = None if cell == world.start else cell

    def _load(self, order: Order) -> None:
        """`data` is a maze file's bytes, in base64."""
        try:
            data = base64.b64decode(str(order.get("data")), validate=True)
        except ValueError:
            raise AnimatError("A maze file must be sent in base64.") from None
        simulation, food = self._simulation, self._world.maze.goal
        simulation.load_maze(Maze.parse(decoded(data)))
        self._carried_to = None
        self._follow_food(food)
        # What it knows of the old maze would be wrong in this one.
        simulation.order("forget", placed=True)
