"""The floor that the settings name."""

from animat.errors import AnimatError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat_robot.floors.floor import Floor
    from animat_robot.settings import Settings

_LEAST_COLOUR_AHEAD_MM = 30


def floor_class(settings: "Settings") -> "type[Floor]":
    """Only the floor in use is loaded, as each module slows the brick's start."""
    if settings.floor == "tape":
        from animat_robot.floors.tape.tape import Tape

        return Tape
    from animat_robot.floors.walls.walls import Walls

    return Walls


def check_floor(settings: "Settings") -> None:
    """Raise AnimatError if the rover cannot drive on this floor."""
    if settings.floor == "walls":
        from animat_robot.floors.walls.outline import Outline

        Outline(settings)
    elif settings.colour_ahead_mm < _LEAST_COLOUR_AHEAD_MM:
        raise AnimatError(
            "To follow tape, the colour sensor must be {} mm or more ahead of the axle. Move it, "
            "and set colour_ahead_mm.".format(_LEAST_COLOUR_AHEAD_MM)
        )
