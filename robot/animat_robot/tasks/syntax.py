"""A task file as a tree, and the calls that are put into it to notice mistakes as it runs.

(`_ast` is `ast` without the helpers, which the brick would have to load.)
"""

import _ast

from animat.hints import Any

#: The names of those calls. `TaskFile` supplies the functions.
TURN, MADE, AWAITED = "__loop_turn__", "__made__", "__awaited__"
UNUSED, UNCALLED = "__unused__", "__uncalled__"

FUNCTIONS = (_ast.FunctionDef, _ast.AsyncFunctionDef)
_NOT_ASYNC = "A function that has await in it must begin with async def."


class Refused(Exception):
    """Its arguments are a line, and what is wrong with it."""


def parse(source: str, path: str) -> "Any":
    return compile(source, path, "exec", _ast.PyCF_ONLY_AST)


def nodes_of(tree: "Any") -> "list[Any]":
    nodes = [tree]
    for node in nodes:
        for field in node._fields:
            value = getattr(node, field)
            children = value if type(value) is list else (value,)
            nodes.extend([child for child in children if isinstance(child, _ast.AST)])
    return nodes


def last_name(node: "Any") -> "str | None":
    """The name `c`, of `c` or of `a.b.c`."""
    return getattr(node, "attr", None) or getattr(node, "id", None)


def with_checks(node: "Any", parent: "Any" = None, may_await: bool = False) -> "Any":
    """The node, changed in place, or another to take its place."""
    if not isinstance(node, _ast.AST):
        return node
    if isinstance(node, (*FUNCTIONS, _ast.Lambda)):
        may_await = isinstance(node, _ast.AsyncFunctionDef)
    for field in node._fields:
        value = getattr(node, field)
        if type(value) is list:
            value[:] = [with_checks(child, node, may_await) for child in value]
        else:
            setattr(node, field, with_checks(value, node, may_await))
    _notice_turns(node)
    if isinstance(node, _ast.Await) and not may_await:
        raise Refused(node.lineno, _NOT_ASYNC)
    if isinstance(parent, _ast.Await):
        return _call(AWAITED, [node], node)
    if isinstance(parent, _ast.Expr) and last_name(node):
        return _call(UNCALLED, [node], node)
    if isinstance(node, _ast.Call) or _may_hold_moves(node, parent):
        return _call(UNUSED if isinstance(parent, _ast.Expr) else MADE, [node], node)
    return node


def _notice_turns(node: "Any") -> None:
    """Put a call at the top of a loop or a function, to notice one that never awaits."""
    if isinstance(node, (_ast.While, _ast.For)):
        node.body.insert(0, _ast.Expr(_call(TURN, [], node), **_place(node)))
    elif isinstance(node, FUNCTIONS) and node.name != "main":
        documented = type(getattr(node.body[0], "value", None)).__name__ in ("Str", "Constant")
        first = documented and isinstance(node.body[0], _ast.Expr)
        node.body.insert(first, _ast.Expr(_call(TURN, [], node), **_place(node)))
    elif isinstance(node, _ast.Lambda):
        node.body = _ast.BoolOp(_ast.And(), [_call(TURN, [], node), node.body], **_place(node))
    elif isinstance(node, _ast.comprehension):
        node.ifs.insert(0, _call(TURN, [], node.iter))


def _may_hold_moves(node: "Any", parent: "Any") -> bool:
    if isinstance(node, _ast.Tuple):  # In `a, b = one(), other()` each stands alone.
        unpacked = isinstance(getattr(parent, "targets", [None])[0], _ast.Tuple)
        return not unpacked and any(isinstance(item, _ast.Call) for item in node.elts)
    if isinstance(node, _ast.List) and isinstance(node.ctx, _ast.Load):
        return any(isinstance(item, (_ast.Call, _ast.Name)) for item in node.elts)
    return isinstance(node, (_ast.Dict, _ast.ListComp, _ast.DictComp))


def _place(node: "Any") -> "dict[str, int]":
    return {field: getattr(node, field) for field in node._attributes}


def _call(name: str, arguments: "list[Any]", at: "Any") -> "Any":
    return _ast.Call(_ast.Name(name, _ast.Load(), **_place(at)), arguments, [], **_place(at))
