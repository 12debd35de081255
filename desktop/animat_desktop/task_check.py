"""Task files on the desktop: what would go wrong on the brick is found before they are sent."""

import argparse
import ast
import inspect
import io
import re
import sys
import tokenize
from collections.abc import Iterator, Sequence
from pathlib import Path

from animat.errors import AnimatError
from animat_robot.tasks import FOLDER, read_source, titled
from animat_robot.tasks.actions import FORGOTTEN_AWAIT, Action
from animat_robot.tasks.needs import full_name, imported, robot_names
from animat_robot.tasks.robot import Robot
from animat_robot.tasks.syntax import Refused
from animat_robot.tasks.task_file import NO_MAIN, TaskError, TaskFile

Findings = Iterator[tuple[int, str]]  # Each is a line, and what is wrong with it.

_OLD = "The brick's Python 3.5 has no {}. {}"
_NEWER_SYNTAX = {
    ast.JoinedStr: ("f-strings", 'Write "x is {}".format(x).'),
    ast.AnnAssign: ("types for variables", "Write x = 1, not x: int = 1."),
    ast.NamedExpr: (":=", "Assign on a line of its own."),
    ast.Match: ("match", "Use if and elif."),
}
_ON_THE_BRICK = {"animat", "animat_robot", "ev3dev2", "evdev", "paho", "PIL", "serial", "smbus"}
_OFF_THE_BRICK = {"idlelib", "msvcrt", "tkinter", "winreg", "winsound"}  # Of Python's own.
_USE_WAIT = "Write await robot.wait(seconds)."
_BLOCKING = {
    "time.sleep": "time.sleep stops the whole robot. " + _USE_WAIT,
    "input": "The brick has no keyboard. Write await robot.wait(until=lambda: robot.buttons).",
}
_NEEDLESS = {
    "asyncio": "A task needs no asyncio. " + _USE_WAIT,
    "turtle": "The brick has no turtle. Write await robot.drive(mm) and await robot.turn(degrees).",
}
_ACTIONS = {
    name
    for name, method in inspect.getmembers(Robot, inspect.isfunction)
    if method.__annotations__["return"] is Action
}


def check_task(path: Path) -> bytes:
    """The file's contents. Raises AnimatError with the first mistake, its line and its cure."""
    if not path.is_file():
        raise AnimatError(f"There is no task file {path}.")
    if not re.fullmatch(r"\w[\w .()-]{0,50}\.py", path.name, re.ASCII | re.IGNORECASE):
        raise AnimatError(f"Give {path.name} a short name of English letters, such as mine.py.")
    file = TaskFile(str(path))
    try:
        file.compile()
    except (AnimatError, Refused, SyntaxError, OSError, RecursionError) as error:
        raise file.explain(error) from None
    source = read_source(str(path))
    tree = ast.parse(source)
    if not any(isinstance(n, ast.AsyncFunctionDef) and n.name == "main" for n in tree.body):
        raise TaskError(str(path), None, NO_MAIN.format("robot"))
    too_new = _new_syntax(tree), _new_spelling(source, tree), _new_names(source, tree)
    for findings in (*too_new, _habits(tree)):
        if first := min(findings, default=None):
            raise TaskError(str(path), *first, source)
    return source.encode()


def _new_syntax(tree: ast.AST) -> Findings:
    for node in ast.walk(tree):
        if type(node) in _NEWER_SYNTAX:
            yield getattr(node, "lineno", 1), _OLD.format(*_NEWER_SYNTAX[type(node)])
        elif isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
            if any(isinstance(part, ast.Await) for part in ast.walk(node)):
                yield node.lineno, _OLD.format("await in a comprehension", "Use a for loop.")
        elif isinstance(node, ast.AsyncFunctionDef):
            for line in _own_yields(node):
                yield line, _OLD.format("yield in an async def", "Use await, or return a list.")


def _own_yields(function: ast.AST) -> Iterator[int]:
    for node in ast.iter_child_nodes(function):
        if isinstance(node, ast.Yield):
            yield node.lineno
        elif not isinstance(node, ast.FunctionDef | ast.Lambda):
            yield from _own_yields(node)


def _new_spelling(source: str, tree: ast.AST) -> Findings:
    """What a newer Python reads without leaving a trace in the tree."""
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.NUMBER and "_" in token.string:
            cure = f"Write {token.string.replace('_', '')}."
            yield token.start[0], _OLD.format("underscores in numbers", cure)
    for node in ast.walk(tree):
        if isinstance(node, ast.arguments) and (node.vararg or node.kwarg or node.kwonlyargs):
            parts = [part for part in ast.walk(node) if isinstance(part, ast.arg | ast.expr)]
            line, end = max((part.end_lineno or 1, part.end_col_offset) for part in parts)
            after = "\n".join(source.split("\n")[line - 1 :]).encode()[end:]
            if re.match(rb"\s*,(\s|#.*)*[):]", after):
                yield line, _OLD.format("last comma after a * in a def", "Take it out.")


def _new_names(source: str, tree: ast.Module) -> Findings:
    """Functions, modules and all other syntax that came after Python 3.5."""
    import vermin  # Only a command that is given a task file waits for it.

    config = vermin.Config()
    config.set_eval_annotations(True)
    config.set_verbose(3)
    for name in robot_names(tree):  # Or vermin would not know what `robot.random` is.
        source = re.sub(rf"\b{name}\.random\.", "random.", source)
    for line in vermin.visit(source + "\nimport random\n", config).output_text().splitlines():
        found = re.fullmatch(r"\s*L(\d+)(?: C\d+)?: (.*) requires? .*\b3\.(\d+)", line)
        if found and int(found[3]) > 5:
            cure = f"That came with Python 3.{found[3]}, so do it another way."
            yield int(found[1]), _OLD.format(found[2].removesuffix(" member"), cure)


def _habits(tree: ast.Module) -> Findings:
    nodes = list(ast.walk(tree))
    imports, in_functions = imported(nodes), _within_functions(nodes)
    own = {node.name for node in nodes if isinstance(node, ast.AsyncFunctionDef)}
    awaitable = own | {f"{robot}.{name}" for robot in robot_names(tree) for name in _ACTIONS}
    for node in nodes:
        called = full_name(node.func, imports) if isinstance(node, ast.Call) else ""
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from _imports(node)
        elif isinstance(node, ast.Call) and called in _BLOCKING:
            yield node.lineno, _BLOCKING[called]
        elif isinstance(node, ast.Call) and called == "main" and node not in in_functions:
            yield node.lineno, "The robot calls main itself. Take this out, with any if above it."
        elif (
            isinstance(node, ast.Expr | ast.Assign)
            and node in in_functions
            and isinstance(node.value, ast.Call)
            and ast.unparse(node.value.func) in awaitable
            and not (isinstance(node, ast.Assign) and _is_kept(node, nodes))
        ):
            yield node.lineno, FORGOTTEN_AWAIT


def _within_functions(nodes: list[ast.AST]) -> set[ast.AST]:
    functions = [node for node in nodes if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)]
    return {part for function in functions for part in ast.walk(function)}


def _imports(node: ast.Import | ast.ImportFrom) -> Findings:
    names = [alias.name for alias in node.names]
    modules = [node.module or "."] if isinstance(node, ast.ImportFrom) else names
    for module in modules:
        package = module.partition(".")[0]
        if package in _NEEDLESS:
            yield node.lineno, _NEEDLESS[package]
        elif module == "time" and {"sleep", "*"}.intersection(names):
            yield node.lineno, _BLOCKING["time.sleep"]
        elif package not in (sys.stdlib_module_names - _OFF_THE_BRICK) | _ON_THE_BRICK:
            yield node.lineno, f"The brick has no {module}. Keep a task in one file, without it."


def _is_kept(assignment: ast.Assign, nodes: list[ast.AST]) -> bool:
    """Whether what is assigned may be used. If so, only the run can tell whether it is awaited."""
    read = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
    return any(not isinstance(each, ast.Name) or each.id in read for each in assignment.targets)


def add_task_option(parser: argparse.ArgumentParser) -> None:
    words = "the task to offer first. A file of your own is copied; repeat this to copy more"
    parser.add_argument("--task", action="append", default=[], metavar="FILE.py", help=words)


def chosen_tasks(given: Sequence[str]) -> tuple[str | None, dict[str, bytes]]:
    """The name of the first, and the checked contents of each file by its path in a bundle."""
    chosen = [titled(name) for name in given]
    files = {f"{FOLDER}/{task.name}": check_task(Path(task.path)) for task in chosen if task.path}
    if len(files) < len({Path(task.path).resolve() for task in chosen if task.path}):
        raise AnimatError("Two task files have the same name. Rename one.")
    return chosen[0].name if chosen else None, files


def write_tasks(files: dict[str, bytes], bundle: Path) -> None:
    for name, source in files.items():
        (bundle / FOLDER).mkdir(exist_ok=True)
        (bundle / name).write_bytes(source)
