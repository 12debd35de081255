"""The commands of a schedule that happen in order, and how each one's words are read."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from animat.errors import AnimatError, unknown
from animat.typed_values import read_number, read_whole
from animat_desktop.lab.grid import words
from animat_desktop.lab.grid.world import ANYWHERE, FOOD

MAX_STEPS = 2_000_000
MAX_REPEATS = 100_000
MAX_FLICKER = 64
FILLERS = {
    "and",
    "at",
    "door",
    "doors",
    "for",
    "in",
    "opens",
    "priority",
    "step",
    "steps",
    "times",
    "to",
}

Reader = Callable[[str], Any]


@dataclass(frozen=True)
class Step:
    line: int
    command: str
    arguments: tuple[Any, ...]
    group: str | None = None  # The only group that does it.
    body: tuple["Step", ...] = ()  # What a `repeat` repeats.


def _steps(word: str) -> int:
    return read_whole("The number of steps", word, 0, MAX_STEPS)


def _times(word: str) -> int:
    return read_whole("The number of times", word, 1, MAX_REPEATS)


def _chance(word: str) -> float:
    return read_number("A chance", word, 0, 1)


def _priority(word: str) -> float:
    return read_number("A priority", word, 0.001, 1000)


def _signs(word: str) -> int:
    return read_whole("The number of flickering signs", word, 0, MAX_FLICKER)


def _name(word: str) -> str:
    """Letters are upper case; places, and words such as food, are lower case."""
    return word.upper() if len(word) == 1 else word.lower()


# Each command's example, the readers of its words, and how many of those must be given.
FIXED: dict[str, tuple[str, tuple[Reader, ...], int]] = {
    "explore": ("explore 1000", (_steps,), 1),
    "goal": ("goal G 2", (_name, _priority), 1),
    "seek": ("seek G", (_name,), 0),
    "trials": ("trials 10 G", (_times, _name), 1),
    "choose": ("choose 10", (_times, _name), 1),
    "forage": ("forage 10", (_times,), 1),
    "work": (f"work 500 {FOOD}", (_steps, _name), 1),
    "rest": ("rest 500", (_steps,), 1),
    "carry": (f"carry {ANYWHERE}", (_name,), 0),
    "limit": ("limit 5000", (_steps,), 1),
    "slip": ("slip 0.1", (_chance,), 1),
    "flicker": ("flicker 8 0.3", (_signs, _chance), 2),
    "repeat": ("repeat 5", (_times,), 1),
    "end": ("end", (), 0),
}
LEVER_OPTIONS: dict[str, Reader] = {
    "ratio": _times,
    "interval": _steps,
    "chance": _chance,
    "delay": lambda word: read_whole("A delay", word, 1, 1000),
}


def _doors(given: list[str]) -> tuple[Any, ...]:
    if not given:
        raise AnimatError("Name the doors, as in 'shut A B'.")
    return tuple(map(_name, given))


def _lamp(given: list[str]) -> tuple[Any, ...]:
    colours, doors = map(str.lower, given[::2]), map(_name, given[1::2])
    if [word.lower() for word in given] == ["off"]:
        return ({},)
    if (
        len(given) % 2
        or not 0 < len(lamp := dict(zip(colours, doors, strict=True))) == len(given) / 2
    ):
        raise AnimatError("Give each colour once, with its door, as in 'lamp red A green B'.")
    return (lamp,)


def _lever(given: list[str]) -> tuple[Any, ...]:
    names = [word.lower() for word in given[1::2]]
    if names == ["off"] and len(given) == 2:
        return _name(given[0]), {"chance": 0.0}
    if len(given) % 2 == 0 or len(set(names)) < len(names):
        raise AnimatError(
            "Give the lever's place, then its terms, as in 'lever L ratio 5 delay 3'."
        )
    for name in names:
        if name not in LEVER_OPTIONS:
            raise unknown("lever term", name, LEVER_OPTIONS)
    terms = zip(names, given[2::2], strict=True)
    return _name(given[0]), {name: LEVER_OPTIONS[name](word) for name, word in terms}


def _food(given: list[str]) -> tuple[Any, ...]:
    """Places, each of which may be followed by its chance, as in `L 0.8 R 0.2`."""
    given = [word for word in given if word.lower() != "chance"]
    if [word.lower() for word in given] in (["off"], ["none"]):
        return ({},)
    chances: dict[str, float] = {}
    unweighted: list[str] = []
    for word in given:
        if word[0].isalpha():
            unweighted.append(_name(word))
            chances[_name(word)] = 1.0
        elif len(unweighted) == 1:
            chances[unweighted.pop()] = _chance(word)
        else:
            raise AnimatError("Give each place its own chance, as in 'food L 0.8 R 0.2'.")
    if not chances:
        raise AnimatError("Say where the food lies, as in 'food L', or 'food off'.")
    return (chances,)


VARIED: dict[str, Callable[[list[str]], tuple[Any, ...]]] = {
    "shut": _doors,
    "open": _doors,
    "lamp": _lamp,
    "lever": _lever,
    FOOD: _food,
    "set": words.setting,
}
COMMANDS = (*FIXED, *VARIED, "phase")


def arguments(command: str, given: list[str]) -> tuple[Any, ...]:
    """The values that a command's words stand for."""
    if command == "phase":
        if not given:
            raise AnimatError("Name the phase, as in 'phase training'.")
        return (" ".join(given)[:60],)
    given = [word for word in given if word.lower() not in FILLERS]
    if command in VARIED:
        return VARIED[command](given)
    example, readers, needed = FIXED[command]
    if not needed <= len(given) <= len(readers):
        amount = "few" if len(given) < needed else "many"
        raise AnimatError(f"Too {amount} words after {command!r}. An example is {example!r}.")
    return tuple(read(word) for read, word in zip(readers, given, strict=False))
