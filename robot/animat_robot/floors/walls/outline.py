"""The rover's size, and the room that it has between two walls."""

from math import ceil, hypot

from animat.errors import AnimatError
from animat_robot.settings import Settings

_LEAST_GAP_MM = 15  # Between a wall and the rover, as it turns in the very centre of a cell.
_SAFE_GAP_MM = 45


class Outline:
    """A cell that is too small to turn in is refused."""

    def __init__(self, settings: Settings) -> None:
        self.cell_mm, self.sonar_mm = float(settings.cell_mm), float(settings.sonar_ahead_mm)
        self.half_width_mm = half_width = float(settings.width_mm) / 2
        self.ends_mm = float(settings.nose_mm), -float(settings.tail_mm)  # Ahead of the axle.
        self.nose_swing_mm = hypot(settings.nose_mm, half_width)
        self.tail_swing_mm = hypot(settings.tail_mm, half_width)
        self.nose_past_sonar_mm = max(0.0, settings.nose_mm - settings.sonar_ahead_mm)
        swing_mm = max(self.nose_swing_mm, self.tail_swing_mm)
        if settings.cell_mm < 2 * (swing_mm + _LEAST_GAP_MM):
            least, safe = (ceil((swing_mm + gap) / 5) * 10 for gap in (_LEAST_GAP_MM, _SAFE_GAP_MM))
            raise AnimatError(
                "The rover cannot turn in cells of {:.0f} mm. Make cell_mm at least {}; {} is "
                "safer. Or check nose_mm, tail_mm and width_mm.".format(
                    settings.cell_mm, least, safe
                )
            )
