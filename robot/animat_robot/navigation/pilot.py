"""Moves of one cell. The pilot looks before it drives, and looks aside before it can drift.

Turning on the spot leaves 28 mm between the tail and a wall, and only a look aside tells how far
that wall is. So a look is taken while it is still safe, not when it is overdue.
"""

from math import pi, radians

from animat_robot.motion import STILL
from animat_robot.navigation.chart import FREE, WALL
from animat_robot.navigation.drive import Drive, Spot
from animat_robot.navigation.geometry import (
    QUARTER,
    SWING_MM,
    beside,
    echo_mm,
    wrapped,
)
from animat_robot.navigation.locator import Unsure
from animat_robot.navigation.pose_filter import CONE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat_robot.navigation.drive import Move, Question
    from animat_robot.navigation.geometry import Cell
    from animat_robot.navigation.locator import Locator

_GLANCE = radians(26)  # A glance stops when the beam's edge is this far from square to the wall.
_GLANCE_ECHOES = 5
_LOOK_ECHOES = 4
_SILENCES = 4
_MISFITS = 4
_PATIENCE_S = 2.5  # For something off the grid, such as a hand, to go away.
_HAND_ECHOES = 13  # A hand whose tag is not read at once is there for this long.
_SETTLE_S = 0.5
_NUDGE_MM = 25.0
_LEVEL_MM = 10.0
_JAM_MARGIN_MM = 2.0
_FAR_MM = 1000  # Beyond this, an echo off the grid is more likely a corner's than a jam's.
_LEAN_MM = 8.0
_STOP_SHORT_MM = 25.0
_FAILED_GLANCES = 3

# The room to turn in a cell, in standard deviations of the sideways position, that must be left
# on arriving there: with no walls beside it, with one, and with two.
_SIGMAS = (1.4, 2.0, 2.4)
_LOOK_AGAIN = 1.15
_DOORWAY = 0.36  # Of a cell, before its centre: where a second look is taken.
_FRESH_MM = 7.0  # A sideways position this well known gains less from a look than the turns cost.
_STALE_MM = 15.0  # A look that leaves it worse than this is tried on the other side.
_TAG_SD_MM = 13.0


class Pilot:
    def __init__(self, locator: "Locator") -> None:
        self.locator = locator
        self.drive = Drive(locator)
        self.refusing = False
        self._chart, self._ranging = locator.chart, locator.ranging
        self._room_mm = locator.cell_mm / 2 - SWING_MM
        self._checked = False  # The pose was just found again, so what does not fit is no jam.
        self._turned = False
        self._near = 0
        self._came_from = None  # type: Cell | None
        self._failed_glances = 0

    def move(self, side: int, earnest: bool, over_tag: bool) -> "Question":
        """Try to drive to the next cell. An `earnest` try is shown by a nudge if it is refused.
        `over_tag` asks for a line true enough to read a floor tag there."""
        locator = self.locator
        here = locator.cell
        there = beside(here, side)
        yield from self._face(side)
        turned = self._turned
        clear = yield from self._look(side, 2)
        if not clear and turned and self._chart.get(there) == FREE and self._may_be_wedged(side):
            raise Unsure
        if not clear and (earnest or self._chart.get(there) == FREE):
            self.refusing = True
            yield from self.drive.straight(_NUDGE_MM - locator.offset(here, side)[0])
            yield from self.drive.level(0)
            self.refusing = False
            self._ranging.forget()
            clear = yield from self._look(side, 2)
        if clear:
            clear = yield from self._cross(here, side, over_tag)
        else:
            self._note_wall(side)
        if clear:
            self._chart.moved()
            self._came_from = here
            locator.drop_anchor()
        locator.vouch()
        self._checked = False
        return clear

    def settle(self, checked: bool = False) -> "Move":
        """From anywhere in a cell, come to its centre, facing a side."""
        locator, self._checked = self.locator, checked
        self.refusing = False
        yield from self.drive.wait(_SETTLE_S)
        yield from self.drive.level(_LEVEL_MM)
        yield from self._turn(wrapped(locator.side * QUARTER - locator.heading))
        yield from self.drive.level(_LEVEL_MM)
        locator.vouch()

    def turn_across(self) -> "Move":
        """Make a quarter turn and come to the centre along the new line."""
        facing = self.locator.side
        side = (facing + self._roomier_way(facing)) % 4
        yield from self._face(side)
        yield from self._look(side, _LOOK_ECHOES)
        yield from self.drive.level(0)

    def _face(self, side: int) -> "Move":
        locator = self.locator
        facing = locator.side
        if side % 4 == facing:
            return
        angle = wrapped(side * QUARTER - locator.heading)
        if (side - facing) % 4 == 2:
            angle = self._roomier_way(facing) * pi + wrapped(angle - pi)
        yield from self.drive.level(_LEVEL_MM)
        if self._cramped(angle):
            yield from self._line_up(facing)
            angle += wrapped(side * QUARTER - locator.heading - angle)
        yield from self._turn(angle)

    def _turn(self, angle: float) -> "Move":
        yield from self.drive.turn(angle)
        if abs(angle) > _GLANCE:
            self._ranging.forget()
            self._turned = True

    def _roomier_way(self, facing: int) -> int:
        """1 to turn right, -1 left. The tail swings the other way, and needs the more room."""
        cell = self.locator.cell
        left, right = (self._chart.get(beside(cell, facing + way)) == FREE for way in (-1, 1))
        if left != right:
            return 1 if left else -1
        return 1 if self.locator.offset(cell, facing)[1] > 0 else -1

    def _cramped(self, angle: float) -> bool:
        """Whether, by the estimate, the tail would come within a finger of a wall."""
        locator = self.locator
        facing, way = locator.side, 1 if angle > 0 else -1
        across = locator.offset(locator.cell, facing)[1]
        if self._chart.get(beside(locator.cell, facing - way)) != FREE:
            return -way * across > self._room_mm - _LEVEL_MM
        return False

    def _line_up(self, facing: int) -> "Move":
        """Back off and come in again, to shift sideways."""
        locator, cell = self.locator, self.locator.cell
        if self._chart.get(beside(cell, facing + 2)) == FREE:
            yield from self.drive.straight(-locator.cell_mm * 0.45)
            yield from self.drive.to(Spot(cell, facing, self._lean(cell, facing)), lambda _: False)

    def _lean(self, cell: "Cell", side: int) -> float:
        """How far right of a cell's centre there is most room for the turn that may follow."""
        left, right = (self._chart.get(beside(cell, side + way)) == FREE for way in (-1, 1))
        return (
            0.0 if left and right else -1.5 * _LEAN_MM if left else _LEAN_MM * (1.5 if right else 1)
        )

    def _drift(self, spot: Spot, over_tag: bool) -> float:
        """The sideways error to expect at a spot, as a share of what is safe there."""
        locator, (cell, side, _) = self.locator, spot
        walls = [self._chart.get(beside(cell, side + way)) != FREE for way in (-1, 1)].count(True)
        limit = min(self._room_mm / _SIGMAS[walls], locator.cell_mm / 12)
        if over_tag:
            limit = min(limit, _TAG_SD_MM)
        return float(locator.pose.sd_across(side, -locator.offset(cell, side)[0]) / limit)

    def _look_aside(self, side: int) -> "Move":
        """Measure the sideways position. It ends turned towards the wall that it used."""
        locator, cell = self.locator, self.locator.cell
        roomier = self._roomier_way(side)
        for way in sorted((roomier, -roomier), key=lambda way: self._open_cells(cell, side + way)):
            walled = self._chart.get(beside(cell, side + way)) == WALL
            glance = walled and self._failed_glances < _FAILED_GLANCES
            if glance and (yield from self._glance((side + way) % 4, way)):
                return
            yield from self._turn(wrapped((side + way) * QUARTER - locator.heading))
            if not (yield from self._look((side + way) % 4, _LOOK_ECHOES)):
                self._note_wall(side + way)
            yield from self.drive.level(2 * _LEVEL_MM)
            if locator.pose.sd_across(side) < _STALE_MM:
                return
            yield from self._turn(wrapped(side * QUARTER - locator.heading))

    def _open_cells(self, cell: "Cell", side: int) -> float:
        """How far the chart is free towards a side; the unknown counts as half a cell more."""
        count = 0
        while self._chart.get(beside(cell, side, count + 1)) == FREE:
            count += 1
        return count + (0 if self._chart.get(beside(cell, side, count + 1)) else 0.5)

    def _glance(self, side: int, way: int) -> "Question":
        """Turn only until the beam's edge meets a wall: half the time, and less slip."""
        locator, ranging = self.locator, self._ranging
        off = way * (_GLANCE + locator.pose.mean[CONE])
        yield from self.drive.turn(wrapped(side * QUARTER - off - locator.heading))
        ranging.forget()
        heard = False
        for _ in range(2 * _GLANCE_ECHOES):
            yield STILL
            echo = ranging.echo
            heard = bool(echo and (echo.side, echo.ahead) == (side, 1) and ranging.streak > 2)
            if ranging.streak >= _GLANCE_ECHOES or ranging.misfits + ranging.silences >= _SILENCES:
                break
        self._failed_glances = 0 if heard else self._failed_glances + 1
        if self._tail_at_risk(side) and (self._swung_wide(side) or not heard):
            raise Unsure
        return heard

    def _tail_at_risk(self, side: int) -> bool:
        """Whether a turn towards this side swings the tail past what may be a wall."""
        return not self._checked and self._chart.get(beside(self.locator.cell, side + 2)) != FREE

    def _swung_wide(self, side: int) -> bool:
        """A tail that jams leaves the wall ahead further off than it should be."""
        return self.locator.offset(self.locator.cell, side)[0] < _JAM_MARGIN_MM - self._room_mm

    def _may_be_wedged(self, side: int) -> bool:
        """A wall where none was is a door that has shut, unless the turn to face it jammed."""
        locator = self.locator
        shut_in = all(
            self._chart.get(beside(locator.cell, side + way)) == WALL for way in (1, 2, 3)
        )
        came_from = beside(locator.cell, side) == self._came_from
        off_centre = locator.offset(locator.cell, side)[0] < -_LEVEL_MM and self._tail_at_risk(side)
        return not self._checked and (shut_in or came_from or off_centre)

    def _by_a_wall(self) -> bool:
        cell = self.locator.cell
        return any(self._chart.get(beside(cell, side)) == WALL for side in range(4))

    def _look(self, side: int, echoes: int) -> "Question":
        """Stand until the sonar says whether the next cell is clear."""
        locator, ranging = self.locator, self._ranging
        deadline = locator.reading.t + _PATIENCE_S
        wall_echoes = max(echoes, 3) if self._no_hands(side) else _HAND_ECHOES
        while True:
            echo = ranging.echo
            heard = ranging.streak if echo and echo.side == side and not ranging.misfits else 0
            if echo and heard >= (echoes if echo.ahead > 1 else wall_echoes):
                charted = echo.ahead > 1 and self._chart.kept(echo.cell) == WALL
                if (
                    self._turned
                    and not charted
                    and self._tail_at_risk(side)
                    and self._swung_wide(side)
                ):
                    raise Unsure
                self._turned = False
                return bool(echo.ahead > 1)
            if ranging.silences >= _SILENCES:
                return self._in_silence(side)
            if locator.hand_in_beam:
                deadline = locator.reading.t + _PATIENCE_S
            elif locator.reading.t > deadline:
                if not self._checked:
                    raise Unsure
                return bool((locator.reading.range_mm or 0) > locator.cell_mm)
            yield STILL

    def _no_hands(self, side: int) -> bool:
        """Whether a near echo can be taken for a wall at once."""
        settings = self.locator.settings
        if self._chart.get(beside(self.locator.cell, side)) == WALL:
            return True
        return settings.faces_floor("tag", "forage") and settings.faces_floor("colour", "forage")

    def _in_silence(self, side: int) -> bool:
        """No echo is a long clear way, or a wall met askew, or one that touches the sonar."""
        locator = self.locator
        x, y, heading = locator.pose.mean[:3]
        due = echo_mm(self._chart.may_be_free, locator.cell_mm, x, y, heading)
        if not self._checked and (due or (self._turned and self._by_a_wall())):
            raise Unsure
        self._turned = False
        return True

    def _note_wall(self, side: int) -> None:
        echo = self._ranging.echo
        if echo and echo.ahead == 1 and not self._ranging.misfits:
            self._chart.mark(beside(self.locator.cell, side), WALL)

    def _cross(self, here: "Cell", side: int, over_tag: bool) -> "Question":
        """Drive into the next cell, or come back if something gets in the way and stays."""
        locator, there = self.locator, beside(here, side)
        spot = Spot(there, side, self._lean(there, side) / (2 if over_tag else 1))
        if self._drift(spot, over_tag) > 1 and locator.pose.sd_across(side) > _FRESH_MM:
            yield from self._look_aside(side)
            yield from self._turn(self.drive.bearing(spot))
        locator.vouch()
        if self._drift(spot, over_tag) > _LOOK_AGAIN:  # The heading is in doubt.
            if not (yield from self._approach(spot, _DOORWAY * locator.cell_mm)):
                return False
            yield from self._look_aside(side)
            yield from self._turn(self.drive.bearing(spot))
        return (yield from self._approach(spot, 0.0))

    def _approach(self, spot: Spot, short_mm: float) -> "Question":
        locator = self.locator
        self._turned, self._near = False, 0
        while not (yield from self.drive.to(spot, self._blocked, short_mm)):
            deadline = locator.reading.t + _PATIENCE_S
            while self._blocked(-locator.offset(spot.cell, spot.side)[0]):
                if locator.hand_in_beam:
                    deadline = locator.reading.t + _PATIENCE_S
                elif locator.reading.t > deadline:
                    if not self._checked and self._ranging.misfits:
                        raise Unsure
                    beyond = locator.offset(spot.cell, spot.side)[0]
                    yield from self.drive.straight(-beyond - locator.cell_mm)
                    return False
                yield STILL
            self._ranging.forget()
        return True

    def _blocked(self, remaining_mm: float) -> bool:
        range_mm = self.locator.reading.range_mm
        near = range_mm is not None and range_mm < remaining_mm + _STOP_SHORT_MM
        self._near = min(self._near + 1, 3) if near else max(self._near - 1, 0)
        astray = self._ranging.misfits >= _MISFITS and (range_mm or _FAR_MM) < _FAR_MM
        if astray and not (self._near or self._checked):
            raise Unsure
        return self._near > 1
