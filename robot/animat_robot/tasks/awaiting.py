"""Notices a move that a task file makes and never awaits, however that is written.

A move may be kept and awaited later. So each is watched until Python lets go of it.
"""

import sys

from animat.errors import AnimatError
from animat.hints import Any
from animat_robot.tasks.actions import FORGOTTEN_AWAIT, is_async
from animat_robot.tasks.syntax import Refused

_CANNOT_AWAIT = (
    "Nothing happens without await, and only an async def can await. Make this call in one."
)


class _Watch:
    """Over one move, or over a list, tuple or dict of them, of which a task may choose only one."""

    def __init__(self, dropped: "list[Refused]", frame: "Any") -> None:
        self._dropped = dropped
        self.satisfied = False
        self.made_in(frame)

    def made_in(self, frame: "Any") -> None:
        self.mistake = frame.f_lineno, FORGOTTEN_AWAIT if is_async(frame.f_code) else _CANNOT_AWAIT

    def __del__(self) -> None:
        if not self.satisfied:
            self._dropped.append(Refused(*self.mistake))


class _Watched:
    """Stands in for a move. All that can be done with it is to await it."""

    def __init__(self, move: "Any", watch: _Watch) -> None:
        self._move, self.watch, self._begun = move, watch, False

    def __await__(self) -> "Any":
        self._begun = self.watch.satisfied = True
        return self._move.__await__()

    def __del__(self) -> None:
        if not self._begun and hasattr(self._move, "close"):
            self._move.close()  # Or Python would warn of it too.

    def __eq__(self, other: object) -> bool:
        return self is other if type(other) is _Watched else self.refuse()

    __hash__ = object.__hash__

    def refuse(self, *_: object) -> bool:
        raise Refused(*self.watch.mistake)


_USES = "bool str repr lt le gt ge neg abs int float round len iter getitem"
_SUMS = "add radd sub rsub mul rmul truediv rtruediv floordiv rfloordiv mod rmod"
for _use in _USES.split() + _SUMS.split():
    setattr(_Watched, "__{}__".format(_use), _Watched.refuse)


def _is_move(value: object) -> bool:
    return hasattr(type(value), "__await__")


class Awaiting:
    """`dropped` has a mistake for each move that can no longer be awaited."""

    def __init__(self) -> None:
        self.dropped = []  # type: list[Refused]

    def made(self, value: "Any") -> "Any":
        """Is given each result of a call that is used, and not awaited at once."""
        kind = type(value)
        if kind is _Watched:  # A plain function has passed it on, so its caller should await it.
            value.watch.made_in(sys._getframe(1))
        elif kind in (list, tuple, dict) and value:
            items = value.values() if kind is dict else value
            if _Watched in map(type, items) or _is_move(next(iter(items))):
                self._watch_together(value, _Watch(self.dropped, sys._getframe(1)))
        elif hasattr(kind, "__await__"):
            return _Watched(value, _Watch(self.dropped, sys._getframe(1)))
        return value

    def _watch_together(self, moves: "Any", watch: _Watch) -> None:
        for key in list(moves) if type(moves) is dict else range(len(moves)):
            move = moves[key]
            if type(move) is _Watched:
                watch.satisfied = watch.satisfied or move.watch.satisfied
                move.watch.satisfied, move.watch = True, watch
            elif _is_move(move) and type(moves) is not tuple:
                moves[key] = _Watched(move, watch)

    def unused(self, value: "Any") -> None:
        """Is given the result of a call that is a whole statement."""
        if value is not None and _is_move(value[0] if type(value) is list and value else value):
            _Watched(value, _Watch(self.dropped, sys._getframe(1))).refuse()


def uncalled(value: "Any") -> None:
    """Is given a name that is a whole statement."""
    if callable(value):
        name = getattr(value, "__name__", "f")
        raise AnimatError("{0} is a function, so it needs brackets: {0}().".format(name))


def awaited(value: "Any") -> "Any":
    if _is_move(value):
        return value
    uncalled(value)
    if type(value) in (list, tuple) and any(map(_is_move, value)):
        raise AnimatError("To make two moves at once, write await robot.together(one, other).")
    raise AnimatError("This takes no time, so it needs no await. Take the word out.")
