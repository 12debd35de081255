"""What a task file needs, which must be known before it runs: the readers' faces depend on it.

It is read from what the code declares and calls, so comments, texts and spacing have no say.
"""

import _ast

from animat.hints import Any
from animat_robot.tasks.syntax import FUNCTIONS, last_name, nodes_of

_FLOOR_MOVES = ("step", "be_carried")


def robot_names(tree: "Any") -> "set[str]":
    """What the file calls its robot."""
    mains = [node for node in tree.body if isinstance(node, FUNCTIONS) and node.name == "main"]
    return {"robot", *[first.arg for main in mains for first in main.args.args[:1]]}


def imported(nodes: "list[Any]") -> "dict[str, str]":
    """The full name of all that is imported, by the file's own name for it."""
    names = {}
    for node in nodes:
        if isinstance(node, (_ast.Import, _ast.ImportFrom)):
            within = "{}.".format(node.module) if isinstance(node, _ast.ImportFrom) else ""
            names.update({each.asname or each.name: within + each.name for each in node.names})
    return names


def full_name(node: "Any", imports: "dict[str, str]") -> str:
    """Such as "time.sleep", for `t.sleep` after `import time as t`."""
    if isinstance(node, _ast.Attribute):
        return full_name(node.value, imports) + "." + node.attr
    return imports.get(node.id, node.id) if isinstance(node, _ast.Name) else ""


def needs_of(tree: "Any", ours: "Any") -> "dict[str, Any]":
    """The facts of its `Task`. One that runs one of `ours` needs what that does."""
    nodes = nodes_of(tree)
    facts = {}  # type: dict[str, Any]
    imports = imported(nodes)
    used = {full_name(node, imports) for node in nodes if last_name(node)}
    for task in ours:
        if "animat_robot.tasks.{}.main".format(task.name) in used:
            facts.update(section=task.section, on_floor=task.on_floor, person=task.person)
    if _declares_floor(tree) or _moves_on_floor(tree, nodes):
        facts.update(section="forage", on_floor=True)
    read = {node.attr for node in nodes if isinstance(node, _ast.Attribute)}
    facts["senses"] = tuple(name for name in ("floor_rgb", "proximity") if name in read)
    return facts


def _declares_floor(tree: "Any") -> bool:
    return any(
        last_name(node.targets[0]) == "ON_FLOOR" and getattr(node.value, "value", None) is True
        for node in tree.body
        if isinstance(node, _ast.Assign)
    )


def _moves_on_floor(tree: "Any", nodes: "list[Any]") -> bool:
    """Under another name the robot is known by this: only its moves can be awaited."""
    robots = robot_names(tree)
    own = {node.name for node in nodes if isinstance(node, _ast.AsyncFunctionDef)}
    awaited = {getattr(node.value, "func", None) for node in nodes if isinstance(node, _ast.Await)}
    return any(
        last_name(node.value) in robots or (node in awaited and node.attr not in own)
        for node in nodes
        if isinstance(node, _ast.Attribute) and node.attr in _FLOOR_MOVES
    )
