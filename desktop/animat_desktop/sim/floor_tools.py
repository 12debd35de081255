"""What the dashboard's user does to a simulated floor. The maze always holds what is drawn."""

import base64
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from animat.errors import AnimatError
from animat.mind import FOOD
from animat.tags import checked_name
from animat_desktop.maze import Cell, Maze, place
from animat_desktop.mazes.notation import FLOOR, Layout
from animat_desktop.sim.person import Person
from animat_desktop.sim.scene import Scene
from animat_desktop.sim.world import FOOD_TAG
from animat_desktop.text_files import read_text

Order = dict[str, Any]


class FloorTools:
    def __init__(self, simulation: Scene, person: Person) -> None:
        self._simulation, self._world, self._person = simulation, simulation.world, person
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
            lying: dict[Cell, dict[str, Any]] = {cell: {"id": tag} for cell, tag in tags.items()}
            lying |= {cell: {"id": tags.get(cell), "role": "reward"} for cell in maze.goals}
            self._layout = {
                "maze": maze.grid(),
                "maze_text": self._text(),
                "can_lay": [FOOD, "tag"] if self._world.kit.reader else [FOOD],
                "tags": [{"row": row, "col": col} | tag for (row, col), tag in lying.items()],
            }
        return self._layout

    def _text(self) -> str:
        """The maze as a file, with the tags that `--floor-tags` laid beyond its own."""
        maze = self._world.maze
        letter = next(x for x in "TUVWXYZABCDEFHIJKLMNOPQR" if x not in maze.doors)
        extra = {cell for cell in self._world.floor_tags if maze.symbol(cell) == FLOOR}
        if not extra:
            return maze.text()
        grid = [
            "".join(letter if (row, col) in extra else symbol for col, symbol in enumerate(line))
            for row, line in enumerate(maze.grid())
        ]
        return Maze(Layout(grid, {letter, *maze.tags}, maze.shut_doors)).text()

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

    def _build(self, change: Callable[[], None], undo: Callable[[], None]) -> None:
        change()
        if not self._world.chassis.fits(*self._world.pose):
            undo()
            raise AnimatError("The robot is in the way. Try again when it has passed.")

    def _wall(self, order: Order) -> None:
        maze, cell = self._world.maze, self._cell(order)
        wall, food = bool(order.get("wall")), maze.goal
        self._build(lambda: maze.set_wall(cell, wall), lambda: maze.set_wall(cell, False))
        if wall:
            self._world.floor_tags.pop(cell, None)
        self._follow_food(food)

    def _door(self, order: Order) -> None:
        maze, door = self._world.maze, checked_name(order.get("door"))
        move = maze.shut if order.get("shut") else maze.open
        self._build(lambda: move(door), lambda: maze.open(door))

    def _tag(self, order: Order) -> None:
        """`tag` is "food", a tag's id or name, or None to lift what lies there."""
        world, cell, tag = self._world, self._cell(order), order.get("tag")
        food = world.maze.goal
        if tag == FOOD:
            world.maze.mark(cell, "food")
            world.lay_food()
            self._name_food()
        elif tag:
            name = checked_name(tag)
            if not world.kit.reader:
                raise AnimatError("This robot has no tag reader.")
            world.maze.mark(cell, "tag")
            world.floor_tags[cell] = self._person.tag(name)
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

    def _name_food(self) -> None:
        named = self._simulation.as_read(FOOD_TAG) in self._simulation.tag_names()
        if FOOD_TAG in self._world.floor_tags.values() and not named:
            self._simulation.order("name_tag", tag=FOOD_TAG, name=FOOD, role="reward")

    def _carry(self, order: Order) -> None:
        """As on a real floor, the robot can be told of the start and of nowhere else."""
        world = self._world
        cell = self._cell(order) if "row" in order else world.start
        world.carry(cell)
        self._carried_to = None if cell == world.start else cell
        if cell == world.start and "place" in self._simulation.telemetry():
            self._simulation.order("carried")

    def _load(self, order: Order) -> None:
        """`data` is a maze file's bytes, in base64."""
        try:
            data = base64.b64decode(str(order.get("data")), validate=True)
        except ValueError:
            raise AnimatError("A maze file must be sent in base64.") from None
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "maze"
            path.write_bytes(data)
            maze = Maze.parse(read_text(path))
        simulation, food = self._simulation, self._world.maze.goal
        simulation.load_maze(maze)
        self._carried_to = None
        self._name_food()
        self._follow_food(food)
        # What it knows of the old maze would be wrong in this one.
        simulation.order("forget", placed=True)
