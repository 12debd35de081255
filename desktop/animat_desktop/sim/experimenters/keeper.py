"""Carries the robot to the start when it calls for a hand, unless someone else has by then."""

from animat_desktop.sim.experimenters.room import Room

FETCH_S = 5.0


async def main(room: Room) -> None:
    while True:
        await room.wait(until=lambda: room.called)
        if not await room.wait(FETCH_S, until=lambda: not room.called):
            room.carry()
