"""Taking one animat through a schedule's steps. Each command is the method of its name."""

from collections.abc import Iterable
from typing import Any

from animat.errors import AnimatError
from animat_desktop.lab.grid.log import GAVE_UP
from animat_desktop.lab.grid.steps import Step
from animat_desktop.lab.grid.subject import Subject
from animat_desktop.lab.grid.world import FOOD
from animat_desktop.mazes.notation import GOAL
from animat_desktop.text_files import blaming

LEAST_LIMIT = 10_000
LIMIT_PER_CELL = 50


class Procedure:
    def __init__(self, subject: Subject, group: str | None, rehearsal: bool = False) -> None:
        """A rehearsal does everything once at most, to find mistakes before any long run."""
        self._subject = subject
        self._world = subject.world
        self._group = group
        self._rehearsal = rehearsal
        self._goals_set = False  # By `goal`, for the next `seek`.
        self._working_for: str | None = None  # The sign of the goal that `work` left standing.
        self._food_placed = False
        maze = subject.world.maze
        self._limit = max(LEAST_LIMIT, LIMIT_PER_CELL * maze.rows * maze.cols)

    def follow(self, steps: Iterable[Step]) -> None:
        for step in steps:
            if step.group not in (None, self._group):
                continue
            if step.command == "repeat":
                for _ in self._range(*step.arguments):
                    self.follow(step.body)
            else:
                with blaming(f"line {step.line}"):
                    getattr(self, step.command)(*step.arguments)

    def _range(self, count: int) -> range:
        return range(min(count, 1) if self._rehearsal else count)

    def _drop_goals(self) -> None:
        self._subject.drop_goals()
        self._goals_set, self._working_for = False, None

    def _stop_working(self, unless: str | None = None) -> None:
        """The trial that `work` left open goes on only toward the same goal, from where it is."""
        sign, self._working_for = self._working_for, None
        if sign != unless and sign in self._subject.wanted:
            self._subject.drop_goal(sign)
            self._goals_set = bool(self._subject.wanted)

    def explore(self, steps: int) -> None:
        self._drop_goals()
        for _ in self._range(steps):
            self._subject.step()

    def goal(self, name: str, priority: float = 1.0) -> None:
        if name == FOOD and not (self._world.levers or self._food_placed):
            raise AnimatError("There is no food. First place some or a lever, as in 'food G'.")
        self._stop_working(unless=self._world.sign_of(name))
        self._subject.want(name, priority)
        self._goals_set = True

    def _usual_goal(self) -> str:
        return FOOD if self._food_placed else GOAL

    def seek(self, name: str | None = None, one_choice: bool = False) -> None:
        """Until every goal is reached or given up, or the limit of steps."""
        if name or not self._goals_set:
            self.goal(name or self._usual_goal())
        for _ in self._range(self._limit):
            if not self._subject.wanted:
                break
            self._subject.step()
            if one_choice:
                self._subject.end_if_wrong()
        self._drop_goals()

    def trials(self, count: int, name: str | None = None, one_choice: bool = False) -> None:
        for _ in self._range(count):
            self.carry()
            self.seek(name or self._usual_goal(), one_choice)

    def choose(self, count: int, name: str | None = None) -> None:
        """Trials without correction: the animat is lifted out of a wrong arm."""
        if len(set(self._world.sites.values())) < 2:
            raise AnimatError("There is nothing to choose between. Mark each arm with a tag.")
        self.trials(count, name, one_choice=True)

    def forage(self, count: int) -> None:
        """Trials that last until all the food is eaten, as in a radial maze."""
        if not self._food_placed:
            raise AnimatError("There is no food. First place some, as in 'food A B'.")
        self._subject.until_all_eaten = True
        self.trials(count, FOOD)
        self._subject.until_all_eaten = False

    def runs(self, count: int) -> None:
        """Trials with no goal, in which the animat goes by what things are worth to it."""
        if not self._world.ends:
            raise AnimatError("A run ends at G or at food. First place some, as in 'food L'.")
        self._drop_goals()
        for _ in self._range(count):
            self.carry()
            self._subject.run_to_an_end(len(self._range(self._limit)))

    def work(self, steps: int, name: str | None = None) -> None:
        """The goal is set anew whenever it is reached, until the animat gives it up."""
        name = name or self._usual_goal()
        subject, sign = self._subject, self._world.sign_of(name)
        trial = subject.wanted.get(sign)
        for _ in self._range(steps):
            if sign not in subject.wanted and not (trial and trial.outcome == GAVE_UP):
                if subject.is_at(name) or (
                    name in self._world.outcomes
                    and self._world.ate
                    and not self._world.cells_holding(name)
                ):
                    subject.carry()
                self.goal(name)
                trial = subject.wanted.get(sign)
            subject.step()
        self._goals_set, self._working_for = bool(subject.wanted), sign

    def rest(self, steps: int) -> None:
        self._drop_goals()
        self._subject.rest(len(self._range(steps)))

    def carry(self, where: str | None = None) -> None:
        self._stop_working()
        self._subject.carry(where)

    def shut(self, *doors: str) -> None:
        for door in doors:
            self._world.maze.shut(door)

    def open(self, *doors: str) -> None:
        for door in doors:
            self._world.maze.open(door)

    def lamp(self, doors: dict[str, str]) -> None:
        self._world.light(doors)

    def lever(self, where: str, terms: dict[str, Any]) -> None:
        self._world.set_lever(where, **terms)

    def food(self, dishes: dict[str, tuple[float, str]]) -> None:
        self._world.set_food(dishes)
        self._food_placed = True

    def worth(self, name: str, worth: float) -> None:
        sign, agent = self._world.sign_of(name), self._subject.agent
        agent.want(sign, 0)
        agent.avoid(sign, max(-worth, 0))
        agent.want(sign, max(worth, 0))

    def slip(self, chance: float) -> None:
        self._world.slip = chance

    def flicker(self, signs: int, chance: float) -> None:
        self._world.flicker = (signs, chance)

    def limit(self, steps: int) -> None:
        self._limit = steps

    def phase(self, name: str) -> None:
        self._subject.begin_phase(name)

    def set(self, name: str, value: float) -> None:
        self._subject.tune(name, value)
