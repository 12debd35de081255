"""Turns a page's wishes into orders."""

from animat.errors import AnimatError
from animat_desktop.monitor.fleet import Fleet
from animat_desktop.monitor.mirror import Json
from animat_desktop.monitor.running import in_thread


async def carry_out(request: Json, fleet: Fleet | None) -> Json:
    """The fields of the acknowledgement. `fleet` is None for a page that may only look."""
    protocol, order = request["type"] == "protocol", request.get("order")
    if protocol or not isinstance(order, dict):
        order = {"do": "protocol" if protocol else None}
    error = None
    try:
        if fleet is None:
            raise AnimatError("This view is read-only.")
        robot = fleet.find(request.get("robot"))
        if protocol:
            order["trials"] = await in_thread(lambda: _trials(str(request.get("text", ""))))
            if (robot.mirror.telemetry or {}).get("task") != "protocol":
                await fleet.order(robot, {"do": "task", "name": "protocol"})
        await fleet.order(robot, order)
    except AnimatError as refusal:
        error = str(refusal)
    named = {"robot": str(request.get("robot")), "do": str(order.get("do"))}
    return named | {"ok": error is None, "error": error}


def _trials(text: str) -> list[Json]:
    from animat_desktop.lab.conditioning import robot_trials

    return robot_trials(text)
