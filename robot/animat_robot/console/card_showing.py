"""An owner shows their own cards once, so that the robot knows them on tape."""

from animat.errors import AnimatError
from animat_robot.floors.tape.palette import Palette, shown_cards, typical
from animat_robot.settings import CARD_COLOURS, Settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator, Iterator

    from animat_robot.console.guide import Guide, Step
    from animat_robot.floors.tape.palette import Rgb

_LOOK_S = 0.8
_BLACK = 0, 0, 0  # In place of the tape, which it has not seen.
_SKIP = "DOWN: I have none"


def show_cards(guide: "Guide", settings: Settings) -> "Iterator[Step]":
    floor = yield from _look(guide, "Stand the robot on bare floor.")
    bare = Palette({}, floor, _BLACK)
    shown = {}  # type: dict[str, Rgb]
    for name in CARD_COLOURS:
        text = "Lay the {} card under the sensor.".format(name)
        rgb = yield from _look(guide, text, _SKIP)
        while rgb and not bare.is_unlike(rgb, 1 - sum(rgb) / (sum(floor) or 1)):
            rgb = yield from _look(guide, "That looks like the floor. " + text, _SKIP)
        if rgb:
            shown[name] = rgb
    palette = Palette(dict(shown_cards(settings), **shown), floor, _BLACK)
    for name in sorted(shown):
        if palette.name(shown[name]) != name:
            raise AnimatError("The {} card is too like another colour.".format(name))
    guide.measured = {name + "_card": "{} {} {}".format(*rgb) for name, rgb in shown.items()}
    guide.findings = ["Cards shown: {}.".format(", ".join(sorted(shown)) or "none")]


def _look(guide: "Guide", text: str, *choices: str) -> "Generator[Step, None, Rgb]":
    """The light under the sensor once the person has answered, or () if they skip it."""
    if (yield from guide.ask(text, "ENTER: it is there", *choices)) != "enter":
        return ()
    readings = yield from guide.hold(_LOOK_S, (0, 0, ("Looking...",)))
    seen = [reading.floor_rgb for reading in readings if reading.floor_rgb]
    if not seen:
        raise AnimatError("The colour sensor gives no light. Is colour_faces set to hand?")
    return typical(seen)
