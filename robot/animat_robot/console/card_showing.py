"""An owner shows their own cards once, so that the robot knows them on tape."""

from animat.errors import AnimatError
from animat_robot.floors.tape.palette import Palette, shown_cards, typical
from animat_robot.settings import CARD_COLOURS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator, Sequence  # noqa: F401
    from typing import Any  # noqa: F401

    from animat_robot.body import Reading
    from animat_robot.console.wiring import Step
    from animat_robot.floors.tape.palette import Rgb
    from animat_robot.settings import Settings

_TICKS = 8  # Of each look.
_BLACK = 0, 0, 0  # In place of the tape, which it has not seen.


class CardShowing:
    """`step` gives None at the end. `measured` then has the settings that were found."""

    def __init__(self, settings: "Settings") -> None:
        self.measured = {}  # type: dict[str, Any]
        self.verdict = ""
        self._steps = self._guide(shown_cards(settings))

    def step(self, reading: "Reading", held: "set[str]") -> "Step | None":
        self._reading = reading
        try:
            if reading.faults or "left" in reading.buttons:
                raise AnimatError(reading.faults[0] if reading.faults else "It was cancelled.")
            return next(self._steps, None)
        except AnimatError as error:
            self.verdict = "The cards are as they were. {}".format(error)
            return None

    def _guide(self, before: "dict[str, Rgb]") -> "Generator[Step, None, None]":
        floor = yield from self._look("Stand the robot on bare floor.", may_skip=False)
        bare = Palette({}, floor, _BLACK)
        shown = {}  # type: dict[str, Rgb]
        for name in CARD_COLOURS:
            text = "Lay the {} card under the sensor.".format(name)
            rgb = yield from self._look(text)
            while rgb and not bare.is_unlike(rgb, 1 - sum(rgb) / (sum(floor) or 1)):
                rgb = yield from self._look("That looks like the floor. " + text)
            if rgb:
                shown[name] = rgb
        palette = Palette(dict(before, **shown), floor, _BLACK)
        for name in sorted(shown):
            if palette.name(shown[name]) != name:
                raise AnimatError("The {} card is too like another colour.".format(name))
        self.measured = {name + "_card": "{} {} {}".format(*rgb) for name, rgb in shown.items()}
        self.verdict = "Cards shown: {}.".format(", ".join(sorted(shown)) or "none")

    def _look(self, text: str, may_skip: bool = True) -> "Generator[Step, None, Rgb]":
        """The light under the sensor once the person has answered, or () if they skip it."""
        lines = (text, "ENTER: it is there", *["DOWN: I have none"] * may_skip, "LEFT: cancel")
        yield 0, 0, lines
        while "enter" not in self._reading.buttons:
            if may_skip and "down" in self._reading.buttons:
                return ()
            yield 0, 0, lines
        seen = []  # type: list[Sequence[int]]
        for _ in range(_TICKS):
            yield 0, 0, ("Looking...",)
            seen += filter(None, [self._reading.floor_rgb])
        if not seen:
            raise AnimatError("The colour sensor gives no light. Is colour_faces set to hand?")
        return typical(seen)
