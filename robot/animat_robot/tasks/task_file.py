"""Loads a task file with checks put into it, and tells its mistakes by their line."""

import os
from time import perf_counter

from animat.errors import AnimatError
from animat.hints import Any
from animat_robot.tasks import MAX_BYTES, awaiting, read_source, syntax
from animat_robot.tasks.actions import is_async
from animat_robot.tasks.syntax import Refused, last_name

NO_MAIN = "This file needs a function that begins: async def main({}):"
MOST_S_A_TICK = 2.0
_NEVER_AWAITS = (
    "This has run for {:g} s with no await, so the robot can do nothing else. "
    "Give it less to do, or put await {}.wait(0.1) in it."
)
_NEVER_RETURNS = "This call keeps the robot waiting, so it can do nothing else. Do it another way."
_NO_ECHO = "{0} is None when there is no echo. Write ({0} or 1000)."
_NEEDS = {
    "proximity": "the infrared sensor",
    "gyro_deg": "the gyro",
    "arm_deg": "the third motor",
    "floor_rgb": "the colour sensor and floor = tape",
}


class TaskError(AnimatError):
    """A mistake in a task file. `line` is None if it is in no one line."""

    def __init__(self, path: str, line: "int | None", what: str, source: str = "") -> None:
        self.file, self.line = os.path.basename(path), line
        lines = source.split("\n")
        self.source = lines[line - 1].strip()[:200] if line and line <= len(lines) else ""
        self.whereabouts = {"file": self.file, "line": line, "source": self.source}
        where = "{}, line {}".format(self.file, line) if line else self.file
        super().__init__("{}: {:.300}".format(where, " ".join(what.split())))


class _NeverAwaits(BaseException):
    """Not an Exception, so that the task's own `except Exception` lets it by."""


class TaskFile:
    """Set `loop_began` to None on each tick, and call `check_awaits` after it."""

    def __init__(self, path: str, parameter: str = "robot") -> None:
        self.path, self._parameter = path, parameter  # What `main` is given.
        self.loop_began = None  # type: float | None
        self.awaiting = awaiting.Awaiting()
        self._source = ""

    def compile(self) -> "Any":
        self._source = read_source(self.path)
        if os.path.getsize(self.path) > MAX_BYTES:
            raise AnimatError("A task file may have at most {:,} bytes.".format(MAX_BYTES))
        if "\0" in self._source:
            raise AnimatError("This is not text. Save it as plain text.")
        return compile(syntax.with_checks(syntax.parse(self._source, self.path)), self.path, "exec")

    def load(self, given: "dict[str, Any] | None" = None) -> "Any":
        """Run the file's top level, with the `given` names in its reach, and give its `main`."""
        names = dict(given or {}, __name__="task", __file__=self.path)
        names[syntax.TURN], names[syntax.AWAITED] = self._loop_turns, awaiting.awaited
        names[syntax.MADE], names[syntax.UNUSED] = self.awaiting.made, self.awaiting.unused
        names[syntax.UNCALLED] = awaiting.uncalled
        exec(self.compile(), names)
        main = names.get("main")
        code = getattr(main, "__code__", None)
        if not (code and is_async(code) and code.co_argcount):
            raise Refused(code and code.co_firstlineno, NO_MAIN.format(self._parameter))
        return main

    def break_in(self, frame: "Any") -> None:
        """End a task that is stuck in a library.

        It leaves alone a slow import, and our own code, which could be halfway through learning.
        """
        while frame and frame.f_code.co_filename != self.path:
            module = str(frame.f_globals.get("__name__"))
            if module.startswith("animat") or "importlib" in module:
                return
            frame = frame.f_back
        if frame:
            raise _NeverAwaits(_NEVER_RETURNS)

    def check_awaits(self) -> None:
        if self.awaiting.dropped:
            raise self.awaiting.dropped[0]

    def _loop_turns(self) -> bool:
        """This is the only clock that a task meets, and it can only end the task."""
        if self.loop_began is None:
            self.loop_began = perf_counter()
        elif perf_counter() - self.loop_began > MOST_S_A_TICK:
            raise _NeverAwaits(_NEVER_AWAITS.format(MOST_S_A_TICK, self._parameter))
        elif self.awaiting.dropped:
            self.check_awaits()
        return True

    def explain(self, error: BaseException, line: "int | None" = None) -> TaskError:
        """The error, at the last line of this file that it passed through, or else at `line`."""
        trace, frame = error.__traceback__, None
        while trace:
            if trace.tb_frame.f_code.co_filename == self.path:
                frame, line = trace.tb_frame, trace.tb_lineno
            trace = trace.tb_next
        words = getattr(error, "msg", None) or error
        what = "{}: {}".format(type(error).__name__, words).rstrip(": ")
        if isinstance(error, (AnimatError, _NeverAwaits)):
            what = str(error)
        elif isinstance(error, Refused):
            line, what = error.args
        elif isinstance(error, SyntaxError) and error.filename == self.path:
            line = error.lineno
        elif isinstance(error, OSError) and error.filename == self.path:
            what = "It cannot be read ({}).".format(error.strerror)
        elif isinstance(error, TypeError) and frame:
            what = self._why_none(dict(frame.f_globals, **frame.f_locals), line) + " " + what
        return TaskError(self.path, line, what, self._source)

    def _why_none(self, values: "dict[str, Any]", line: "int | None") -> str:
        """The cause and the cure, if this line reads a sensor that gives None."""
        nodes = syntax.nodes_of(syntax.parse(self._source, self.path))
        takes_ranges = not {"range_mm", "listen"}.isdisjoint(map(last_name, nodes))
        for node in nodes:
            if last_name(node) and node.lineno == line:
                name, owner = str(last_name(node)), last_name(getattr(node, "value", None))
                robot = values.get(str(owner))
                if name in _NEEDS and getattr(robot, name, 0) is None:
                    return "{}.{} is None without {}.".format(owner, name, _NEEDS[name])
                if not owner and takes_ranges and values.get(name, 0) is None:
                    return _NO_ECHO.format(name)
                if name == "range_mm" and getattr(robot, name, 0) is None:
                    return _NO_ECHO.format("{}.range_mm".format(owner))
                if name == "listen" and getattr(robot, "range_mm", 0) is None:
                    return _NO_ECHO.format("await {}.listen()".format(owner))
        return ""
