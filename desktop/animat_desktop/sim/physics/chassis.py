"""The rover's body: two wheels that err, on a floor with boxes."""

from collections import deque
from math import ceil, cos, inf, pi, radians, sin, sqrt
from random import Random
from typing import TYPE_CHECKING

from animat_desktop.sim.physics.boxes import Boxes
from animat_desktop.sim.physics.build import Pose, Sizes
from animat_desktop.sim.physics.motor import Motor
from animat_desktop.sim.physics.room import Room

if TYPE_CHECKING:
    from animat_desktop.sim.physics.contact import Contact

_LONGEST_STEP_S = 0.08
_ONE_CONTACT_S = 0.3  # Touches closer together than this are one scrape.
_FASTER_MOTOR = 1.03
_LOWERING_S = 0.15  # A rover whose wheels are turning is still in the hand for so long.


class Chassis:
    """`pose` is that of the axle's middle. The heading is never wrapped."""

    def __init__(self, boxes: Boxes, sizes: Sizes, room: Room, rng: Random) -> None:
        self.t = 0.0
        self.pose = Pose(0.0, 0.0, 0.0)
        tops = rng.sample([room.top_dps, room.top_dps * _FASTER_MOTOR], 2)
        self.left, self.right = (Motor(top, room.ramp_dps2, room.stiction_deg) for top in tops)
        self.traction = [1.0, 1.0]  # The share of each wheel's turning that moves the rover.
        self.grips = room.jam == "stalls"
        self.wall_contacts = 0
        self.nose_pressed = False
        self._sizes, self._room, self._gauss = sizes, room, rng.gauss
        self._mm_per_deg = pi * sizes.wheel_mm / 360
        self._play_deg = room.backlash_deg / 2
        self._slack = [rng.uniform(-1, 1) * self._play_deg for _ in range(2)]
        self._turn_sd = radians(room.turn_sd_deg) / sqrt(pi / 2)
        self._run_sd = room.run_sd_mm / sqrt(300)
        self._radius_mm = sqrt(max(sizes.nose_mm, sizes.tail_mm) ** 2 + sizes.width_mm**2 / 4)
        self._touched_at = self._lands_at = -inf
        self._past: deque[tuple[float, Pose]] = deque(maxlen=512)
        self.stand_among(boxes)

    def stand_among(self, boxes: Boxes) -> None:
        self._boxes, self._pushing = boxes, False
        self._contact: Contact | None = None

    def put(self, pose: Pose) -> None:
        self.pose, self._pushing, self.nose_pressed = pose, False, False
        self._lands_at = self.t + _LOWERING_S if self.moving else -inf
        self._past.clear()

    @property
    def moving(self) -> bool:
        return bool(self.left.dps or self.right.dps)

    def fits(self, x: float, y: float, heading: float) -> bool:
        self._boxes.refresh()
        return not self._overlaps(x, y, heading)

    def _overlaps(self, x: float, y: float, heading: float) -> bool:
        """Whether the rover would be inside a box, by the separating axis test."""
        radius, sizes = self._radius_mm, self._sizes
        for box in self._boxes.around(*self._boxes.cell_at(x, y)):
            west, north, east, south = box
            if west - radius < x < east + radius and north - radius < y < south + radius:
                s, c = sin(heading), cos(heading)
                long, wide = (sizes.nose_mm + sizes.tail_mm) / 2, sizes.width_mm / 2
                ahead, half = sizes.nose_mm - long, (east - west) / 2
                dx, dy = west + half - x - ahead * s, north + half - y + ahead * c
                spread = half * (abs(s) + abs(c))
                if (
                    abs(dx) < half + long * abs(s) + wide * abs(c)
                    and abs(dy) < half + long * abs(c) + wide * abs(s)
                    and abs(dx * s - dy * c) < long + spread
                    and abs(dx * c + dy * s) < wide + spread
                ):
                    return True
        return False

    def advance(self, dt: float) -> None:
        left, right = self.left, self.right
        if left.dps or right.dps or left.wanted_dps or right.wanted_dps:
            steps = ceil(dt / _LONGEST_STEP_S)
            for _ in range(steps):
                self._step(dt / steps)
        else:
            self._past.append((self.t, self.pose))
            self.t += dt
            left.rest()
            right.rest()

    def _step(self, dt: float) -> None:
        before = self.pose
        self._past.append((self.t, before))
        self.t += dt
        left_deg, right_deg = self.left.turn(dt), self.right.turn(dt)
        left_mm, right_mm = self._rolled_mm(0, left_deg), self._rolled_mm(1, right_deg)
        if (left_mm or right_mm) and self.t > self._lands_at:
            wanted = self._moved(left_mm, right_mm)
            if self._overlaps(*wanted):
                self.pose = self._pushed(wanted, dt)
                if self.grips:
                    left_deg, right_deg = self._gripped(before, wanted, left_deg, right_deg)
            else:
                self.pose, self._pushing, self.nose_pressed = wanted, False, False
        self.left.count(left_deg, dt)
        self.right.count(right_deg, dt)

    def _rolled_mm(self, side: int, motor_deg: float) -> float:
        """A wheel follows its motor once the slack in the gears is taken up."""
        slack, play = self._slack[side] + motor_deg, self._play_deg
        self._slack[side] = kept = play if slack > play else -play if slack < -play else slack
        return (slack - kept) * self._mm_per_deg * self.traction[side]

    def _moved(self, left_mm: float, right_mm: float) -> Pose:
        room, track_mm = self._room, self._sizes.track_mm
        forward, turn = (left_mm + right_mm) / 2, (left_mm - right_mm) / track_mm
        if turn:
            turn = self._gauss(turn * (1 + room.turn_bias), self._turn_sd * sqrt(abs(turn)))
        if forward:
            forward = self._gauss(forward, self._run_sd * sqrt(abs(forward)))
            turn += forward * room.wheel_mismatch / track_mm
        x, y, heading = self.pose
        midway = heading + turn / 2
        return Pose(x + forward * sin(midway), y - forward * cos(midway), heading + turn)

    def _pushed(self, wanted: Pose, dt: float) -> Pose:
        if self._contact is None or self._contact_changes != self._boxes.changes:
            from animat_desktop.sim.physics.contact import Contact  # pymunk is slow to import.

            self._contact = Contact(self._sizes, self._room.wall_friction)
            self._contact_changes: int = self._boxes.changes
        near = self._boxes.around(*self._boxes.cell_at(wanted.x, wanted.y))
        pose = self._contact.push(near, self.pose, wanted, dt, anew=not self._pushing)
        self._pushing, self.nose_pressed = True, self._contact.nose_pressed
        if self._contact.touched:
            self.wall_contacts += self.t - self._touched_at > _ONE_CONTACT_S
            self._touched_at = self.t
        return pose

    def _gripped(self, before: Pose, wanted: Pose, *motors_deg: float) -> list[float]:
        """Tyres that do not slip let each motor turn only as far as its wheel has got."""
        turned = []
        for side, motor_deg in zip((1, -1), motors_deg, strict=True):
            got, due = (
                (pose.x - before.x) * sin(before.heading)
                - (pose.y - before.y) * cos(before.heading)
                + side * (pose.heading - before.heading) * self._sizes.track_mm / 2
                for pose in (self.pose, wanted)
            )
            turned.append(motor_deg * max(0.0, min(1.0, got / due)) if due else motor_deg)
        return turned

    def pose_at(self, t: float) -> Pose:
        """Where it was a moment ago, which is what a late reading tells of."""
        later_t, later = self.t, self.pose
        for earlier_t, earlier in reversed(self._past):
            if earlier_t <= t:
                if earlier is later or t >= later_t:
                    break
                share = (t - earlier_t) / (later_t - earlier_t)
                (x, y, heading), (to_x, to_y, to_heading) = earlier, later
                return Pose(
                    x + (to_x - x) * share,
                    y + (to_y - y) * share,
                    heading + (to_heading - heading) * share,
                )
            later_t, later = earlier_t, earlier
        return later
