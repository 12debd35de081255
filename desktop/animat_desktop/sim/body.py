"""The simulated rover as a Body: it makes Readings of the true world, and applies Commands."""

from animat_desktop.sim.world import World
from animat_robot import tasks
from animat_robot.body import TICK_S, Body, Command, Reading
from animat_robot.devices import NAMES, REMOTE, gives_raw_light, hears_remote, needed

THINKING_S = 0.03  # From a reading until its command reaches the motors.
STALLED_S = 0.35  # The brick reports a wheel that has been powered and still for about this long.
BATTERY_V = 7.8


class SimBody(Body):
    """Applying a command lets one tick pass. Append to `orders` to give one."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.orders: list[dict[str, object]] = []
        self.faults: list[str] = []  # Lines to report besides those of unplugged parts.
        self.command = Command(0, 0, "off", None, ())
        self._signs = [-1 if world.settings.mirrored == side else 1 for side in ("left", "right")]
        # Its motors are on ports B and C, so these settings take each for the other.
        self._order = -1 if (world.settings.left, world.settings.right) == ("c", "b") else 1
        self.task = tasks.find(world.settings.task)  # It decides what the infrared sensor does.
        self._remote_key = ""
        self._kit = {part for part in NAMES if getattr(world.kit, part, True)}
        self._has = self._kit
        self._due = world.t

    def read(self) -> Reading:
        world, sensors, chassis = self.world, self.world.sensors, self.world.chassis
        orders, self.orders = tuple(self.orders), []
        on_tape = gives_raw_light(world.settings, self.task)
        faults, missing = self._lost()
        has, tags = self._has, []
        if "reader" in has:
            tags += world.in_field("tag")
        if "colour" in has and not on_tape:
            tags += world.in_field("colour")
        buttons, proximity = world.take_buttons(), None
        if "infrared" in has and hears_remote(world.settings.remote, self.task):
            held, self._remote_key = self._remote_key, sensors.remote_key()
            if self._remote_key not in ("", held):
                buttons.append(REMOTE[self._remote_key])
        elif "infrared" in has:
            proximity = sensors.proximity()
        left_deg, right_deg = world.wheel_counts()[:: self._order]
        return Reading(
            round(chassis.t, 3),
            self._signs[0] * left_deg,
            self._signs[1] * right_deg,
            range_mm=sensors.range_mm() if "sonar" in has else None,
            gyro_deg=sensors.gyro_deg() if "gyro" in has else None,
            bumped="touch" in has and sensors.touch(),
            stalled=max(chassis.left.still_s, chassis.right.still_s) > STALLED_S,
            tags=tuple(tags),
            buttons=tuple(buttons),
            orders=orders,
            faults=(*self.faults, *faults),
            battery_v=BATTERY_V,
            floor_rgb=sensors.floor_rgb() if on_tape and "colour" in has else None,
            missing=missing,
            proximity=proximity,
            arm_deg=round(world.arm.deg) if "arm" in has else None,
        )

    def _lost(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Lines for the unplugged parts that the robot needs, and for the others."""
        now, self._has = self.world.faults.now, self._kit
        if not now:
            return (), ()
        self._has = {part for part in self._kit if f"{part}:unplugged" not in now}
        lines: dict[bool, list[str]] = {True: [], False: []}
        for part in sorted(self._kit - self._has):
            lines[needed(part, self.world.settings, self.task, self._kit)].append(
                f"Lost the {NAMES[part]}. Check its cable."
            )
        return tuple(lines[True]), tuple(lines[False])

    def apply(self, command: Command) -> None:
        world, self.command = self.world, command
        world.advance(THINKING_S)
        if "left" in self._has and "right" in self._has:
            speeds = self._signs[0] * command.left_dps, self._signs[1] * command.right_dps
            world.set_wheels(*speeds[:: self._order])
        else:
            world.set_wheels(0, 0)
        world.arm.wanted_dps = command.arm_dps if "arm" in self._has else 0
        # Ticks are due ten times a second, and each begins a little late.
        self._due = self._due + TICK_S if world.t < self._due + 2 * TICK_S else world.t
        late_s = min(TICK_S, world.room.tick_late_s * world.rng.expovariate(1))
        world.advance(max(0.005, self._due + late_s - world.t))
