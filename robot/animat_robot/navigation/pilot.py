"""Moves of one cell. The pilot looks before it drives, and looks aside before it can drift.

Only a turn tells how far a side wall is, and a turn too near that wall jams. So a look aside is
taken while it is still safe, not when it is overdue.
"""

from math import pi

from animat_robot.motion import STILL
from animat_robot.navigation.drive import Drive
from animat_robot.navigation.geometry import QUARTER, beside, wrapped
from animat_robot.navigation.locator import Unsure
from animat_robot.navigation.lookout import CENTRED_MM, FAR_MM, GOOD_LOOK, PATIENCE_S, Lookout
from animat_robot.navigation.room import Room

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat_robot.navigation.drive import Move, Question, Spot
    from animat_robot.navigation.locator import Locator

_QUICK_LOOK = 2  # Echoes.
_SETTLE_S = 0.5
_NUDGE_MM = 25.0
_STOP_SHORT_MM = 25.0
_MISFITS = 4
_FRESH_MM = 7.0  # A sideways position this well known gains less from a look than the turns cost.
_LOOK_AGAIN = 1.15  # With this much drift to expect, a second look is taken on the way in,
_DOORWAY = 0.36  # this share of a cell before the centre.
_RUN_UP = 0.45  # Of a cell.


class Pilot:
    def __init__(self, locator: "Locator") -> None:
        self.locator = locator
        self.drive = Drive(locator)
        self.refusing = False
        self._room = Room(locator)
        self._lookout = Lookout(locator, self.drive, self._room)
        self._near = 0
        self._shut_in = False

    def move(self, side: int, earnest: bool, over_tag: bool) -> "Question":
        """Try to drive to the next cell. An `earnest` try is shown by a nudge if it is refused.
        `over_tag` asks for a line true enough to read a floor tag there."""
        locator, lookout = self.locator, self._lookout
        yield from self._face(side)
        turned = lookout.turned
        clear = yield from lookout.look(side, _QUICK_LOOK)
        if not clear and (earnest or self._room.is_open(side)):
            if turned and self._room.is_open(side) and lookout.may_have_jammed(side):
                yield from self._make_sure(side)
            yield from self._nudge(side)
            clear = yield from lookout.look(side, _QUICK_LOOK)
        if clear:
            clear = yield from self._cross(side, over_tag)
        else:
            lookout.note_wall(side)
        shut_in, self._shut_in = self._shut_in, all(map(self._room.is_walled, range(4)))
        if self._shut_in and not shut_in:  # More likely it is wedged, and has heard one wall.
            raise Unsure
        if clear:
            locator.chart.moved(locator.cell)
            if locator.ranging.confirms:  # Or the wheels may have slipped all the way.
                locator.drop_anchor()
        locator.vouch()
        lookout.checked = False
        return clear

    def settle(self, checked: bool) -> "Move":
        """From anywhere in a cell, come to its centre, facing a side."""
        self._lookout.checked = checked
        self._shut_in = self._shut_in and checked
        yield from self.drive.wait(_SETTLE_S)
        yield from self.drive.level(CENTRED_MM)
        locator = self.locator
        side, right_mm = locator.side, locator.offset(locator.cell, locator.side)[1]
        if abs(right_mm) > self._room.tail_mm + CENTRED_MM:  # In a doorway, facing its side.
            side += 1 if wrapped(locator.heading - side * QUARTER) > 0 else -1
        yield from self._lookout.turn_to(side * QUARTER)
        yield from self.drive.level(CENTRED_MM)
        locator.vouch()

    def turn_across(self) -> "Move":
        """Make a quarter turn and come to the centre along the new line."""
        side = (self.locator.side + self._room.roomier_way()) % 4
        yield from self._face(side)
        yield from self._lookout.look(side, GOOD_LOOK)
        yield from self.drive.level(0)

    def _face(self, side: int) -> "Move":
        locator, room, facing = self.locator, self._room, self.locator.side
        quarters = (side - facing) % 4
        if not quarters:
            return
        way = room.roomier_way() if quarters == 2 else 2 - quarters
        yield from self.drive.level(CENTRED_MM)
        if room.is_cramped(way) and room.is_open(facing + 2):  # Back off, and come in better.
            spot = room.spot(locator.cell, facing)
            yield from self.drive.straight(-locator.cell_mm * _RUN_UP)
            yield from self.drive.to(spot, lambda _: False)
        yield from self._lookout.turn(
            way * pi + wrapped(side * QUARTER - locator.heading - way * pi)
        )

    def _nudge(self, side: int) -> "Move":
        self.refusing = True
        yield from self.drive.straight(_NUDGE_MM - self.locator.offset(self.locator.cell, side)[0])
        yield from self.drive.level(0)
        self.refusing = False
        self.locator.ranging.forget()

    def _make_sure(self, side: int) -> "Move":
        """A wall where none was is a door that has shut, unless the turn to face it jammed.
        Then no other way will look free either."""
        others = [(side + way) % 4 for way in (1, -1, 2)]
        for other in sorted(others, key=self._room.is_open, reverse=True):
            yield from self._face(other)
            if (yield from self._lookout.look(other, GOOD_LOOK)):
                yield from self._face(side)
                return
        raise Unsure

    def _cross(self, side: int, over_tag: bool) -> "Question":
        locator, room = self.locator, self._room
        spot = room.spot(beside(locator.cell, side), side, over_tag)
        if room.drift(spot, over_tag) > 1 and locator.pose.sd_across(side) > _FRESH_MM:
            yield from self._take_aim(spot)
        locator.vouch()
        if room.drift(spot, over_tag) > _LOOK_AGAIN:
            if not (yield from self._approach(spot, _DOORWAY * locator.cell_mm)):
                return False
            yield from self._take_aim(spot)
        return (yield from self._approach(spot, 0.0))

    def _take_aim(self, spot: "Spot") -> "Move":
        yield from self._lookout.look_aside(self.locator.side)
        yield from self._lookout.turn(self.drive.bearing(spot))

    def _approach(self, spot: "Spot", short_mm: float) -> "Question":
        """Drive on, or go back to the cell before if something gets in the way and stays."""
        locator, (cell, side, _) = self.locator, spot
        self._lookout.turned, self._near = False, 0
        while not (yield from self.drive.to(spot, self._is_blocked, short_mm)):
            deadline = locator.now + PATIENCE_S
            while self._is_blocked(-locator.offset(cell, side)[0]):
                if locator.hand_in_beam:
                    deadline = locator.now + PATIENCE_S
                elif locator.now > deadline:
                    if locator.ranging.misfits and not self._lookout.checked:
                        raise Unsure
                    beyond_mm = locator.offset(cell, side)[0]
                    yield from self.drive.straight(-beyond_mm - locator.cell_mm)
                    return False
                yield STILL
            locator.ranging.forget()
        return True

    def _is_blocked(self, to_go_mm: float) -> bool:
        range_mm = self.locator.reading.range_mm or FAR_MM
        if range_mm < to_go_mm + _STOP_SHORT_MM:
            self._near = min(self._near + 1, 3)
        elif self._near:
            self._near -= 1
        astray = self.locator.ranging.misfits >= _MISFITS and range_mm < FAR_MM
        if astray and not (self._near or self._lookout.checked):
            raise Unsure
        return self._near > 1
