"""What the controller tells people: the brick's screen, the telemetry and the status."""

from animat.hints import Any
from animat.version import __version__
from animat_robot import orders
from animat_robot.settings import SETTINGS
from animat_robot.supervisor import Supervisor


def screen_lines(supervisor: Supervisor) -> "tuple[str, ...]":
    lines = [
        supervisor.task_name,
        supervisor.outputs.mode if supervisor.state == "running" else supervisor.state,
    ]
    cost, p_reward = supervisor.mind.agent.pursuit().get("cost"), supervisor.mind.p_reward
    if supervisor.fault:
        lines += supervisor.faults or [supervisor.fault]
    else:
        lines.append("" if cost is None else "cost {:.1f}".format(cost))
        lines.append("" if p_reward is None else "P {:.2f}".format(p_reward))
        lines.append(supervisor.outputs.text)
    if supervisor.naming:
        lines.append("Show the tag for " + supervisor.naming[0])
    return tuple(line for line in lines if line)


def telemetry(supervisor: Supervisor) -> "dict[str, Any]":
    mind, reading, outputs = supervisor.mind, supervisor.reading, supervisor.outputs
    pursuit = mind.agent.pursuit()
    fields = dict(
        outputs.plots,
        t=round(mind.t, 2),
        seq=supervisor.slack.tick,
        task=supervisor.task_name,
        on_floor=supervisor.task.on_floor,
        state=supervisor.state,
        mode=supervisor.outputs.mode,
        light=supervisor.light,
        goal=mind.agent.top_goal,
        period=pursuit.get("period"),
        cost=_rounded(pursuit.get("cost"), 2),
        vbp=_rounded(pursuit.get("vbp"), 2),
        p_reward=_rounded(mind.p_reward, 3),
        range_cm=None if reading.range_mm is None else reading.range_mm / 10,
        battery_v=_rounded(reading.battery_v, 2),
        fault=supervisor.fault,
    )  # type: dict[str, Any]
    if reading.proximity is not None:
        fields["proximity"] = reading.proximity
    if outputs.text:
        fields["screen"] = outputs.text
    if supervisor.naming:
        fields["naming"] = supervisor.naming[0]
    if not supervisor.task.on_floor:
        fields.update(supervisor.motion.telemetry())
    for more in outputs.telemetry:
        fields.update(more())
    return fields


def status(supervisor: Supervisor) -> "dict[str, Any]":
    task, settings = supervisor.task, supervisor.settings.public()
    settings["expectancy"] = supervisor.mind.agent.parameters
    settings["conditioning"] = supervisor.mind.conditioner.parameters
    faces_floor = supervisor.settings.faces_floor
    own = [setting.name for setting in SETTINGS if setting.section == task.section]
    return {
        "version": __version__,
        "task": task.name,
        "tasks": supervisor.task_names,
        "titles": {name: each.title for name, each in supervisor.tasks.items()},
        "offers": {
            "orders": orders.offered(supervisor),
            "settings": [
                name for name in ["speed_mm_s", *own] if name not in supervisor.settings.fixed
            ],
            "outcomes": list(task.outcomes or sorted(map(str, supervisor.mind.worth))),
            "on_floor": task.on_floor,
            "hand": not all(faces_floor(each, task.on_floor) for each in ("tag", "colour")),
        },
        "settings": settings,
    }


def _rounded(value: "float | None", digits: int) -> "float | None":
    return None if value is None else round(value, digits)
