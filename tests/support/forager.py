"""A foraging rover on the simulated floor, and the judge who watches it."""

from animat_desktop.maze import FOUR_MOVES, Maze, place
from animat_desktop.sim.judge import Judge
from animat_desktop.sim.simulation import Simulation
from animat_robot.places import cell_named
from animat_robot.settings import Settings


class Forager(Simulation):
    """`maze` is a Maze, a name that `Maze.load` knows, or rows with spaces between them."""

    def __init__(
        self, maze, seed=1, *, noise=1, kit=None, records=None, shut="", room=None, **settings
    ):
        if isinstance(maze, str):
            maze = Maze.parse(maze.replace(" ", "\n")) if "S" in maze else Maze.load(maze)
        for door in shut:
            maze.shut(door)
        super().__init__(maze, Settings(task="forage", **settings), seed, noise, kit, records, room)
        self.maze, self.mind = maze, self.controller.mind
        self.judge = Judge(self.world, self.telemetry)
        self.people.append(self.judge.watch)

    @property
    def mode(self):
        return self.controller.robot.mode

    def until(self, happened, seconds=600):
        assert self.run(seconds, happened), f"still {self.mode} in {self.world.cell}"

    def until_mode(self, mode, seconds=600):
        self.until(lambda: self.mode == mode, seconds)

    def fetch(self, goals=1, seconds=900):
        """Run until it has come to G this many times more, and has noticed."""
        wanted = len(self.judge.goals) + goals
        self.until(lambda: len(self.judge.goals) >= wanted, seconds)
        self.run(8, lambda: self.mode in ("going home", "wants carrying"))

    def drive(self, moves):
        wanted = self.judge.moves + moves
        self.until(lambda: self.judge.moves >= wanted, 60 * moves)

    def pause_after_each(self, spans_s):
        for seconds in spans_s:
            self.run(seconds)
            self.order("pause")
            self.run(1)
            self.order("start")

    def come_home(self):
        self.until(lambda: self.mind.place == self.controller.settings.start)

    def seen(self, kind, **fields):
        return [e for e in self.events if e["kind"] == kind and fields.items() <= e.items()]

    def charted(self):
        notes = self.mind.store.notes.records()
        return {key[5:]: state for key, state in notes.items() if key.startswith("cell ")}

    def links(self):
        return {(k["context"], k["action"], k["outcome"]): k["cm"] for k in self.mind.agent.links()}

    def false_facts(self):
        """What it believes of the maze that is not so: charted cells, and links."""
        is_free = self.maze.is_free
        facts = {n for n, s in self.charted().items() if is_free(cell_named(n)) != (s == "free")}
        for (before, action, after), cm in self.links().items():
            context, outcome = (name.removeprefix("food & ") for name in (before, after))
            (row, col), (down, right) = cell_named(context), FOUR_MOVES[action]
            ahead = row + down, col + right
            due = place(ahead) if is_free(ahead) else context
            true = outcome == due or (outcome == "food" and cell_named(due) in self.maze.goals)
            if not is_free((row, col)) or true != (cm > 0.5):
                facts.add((context, action, outcome))
        return facts

    def heading_error(self):
        error = self.telemetry()["heading"] - self.world.grid_pose()["heading"]
        return abs((error + 180) % 360 - 180)
