"""The rover against the boxes, by pymunk. Friction decides if it jams, slides or is turned."""

from math import ceil

import pymunk

from animat_desktop.sim.physics.boxes import Box
from animat_desktop.sim.physics.build import Pose, Sizes

_MASS_KG = 0.7
_GRIP = 0.8 * _MASS_KG * 9810 / 3  # The most that one tyre pushes with. A caster bears a third.
_LONGEST_STEP_S = 0.012
_BUMPER_MM = 4.0


class Contact:
    """Each tyre drags the rover, with no more than its grip, to where the wheels would take it."""

    def __init__(self, sizes: Sizes, friction: float) -> None:
        self.touched = self.nose_pressed = False  # In the last push.
        self._nose_mm, self._friction = sizes.nose_mm, friction
        self._space = pymunk.Space()
        self._boxes: set[Box] = set()
        self._rover = pymunk.Body()
        self._guide = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
        half, ends = sizes.width_mm / 2, (-sizes.nose_mm, sizes.tail_mm)
        outline = [(side, end) for side in (-half, half) for end in ends]
        shape = pymunk.Poly(self._rover, outline)
        shape.friction = 1.0
        self._space.add(self._rover, self._guide, shape)
        self._rover.mass = _MASS_KG
        self._rover.moment = pymunk.moment_for_box(_MASS_KG, (2 * half, ends[1] - ends[0]))
        self._space.collision_bias = 1e-20  # Boxes are hard: an overlap is undone within a tick.
        for side in (-sizes.track_mm / 2, sizes.track_mm / 2):
            tyre = pymunk.PivotJoint(self._guide, self._rover, (side, 0), (side, 0))
            tyre.max_bias, tyre.max_force = 0, _GRIP
            self._space.add(tyre)

    def push(self, boxes: list[Box], pose: Pose, wanted: Pose, dt: float, anew: bool) -> Pose:
        """Where the rover gets to. `anew` says that it ran free until now."""
        for box in boxes:
            if box not in self._boxes:
                self._boxes.add(box)
                corners = [(x, y) for x in (box.west, box.east) for y in (box.north, box.south)]
                shape = pymunk.Poly(self._space.static_body, corners)
                shape.friction = self._friction
                self._space.add(shape)
        rover, guide = self._rover, self._guide
        velocity = (wanted.x - pose.x) / dt, (wanted.y - pose.y) / dt
        for body in (guide, rover) if anew else (guide,):
            body.velocity, body.angular_velocity = velocity, (wanted.heading - pose.heading) / dt
        for body in guide, rover:
            body.position, body.angle = (pose.x, pose.y), pose.heading
        steps = ceil(dt / _LONGEST_STEP_S)
        for _ in range(steps):
            self._space.step(dt / steps)
        self.touched = self.nose_pressed = False
        rover.each_arbiter(self._feel)
        return Pose(*rover.position, rover.angle)

    def _feel(self, arbiter: pymunk.Arbiter) -> None:
        self.touched |= arbiter.total_impulse.length > 0
        for point in arbiter.contact_point_set.points:
            self.nose_pressed |= (
                self._rover.world_to_local(point.point_a).y < _BUMPER_MM - self._nose_mm
            )
