"""Loads a task file so that two common mistakes show their line.

A call is put at the top of each loop and function, which notices one that never awaits. A statement
that is only a call has its result looked at, to notice a forgotten `await`. (`_ast` is `ast`
without the helpers, which the brick would have to load.)
"""

import _ast
import os
from time import perf_counter

from animat.errors import AnimatError
from animat.hints import Any
from animat_robot.tasks import MAX_BYTES, read_source

FORGOTTEN_AWAIT = "Nothing happens without await. Write await before the call."
NO_MAIN = "A task file needs a function that begins: async def main(robot):"
MOST_S_A_TICK = 2.0
_NEVER_AWAITS = (
    "This has run for {:g} s with no await, so the robot can do nothing else. "
    "Give it less to do, or put await robot.wait(0.1) in it.".format(MOST_S_A_TICK)
)
_NEVER_RETURNS = "This call keeps the robot waiting, so it can do nothing else. Do it another way."
_NO_ECHO = "range_mm is None when there is no echo. Write (robot.range_mm or 1000)."
_CURES = (
    ("'Action'", FORGOTTEN_AWAIT),
    ("Action()", FORGOTTEN_AWAIT),  # As Python 3.5 writes it.
    ("in 'await' expression", "This call takes no time, so it needs no await. Take the word out."),
    ("'await' outside", "A function that has await in it must begin with async def."),
)
_TURN, _RESULT = "__loop_turn__", "__unused_result__"
_CALLS = ("light", "sound", "show", "plot", "drive", "turn", "wheels", "arm", "agent")
_IS_COROUTINE = 0x80  # A flag of compiled code.


class TaskError(AnimatError):
    """A mistake in a task file. `line` is None if it is in no one line."""

    def __init__(self, path: str, line: "int | None", what: str, source: str = "") -> None:
        self.file, self.line = os.path.basename(path), line
        lines = source.split("\n")
        self.source = lines[line - 1].strip()[:200] if line and line <= len(lines) else ""
        where = "{}, line {}".format(self.file, line) if line else self.file
        super().__init__("{}: {:.300}".format(where, " ".join(what.split())))


class _Refused(Exception):
    """Its arguments are a line, and what is wrong with it."""


class _NeverAwaits(BaseException):
    """Not an Exception, so that the task's own `except Exception` lets it by."""


def break_into_task(_: int, frame: "Any") -> None:
    """A signal's handler, for a task that is stuck in a library.

    It leaves our own code alone, which could be halfway through learning, and a slow import too.
    """
    while frame and _TURN not in frame.f_globals:
        module = str(frame.f_globals.get("__name__"))
        if module.startswith("animat") or "importlib" in module:
            return
        frame = frame.f_back
    if frame:
        raise _NeverAwaits(_NEVER_RETURNS)


def _refuse_awaitable(result: "Any") -> None:
    if result is not None and hasattr(type(result), "__await__"):
        if hasattr(result, "close"):
            result.close()  # Or Python would warn of it too.
        raise AnimatError(FORGOTTEN_AWAIT)


def _place(node: "Any") -> "dict[str, int]":
    return {field: getattr(node, field) for field in node._attributes}


def _call(name: str, arguments: "list[Any]", at: "Any") -> "Any":
    return _ast.Call(_ast.Name(name, _ast.Load(), **_place(at)), arguments, [], **_place(at))


def _watch(node: "Any") -> None:
    for field in node._fields:
        value = getattr(node, field)
        for child in value if type(value) is list else (value,):
            if isinstance(child, _ast.AST):
                _watch(child)
    if isinstance(node, (_ast.While, _ast.For)):
        node.body.insert(0, _ast.Expr(_call(_TURN, [], node), **_place(node)))
    elif isinstance(node, (_ast.FunctionDef, _ast.AsyncFunctionDef)) and node.name != "main":
        documented = type(getattr(node.body[0], "value", None)).__name__ in ("Str", "Constant")
        first = documented and isinstance(node.body[0], _ast.Expr)
        node.body.insert(first, _ast.Expr(_call(_TURN, [], node), **_place(node)))
    elif isinstance(node, _ast.Lambda):
        node.body = _ast.BoolOp(_ast.And(), [_call(_TURN, [], node), node.body], **_place(node))
    elif isinstance(node, _ast.comprehension):
        node.ifs.insert(0, _call(_TURN, [], node.iter))
    elif isinstance(node, _ast.Expr) and isinstance(node.value, _ast.Call):
        node.value = _call(_RESULT, [node.value], node)
    elif isinstance(node, _ast.Assign):
        target = node.targets[0]  # type: Any
        if getattr(target, "attr", "") in _CALLS and getattr(target.value, "id", "") == "robot":
            cure = "This is a function. Write robot.{}(...), with no =.".format(target.attr)
            raise _Refused(node.lineno, cure)


def with_cure(error: BaseException) -> str:
    """Python's words for an error, or plainer ones for a mistake that students often make."""
    told = "{}: {}".format(type(error).__name__, getattr(error, "msg", None) or error).rstrip(": ")
    cures = _CURES if isinstance(error, (TypeError, SyntaxError)) else ()
    return next((cure for words, cure in cures if words in told), told)


class TaskFile:
    """Set `loop_began` to None on each tick."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.loop_began = None  # type: float | None
        self._source = ""

    def load(self) -> "Any":
        """Run the file's top level, and give its `main`."""
        self._source = read_source(self.path)
        if os.path.getsize(self.path) > MAX_BYTES:
            raise AnimatError("A task file may have at most {:,} bytes.".format(MAX_BYTES))
        tree = compile(self._source, self.path, "exec", _ast.PyCF_ONLY_AST)  # type: Any
        _watch(tree)
        names = {"__name__": "task", "__file__": self.path}  # type: dict[str, Any]
        names.update({_TURN: self._loop_turns, _RESULT: _refuse_awaitable})
        exec(compile(tree, self.path, "exec"), names)
        main = names.get("main")
        code = getattr(main, "__code__", None)
        if not (code and code.co_flags & _IS_COROUTINE and code.co_argcount):
            raise _Refused(code and code.co_firstlineno, NO_MAIN)
        return main

    def _loop_turns(self) -> bool:
        """This is the only clock that a task meets, and it can only end the task."""
        if self.loop_began is None:
            self.loop_began = perf_counter()
        elif perf_counter() - self.loop_began > MOST_S_A_TICK:
            raise _NeverAwaits(_NEVER_AWAITS)
        return True

    def explain(self, error: BaseException, line: "int | None" = None) -> TaskError:
        """The error, at the last line of this file that it passed through, or else at `line`."""
        trace = error.__traceback__
        while trace:
            if trace.tb_frame.f_code.co_filename == self.path:
                line = trace.tb_lineno
            trace = trace.tb_next
        what = with_cure(error)
        if isinstance(error, (AnimatError, _NeverAwaits)):
            what = str(error)
        elif isinstance(error, _Refused):
            line, what = error.args
        elif isinstance(error, SyntaxError) and error.filename == self.path:
            line = error.lineno
        elif isinstance(error, OSError) and error.filename == self.path:
            what = "It cannot be read ({}).".format(error.strerror)
        mistake = TaskError(self.path, line, what, self._source)
        if "NoneType" in what and "range_mm" in mistake.source:
            return TaskError(self.path, line, _NO_ECHO, self._source)
        return mistake
