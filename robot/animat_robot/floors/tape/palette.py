"""Names a card by its hue, once the sensor's own tint is taken out.

White is not grey to this sensor, and no two agree: owners report (350, 350, 140) and
(273, 435, 256). So a blue card reads more green than blue, until it is held against the floor.
"""

from colorsys import rgb_to_hsv

from animat_robot.settings import CARD_COLOURS, levels_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from animat_robot.settings import Settings

    Rgb = Sequence[float]

DOUBTFUL = "doubtful"
NOISE = 20  # Raw light that is added before a ratio is taken, as the dark is mostly scatter.

#: The middle of each colour's hues in degrees, and how far they spread each way.
_USUAL = {"red": (2, 10), "yellow": (51, 9), "green": (129, 29), "blue": (217, 23)}
_REACH, _LEAD = 15, 6  # A hue is this near to its colour, and nearer than to any other by this.
_STRONG = 0.4  # The saturation of a card. Glare, a stain and the very edge of a card are paler.
_UNLIKE = 1.4  # In the ratio of two of its colours, against tape and floor.
_SCATTER = 14  # And by more than this in raw light, which a dark floor's own readings never are.
_SHOWN_SPREAD = 10  # Of the hues of a card that was shown.
_FADED = 0.7  # A card that was shown may come at this share of its saturation.
# A floor with a tint beyond these has a colour of its own.
_GREEN_TO_RED, _BLUE_TO_GREEN = (1.0, 1.6), (0.42, 0.58)
# Green is food, so it must be plain: at most this much red and blue, against its green.
_MOST_RED, _MOST_BLUE = 0.67, 0.78
_WARM = 0.5  # A floor with less blue than this, against its green, may well be wood.


class Palette:
    """All is in raw light. `shown` has those of the owner's cards that they have shown."""

    def __init__(self, shown: "dict[str, Rgb]", floor: "Rgb", tape: "Rgb") -> None:
        self._shown = shown
        self._mix = [(first + NOISE, second - first) for first, second in zip(floor, tape)]
        dark, light = sorted((floor, tape), key=sum)
        blue_to_green = light[2] / (light[1] or 1)
        least, most = _BLUE_TO_GREEN  # A blue that tape and floor share is the sensor's.
        blue = _between((least, max(most, dark[2] / (dark[1] or 1))), blue_to_green)
        self._green = _between(_GREEN_TO_RED, light[1] / (light[0] or 1))
        self._blue = blue * self._green
        self._most_blue = min(blue_to_green, _MOST_BLUE * max(_WARM, blue))
        self._colours = {name: (*_USUAL[name], _STRONG) for name in _USUAL}  # type: dict[str, Rgb]
        for name, rgb in shown.items():
            hue, saturation = self._hue_and_saturation(rgb)
            self._colours[name] = hue, _SHOWN_SPREAD, min(_STRONG, _FADED * saturation)

    def is_unlike(self, rgb: "Rgb", cover: float) -> bool:
        """Whether it has another colour than floor with this share of tape on it."""
        cover = 0.0 if cover < 0 else 1.0 if cover > 1 else cover
        (red, to_red), (green, to_green), (blue, to_blue) = self._mix
        red, green, blue = red + to_red * cover, green + to_green * cover, blue + to_blue * cover
        shares = [(rgb[0] + NOISE) / red, (rgb[1] + NOISE) / green, (rgb[2] + NOISE) / blue]
        shares.sort()
        return shares[2] > _UNLIKE * shares[0] and any(
            abs(seen + NOISE - mixed) > _SCATTER for seen, mixed in zip(rgb, (red, green, blue))
        )

    def name(self, rgb: "Rgb") -> "str | None":
        """A colour, or DOUBTFUL, or None for what is too pale to be a card."""
        hue, saturation = self._hue_and_saturation(rgb)
        (off, name, palest), (next_off, _, _) = sorted(
            (abs((hue - middle + 180) % 360 - 180) - spread, name, palest)
            for name, (middle, spread, palest) in self._colours.items()
        )[:2]
        fits = max(0, off) < min(_REACH, next_off - _LEAD) and saturation > palest
        if fits and (name != "green" or name in self._shown or self._is_plain_green(rgb)):
            return name
        return DOUBTFUL if saturation > _STRONG else None

    def _is_plain_green(self, rgb: "Rgb") -> bool:
        return rgb[0] * self._green < _MOST_RED * rgb[1] and rgb[2] < self._most_blue * rgb[1]

    def _hue_and_saturation(self, rgb: "Rgb") -> "tuple[float, float]":
        hue, saturation, _ = rgb_to_hsv(rgb[0], rgb[1] / self._green, rgb[2] / self._blue)
        return 360 * hue, saturation


def typical(readings: "Sequence[Rgb]") -> "Rgb":
    """The median of each colour, which leaves out a corrupt frame."""
    return [sorted(levels)[len(readings) // 2] for levels in zip(*readings)]


def shown_cards(settings: "Settings") -> "dict[str, Rgb]":
    texts = {name: getattr(settings, name + "_card") for name in CARD_COLOURS}
    return {name: levels_of(name + "_card", text) for name, text in texts.items() if text}


def _between(limits: "tuple[float, float]", value: float) -> float:
    return max(limits[0], min(limits[1], value))
