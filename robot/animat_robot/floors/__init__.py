"""The floors that a maze can be laid on. Each takes one step at a time, and says where it is."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from animat.memory.records import Notes
    from animat_robot.floors.floor import Floor
    from animat_robot.motion import Motion
    from animat_robot.settings import Settings


class Lost(Exception):
    """The robot does not know where it is, and needs a hand."""


class Relocated(Exception):
    """The robot was not where it thought, but now it knows where it is."""


def make_floor(
    settings: "Settings", motion: "Motion", notes: "Notes", notify: "Callable[[str], object]"
) -> "Floor":
    """Only the floor in use is loaded, as each module slows the brick's start."""
    from animat_robot.floors.walls.walls import Walls

    return Walls(settings, motion, notes, notify)


def check(settings: "Settings") -> None:
    """Raise AnimatError if the rover cannot drive on this floor."""
    if settings.floor == "walls":
        from animat_robot.floors.walls.outline import Outline

        Outline(settings)
