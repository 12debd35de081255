"""Tells tape, floor and cards apart by the colour sensor's raw red, green and blue.

A level is the sum of the three. The levels of tape and floor follow the light as it changes, but
their colours are measured once, from many readings, so that no card's edge can stain them.
"""

from animat_robot.floors.tape.palette import NOISE, Palette, typical

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat_robot.floors.tape.palette import Rgb

    Sample = tuple[Rgb, float]  # Of a sweep, with its angle. On a card it is ().

OFF_TAPE, ON_TAPE = 0.3, 0.65  # Any cover between these is an edge. They leave room for glare.
CARD = float("inf")  # As a cover, in a sweep.

_DARK_LINE = 0.45
_LEAST_CONTRAST = 1.6  # The lighter of tape and floor is this many times as bright as the other.
# One reading moves a level by these shares at most. Glare and white cards only make it brighter.
_OUTWARDS, _INWARDS = 0.025, 0.03
_READINGS = 3  # The edge of a card, a misreading or a corrupt frame gives fewer.
_PURE = 0.9  # The cover of a reading that shows the tape's own colour.


class Light:
    """`cover` is the share of the sensor's spot that is on tape. It is None on a card."""

    def __init__(self, shown_cards: "dict[str, Rgb]") -> None:
        self.is_learned = False
        self.floor = self.tape = 0.0
        self.cover = None  # type: float | None
        self.card = None  # type: str | None  # Such as "green", or DOUBTFUL.
        self._level = 0.0
        self._shown_cards = shown_cards
        self._colours = []  # type: list[str]  # The latest readings of the card in view.

    def learn(self, bare: "list[Rgb]", swept: "list[Rgb]") -> bool:
        """From readings of bare floor, and of turns. False if no line passed in those."""
        if min(len(bare), len(swept)) < _READINGS:
            return False
        floor_rgb, levels = typical(bare), list(map(sum, swept))
        floor, ranked = sum(floor_rgb), sorted(levels)
        darkest, lightest = ranked[_READINGS - 1], ranked[-_READINGS]
        darker, lighter = floor / (darkest + NOISE), lightest / (floor + NOISE)
        if max(darker, lighter) < _LEAST_CONTRAST:
            return False
        self.floor, self.tape = floor, darkest if darker > lighter else lightest
        pure = [rgb for rgb, level in zip(swept, levels) if self._cover_of(level) > _PURE]
        self._palette = Palette(self._shown_cards, floor_rgb, typical(pure))
        self.is_learned = True
        return True

    def learn_floor(self, swept: "list[Sample]") -> None:
        """From a turn. Wide tape may fill most of it, and glare some of the rest."""
        span = self.tape - self.floor
        edge, levels = self.floor + ON_TAPE * span, [sum(rgb) for rgb, _ in swept if rgb]
        bare = [level for level in levels if (level < edge) == (span > 0)]
        if len(bare) > 6:
            self.floor = sorted(bare, reverse=span < 0)[len(bare) * 2 // 5]

    def learn_again(self, swept: "list[Sample]") -> None:
        """As `learn_floor`, and light tape that has faded is taken as it is now."""
        self.learn_floor(swept)
        lightest = max([sum(rgb) for rgb, _ in swept], default=0)
        if _LEAST_CONTRAST**2 * self.floor < lightest < self.tape:
            self.tape = lightest

    def _cover_of(self, level: float) -> float:
        return (level - self.floor) / ((self.tape - self.floor) or 1)

    def covers(self, swept: "list[Sample]") -> "list[tuple[float, float]]":
        """The cover of each reading in a sweep, with its angle."""
        floor, span = self.floor, (self.tape - self.floor) or 1
        return [((sum(rgb) - floor) / span if rgb else CARD, angle) for rgb, angle in swept]

    def is_line(self, cover: float) -> bool:
        """Glare makes dark tape look like an edge, and a dark floor too."""
        return cover > (ON_TAPE if self.tape > self.floor else _DARK_LINE)

    def see(self, rgb: "Rgb | None") -> None:
        self.cover = self.card = None
        if not (rgb and self.is_learned):
            return
        self._level = sum(rgb)
        cover = self._cover_of(self._level)
        colour = self._palette.is_unlike(rgb, cover) and self._palette.name(rgb)
        if colour:
            self._colours = colours = [*self._colours[-2 * _READINGS :], colour]
            if colours.count(colour) >= max(_READINGS, len(colours) / 2):
                self.card = colour
        else:
            self.cover, self._colours = cover, []

    def follow(self) -> None:
        """Each level follows the readings beyond it quickly, and those just short of it slowly."""
        cover = self.cover
        if cover is None:
            return
        short = min(cover, 1 - cover)
        share = min(0.5, _OUTWARDS / -short) if short < 0 else _INWARDS * (short < OFF_TAPE)
        if cover > 0.5:
            self.tape += (self._level - self.tape) * share
        else:
            self.floor += (self._level - self.floor) * share
