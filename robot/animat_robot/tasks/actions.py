"""What a task awaits. A move is a generator that yields each tick's wheel speeds, and `await`
passes them up to the controller. So there is no asyncio, and runs repeat exactly."""

from animat.errors import AnimatError
from animat_robot.motion import STILL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator
    from typing import Any

    Move = Generator[tuple[int, int], None, Any]
    Test = Callable[[], object] | None

FORGOTTEN_AWAIT = "Nothing happens without await. Write await before the call."
_IS_COROUTINE = 0x80  # A flag of compiled code.


class Action:
    """Does `function(*arguments)` each time that it is awaited."""

    __slots__ = ("_arguments", "_function")

    def __init__(self, function: "Callable[..., Move]", *arguments: "Any") -> None:
        self._function, self._arguments = function, arguments

    def __await__(self) -> "Move":
        return self._function(*self._arguments)

    def __bool__(self) -> bool:
        raise AnimatError(FORGOTTEN_AWAIT)


def is_async(code: "Any") -> bool:
    return bool(code and code.co_flags & _IS_COROUTINE)


def checked_function(function: "Any") -> "Any":
    """One that the robot will call within a tick, such as a test."""
    if not callable(function):
        raise AnimatError("Give a function, such as lambda: robot.touched, not its value.")
    inner = getattr(function, "func", function)  # Of a `partial`.
    is_move = getattr(inner, "__annotations__", {}).get("return") is Action
    if is_move or is_async(getattr(inner, "__code__", None)):
        raise AnimatError(
            "This cannot be awaited here. Give a plain def or a lambda, with no move."
        )
    return function


def checked_awaitable(awaitable: "Any") -> "Any":
    if not hasattr(type(awaitable), "__await__"):
        raise AnimatError("Give a move with no await before it, as in robot.do(dance(robot)).")
    return awaitable


def cut_short(move: "Move", until: "Callable[[], object]", result: "Any" = None) -> "Move":
    """The move, for as long as `until()` is false. Gives its result, or `result` if it is cut."""
    try:
        while not until():
            try:
                speeds = move.send(None)
            except StopIteration as end:
                return end.value
            yield speeds
        return result
    finally:
        move.close()


def held_while(move: "Move", test: "Callable[[], object]") -> "Move":
    """The move, which stands still whenever `test()` is true, and then goes on."""
    while True:
        speeds = STILL if test() else next(move, None)
        if speeds is None:
            return
        yield speeds
