"""Tags on the floor. Each lies at the centre of a cell, and the first reading says which."""

from math import cos, sin

from animat_robot.navigation.geometry import STEPS, cell_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat.memory.records import Notes
    from animat.tags import Tag
    from animat_robot.navigation.geometry import Cell
    from animat_robot.navigation.hindsight import Hindsight
    from animat_robot.navigation.locator import Locator

_KEY = "tag "
_TAG_SD_MM = 18.0  # Of the reader from a tag that it reads.


class Landmarks:
    def __init__(
        self, locator: "Locator", notes: "Notes", hindsight: "Hindsight", start: "Cell"
    ) -> None:
        self._hindsight = hindsight
        self._locator, self._notes, self._start = locator, notes, start
        self._believed = []  # type: list[str]  # Tags that lately overruled the pose.

    def _reader(self) -> "tuple[float, float]":
        x, y, heading = self._locator.pose.mean[:3]
        ahead_mm = self._locator.settings.reader_ahead_mm
        return x + ahead_mm * sin(heading), y - ahead_mm * cos(heading)

    @property
    def cell_under_reader(self) -> "Cell":
        x, y = self._reader()
        return cell_at(x, y, self._locator.cell_mm)

    def cell_of(self, tag: "Tag") -> "Cell | None":
        """The cell that a tag identifies. Colours repeat and food moves, so they identify none."""
        if tag.role != "place":
            return None
        if tag.name.lower() == "start":
            return self._start
        known = self._notes.record(_KEY + tag.id)
        return (known["row"], known["col"]) if known and tag.id.startswith("tag:") else None

    def pass_over(self, tag: "Tag") -> None:
        """Remember where a tag lies, and use it if the sideways position is in doubt."""
        locator = self._locator
        row, col = self.cell_under_reader
        key, seen = _KEY + tag.id, {"row": row, "col": col, "role": tag.role}
        if self._notes.record(key) != seen:
            if not locator.chart.doubt:
                self._hindsight.note(key, seen)
        elif tag.id.startswith("tag:") and self._hindsight.is_sure_of(key):
            self._hindsight.confirm()
        if tag.id.startswith("tag:") and locator.pose.sd_across(locator.side) > _TAG_SD_MM:
            (x, y), (down, right) = self._reader(), STEPS[locator.side]
            across = (y - row * locator.cell_mm) * right - (x - col * locator.cell_mm) * down
            locator.pose.correct(-across, (-down, right, 0.0, 0.0), _TAG_SD_MM**2)

    def overrule(self, tag: "Tag", cell: "Cell") -> None:
        """The tag says that the robot is in another cell than it thought."""
        self._believed = [*self._believed[-3:], tag.id]
        self._locator.shift(self.cell_under_reader, cell)

    def distrust(self) -> None:
        """The robot got lost, so a tag that overruled it may have been moved."""
        for tag_id in self._believed:
            self._notes.put(_KEY + tag_id, None)
        self._believed = []
