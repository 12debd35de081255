"""Turns a page's wishes into orders, and each robot's answer into an acknowledgement."""

import asyncio
from collections.abc import Awaitable, Callable

from animat.errors import AnimatError
from animat_desktop.monitor.fleet import Fleet
from animat_desktop.monitor.mirror import Json


async def carry_out(
    request: Json, fleet: Fleet | None, send: Callable[..., Awaitable[None]]
) -> None:
    """`fleet` is None for a page that may only look."""
    kind, order = request["type"], request.get("order")
    if kind != "command" or not isinstance(order, dict):
        order = {"do": {"stop_all": "stop", "protocol": "protocol"}.get(kind)}

    async def order_one(robot_id: object) -> None:
        error = None
        try:
            if fleet is None:
                raise AnimatError("This view is read-only.")
            robot = fleet.find(robot_id)
            if kind == "protocol":
                order["trials"] = _trials(str(request.get("text")))
                if (robot.mirror.telemetry or {}).get("task") != "protocol":
                    await fleet.order(robot, {"do": "task", "name": "protocol"})
            await fleet.order(robot, order)
        except AnimatError as refusal:
            error = str(refusal)
        named = {"robot": str(robot_id or ""), "do": str(order.get("do"))}
        await send(type="ack", ref=request["ref"], **named, ok=error is None, error=error)

    if kind == "stop_all" and fleet:
        # A will may be wrong, so even those thought gone are told; only their silence is expected.
        for robot in fleet.listed.values():
            if robot.gone:
                fleet.send(robot, order)
        await asyncio.gather(*(order_one(key) for key, r in fleet.listed.items() if not r.gone))
    else:
        await order_one(request.get("robot"))


def _trials(text: str) -> list[Json]:
    from animat_desktop.lab.conditioning import robot_trials

    return robot_trials(text)
