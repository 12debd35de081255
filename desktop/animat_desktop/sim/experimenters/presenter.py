"""Presents conditioning trials: tags by hand, then a board as the obstacle."""

from collections.abc import Mapping
from math import dist
from typing import Any

from animat_desktop.sim.experimenters.room import Room

PAUSE_S = 2.0
ROAM_CELLS = 1.5  # Further than this from the start, the robot is put back, clear of the walls.


async def main(room: Room) -> None:
    """For ever: six pairings of a cue with the obstacle, then six showings of it alone."""
    while True:
        for obstacle in [True] * 6 + [False] * 6:
            await pairing(room, "A" if room.world.kit.reader else "red", obstacle)
            room.score(paired=obstacle, expects=room.telemetry["p_reward"])


async def trial(room: Room, planned: Mapping[str, Any]) -> None:
    """Present one trial, in the form that the protocol task takes."""
    await room.wait(PAUSE_S)
    await room.wait(until=lambda: room.latest("mode").get("mode") == "normal")
    if dist(room.world.cell, room.world.start) > ROAM_CELLS:
        room.carry()
    shown_at = 0.0
    for onset in sorted({at for _, at in planned["cues"]}):
        await room.wait(max(0, onset - shown_at - 0.3))  # The hand sets off early.
        await room.show("+".join(cue for cue, at in planned["cues"] if at == onset))
        shown_at = onset
    if planned["outcome_at"] is not None:
        await room.wait(max(0, planned["outcome_at"] - shown_at))
        room.obstacle()


async def pairing(room: Room, cue: str, obstacle: bool, delay_s: float = 3.0) -> None:
    """One cue, with or without the obstacle, and the wait until its trace has gone."""
    await trial(room, {"cues": [[cue, 0.0]], "outcome_at": delay_s if obstacle else None})
    await room.wait(max(0, 6.0 - delay_s) if obstacle else 6.0)


async def follow_prompts(room: Room) -> None:
    """Present each trial that a protocol asks for. A new prompt or a pause ends it at once."""
    while True:
        await _answer_prompt(room)


async def _answer_prompt(room: Room) -> None:
    prompt, state = room.latest("prompt"), room.latest("state")

    def is_over() -> bool:
        return room.latest("prompt") != prompt or room.latest("state") != state

    if prompt.get("planned"):
        await room.do(trial(room, prompt["planned"]), until=is_over)
    await room.wait(until=is_over)
    room.world.withdraw()
