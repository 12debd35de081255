"""The operator's commands. Each is checked before it changes anything, and is done at once."""

from animat.errors import AnimatError, unknown
from animat.hints import Any
from animat.mind import FOOD
from animat.tags import Tag, checked_name, checked_role
from animat_robot import catalogue
from animat_robot.settings import BY_NAME, LEARNERS, convert
from animat_robot.supervisor import Supervisor
from animat_robot.tasks.runner import module_of

# The other settings say what the robot is made of, and are read once, at start-up.
_LIVE_SECTIONS = {task.section for task in catalogue.BUILT_IN}
_LIVE_SETTINGS = ("speed_mm_s", "task")
_READ_WHEN_A_TASK_BEGINS = ("floor", "cell_mm", "start", "heading")
_BEGINS = {task.begun_by: task for task in catalogue.BUILT_IN if task.begun_by}


def _start(supervisor: Supervisor, order: "dict[str, Any]") -> None:
    if supervisor.faults:
        raise AnimatError("The robot cannot start. " + supervisor.faults[0])
    if supervisor.runner.ended:
        supervisor.begin_task(supervisor.task_name)
    supervisor.paused = supervisor.stopped = False
    _refuse_if_failed(supervisor)


def _pause(supervisor: Supervisor, order: "dict[str, Any]") -> None:
    supervisor.paused = supervisor.stopped = True


def _stop(supervisor: Supervisor, order: "dict[str, Any]") -> None:
    _pause(supervisor, order)
    supervisor.naming = None


def _task(supervisor: Supervisor, order: "dict[str, Any]") -> None:
    _begin(supervisor, order.get("name"), order.get("placed") is True)
    _refuse_if_failed(supervisor)


def _forget(supervisor: Supervisor, order: "dict[str, Any]") -> None:
    supervisor.check_task(supervisor.task_name)
    supervisor.runner.close()
    supervisor.mind.forget()
    _begin(supervisor, supervisor.task_name, order.get("placed") is True)


def _begin(supervisor: Supervisor, name: "Any", placed: bool = False) -> None:
    """A task on the floor takes wherever the robot stands for the start, so it must be `placed`."""
    supervisor.begin_task(name)
    if placed:
        supervisor.paused = supervisor.stopped
    elif supervisor.task.on_floor and not (supervisor.paused or supervisor.runner.ended):
        supervisor.paused = True
        supervisor.events.emit(
            "notice", text="Put the robot on the start, then start it.", until="running"
        )


def _refuse_if_failed(supervisor: Supervisor) -> None:
    if supervisor.runner.error:
        raise supervisor.runner.error


def _give(supervisor: Supervisor, order: "dict[str, Any]") -> None:
    """The operator stands in for a tag."""
    if supervisor.state != "running":
        raise AnimatError("The robot learns nothing while it is stopped. Start it first.")
    state = supervisor.runner.state
    if order["do"] == "cue":
        name, role = checked_name(order.get("name")), "cue"
        state.given, state.given_at = name, state.t
    else:
        name = checked_name(order.get("name", FOOD))
        role = "reward" if name in (FOOD, "reward") else "outcome"
    tag = Tag("", name, role, tuple(supervisor.mind.tags.cues_in(name)))
    supervisor.runner.obey(state.be_shown, [tag])


def _name_tag(supervisor: Supervisor, order: "dict[str, Any]") -> None:
    name, role = checked_name(order.get("name")), checked_role(order.get("role", "cue"))
    if order.get("tag") is None:
        supervisor.naming = (name, role)
    else:
        supervisor.name_tag(checked_name(order["tag"]), name, role)


def _set(supervisor: Supervisor, order: "dict[str, Any]") -> None:
    """`name` is a setting, or a learner's keyword such as "expectancy.beta"."""
    name, value = checked_name(order.get("name")), order.get("value", "")
    section, _, keyword = name.partition(".")
    mind, settings = supervisor.mind, supervisor.settings
    if section in LEARNERS:
        value = getattr(settings, section)[keyword] = mind.tune(section, keyword, value)
    elif name not in BY_NAME:
        raise unknown("setting", name, BY_NAME)
    elif name in _LIVE_SETTINGS or BY_NAME[name].section in _LIVE_SECTIONS:
        if name == "task":
            supervisor.check_task(value)
        value = convert(name, value)
        if name in settings.fixed:
            raise AnimatError("The simulated room is built, so {} cannot change.".format(name))
        _change(supervisor, name, value)
    else:
        raise AnimatError("{} is read at start-up. Set it in robot.ini.".format(name))
    supervisor.events.emit("setting", name=name, value=value, keep=order.get("keep") is True)


def _change(supervisor: Supervisor, name: str, value: "Any") -> None:
    """A setting that the robot reports is in use, so one of the floor's begins the task again."""
    before = getattr(supervisor.settings, name)
    supervisor.settings.set(name, value)
    if name in _READ_WHEN_A_TASK_BEGINS and supervisor.task.on_floor and value != before:
        try:
            _begin(supervisor, supervisor.task_name)
        except AnimatError:
            supervisor.settings.set(name, before)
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


def offered(supervisor: Supervisor) -> "list[str]":
    """The orders that are of use in the present task, beyond those that every robot takes."""
    begins = [verb for verb, task in _BEGINS.items() if task.section == supervisor.task.section]
    return sorted({"cue", "outcome", *begins, *supervisor.outputs.orders})


def obey(supervisor: Supervisor, order: "dict[str, Any]") -> None:
    """Carry out an order, or raise AnimatError with the reason for refusing."""
    verb = str(order.get("do"))
    if verb in _ORDERS:
        _ORDERS[verb](supervisor, order)
        return
    if verb in _BEGINS and verb not in supervisor.outputs.orders:
        module_of(_BEGINS[verb]).check(order)
        supervisor.begin_task(_BEGINS[verb].name)
    own = supervisor.outputs.orders
    if verb not in own:
        raise unknown(supervisor.task_name + " command", verb, [*_ORDERS, *own])
    if supervisor.runner.ended:
        raise AnimatError("The task has ended. Start it again first.")
    supervisor.runner.obey(own[verb], order)
