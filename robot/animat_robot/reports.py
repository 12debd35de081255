"""What the controller tells people: the brick's screen, the telemetry and the status."""

from animat.version import __version__
from animat_robot import orders
from animat_robot.settings import SETTINGS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Controller = Any  # It imports this file.


def mode_text(controller: "Controller") -> str:
    return str(controller.robot.mode)[:40]


def screen_lines(controller: "Controller") -> "tuple[str, ...]":
    lines = [
        controller.task_name,
        mode_text(controller) if controller.state == "running" else controller.state,
    ]
    cost, p_reward = controller.mind.agent.pursuit().get("cost"), controller.mind.p_reward
    if controller.fault:
        lines += controller.faults or [controller.fault]
    else:
        lines.append("" if cost is None else "cost {:.1f}".format(cost))
        lines.append("" if p_reward is None else "P {:.2f}".format(p_reward))
        lines.append(controller.robot.outputs.text)
    if controller.naming:
        lines.append("Show the tag for " + controller.naming[0])
    return tuple(line for line in lines if line)


def telemetry(controller: "Controller") -> "dict[str, Any]":
    mind, reading, outputs = controller.mind, controller.robot.reading, controller.robot.outputs
    pursuit = mind.agent.pursuit()
    fields = dict(
        outputs.plots,
        t=round(mind.t, 2),
        seq=controller.ticks,
        task=controller.task_name,
        on_floor=controller.task.on_floor,
        state=controller.state,
        mode=mode_text(controller),
        light=controller.light,
        goal=mind.agent.top_goal,
        period=pursuit.get("period"),
        cost=_rounded(pursuit.get("cost"), 2),
        vbp=_rounded(pursuit.get("vbp"), 2),
        p_reward=_rounded(mind.p_reward, 3),
        range_cm=None if reading.range_mm is None else reading.range_mm / 10,
        battery_v=_rounded(reading.battery_v, 2),
        fault=controller.fault,
    )  # type: dict[str, Any]
    if reading.proximity is not None:
        fields["proximity"] = reading.proximity
    if outputs.text:
        fields["screen"] = outputs.text
    if controller.naming:
        fields["naming"] = controller.naming[0]
    if not controller.task.on_floor:
        fields.update(controller.robot.motion.telemetry())
    for more in outputs.telemetry:
        fields.update(more())
    return fields


def status(controller: "Controller") -> "dict[str, Any]":
    task, settings = controller.task, controller.settings.public()
    settings["expectancy"] = controller.mind.agent.parameters
    settings["conditioning"] = controller.mind.conditioner.parameters
    faces_floor = controller.settings.faces_floor
    own = [setting.name for setting in SETTINGS if setting.section == task.section]
    return {
        "version": __version__,
        "task": task.name,
        "tasks": controller.task_names,
        "titles": {name: each.title for name, each in controller.tasks.items()},
        "offers": {
            "orders": orders.offered(controller),
            "settings": [
                name for name in ["speed_mm_s", *own] if name not in controller.settings.fixed
            ],
            "outcomes": list(task.outcomes or sorted(map(str, controller.mind.worth))),
            "on_floor": task.on_floor,
            "hand": not all(faces_floor(each, task.on_floor) for each in ("tag", "colour")),
        },
        "settings": settings,
    }


def _rounded(value: "float | None", digits: int) -> "float | None":
    return None if value is None else round(value, digits)
