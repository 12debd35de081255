"""Teaches tricks: late with the reward, and now and then wrong."""

from collections.abc import Mapping

from animat_desktop.mazes.notation import CARDS
from animat_desktop.sim.experimenters.room import Room

LATE_S = 2.0
ERROR_SHARE = 0.1
LESSON = {"A": "spin", "B": "come", "C": "wiggle"}


async def main(room: Room) -> None:
    """For ever: three commands in turn, as tags or as cards."""
    commands = LESSON if room.world.kit.reader else CARDS
    while True:
        for name, trick in zip(commands, LESSON.values(), strict=False):
            room.score(obeyed=await command(room, name, trick) == trick)


async def command(room: Room, name: str, wanted: str | None, token: str = "") -> str | None:
    """Show a command, and reward the `wanted` trick, or show the `token`. Gives the trick done."""
    if room.place != "S":
        room.carry()
    await room.show(name)
    decision = await room.event("decision", within=5)
    if decision is None:
        return None
    await room.event("mode", within=20, mode="hoping")
    await room.wait(room.random.uniform(0, LATE_S))
    if (decision["action"] == wanted) != (room.random.random() < ERROR_SHARE):
        if token:
            await room.show(token)
        else:
            room.reward()
    await room.wait(20, until=lambda: room.latest("mode")["mode"] == "waiting")
    await room.wait(2)
    return room.action


async def teach(
    room: Room, lesson: Mapping[str, str | None], showings: int, token: str = ""
) -> list[bool]:
    """Show the commands in turn. Gives whether each showing was obeyed."""
    names, obeyed = list(lesson), []
    for showing in range(showings):
        name = names[showing % len(names)]
        obeyed.append(await command(room, name, lesson[name], token) == lesson[name])
    return obeyed


async def charge(room: Room, clicker: str, pairings: int) -> None:
    """Pair a tag with the reward, so that it can stand in for it."""
    for _ in range(pairings):
        await room.show(clicker)
        await room.wait(0.8)
        room.reward()
        await room.wait(6)
