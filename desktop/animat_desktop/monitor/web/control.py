"""Turns a page's wishes into orders."""

from animat.errors import AnimatError
from animat_desktop.monitor.mirror import Json
from animat_desktop.monitor.robot import OnAnswer
from animat_desktop.monitor.running import in_thread
from animat_desktop.monitor.web.source import Source


async def carry_out(request: Json, source: Source, answer: OnAnswer) -> None:
    """A robot's own answer may come much later, or never.

    A Stop is only taken here, for the robot of a `key` or for all. The list of robots then says
    who has obeyed it.
    """
    fleet, robot_id = source.fleet, request.get("robot")
    assert fleet
    match request:
        case {"type": "command", "order": dict(order)}:
            return fleet.give(source.find(robot_id), order, answer)
        case {"type": "protocol", "text": str(text)}:
            order = {"do": "protocol", "trials": await in_thread(lambda: _trials(text))}
            return fleet.give(source.find(robot_id), order, answer)
        case {"type": "stop", "key": str(key)}:
            fleet.stop(key)
        case {"type": "lift_stops"}:
            fleet.lift_stops()
        case {"type": "remove"}:
            fleet.remove(source.find(robot_id))
        case _:
            raise AnimatError("This is no request that the monitor knows.")
    return answer(ok=True, given=fleet.wishes.last_given)


def _trials(text: str) -> list[Json]:
    from animat_desktop.lab.conditioning import robot_trials

    return robot_trials(text)
