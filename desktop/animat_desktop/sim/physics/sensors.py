"""What the rover's sensors make of the truth: late, scattered, and sometimes broken."""

from math import degrees, floor, hypot, inf, radians
from typing import Any, TypeVar

from animat_desktop.sim.physics import echoes
from animat_desktop.sim.physics.build import Cell, Pose
from animat_desktop.sim.physics.world import TrueWorld

Value = TypeVar("Value")

TAG_REACH_MM = 30.0
_NEAREST_MM, _FURTHEST_MM = 30, 2550  # A sonar that is nearer to a wall hears nothing.
_NEAR_MM = 300  # The sonar's offset is whole up to this range.
_SKIN_ALBEDO = 0.5
_MISREAD_S = 0.2
_MISREAD_AS = {"blue": "green", "green": "blue", "red": "yellow", "yellow": "green"}


class Sensors:
    def __init__(self, world: TrueWorld) -> None:
        self._world, self._room, self._rng = world, world.room, world.rng
        self._ping: tuple[int, int | None] | None = None
        self._gyro = 0.0, world.pose.heading, world.t  # Its angle, and the truth when last read.
        self._passes: dict[str, tuple[Cell, bool]] = {}  # By source: the tag's cell, and if read.
        self._last: dict[str, Any] = {}

    def range_mm(self) -> int | None:
        """The last ping's result; None for no echo."""
        world, room, faults = self._world, self._room, self._world.faults.now
        number = floor((world.t - room.sonar_late_s - faults.get("sonar:late", 0)) / room.ping_s)
        if self._ping is None or self._ping[0] != number:
            self._ping = number, self._measure(world.chassis.pose_at(number * room.ping_s))
        return None if "sonar:silent" in faults else self._unless("sonar:stuck", self._ping[1])

    def board_mm(self, pose: Pose) -> float:
        """The true range to the held-up board from a rover at `pose`; inf if it is not heard."""
        world = self._world
        if world.board is None:
            return inf
        sonar = pose.ahead(world.sizes.sonar_ahead_mm)
        return echoes.board_mm(world.board[0], sonar, radians(self._room.beam_deg))

    def _measure(self, pose: Pose) -> int | None:
        world, room, rng = self._world, self._room, self._rng
        if rng.random() < room.wild_share:
            return rng.randrange(_NEAREST_MM, _FURTHEST_MM)
        x, y, heading = pose.ahead(world.sizes.sonar_ahead_mm)
        sonar = Pose(x, y, heading + radians(room.sonar_skew_deg))
        nearest = min(echoes.wall_echo_mm(world.boxes, room, sonar), self.board_mm(pose))
        for showing in world.showings:
            nearest = min(nearest, showing.hand_mm)
        if room.stray_share and rng.random() < room.stray_share:
            nearest = rng.uniform(0, min(nearest, _FURTHEST_MM))
        if not _NEAREST_MM <= nearest <= room.reach_mm:
            return None
        nearness = (room.offset_ends_mm - nearest) / (room.offset_ends_mm - _NEAR_MM)
        nearest += room.near_offset_mm * max(0.0, min(1.0, nearness))
        return min(_FURTHEST_MM - 1, max(_NEAREST_MM, round(rng.gauss(nearest, room.sonar_sd_mm))))

    def proximity(self) -> int:
        """The infrared sensor, which sits where a sonar would."""
        world, room, pose = self._world, self._room, self._late_pose()
        level = min(
            echoes.wall_proximity(world.boxes, room, pose.ahead(world.sizes.sonar_ahead_mm)),
            echoes.proximity(room, self.board_mm(pose), room.board_albedo),
            *(echoes.proximity(room, each.hand_mm, _SKIN_ALBEDO) for each in world.showings),
        )
        level = max(0, min(100, round(self._rng.gauss(level, room.infrared_sd))))
        return self._unless("infrared:stuck", level)

    def remote_key(self) -> str:
        key, until = self._world.remote
        return self._unless("infrared:stuck", key if self._world.t < until else "", "remote")

    def gyro_deg(self) -> int:
        """Read it at least ten times a second: it adds up the turn since it was last read."""
        world, room, faults = self._world, self._room, self._world.faults.now
        (angle, then, read_at), heading = self._gyro, self._late_pose().heading
        turn = degrees(heading - then)
        if turn * room.gyro_short > 0:
            turn *= 1 - abs(room.gyro_short)
        turn += (room.gyro_drift_dps + faults.get("gyro:drifting", 0)) * (world.t - read_at)
        if "gyro:stuck" not in faults:
            angle += -turn if "gyro:inverted" in faults else turn
        self._gyro = angle, heading, world.t
        return round(angle)

    def touch(self) -> bool:
        faults = self._world.faults.now
        pressed = self._world.chassis.nose_pressed or "touch:stuck" in faults
        return pressed and "touch:dead" not in faults

    def floor_rgb(self) -> tuple[int, ...]:
        """The colour sensor's raw light, over a floor with tape."""
        world, gauss, sd = self._world, self._rng.gauss, self._room.raw_sd
        x, y, _ = self._late_pose().ahead(world.sizes.colour_ahead_mm)
        cards = world.floor_tags
        if self._misreads():
            cards = {cell: _misread(card) for cell, card in cards.items()}
        light = world.tape.light(x, y, world.t, cards)
        rgb = tuple([max(0, min(1020, round(gauss(level, sd)))) for level in light])
        return self._unless("colour:stuck", rgb)

    def in_field(self, source: str, faces_floor: bool) -> list[str]:
        """The ids that the "tag" reader or the "colour" sensor can read now."""
        world = self._world
        if faces_floor:
            found = self._under(source)
        else:
            found = [s.tag_id for s in world.showings if s.read_from <= world.t < s.read_until]
        if found:
            found = [tag_id for tag_id in found if tag_id.startswith(source)]
        if source == "tag":
            return [] if "reader:deaf" in world.faults.now else found
        if found and self._misreads():
            found = [_misread(card) for card in found]
        return list(self._unless("colour:stuck", found, "cards"))

    def _under(self, source: str) -> list[str]:
        world = self._world
        if not world.floor_tags:
            return []
        sizes, card = world.sizes, source == "colour"
        x, y, _ = self._late_pose().ahead(sizes.colour_ahead_mm if card else sizes.reader_ahead_mm)
        cell, within = world.boxes.cell_at(x, y), False
        if cell in world.floor_tags:
            middle_x, middle_y = world.centre(cell)
            dx, dy = abs(x - middle_x), abs(y - middle_y)
            within = max(dx, dy) < self._room.card_mm / 2 if card else hypot(dx, dy) <= TAG_REACH_MM
        if not within:
            self._passes.pop(source, None)
            return []
        if source not in self._passes or self._passes[source][0] != cell:
            self._passes[source] = cell, self._rng.random() >= self._room.missed_share
        return [world.floor_tags[cell]] if self._passes[source][1] else []

    def _misreads(self) -> bool:
        """A misreading comes in short spells, evenly spaced."""
        share = self._world.faults.now.get("colour:misread", 0)
        return share > 0 and self._world.t % (_MISREAD_S / share) < _MISREAD_S

    def _late_pose(self) -> Pose:
        chassis = self._world.chassis
        return chassis.pose_at(chassis.t - self._room.sensor_late_s)

    def _unless(self, stuck: str, value: Value, kind: str = "") -> Value:
        """The value, or the last one if the sensor is stuck."""
        if stuck in self._world.faults.now:
            value = self._last.get(stuck + kind, value)
        self._last[stuck + kind] = value
        return value


def _misread(card: str) -> str:
    source, _, colour = card.partition(":")
    return f"{source}:{_MISREAD_AS.get(colour, colour)}"
