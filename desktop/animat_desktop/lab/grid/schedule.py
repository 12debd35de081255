"""A schedule: the text file that describes a maze experiment, one command a line."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from animat.errors import AnimatError, unknown
from animat.typed_values import read_number
from animat_desktop.lab.grid import lines, parameters, steps
from animat_desktop.lab.grid.steps import Step
from animat_desktop.lab.grid.world import FOOD, PRESS
from animat_desktop.lab.parameters import read_sweep
from animat_desktop.maze import EIGHT_MOVES, Maze
from animat_desktop.mazes.notation import MEANING
from animat_desktop.text_files import REMARK_HEADING, blaming, cells, numbered_lines, read_text

EXAMPLE_FOLDER = Path(__file__).with_name("examples")
EXAMPLES = {path.stem: path for path in sorted(EXAMPLE_FOLDER.glob("*.txt"))}
MAX_GROUPS = 20
MAX_LINES = 5000
MAX_NESTING = 5
COMMANDS = ("maze", "sweep", "groups", "cost", *parameters.OPTIONS, *steps.COMMANDS)
SYNONYMS = {"close": "shut", "group": "groups", "trial": "trials"}
RUNNING = ("explore", "seek", "trials", "choose", "forage", "work", "runs")


@dataclass
class Schedule:
    """The settings that hold for a whole experiment, and its steps."""

    title: str = ""
    maze: str | None = None
    preset: str = "default"
    seeds: int = 20
    moves: str = "4"
    sense: str = "place"
    sweep: dict[str, tuple[Any, ...]] = field(default_factory=dict)
    groups: tuple[str, ...] = ()
    costs: dict[str, float] = field(default_factory=dict)
    steps: tuple[Step, ...] = ()
    path: Path = Path("schedule")

    def named_maze(self) -> Maze:
        with blaming(self.path):
            if self.maze is None:
                raise AnimatError("The schedule names no maze. Add a line such as 'maze sutton'.")
            return Maze.load(self.maze, self.path.parent)


def locate(source: str | Path) -> Path:
    """A file, or else the example of that name."""
    path = Path(source)
    return path if path.is_file() else EXAMPLES.get(str(source).lower(), path)


def is_schedule(text: str) -> bool:
    """Whether a text has more commands than rows of a maze."""
    balance = 0
    for _, line in numbered_lines(text, MAX_LINES):
        first = re.match(r"[\s\",;|]*([a-z]*)", line.lower())
        if first and first[1] in COMMANDS and first[1] != "shut" and not MEANING.fullmatch(line):
            balance += 1
        elif line.strip('#,;|" \t') and not re.search(r"[a-zA-Z]{3}|[-=*\d]", line):
            balance -= 1
    return balance > 0


def load(source: str | Path) -> Schedule:
    """A file, an example, or text of more than one line."""
    if "\n" in str(source):
        return parse(str(source))
    if not (path := locate(source)).is_file():
        raise AnimatError(f"There is no file {path}. {unknown('example', source, EXAMPLES)}")
    with blaming(path):
        schedule = parse(read_text(path))
    return replace(schedule, title=schedule.title or path.stem, path=path)


def plain(maze: Maze) -> Schedule:
    """What is done when no schedule is given."""
    exploring = max(1000, 8 * len(maze.free_cells()))
    schedule = parse(f"phase exploring\nexplore {exploring}\nphase seeking\ntrials 5")
    return replace(schedule, title=f"Explore for {exploring:,} steps, then seek G five times")


def parse(text: str) -> Schedule:
    reader = _Reader()
    for number, line in numbered_lines(text, MAX_LINES):
        with blaming(f"line {number}"):
            reader.read(number, line)
    return reader.finish()


class _Reader:
    def __init__(self) -> None:
        self.schedule = Schedule()
        self.blocks: list[list[Step]] = [[]]  # The schedule's steps, then each open repeat's.
        self.first_lines: dict[str, int] = {}
        self.headed = False
        self.remarks: list[int] = []  # The columns headed Notes, or the like.

    def read(self, number: int, row: str) -> None:
        line = lines.plain_line(row, self.remarks)
        given = lines.split(line)
        lowered = [word.lower() for word in given]
        if not given:
            return
        begun = self.headed or self.first_lines
        if lowered[0] not in self.schedule.groups and lines.is_heading(lowered):
            self.headed = True
            self.remarks = [k for k, cell in enumerate(cells(row)) if REMARK_HEADING.match(cell)]
        elif begun or not lines.is_title(lowered, [*COMMANDS, *SYNONYMS]):
            self._command(number, given, line)
        else:
            self.schedule.title = " / ".join(filter(None, [self.schedule.title, line]))[:120]

    def _command(self, number: int, given: list[str], line: str) -> None:
        first, second, *_ = (SYNONYMS.get(word.lower(), word.lower()) for word in [*given, ""])
        # A group may be called food, as a command is.
        grouped = given[0].lower() in self.schedule.groups and (first != FOOD or second in COMMANDS)
        group = given.pop(0).lower() if grouped else None
        if not given:
            raise AnimatError(f"Put a command after the group, as in '{group}: explore 100'.")
        command, *given = given
        command = SYNONYMS.get(command.lower(), command.lower())
        if command not in COMMANDS:
            known = COMMANDS if group else [*COMMANDS, *self.schedule.groups]
            error = unknown("command" if group else "command or group", command, known)
            raise AnimatError(f"{error} A title or comment starts with #.")
        if command in steps.COMMANDS:
            self._step(Step(number, command, steps.arguments(command, given), group))
        elif group or len(self.blocks) > 1:
            raise AnimatError(f"{command!r} holds for the whole experiment; it stands by itself.")
        elif command in self.first_lines and command not in ("cost", "sweep"):
            raise AnimatError(f"{command!r} was given on line {self.first_lines[command]} too.")
        else:
            self._setting(command, given, line)
        self.first_lines.setdefault(command, number)

    def _step(self, step: Step) -> None:
        if step.command == "end":
            if len(self.blocks) == 1:
                raise AnimatError("This 'end' has no 'repeat'.")
            body = tuple(self.blocks.pop())
            self.blocks[-1][-1] = replace(self.blocks[-1][-1], body=body)
            return
        self.blocks[-1].append(step)
        if step.command == "repeat":
            if len(self.blocks) > MAX_NESTING:
                raise AnimatError(f"Repeats are nested over the limit of {MAX_NESTING} deep.")
            self.blocks.append([])

    def _setting(self, command: str, given: list[str], line: str) -> None:
        schedule = self.schedule
        if command == "sweep":
            typed = {"".join(given[:1]): " ".join(given[1:])}
            name, values = read_sweep(parameters.find_sweepable, typed).popitem()
            if schedule.sweep.setdefault(name, values) is not values:
                raise AnimatError(f"{name} is swept already.")
        elif command == "groups":
            schedule.groups = tuple(dict.fromkeys(word.lower() for word in given))
            if not 2 <= len(schedule.groups) <= MAX_GROUPS:
                raise AnimatError(f"Name 2 to {MAX_GROUPS} groups, as in 'groups test control'.")
            for name in {*COMMANDS, *SYNONYMS}.intersection(schedule.groups) - {FOOD}:
                raise AnimatError(f"A group cannot be called {name!r}, which is a command.")
        elif command == "cost":
            if len(given) != 2:
                raise AnimatError("Give an action and its cost, as in 'cost N 2'.")
            action = PRESS if given[0].lower() == PRESS else given[0].upper()
            if action not in (*EIGHT_MOVES, PRESS):
                raise unknown("action", action, (*EIGHT_MOVES, PRESS))
            schedule.costs[action] = read_number("A cost", given[1], 0.001, 1000)
        elif command == "maze" and given:
            schedule.maze = line[line.lower().index("maze") + len("maze") :].strip(' \t:=,;"')
        elif len(given) != 1:
            raise AnimatError(f"Give one word after {command!r}.")
        else:
            setattr(schedule, command, parameters.OPTIONS[command].check(command, given[0]))

    def finish(self) -> Schedule:
        if len(self.blocks) > 1:
            raise AnimatError(f"line {self.blocks[-2][-1].line}: This 'repeat' has no 'end'.")
        if not any(command in self.first_lines for command in RUNNING):
            raise AnimatError(f"The animat never moves. Add one of: {', '.join(RUNNING)}.")
        self.schedule.steps = tuple(self.blocks[0])
        return self.schedule
