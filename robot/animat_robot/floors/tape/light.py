"""Tells tape, floor and cards apart by the colour sensor's raw red, green and blue."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    Rgb = Sequence[float]

OFF_TAPE, ON_TAPE = 0.3, 0.65  # Any cover between these is an edge. They leave room for glare.

_DARK_LINE = 0.45
_LEAST_CONTRAST = 1.6  # The lighter of tape and floor is this many times as bright as the other.
_NOISE = 15  # In the sum of the three colours.
# One reading moves a level by these shares at most. Glare and white cards only make it brighter.
_OUTWARDS, _INWARDS = 0.025, 0.03
# White is not grey to this sensor: owners report 0.9 to 1.4 times as much green as red, and less
# blue.
_WHITE_GREEN, _WHITE_BLUE = 1.1, 0.75
_CARD_UNLIKENESS = 1.4  # In the ratio of two of its colours, against tape and floor.
_CARD_READINGS = 3  # The edge of a card, or a misreading, gives fewer.


class Light:
    """`cover` is the share of the sensor's spot that is on tape. It is None on a card."""

    def __init__(self) -> None:
        self.floor = self.tape = ()  # type: Rgb  # Empty until they are learned.
        self.cover = None  # type: float | None
        self.card = None  # type: str | None  # Such as "colour:green".
        self._colours = []  # type: list[str]  # The latest readings of the card in view.

    def forget(self) -> None:
        self.floor = self.tape = ()

    def learn(self, readings: "list[Rgb]") -> bool:
        """Most of the readings must be of floor. False if none is unlike that."""
        if not readings:
            return False
        ranked = sorted(readings, key=sum)
        darkest, floor, lightest = ranked[0], ranked[len(ranked) // 2], ranked[-1]
        darker = sum(floor) / (sum(darkest) + _NOISE)
        lighter = sum(lightest) / (sum(floor) + _NOISE)
        if max(darker, lighter) < _LEAST_CONTRAST:
            return False
        self.floor, self.tape = floor, darkest if darker > lighter else lightest
        return True

    def learn_floor(self, readings: "list[Rgb]") -> None:
        """From a whole turn, of which at least the third least like tape is floor."""
        if len(readings) > 8:
            self.floor = sorted(readings, key=sum, reverse=sum(self.tape) < sum(self.floor))[
                len(readings) // 3
            ]

    def learn_again(self, readings: "list[Rgb]") -> None:
        """As `learn_floor`, and light tape that has faded is taken as it is now."""
        self.learn_floor(readings)
        lightest = max(readings or [self.tape], key=sum)
        if _LEAST_CONTRAST**2 * sum(self.floor) < sum(lightest) < sum(self.tape):
            self.tape = lightest

    def cover_of(self, rgb: "Rgb") -> float:
        floor = sum(self.floor)
        return (sum(rgb) - floor) / ((sum(self.tape) - floor) or 1)

    def covers(self, samples: "Sequence[tuple[Rgb, float]]") -> "list[tuple[float, float]]":
        """`cover_of` for a whole sweep, with each angle. A card's cover is infinite."""
        floor, card = sum(self.floor), float("inf")
        span = (sum(self.tape) - floor) or 1
        return [((sum(rgb) - floor) / span if rgb else card, angle) for rgb, angle in samples]

    def is_line(self, cover: float) -> bool:
        """Glare makes dark tape look like an edge, and a dark floor too."""
        return cover > (ON_TAPE if sum(self.tape) > sum(self.floor) else _DARK_LINE)

    def see(self, rgb: "Rgb | None") -> None:
        self.cover = self.card = None
        if not (rgb and self.floor):
            return
        cover = self.cover_of(rgb)
        colour = self._card_colour(rgb, min(1.0, max(0.0, cover)))
        if colour:
            self._colours = colours = [*self._colours[-2 * _CARD_READINGS :], colour]
            if colours.count(colour) >= max(_CARD_READINGS, len(colours) / 2):
                self.card = "colour:" + colour
        else:
            self.cover, self._colours = cover, []

    def follow(self, rgb: "Rgb") -> None:
        """Each level follows the readings beyond it quickly, and those just short of it slowly."""
        cover = self.cover_of(rgb)
        short = min(cover, 1 - cover)
        share = min(0.5, _OUTWARDS / -short) if short < 0 else _INWARDS * (short < OFF_TAPE)
        if cover > 0.5:
            self.tape = _nearer(self.tape, rgb, share)
        else:
            self.floor = _nearer(self.floor, rgb, share)

    def _card_colour(self, rgb: "Rgb", cover: float) -> "str | None":
        """A card has a strong colour that no mix of floor and tape has. Glare has no colour."""
        red, green, blue = rgb[0], rgb[1] / _WHITE_GREEN, rgb[2] / _WHITE_BLUE
        if min(rgb) > 0.65 * max(rgb) or min(red, green, blue) > 0.7 * max(red, green, blue):
            return None
        mix = [floor + (tape - floor) * cover for floor, tape in zip(self.floor, self.tape)]
        gain = sum(rgb) / (sum(mix) or 1)
        shares = [(seen + _NOISE) / (mixed * gain + _NOISE) for seen, mixed in zip(rgb, mix)]
        unlike = sum([abs(seen - mixed * gain) for seen, mixed in zip(rgb, mix)])
        if max(shares) < _CARD_UNLIKENESS * min(shares) or unlike < 2 * _NOISE:
            return None
        if blue > max(red, green):
            return "blue"
        return "green" if green > 1.4 * red else "red" if green < 0.42 * red else "yellow"


def _nearer(level: "Rgb", rgb: "Rgb", share: float) -> "Rgb":
    return [old + (new - old) * share for old, new in zip(level, rgb)]
