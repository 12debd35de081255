"""Runs a task's coroutine, one tick at a time, and catches the mistakes in a task file."""

import importlib

from animat.errors import AnimatError, unknown
from animat.hints import Any, Callable
from animat.tags import Tag
from animat_robot.motion import STILL
from animat_robot.tasks import Task
from animat_robot.tasks.robot import Robot
from animat_robot.tasks.task_file import TaskError, TaskFile

_NOT_OURS = "Only the robot's own actions can be awaited, such as robot.wait(1)."


def module_of(task: "Task") -> "Any":
    """Only the one in use is loaded, as that takes the brick a while."""
    return importlib.import_module("animat_robot.tasks." + task.name)


class Runner:
    """Once it has `ended`, `error` is the mistake that ended it, if there was one.

    One of our tasks is run up to its first `await` at once, so that it can take orders before it is
    started. A task file does nothing until then.
    """

    def __init__(self, task: "Task", robot: "Robot") -> None:
        self.robot = robot
        self.ended = False
        self.error = None  # type: AnimatError | None
        self._file = TaskFile(task.path) if task.path else None
        self._coroutine = None  # type: Any
        if task.on_floor:
            robot.walker  # noqa: B018  # From now on it keeps its place.
        if self._file:
            self._main = self.call(self._file.load)
        else:
            self._main = module_of(task).main
            self._resume()

    def step(self, shown: "list[Tag]") -> "tuple[int, int]":
        """The wheel speeds of a tick on which the task runs."""
        return self.call(self._tick, shown) or STILL

    def _tick(self, shown: "list[Tag]") -> "tuple[int, int]":
        self.robot.feel(shown)
        return self._resume()

    def _resume(self) -> "tuple[int, int]":
        if self._coroutine is None:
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
            for function in self.robot.outputs.when_stopped:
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
            return function(*arguments)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            if isinstance(error, SystemExit) and not error.code:
                self.close()
                return None
            frame = self._coroutine and self._coroutine.cr_frame
            self.fail(self._file.explain(self._with_cure(error), frame.f_lineno if frame else None))
        return None

    def _with_cure(self, error: BaseException) -> BaseException:
        """A misspelt name is told with the nearest that the robot has."""
        _, misspelt, name = str(error).partition("'Robot' object has no attribute ")
        if not misspelt:
            return error
        known = [each for each in dir(self.robot) if each[0] != "_"]
        cure = unknown("part of the robot", name.strip("'"), known)
        return cure.with_traceback(error.__traceback__)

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

    def whereabouts(self) -> "dict[str, Any]":
        """The fields that say where the mistake is."""
        error = self.error
        if not isinstance(error, TaskError):
            return {}
        return {"file": error.file, "line": error.line, "source": error.source}
