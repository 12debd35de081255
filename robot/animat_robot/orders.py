"""The operator's commands. Each is checked before it changes anything."""

from animat.errors import AnimatError, unknown
from animat.mind import FOOD
from animat.tags import checked_name, checked_role
from animat_robot.settings import BY_NAME, LEARNERS, TASKS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from animat_robot.controller import Controller

# The other settings say what the robot is made of, and are read once, at start-up.
_LIVE_SECTIONS = ("condition", "forage")
_LIVE_SETTINGS = ("speed_mm_s", "task")
_TAKE_A_NEW_TASK = ("cell_mm", "start", "heading", "goal")


def _start(controller: "Controller", order: "dict[str, Any]") -> None:
    controller.paused = False


def _pause(controller: "Controller", order: "dict[str, Any]") -> None:
    controller.paused = True


def _stop(controller: "Controller", order: "dict[str, Any]") -> None:
    controller.paused = True
    controller.naming = None


def _task(controller: "Controller", order: "dict[str, Any]") -> None:
    if order.get("name") not in TASKS:
        raise unknown("task", order.get("name"), TASKS)
    _begin(controller, order["name"])


def _forget(controller: "Controller", order: "dict[str, Any]") -> None:
    controller.mind.forget()
    _begin(controller, controller.task_name)


def _begin(controller: "Controller", task: str) -> None:
    controller.begin_task(task)
    if task == "forage" and not controller.paused:  # It takes wherever it stands for the start.
        controller.paused = True
        controller.mind.emit("notice", text="Put the robot on the start, then start it.")


def _give(controller: "Controller", order: "dict[str, Any]") -> None:
    if controller.paused or controller.state == "halted":
        raise AnimatError("The robot learns nothing while it is stopped. Start it first.")
    if order["do"] == "cue":
        controller.give("cue", checked_name(order.get("name")))
    else:
        name = checked_name(order.get("name", FOOD))
        controller.give("reward" if name in (FOOD, "reward") else "outcome", name)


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
        learner = mind.agent if section == "expectancy" else mind.conditioner
        if keyword not in learner.parameters:
            raise unknown("parameter", keyword, learner.parameters)
        learner.tune(**{keyword: value})
        value = learner.parameters[keyword]
        getattr(settings, section)[keyword] = value
    elif name not in BY_NAME:
        raise unknown("setting", name, BY_NAME)
    elif name in _LIVE_SETTINGS or BY_NAME[name].section in _LIVE_SECTIONS:
        settings.set(name, value)
        value = getattr(settings, name)
        if name in _TAKE_A_NEW_TASK and controller.task_name == "forage":
            mind.emit("notice", text="{} counts from when forage is next chosen.".format(name))
    else:
        raise AnimatError("{} is read at start-up. Set it in robot.ini.".format(name))
    mind.emit("setting", name=name, value=value, keep=order.get("keep") is True)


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


def obey(controller: "Controller", order: "dict[str, Any]") -> None:
    """Carry out an order, or raise AnimatError with the reason for refusing."""
    verb = str(order.get("do"))
    if verb in _ORDERS:
        _ORDERS[verb](controller, order)
    elif verb in controller.task.ORDERS:
        controller.task.obey(order)
    else:
        raise unknown(controller.task_name + " command", verb, [*_ORDERS, *controller.task.ORDERS])
