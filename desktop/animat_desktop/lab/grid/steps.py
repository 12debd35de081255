"""The commands of a schedule that happen in order, and how each one's words are read."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from animat.errors import AnimatError, unknown
from animat.typed_values import read_number, read_whole
from animat_desktop.lab.grid.parameters import find_parameter
from animat_desktop.lab.grid.world import ANYWHERE, FOOD, PLACE
from animat_desktop.lab.parameters import read_settings

MAX_STEPS = 2_000_000
MAX_REPEATS = 100_000
MAX_FLICKER = 64
FILLERS = {"and", "at", "for", "in", "opens", "to"}
FILLERS |= {"door", "doors", "priority", "step", "steps", "times"}

Reader = Callable[[str], Any]


@dataclass(frozen=True)
class Step:
    line: int
    command: str
    arguments: tuple[Any, ...]
    group: str | None = None  # The only group that does it.
    body: tuple["Step", ...] = ()  # What a `repeat` repeats.


_steps = partial(read_whole, "The number of steps", low=0, high=MAX_STEPS)
_times = partial(read_whole, "The number of times", low=1, high=MAX_REPEATS)
_signs = partial(read_whole, "The number of flickering signs", low=0, high=MAX_FLICKER)
_delay = partial(read_whole, "A delay", low=1, high=1000)
_chance = partial(read_number, "A chance", low=0, high=1)
_priority = partial(read_number, "A priority", low=0.001, high=1000)
_worth = partial(read_number, "A worth", low=-100_000, high=100_000)


def _name(word: str) -> str:
    """Letters are upper case; places, and words such as food, are lower case."""
    return word.upper() if len(word) == 1 else word.lower()


def _is_outcome(word: str) -> bool:
    return word[0].isalpha() and len(word) > 1 and not PLACE.fullmatch(word.lower())


def _outcome(word: str) -> str:
    if not (_is_outcome(word) and word.isalnum() and len(word) <= 40):
        raise AnimatError("An outcome's name is a word, such as sugar.")
    return word.lower()


# Each command's example, the readers of its words, and how many of those must be given.
FIXED: dict[str, tuple[str, tuple[Reader, ...], int]] = {
    "explore": ("explore 1000", (_steps,), 1),
    "goal": ("goal G 2", (_name, _priority), 1),
    "seek": ("seek G", (_name,), 0),
    "trials": ("trials 10 G", (_times, _name), 1),
    "choose": ("choose 10", (_times, _name), 1),
    "forage": ("forage 10", (_times,), 1),
    "runs": ("runs 10", (_times,), 1),
    "worth": (f"worth {FOOD} 20", (_name, _worth), 2),
    "work": (f"work 500 {FOOD}", (_steps, _name), 1),
    "rest": ("rest 500", (_steps,), 1),
    "carry": (f"carry {ANYWHERE}", (_name,), 0),
    "limit": ("limit 5000", (_steps,), 1),
    "slip": ("slip 0.1", (_chance,), 1),
    "flicker": ("flicker 8 0.3", (_signs, _chance), 2),
    "repeat": ("repeat 5", (_times,), 1),
    "end": ("end", (), 0),
    "set": ("set beta 0.4", (str, str), 2),
}
TERMS: dict[str, Reader] = {"ratio": _times, "interval": _steps, "chance": _chance, "delay": _delay}
TERMS["gives"] = _outcome


def _doors(given: list[str]) -> tuple[Any, ...]:
    if not given:
        raise AnimatError("Name the doors, as in 'shut A B'.")
    return tuple(map(_name, given))


def _lamp(given: list[str]) -> tuple[Any, ...]:
    lamp = dict(zip(map(str.lower, given[::2]), map(_name, given[1::2]), strict=False))
    if [word.lower() for word in given] != ["off"] and not 0 < 2 * len(lamp) == len(given):
        raise AnimatError("Give each colour once, with its door, as in 'lamp red A green B'.")
    return (lamp,)


def _lever(given: list[str]) -> tuple[Any, ...]:
    if [word.lower() for word in given[1:]] == ["off"]:
        return _name(given[0]), {"chance": 0.0}
    terms = dict(zip(map(str.lower, given[1::2]), given[2::2], strict=False))
    if len(given) != 1 + 2 * len(terms):
        raise AnimatError("Give its place, then its terms, as in 'lever L ratio 5 delay 3'.")
    for name in terms.keys() - TERMS:
        raise unknown("lever term", name, TERMS)
    return _name(given[0]), {name: TERMS[name](word) for name, word in terms.items()}


def _food(given: list[str]) -> tuple[Any, ...]:
    """Places, as in `L 0.8 sugar R`. A chance follows a place, and a kind comes before some."""
    given = [word for word in given if word.lower() != "chance"]
    if [word.lower() for word in given] in (["off"], ["none"]):
        return ({},)
    if not given or _is_outcome(given[-1]):
        raise AnimatError("Say where the food lies, as in 'food L', 'food sugar L' or 'food off'.")
    dishes: dict[str, tuple[float, str]] = {}
    unweighted: list[str] = []
    kind = FOOD
    for word, following in zip(given, [*given[1:], "0"], strict=True):
        if _is_outcome(word):
            if _is_outcome(following) or not following[0].isalpha():
                raise AnimatError(f"Give a place after {word[:40]}, as in 'food sugar L grain R'.")
            kind, unweighted = _outcome(word), []
        elif word[0].isalpha():
            if dishes.setdefault(_name(word), (1.0, kind))[1] != kind:
                raise AnimatError(f"{word[:40]} can hold only one kind of food.")
            unweighted.append(_name(word))
        elif len(unweighted) == 1:
            dishes[unweighted.pop()] = _chance(word), kind
        else:
            raise AnimatError("Give each place its own chance, as in 'food L 0.8 R 0.2'.")
    return (dishes,)


VARIED = {"shut": _doors, "open": _doors, "lamp": _lamp, "lever": _lever, FOOD: _food}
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
    values = tuple(read(word) for read, word in zip(readers, given, strict=False))
    if command == "set":
        return read_settings(find_parameter, {values[0]: values[1]}).popitem()
    return values
