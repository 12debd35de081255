"""The truth: the rover in its room, and what a person can do to it."""

from collections.abc import Iterable
from dataclasses import replace
from math import degrees, inf, pi, radians, tau
from random import Random
from typing import NamedTuple

from animat_desktop.sim.physics.boxes import Boxes
from animat_desktop.sim.physics.build import Cell, Plan, Pose, Sizes
from animat_desktop.sim.physics.chassis import Chassis
from animat_desktop.sim.physics.faults import Fault, Faults
from animat_desktop.sim.physics.motor import Motor
from animat_desktop.sim.physics.room import Room
from animat_desktop.sim.physics.tape import Tape

HAND_RANGE_MM = (60, 180)
HAND_SEEN_SHARE = 0.7
HAND_TRAVEL_S = 0.3  # The hand is in the beam for this long before and after its tag is read.
SHOW_AGAIN_S = 0.8
_PLACINGS = 200
_ARM_TOP_DPS = 1200


class Showing(NamedTuple):
    tag_id: str
    read_from: float
    read_until: float
    hand_mm: float  # Infinite if the hand is out of the beam.


class TrueWorld:
    """`told` has the sizes that the owner measured. `floor_tags` has an id for a cell's centre."""

    def __init__(
        self, plan: Plan, cell_mm: float, taped: bool, told: Sizes, room: Room, seed: int
    ) -> None:
        self.cell_mm, self.taped, self.room, self._seed = cell_mm, taped, room, seed
        self.rng = rng = Random(f"world {seed}")
        off = room.ruler_mm
        self.sizes = replace(
            Sizes(*(size + rng.uniform(-off, off) for size in vars(told).values())),
            wheel_mm=told.wheel_mm * (1 + room.wheel_error),
            track_mm=told.track_mm * (1 + room.wheel_error),  # `turn_bias` is all of its error.
        )
        self.floor_tags: dict[Cell, str] = {}
        self.showings: list[Showing] = []
        self.board: tuple[Pose, float] | None = None  # Where it is held, and until when.
        self.remote = "", 0.0  # The key of the infrared remote that is down, and until when.
        self.carries = 0
        self.faults = Faults()
        self.arm = Motor(_ARM_TOP_DPS, room.ramp_dps2, room.stiction_deg)
        self._buttons: list[str] = []
        self._powers = (0.0, 0.0)
        self.boxes = Boxes(plan, cell_mm, taped, room, seed)
        self.tape = Tape(plan, cell_mm, room, seed)
        self.chassis = Chassis(self.boxes, self.sizes, room, rng)
        self._wiring = [(self.chassis.left, 1), (self.chassis.right, 1)]
        self._count_from = [0.0, 0.0]

    def rebuild(self, plan: Plan) -> None:
        self.boxes = Boxes(plan, self.cell_mm, self.taped, self.room, self._seed)
        self.tape = Tape(plan, self.cell_mm, self.room, self._seed)
        self.chassis.stand_among(self.boxes)

    @property
    def t(self) -> float:
        return self.chassis.t

    @property
    def pose(self) -> Pose:
        return self.chassis.pose

    @property
    def cell(self) -> Cell:
        x, y, _ = self.chassis.pose
        return self.boxes.cell_at(x, y)

    def grid_pose(self) -> dict[str, float]:
        """The true pose, in cells and degrees."""
        x, y, heading = self.pose
        return {"row": y / self.cell_mm, "col": x / self.cell_mm, "heading": degrees(heading) % 360}

    def centre(self, cell: Cell) -> tuple[float, float]:
        """Where a person takes a cell's centre to be."""
        row, col = cell
        return (
            self.tape.crossing(row, col) if self.taped else (col * self.cell_mm, row * self.cell_mm)
        )

    @property
    def showing(self) -> str | None:
        """The tag that a hand holds up now."""
        return self.showings[0].tag_id if self.showings else None

    # The motors, as the brick's ports reach them, and time.

    def set_wheels(self, left_dps: float, right_dps: float) -> None:
        self._powers = left_dps, right_dps
        (left, left_sign), (right, right_sign) = self._wiring
        left.wanted_dps, right.wanted_dps = left_sign * left_dps, right_sign * right_dps

    def wheel_counts(self) -> tuple[int, int]:
        ((left, left_sign), (right, right_sign)), zero = self._wiring, self._count_from
        return round(left_sign * left.deg - zero[0]), round(right_sign * right.deg - zero[1])

    def port_motor(self, side: int) -> Motor:
        """The motor on the port of the left (0) or right (1) wheel."""
        return self._wiring[side][0]

    def advance(self, dt: float) -> None:
        self.boxes.refresh()
        self.chassis.advance(dt)
        t, arm = self.chassis.t, self.arm
        if arm.wanted_dps or arm.dps or arm.still_s:
            arm.count(arm.turn(dt), dt)
        if t >= self.faults.next_change:
            self._update_faults()
        if self.showings:
            self.showings = [s for s in self.showings if t < s.read_until + HAND_TRAVEL_S]
        if self.board and t >= self.board[1]:
            self.board = None

    # What a person does.

    def fail(self, fault: Fault) -> None:
        self.faults.planned.append(fault)
        self._update_faults()

    def _update_faults(self) -> None:
        self.faults.update(self.t)
        now, chassis, counts = self.faults.now, self.chassis, self.wheel_counts()
        self.arm.held = "arm:stalled" in now
        self._wiring = []
        for side, (name, motor) in enumerate((("left", chassis.left), ("right", chassis.right))):
            motor.held = f"{name}:stalled" in now
            chassis.traction[side] = 1 - now.get(f"{name}:slipping", 0)
            self._wiring.append((motor, -1 if f"{name}:mirrored" in now else 1))
        if "motors:swapped" in now:
            self._wiring.reverse()
        for side, count in enumerate(self.wheel_counts()):  # The counts go on unbroken.
            self._count_from[side] += count - counts[side]
        self.set_wheels(*self._powers)

    def put_down(self, cell: Cell, facing: str) -> None:
        """Place the rover by hand. If it is too large for the cell, it goes in the very middle."""
        heading = "NESW".index(facing.upper()) * pi / 2
        heading += round((self.pose.heading - heading) / tau) * tau
        gauss, middle = self.rng.gauss, self.centre(cell)
        sd_mm = self.room.placing_sd_mm / (2 if self.taped else 1)
        for _ in range(_PLACINGS):
            x, y = (gauss(each, sd_mm) for each in middle)
            pose = Pose(x, y, gauss(heading, radians(self.room.placing_sd_deg)))
            if self.chassis.fits(*pose):
                return self.chassis.put(pose)
        return self.chassis.put(Pose(*middle, heading))

    def lay_places(self, cells: Iterable[Cell]) -> None:
        """Put a tag of its own on each of these cells that has none."""
        for row, col in cells:
            self.floor_tags.setdefault((row, col), f"tag:04CE11{row:04X}{col:04X}")

    def show(self, tag_id: str, seconds: float = 1.0, in_beam: bool | None = None) -> float:
        """Hold a tag or card to its reader, again after each miss, as one does who hears no
        beep. Returns the time at which it is first read. `in_beam` is left to chance if None."""
        rng, read_from = self.rng, self.t + HAND_TRAVEL_S
        while rng.random() < self.room.missed_share:
            read_from += SHOW_AGAIN_S
        if in_beam is None:
            in_beam = rng.random() < HAND_SEEN_SHARE
        hand_mm = rng.uniform(*HAND_RANGE_MM) if in_beam else inf
        self.showings.append(Showing(tag_id, read_from, read_from + seconds, hand_mm))
        return read_from

    def obstacle(self, distance_mm: float, seconds: float) -> None:
        """Hold a board square to the sonar. It stays where it is put, and gives way if hit."""
        self.board = self.pose.ahead(self.sizes.sonar_ahead_mm + distance_mm), self.t + seconds

    def withdraw(self) -> None:
        """Take the hand and the board away at once."""
        self.showings, self.board = [], None

    def press(self, button: str) -> None:
        self._buttons.append(button)

    def press_remote(self, key: str, seconds: float = 0.4) -> None:
        """Hold down "red up", "red down", "blue up" or "blue down"."""
        self.remote = key, self.t + seconds

    def take_buttons(self) -> list[str]:
        pressed, self._buttons = self._buttons, []
        return pressed
