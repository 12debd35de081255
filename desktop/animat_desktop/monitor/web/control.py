"""Turns a page's wishes into orders."""

from animat.errors import AnimatError
from animat.messages import STOP
from animat_desktop.monitor.fleet import Fleet
from animat_desktop.monitor.mirror import Json
from animat_desktop.monitor.running import in_thread
from animat_desktop.monitor.wishes import EVERYONE


async def carry_out(request: Json, fleet: Fleet | None) -> Json:
    """The fields of the acknowledgement. `fleet` is None for a page that may only look.

    `ok` is None if the robot has not answered. A later answer is then listed under `command`.
    A Stop for a `key`, or for all, is only taken here. The list of robots says who has obeyed it.
    """
    order = request.get("order")
    order = order if isinstance(order, dict) else {}
    named = {"robot": str(request.get("robot")), "do": str(order.get("do", request["type"]))}
    try:
        if fleet is None:
            raise AnimatError("This view is read-only.")
        key = EVERYONE if order.get("do") == "stop_all" else request.get("key")
        if order.get("do") in (STOP, "stop_all") and isinstance(key, str):
            fleet.stop(key)
            return named | {"ok": True, "error": None, "given": fleet.wishes.last_given}
        if order.get("do") == "lift_stops":
            fleet.lift_stops()
            return named | {"ok": True, "error": None}
        robot = fleet.find(request.get("robot"))
        if order.get("do") == "remove":
            fleet.remove(robot)
            return named | {"ok": True, "error": None}
        if request["type"] == "protocol":
            trials = await in_thread(lambda: _trials(str(request.get("text", ""))))
            order = {"do": "protocol", "trials": trials}
        given = await fleet.order(robot, order)
    except AnimatError as refusal:
        return named | {"ok": False, "error": str(refusal)}
    silence = {"ok": None, "error": "The robot gave no answer.", "command": given.id}
    return named | (given.answer or silence)


def _trials(text: str) -> list[Json]:
    from animat_desktop.lab.conditioning import robot_trials

    return robot_trials(text)
