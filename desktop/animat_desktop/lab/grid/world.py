"""The grid world: a maze, what the animat senses in it, and the apparatus of the experiments."""

import random
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from animat.errors import AnimatError, unknown
from animat_desktop.maze import EIGHT_MOVES, FOUR_MOVES, Cell, Maze, place
from animat_desktop.mazes.notation import FLOOR, GOAL, START, WALL

PRESS = "press"
FOOD = "food"
ANYWHERE = "random"
LAYOUTS_KEPT = 32
PLACE = re.compile(r"r(\d{1,9})c(\d{1,9})")


@dataclass
class Lever:
    """A press pays if it completes the ratio, the interval is over, and chance allows."""

    name: str
    ratio: int = 1
    interval: int = 0
    chance: float = 1.0
    delay: int = 1  # Steps from the press to the food; 1 is at once.
    gives: str = "food"
    presses: int = 0  # Since it last paid.
    last_paid: int = 0

    def pays(self, time: int, rng: random.Random) -> bool:
        """Press it."""
        self.presses += 1
        ready = self.presses >= self.ratio and time - self.last_paid >= self.interval
        if ready and rng.random() < self.chance:
            self.presses, self.last_paid = 0, time
            return True
        return False


class GridWorld:
    """One animat's world. Between steps anything may change: doors, slip, flicker, lamp, food."""

    def __init__(
        self,
        maze: Maze,
        seed: int,
        diagonals: bool = False,
        neighbours: bool = False,
        has_lever: bool = False,
    ) -> None:
        """With `neighbours` the animat senses the eight cells around it instead of its place."""
        self.maze = maze
        self.moves = EIGHT_MOVES if diagonals else FOUR_MOVES
        self.actions = [*self.moves, PRESS] if has_lever else [*self.moves]
        self.slip = 0.0
        self.flicker = (0, 0.0)  # How many irrelevant signs, and the chance of each on a step.
        self.levers: dict[Cell, Lever] = {}
        self.dishes: list[tuple[list[Cell], float, str]] = []  # Cells, a chance, and of what.
        self.food: dict[Cell, str] = {}  # Where a pellet still lies, and its kind.
        self.outcomes = {FOOD}  # Each kind is food too.
        self.ends = set(maze.goals)  # Of a run: G, and wherever food has been placed.
        #: What the animat may choose between: each cell of a tag, a G or a dish, and its name.
        self.sites = {cell: name for name, cells in maze.tags.items() for cell in cells}
        self.sites |= dict.fromkeys(maze.goals, GOAL)
        self.position: Cell
        self.time = 0
        self.bumped: Cell | None = None  # The cell that refused the last move.
        self.pressed: Lever | None = None  # The lever that the last action pressed.
        self.ate: str | None = None  # The pellet that the last action, or a carry, brought it to.
        self._neighbours = neighbours
        self._rng = random.Random(f"world {seed}")
        self._lamp: dict[str, str] = {}
        self._colour: str | None = None
        self._food_due: dict[int, str] = {}  # From the levers, by step.
        self._floor = [cell for cell in maze.free_cells() if maze.symbol(cell) != GOAL]
        # Each takes a pass over the maze, and holds for as long as the same doors are shut.
        self._starts = lru_cache(LAYOUTS_KEPT)(self._find_starts)
        self._distances = lru_cache(LAYOUTS_KEPT)(self._find_distances)
        self.carry()

    def cells_of(self, name: str) -> list[Cell]:
        """The cells that a letter or a place such as r5c3 stands for."""
        maze = self.maze
        if match := PLACE.fullmatch(name.lower()):
            cell = (int(match[1]), int(match[2]))
            if maze.symbol(cell) == WALL:
                raise AnimatError(f"{place(cell)} is a wall, or outside the maze.")
            return [cell]
        marked = {START: [maze.start] if maze.start else [], GOAL: maze.goals}
        marked = {letter: cells for letter, cells in marked.items() if cells}
        marked |= maze.tags | maze.doors
        if name.upper() not in marked:
            raise AnimatError(
                f"The maze has no {name[:40]}. Give a place such as r0c2, or a letter of its own: "
                f"{', '.join(marked) or 'it has none'}."
            )
        return marked[name.upper()]

    def sign_of(self, name: str) -> str:
        """The sign that is active at a goal: its place, if it has just one that can be sensed."""
        if name in self.outcomes:
            return name
        if name[1:] and not PLACE.fullmatch(name):
            raise AnimatError(
                f"{unknown('outcome', name, self.outcomes)} Place it before this line."
            )
        cells = self.cells_of(name)
        if len(cells) == 1 and not self._neighbours:
            return place(cells[0])
        if name.upper() not in (GOAL, *self.maze.tags):
            raise AnimatError(f"The animat cannot sense {name} here. Mark it with G or a tag.")
        return name.upper()

    def signs(self) -> list[str]:
        """What is sensed now. Flickering signs are drawn anew at each call."""
        maze, (row, col) = self.maze, self.position
        symbol = maze.symbol(self.position)
        if not self._neighbours:
            active = [place(self.position)]
        elif symbol == GOAL:
            active = []
        else:
            active = ["".join(self._look((row + r, col + c)) for r, c in EIGHT_MOVES.values())]
        alike = maze.goals if symbol == GOAL else maze.tags.get(symbol)
        if alike and (self._neighbours or len(alike) > 1):
            active.append(symbol)
        if came := [kind for kind in (self.ate, self._food_due.get(self.time)) if kind]:
            active += dict.fromkeys([FOOD, *came])
        if self._colour:
            active.append(f"lamp {self._colour}")
        count, chance = self.flicker
        if count:
            active += [f"flicker {i + 1}" for i in range(count) if self._rng.random() < chance]
        return active

    def _look(self, cell: Cell) -> str:
        if not self.maze.is_free(cell):
            return WALL
        return GOAL if self.maze.symbol(cell) == GOAL else FLOOR

    def step(self, action: str) -> None:
        """A move that is blocked, or slips, leaves the animat where it is."""
        self._food_due.pop(self.time, None)
        self.bumped = self.pressed = None
        if action == PRESS:
            self._press()
        elif not (self.slip and self._rng.random() < self.slip):
            self._move(action)
        self.time += 1
        self._eat()

    def _move(self, action: str) -> None:
        down, right = self.moves[action]
        beyond = (self.position[0] + down, self.position[1] + right)
        if self.maze.is_free(beyond):
            self.position = beyond
        else:
            self.bumped = beyond

    def _press(self) -> None:
        lever = self.pressed = self.levers.get(self.position)
        if lever and lever.pays(self.time, self._rng):
            self._food_due[self.time + lever.delay] = lever.gives

    def _eat(self) -> None:
        self.ate = self.food.pop(self.position, None)

    def set_lever(self, where: str, **terms: Any) -> None:
        """Put in a lever, or give one new terms. Other levers stay."""
        cells = self.cells_of(where)
        old = self.levers.get(cells[0], Lever(where))
        terms.setdefault("gives", old.gives)
        lever = Lever(old.name, presses=old.presses, last_paid=old.last_paid, **terms)
        self.outcomes.add(lever.gives)
        self.levers |= dict.fromkeys(cells, lever)

    def set_food(self, dishes: dict[str, tuple[float, str]]) -> None:
        """From now on food lies only in these places, each with its chance and its kind."""
        self.dishes = [(self.cells_of(name), *dish) for name, dish in dishes.items()]
        for name, (_, kind) in dishes.items():
            self.outcomes.add(kind)
            self.ends.update(self.cells_of(name))
            if self.maze.start in self.cells_of(name):
                raise AnimatError("Food on the start would be eaten before the trial began.")
            self.sites = dict.fromkeys(self.cells_of(name), name) | self.sites
        self._starts.cache_clear()
        self._fill_dishes()

    def _fill_dishes(self) -> None:
        filled = [dish for dish in self.dishes if self._rng.random() < dish[1]]
        self.food = {cell: kind for cells, _, kind in filled for cell in cells}

    def light(self, lamp: dict[str, str]) -> None:
        """Draw one of a lamp's colours; of the doors that they stand for, only its own is open."""
        for door in self._lamp.values():
            self.maze.open(door)
        self._lamp = lamp
        self._colour = self._rng.choice(sorted(lamp)) if lamp else None
        for door in lamp.values():
            self.maze.shut(door)
        if self._colour:
            self.maze.open(lamp[self._colour])

    def carry(self, where: str | None = None) -> None:
        """Begin a trial at `where`, else at S, else anywhere; the lamp and the food are renewed."""
        self.light(self._lamp)
        if where not in (None, ANYWHERE):
            self.position = self.cells_of(str(where))[0]
        elif where is None and self.maze.start:
            self.position = self.maze.start
        else:
            free = self._starts(frozenset(self.maze.shut_doors))
            if not free:
                raise AnimatError("The maze has no floor to start from.")
            self.position = self._rng.choice(free)
        self._food_due.clear()
        self._fill_dishes()
        self._eat()

    def shortest(self, goal: str) -> int | None:
        """The fewest moves from here to a goal, as the doors stand."""
        cells = self.cells_holding(goal)
        return self._distances(cells, frozenset(self.maze.shut_doors)).get(self.position)

    def cells_holding(self, goal: str) -> frozenset[Cell]:
        """Where a goal is now. A lever's food is nowhere until it is earned."""
        if goal in self.outcomes:
            return frozenset(cell for cell, kind in self.food.items() if goal in (FOOD, kind))
        return frozenset(self.cells_of(goal) if goal else self.ends)

    def _find_starts(self, shut: frozenset[str]) -> list[Cell]:
        dishes = {cell for cells, _, _ in self.dishes for cell in cells}
        free = (cell for cell in self._floor if self.maze.symbol(cell) not in shut)
        return [cell for cell in free if cell not in dishes]

    def _find_distances(self, goals: frozenset[Cell], _shut: frozenset[str]) -> dict[Cell, int]:
        return self.maze.distances(filter(self.maze.is_free, goals), self.moves)
