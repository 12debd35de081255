"""What a task awaits. A move is a generator that yields each tick's wheel speeds, and `await`
passes them up to the controller. So there is no asyncio, and runs repeat exactly."""

from animat.errors import AnimatError
from animat_robot.motion import STILL
from animat_robot.tasks.task_file import FORGOTTEN_AWAIT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator
    from typing import Any

    Move = Generator[tuple[int, int], None, Any]
    Test = Callable[[], object] | None


class Action:
    """Does `function(*arguments)` each time that it is awaited."""

    __slots__ = ("_arguments", "_function")

    def __init__(self, function: "Callable[..., Move]", *arguments: "Any") -> None:
        self._function, self._arguments = function, arguments

    def __await__(self) -> "Move":
        return self._function(*self._arguments)

    def __bool__(self) -> bool:
        raise AnimatError(FORGOTTEN_AWAIT)


def checked_test(test: "Test") -> "Test":
    if not (test is None or callable(test)):
        raise AnimatError("Give a function to test, such as lambda: robot.touched, not its value.")
    return test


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
