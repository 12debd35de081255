"""Turning to look, and judging what is heard. A turn may have jammed, unknown to the wheels."""

from math import radians

from animat_robot.motion import STILL
from animat_robot.navigation.chart import WALL
from animat_robot.navigation.geometry import QUARTER, beside, echo_mm, wrapped
from animat_robot.navigation.locator import Unsure
from animat_robot.navigation.pose_filter import CONE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat_robot.navigation.drive import Drive, Move, Question
    from animat_robot.navigation.locator import Locator
    from animat_robot.navigation.room import Room

GOOD_LOOK = 4  # Echoes.
PATIENCE_S = 2.5  # For something off the grid, such as a hand, to go away.
CENTRED_MM = 10.0
FAR_MM = 1000  # Beyond this, an echo off the grid is more likely a corner's than a jam's.

_GLANCE = radians(26)  # A glance stops when the beam's edge is this far from square to the wall.
_GLANCE_ECHOES = 5
_FAILED_GLANCES = 3  # In a row. Then these walls return no slanting echo, and looks are square.
_WALL_ECHOES = 3
_HAND_ECHOES = 13  # A hand whose tag is not read at once is there for this long.
_SILENCES = 4
_UNWEDGE_MM, _UNWEDGE_SLACK_MM = 25.0, 30.0
_ARC_MM = 20.0  # A turn round this radius shares the room evenly between the nose and the tail.
_FROZEN_MM, _NEAR_MM = 42, 160
_STALE_MM = 15.0  # A look that leaves the position worse than this is tried on the other side.
_TURN_SLACK_MM, _GLANCE_SLACK_MM = -2.0, 5.0  # A glance that only just jams loses little heading.


def _frozen_at(ranges: "list[int]", strays: int) -> int:
    """The distant range that stayed the same, but for `strays`, while the wheels turned; or 0."""
    ranges, kept = sorted(ranges), len(ranges) - strays
    for first in range(strays + 1 if kept > 0 else 0):
        if ranges[first] > max(_NEAR_MM, ranges[first + kept - 1] - _FROZEN_MM):
            return ranges[len(ranges) // 2]
    return 0


class Lookout:
    """`checked` is set while the pose has just been found again, so that what does not fit it is
    no jam. `turned` is set from a turn until a look has borne it out."""

    def __init__(self, locator: "Locator", drive: "Drive", room: "Room") -> None:
        self._locator, self._drive, self._room = locator, drive, room
        self._chart, self._ranging = locator.chart, locator.ranging
        self.checked = self.turned = False
        self._failed_glances = 0

    def turn(self, angle: float) -> "Move":
        locator, room = self._locator, self._room
        facing, target = locator.side, locator.heading + angle
        if abs(angle) <= _GLANCE:
            yield from self._drive.turn(angle)
            return
        way = 1 if angle > 0 else -1
        tight = room.is_tight(way) and not self.checked
        square = abs(wrapped(locator.heading - facing * QUARTER)) < _GLANCE
        arc = square and abs(angle) < QUARTER + _GLANCE and room.needs_arc(way)
        if arc and room.is_open(facing + 2):
            yield from self._drive.straight(-_ARC_MM)
        ranges = []
        for speeds in self._drive.turn(target - locator.heading, _ARC_MM * arc):
            ranges.append(locator.reading.range_mm or 0)
            yield speeds
        if abs(angle) > QUARTER - _GLANCE / 2 and tight:
            # By the start jams are likeliest, and might never show later.
            frozen_mm = _frozen_at(ranges, int(locator.by_the_start))
            if frozen_mm:
                yield from self._prove_free(way, frozen_mm)
        self._ranging.forget()
        self.turned = True

    def _prove_free(self, way: int, frozen_mm: int) -> "Move":
        """One range all through a turn is chance or a jam. Turning further tells which."""
        heading, same = self._locator.heading, 0
        yield from self._drive.turn(way * QUARTER / 2)
        for _ in range(_GLANCE_ECHOES):
            yield STILL
            same += abs((self._locator.reading.range_mm or 0) - frozen_mm) < _FROZEN_MM / 2
        if same > _GLANCE_ECHOES / 2:
            raise Unsure
        yield from self._drive.turn(heading - self._locator.heading)

    def turn_to(self, heading: float) -> "Move":
        return self.turn(wrapped(heading - self._locator.heading))

    def look(self, side: int, echoes: int) -> "Question":
        """Stand until the sonar says whether the next cell is clear."""
        locator, ranging = self._locator, self._ranging
        deadline = locator.now + PATIENCE_S
        wall_echoes = _HAND_ECHOES if self._may_be_a_hand(side) else max(echoes, _WALL_ECHOES)
        clear_echoes = max(echoes, _WALL_ECHOES) if self._room.is_walled(side) else echoes
        while ranging.silences < _SILENCES:
            echo = ranging.echo
            heard = ranging.streak if echo and echo.side == side and not ranging.misfits else 0
            if echo and heard >= (clear_echoes if echo.ahead > 1 else wall_echoes):
                charted = echo.ahead > 1 and self._chart.kept(echo.cell) == WALL
                if self.turned and not charted and self._swung_wide(side, _TURN_SLACK_MM):
                    raise Unsure
                self.turned = False
                return bool(echo.ahead > 1)
            if locator.hand_in_beam:
                deadline = locator.now + PATIENCE_S
            elif locator.now > deadline:
                range_mm = locator.reading.range_mm or 0
                if self.may_have_jammed(side) or (range_mm < FAR_MM and not self.checked):
                    raise Unsure
                return bool(range_mm > locator.cell_mm)
            yield STILL
        return self._judge_silence()

    def _judge_silence(self) -> bool:
        """No echo is a long clear way, or a wall met askew, or one that touches the sonar."""
        locator = self._locator
        x, y, heading = locator.pose.mean[:3]
        due = echo_mm(self._chart.may_be_free, locator.cell_mm, x, y, heading)
        by_a_wall = any(self._room.is_walled(side) for side in range(4))
        if not self.checked and (due or (self.turned and by_a_wall)):
            raise Unsure
        self.turned = False
        return not self._room.is_walled(locator.side)

    def note_wall(self, side: int) -> None:
        """Chart what a look found in the way, if it lies on the grid."""
        echo = self._ranging.echo
        if echo and echo.ahead == 1 and not self._ranging.misfits:
            self._chart.mark(beside(self._locator.cell, side), WALL)

    def _may_be_a_hand(self, side: int) -> bool:
        faces_floor = self._locator.settings.faces_floor
        hands = not (faces_floor("tag", "forage") and faces_floor("colour", "forage"))
        return hands and not self._room.is_walled(side)

    def may_have_jammed(self, side: int) -> bool:
        """Whether a turn to face this side swings the tail past what may be a wall."""
        return not (self.checked or self._room.is_open(side + 2))

    def _swung_wide(self, side: int, slack_mm: float) -> bool:
        """A tail that jams leaves the wall ahead further off than it should be."""
        beyond_mm = self._locator.offset(self._locator.cell, side)[0]
        return self.may_have_jammed(side) and beyond_mm < -self._room.tail_mm - slack_mm

    def _had_room(self, side: int) -> bool:
        """After rolling clear of a failed glance: whether neither tail nor nose can have jammed."""
        beyond_mm = self._locator.offset(self._locator.cell, side)[0]
        return _UNWEDGE_SLACK_MM - self._room.tail_mm < beyond_mm < self._room.tail_mm

    def look_aside(self, side: int) -> "Move":
        """Measure the position across the way to a side. It may end turned either way."""
        room, roomier = self._room, self._room.roomier_way()
        for way in sorted((roomier, -roomier), key=lambda way: room.open_cells(side + way)):
            aside = (side + way) % 4
            glance = room.is_walled(aside) and self._failed_glances < _FAILED_GLANCES
            if glance and (yield from self._glance(aside, way)):
                return
            wedged = glance and self.may_have_jammed(aside)  # Unless that wall has gone.
            if wedged:
                yield from self._drive.straight(_UNWEDGE_MM)
            yield from self.turn_to(aside * QUARTER)
            if not (yield from self.look(aside, GOOD_LOOK)):
                self._failed_glances += glance
                if wedged and not self._had_room(aside):
                    raise Unsure
                self.note_wall(aside)
            yield from self._drive.level(CENTRED_MM)
            if self._locator.pose.sd_across(side) < _STALE_MM:
                return
            yield from self.turn_to(side * QUARTER)

    def _glance(self, side: int, way: int) -> "Question":
        """Turn only until the beam's edge meets a wall: half the time, and less slip."""
        ranging = self._ranging
        yield from self.turn_to(side * QUARTER - way * (_GLANCE + self._locator.pose.mean[CONE]))
        for _ in range(2 * _GLANCE_ECHOES):
            yield STILL
            if ranging.streak >= _GLANCE_ECHOES or ranging.misfits + ranging.silences >= _SILENCES:
                break
        echo = ranging.echo
        if not (echo and (echo.side, echo.ahead) == (side, 1) and ranging.streak >= _WALL_ECHOES):
            return False
        if self._swung_wide(side, _GLANCE_SLACK_MM):
            raise Unsure
        self._failed_glances = 0
        return True
