"""Says so, when a task file looks for what only a person could give and nobody is in the room."""

import ast
from pathlib import Path

from animat_desktop.sim.experimenters.room import Room
from animat_desktop.sim.scene import Scene
from animat_robot.tasks import read_source

PATIENCE_S = 10.0


def what_is_awaited(scene: Scene, path: str) -> str | None:
    """The first thing that the task reads of the robot, and that the floor cannot give it."""
    try:
        tree = ast.parse(read_source(path))
    except (OSError, SyntaxError, ValueError):  # The robot tells of that itself.
        return None
    read = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    by_hand = {"cues": "a cue", "buttons": "a button"}
    if not scene.world.floor_tags:
        by_hand["tags"] = "a tag or card"
    if not scene.world.maze.has("food"):
        by_hand["rewarded"] = "a reward"
    what = next((by_hand[name] for name in by_hand if name in read), None)
    return what and f"{Path(path).name} looks for {what}"


async def main(room: Room, awaited: str) -> None:
    def has_come() -> object:
        return room.latest("cue") or room.latest("outcome")

    if not await room.wait(PATIENCE_S, until=has_come):
        room.say(
            f"{awaited}, and nobody is in the room. Add --experimenter FILE.py, "
            "or give it yourself under Teach, with --watch."
        )
        await room.wait(until=has_come)
        room.say("")
