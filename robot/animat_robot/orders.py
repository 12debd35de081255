"""The operator's commands. Each is checked before it changes anything, and is done at once."""

from animat.errors import AnimatError, unknown
from animat.mind import FOOD
from animat.tags import Tag, checked_name, checked_role
from animat_robot import tasks
from animat_robot.settings import BY_NAME, LEARNERS, convert
from animat_robot.tasks.runner import module_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Controller = Any  # It imports this file.

# The other settings say what the robot is made of, and are read once, at start-up.
_LIVE_SECTIONS = {task.section for task in tasks.BUILT_IN}
_LIVE_SETTINGS = ("speed_mm_s", "task")
_READ_WHEN_A_TASK_BEGINS = ("floor", "cell_mm", "start", "heading")
_BEGINS = {task.begun_by: task for task in tasks.BUILT_IN if task.begun_by}


def _start(controller: "Controller", order: "dict[str, Any]") -> None:
    if controller.faults:
        raise AnimatError("The robot cannot start. " + controller.faults[0])
    if controller.runner.ended:
        controller.begin_task(controller.task_name)
    controller.paused = controller.stopped = False
    _refuse_if_failed(controller)


def _pause(controller: "Controller", order: "dict[str, Any]") -> None:
    controller.paused = controller.stopped = True


def _stop(controller: "Controller", order: "dict[str, Any]") -> None:
    _pause(controller, order)
    controller.naming = None


def _task(controller: "Controller", order: "dict[str, Any]") -> None:
    _begin(controller, order.get("name"), order.get("placed") is True)
    _refuse_if_failed(controller)


def _forget(controller: "Controller", order: "dict[str, Any]") -> None:
    controller.check_task(controller.task_name)
    controller.runner.close()
    controller.mind.forget()
    _begin(controller, controller.task_name, order.get("placed") is True)


def _begin(controller: "Controller", name: "Any", placed: bool = False) -> None:
    """A task on the floor takes wherever the robot stands for the start, so it must be `placed`."""
    controller.begin_task(name)
    if placed:
        controller.paused = controller.stopped
    elif controller.task.on_floor and not (controller.paused or controller.runner.ended):
        controller.paused = True
        controller.mind.emit(
            "notice", text="Put the robot on the start, then start it.", until="running"
        )


def _refuse_if_failed(controller: "Controller") -> None:
    if controller.runner.error:
        raise controller.runner.error


def _give(controller: "Controller", order: "dict[str, Any]") -> None:
    """The operator stands in for a tag."""
    if controller.state != "running":
        raise AnimatError("The robot learns nothing while it is stopped. Start it first.")
    if order["do"] == "cue":
        name, role = checked_name(order.get("name")), "cue"
    else:
        name = checked_name(order.get("name", FOOD))
        role = "reward" if name in (FOOD, "reward") else "outcome"
    tag = Tag("", name, role, tuple(controller.mind.tags.cues_in(name)))
    controller.runner.obey(controller.robot.be_shown, [tag])


def _name_tag(controller: "Controller", order: "dict[str, Any]") -> None:
    name, role = checked_name(order.get("name")), checked_role(order.get("role", "cue"))
    if order.get("tag") is None:
        controller.naming = (name, role)
    else:
        controller.name_tag(checked_name(order["tag"]), name, role)


def _set(controller: "Controller", order: "dict[str, Any]") -> None:
    """`name` is a setting, or a learner's keyword such as "expectancy.beta"."""
    name, value = checked_name(order.get("name")), order.get("value", "")
    section, _, keyword = name.partition(".")
    mind, settings = controller.mind, controller.settings
    if section in LEARNERS:
        value = getattr(settings, section)[keyword] = mind.tune(section, keyword, value)
    elif name not in BY_NAME:
        raise unknown("setting", name, BY_NAME)
    elif name in _LIVE_SETTINGS or BY_NAME[name].section in _LIVE_SECTIONS:
        if name == "task":
            controller.check_task(value)
        value = convert(name, value)
        if name in settings.fixed:
            raise AnimatError("The simulated room is built, so {} cannot change.".format(name))
        _change(controller, name, value)
    else:
        raise AnimatError("{} is read at start-up. Set it in robot.ini.".format(name))
    mind.emit("setting", name=name, value=value, keep=order.get("keep") is True)


def _change(controller: "Controller", name: str, value: "Any") -> None:
    """A setting that the robot reports is in use, so one of the floor's begins the task again."""
    before = getattr(controller.settings, name)
    controller.settings.set(name, value)
    if name in _READ_WHEN_A_TASK_BEGINS and controller.task.on_floor and value != before:
        try:
            _begin(controller, controller.task_name)
        except AnimatError:
            controller.settings.set(name, before)
            raise


_ORDERS = {
    "start": _start,
    "pause": _pause,
    "stop": _stop,
    "task": _task,
    "forget": _forget,
    "cue": _give,
    "outcome": _give,
    "name_tag": _name_tag,
    "set": _set,
}


def offered(controller: "Controller") -> "list[str]":
    """The orders that are of use in the present task, beyond those that every robot takes."""
    begins = [verb for verb, task in _BEGINS.items() if task.section == controller.task.section]
    return sorted({"cue", "outcome", *begins, *controller.robot.outputs.orders})


def obey(controller: "Controller", order: "dict[str, Any]") -> None:
    """Carry out an order, or raise AnimatError with the reason for refusing."""
    verb = str(order.get("do"))
    if verb in _ORDERS:
        _ORDERS[verb](controller, order)
        return
    if verb in _BEGINS and verb not in controller.robot.outputs.orders:
        module_of(_BEGINS[verb]).check(order)
        controller.begin_task(_BEGINS[verb].name)
    own = controller.robot.outputs.orders
    if verb not in own:
        raise unknown(controller.task_name + " command", verb, [*_ORDERS, *own])
    if controller.runner.ended:
        raise AnimatError("The task has ended. Start it again first.")
    controller.runner.obey(own[verb], order)
