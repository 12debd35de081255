"""What lies on the floor under a name. Each is a tag or a card, as the kit can read it."""

from collections.abc import Sequence
from zlib import crc32

from animat.errors import AnimatError
from animat.mind import FOOD
from animat_desktop.maze import Cell
from animat_desktop.mazes.notation import CARDS, Thing
from animat_desktop.sim.world import FOOD_CARD, FOOD_TAG, World


class Things:
    """`names` has the name and the role by which the robot should know each id."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.names: dict[str, tuple[str, str]] = {}
        self._moved: dict[Thing, Sequence[Cell]] = {}  # They cover what the maze has there.

    def furnish(self) -> None:
        """Lay all that the maze has, as it has it."""
        self._moved = {}
        if self._world.on_floor and self._id(Thing("food", FOOD), (0, 0)) == FOOD_TAG:
            self.names[FOOD_TAG] = FOOD, "reward"  # Food may be put down later.
        for cell, thing in self._world.maze.things().items():
            self.lay(thing, cell)

    def lay(self, thing: Thing, cell: Cell) -> None:
        if tag_id := self._id(thing, cell):
            self._world.floor_tags[cell] = tag_id
            if tag_id.startswith("tag:") or thing.name not in (FOOD, *CARDS):
                self.names[tag_id] = thing.name, "reward" if thing.kind == "food" else "place"

    def move(self, name: str, cells: Sequence[Cell]) -> None:
        """Lift all that has this name, and lay it on the cells."""
        world, thing = self._world, self._called(name)
        if name != FOOD and not self.is_read(name):
            raise AnimatError(
                f"No sensor would read {name} on the floor. Add reader to --kit, and for a task "
                "that takes no steps, --set reader_faces=floor."
            )
        before = self._lying()
        self._moved.pop(thing, None)
        self._moved[thing] = cells
        after = self._lying()
        for cell in before.keys() | after.keys():
            if before.get(cell) != after.get(cell):
                world.floor_tags.pop(cell, None)
                if cell in after:
                    self.lay(after[cell], cell)
        world.maze.goals = [cell for cell, each in after.items() if each.name == FOOD]
        world.maze.changes += 1

    def is_read(self, name: str) -> bool:
        """Whether a sensor that now faces the floor could read it."""
        tag_id = self._id(self._called(name), (0, 0))
        return bool(tag_id and self._world.faces_floor(tag_id.partition(":")[0]))

    def _lying(self) -> dict[Cell, Thing]:
        laid = self._world.maze.things().items()
        unmoved = {cell: thing for cell, thing in laid if thing not in self._moved}
        return unmoved | {cell: thing for thing, cells in self._moved.items() for cell in cells}

    def _called(self, name: str) -> Thing:
        """A name that the maze lacks is a card's if it is a colour, and otherwise a food's."""
        known = {thing.name: thing for thing in self._world.maze.things().values()}
        return known.get(name) or Thing("cards" if name in CARDS else "food", name)

    def _id(self, thing: Thing, cell: Cell) -> str | None:
        world, (kind, name), (row, col) = self._world, thing, cell
        tags = world.kit.reader and world.settings.faces_floor("tag", True)
        cards = world.kit.colour and world.settings.faces_floor("colour", True)
        if name == FOOD:
            return FOOD_TAG if tags else FOOD_CARD if cards else None
        if kind == "cards" and cards:
            return f"colour:{name}"
        if kind == "tags":
            return f"tag:04CE11{row:04X}{col:04X}" if tags else None
        if tags:  # Each cell has its own, since the robot takes a tag for a landmark.
            return f"tag:{crc32(f'{name} {cell}'.encode()):08X}"
        return self._card_for_food(name) if cards else None

    def _card_for_food(self, name: str) -> str:
        """With no reader, each food takes a colour that is not in use."""
        used = {thing.name for thing in (*self._world.maze.things().values(), *self._moved)}
        for card in (f"colour:{colour}" for colour in CARDS if colour not in {"green", *used}):
            if self.names.setdefault(card, (name, "reward"))[0] == name:
                return card
        raise AnimatError(f"No colour of card is left for {name}. Add reader to --kit.")
