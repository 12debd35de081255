"""Runs a task's coroutine, one tick at a time, and catches the mistakes in a task file."""

import importlib

from animat.errors import AnimatError
from animat.hints import Any, Callable
from animat_robot.motion import STILL
from animat_robot.tasks.moves import Moves
from animat_robot.tasks.robot import Robot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from random import Random

    from animat.tags import Tag
    from animat_robot.catalogue import Task
    from animat_robot.tasks.state import TaskState

_NOT_OURS = "Only the robot's own actions can be awaited, such as robot.wait(1)."


def module_of(task: "Task") -> "Any":
    """Only the one in use is loaded, as that takes the brick a while."""
    return importlib.import_module("animat_robot.tasks." + task.name)


class Runner:
    """Once it has `ended`, `error` is the mistake that ended it, if there was one.

    One of our tasks is run up to its first `await` at once, so that it can take orders before it is
    started. A task file does nothing until then.
    """

    def __init__(self, state: "TaskState", rng: "Random") -> None:
        self.state, task = state, state.task
        self.ended = False
        self.error = None  # type: AnimatError | None
        self.walker = self._file = None
        self._coroutine = None  # type: Any
        if task.on_floor:  # The brick loads these two only for a task that needs them.
            from animat_robot.tasks.walker import Walker

            self.walker = Walker(state)
        if task.path:
            from animat_robot.tasks.task_file import TaskFile

            self._file = TaskFile(task.path)
        moves = Moves(state, self._file.awaiting.dropped if self._file else [])
        self.robot = Robot(state, moves, self.walker, rng)
        if self._file:
            self._main = self.call(self._file.load, {"print": state.outputs.print})
        else:
            self._main = module_of(task).main
            self._resume()

    def step(self, shown: "list[Tag]") -> "tuple[int, int]":
        """The wheel speeds of a tick on which the task runs."""
        return self.call(self._tick, shown) or STILL

    def _tick(self, shown: "list[Tag]") -> "tuple[int, int]":
        self.state.feel(shown)
        return self._resume()

    def _resume(self) -> "tuple[int, int]":
        if self._coroutine is None:
            if self.state.is_waking:
                return STILL
            self._coroutine = self._main(self.robot)
        try:
            speeds = self._coroutine.send(None)
        except StopIteration:
            self.ended = True
            return STILL
        if type(speeds) is not tuple:
            raise AnimatError(_NOT_OURS)
        return speeds

    def stop(self) -> None:
        """A pause or a lost part has stopped the robot."""
        if not self.ended:
            for function in self.state.outputs.when_stopped:
                self.call(function)

    def obey(self, function: "Callable[[Any], None]", order: "Any") -> None:
        """Give the task an order. Raises AnimatError if it refuses, or fails."""

        def refusal() -> "AnimatError | None":
            try:
                function(order)
            except AnimatError as error:
                return error
            return None

        error = self.call(refusal) or self.error
        if error:
            raise error

    def call(self, function: "Callable[..., Any]", *arguments: "Any") -> "Any":
        """Run some of the task's code. What goes wrong in a task file ends only that task."""
        if self._file is None:
            return function(*arguments)
        self._file.loop_began = None
        try:
            result = function(*arguments)
            self._file.check_awaits()
            return result
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            if isinstance(error, SystemExit) and not error.code:
                self.close()
                return None
            frame = self._coroutine and self._coroutine.cr_frame
            self.fail(self._file.explain(error, frame.f_lineno if frame else None))
        return None

    def fail(self, error: AnimatError) -> None:
        self.error = self.error or error
        self.close()

    def close(self) -> None:
        """The task's own `finally` blocks run, but cannot move the robot."""
        coroutine, self._coroutine, self.ended = self._coroutine, None, True
        if coroutine is not None:
            error = self.error
            self.call(coroutine.close)
            self.error = error

    def break_in(self, frame: "Any") -> None:
        """A tick is taking far too long, and has got as far as this frame."""
        if self._file:
            self._file.break_in(frame)
