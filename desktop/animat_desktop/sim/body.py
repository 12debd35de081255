"""The simulated rover as a Body. Applying a command lets one tick pass."""

from animat_desktop.sim.world import World
from animat_robot.body import TICK_S, Body, Command, Reading

THINKING_S = 0.03  # From a reading until its command reaches the motors.
BATTERY_V = 7.8


class SimBody(Body):
    """Append to `orders` to give one, and to `faults` for as long as a device is to be lost."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.orders: list[dict[str, object]] = []
        self.faults: list[str] = []
        self.command = Command(0, 0, "off", None, ())

    def read(self) -> Reading:
        world = self.world
        orders, self.orders = tuple(self.orders), []
        left_deg, right_deg = world.wheel_counts()
        return Reading(
            round(world.t, 3),
            left_deg,
            right_deg,
            world.range_mm(),
            world.gyro_deg(),
            world.bumped,
            world.stalled,
            (*world.in_field("tag"), *world.in_field("colour")),
            tuple(world.take_buttons()),
            orders,
            tuple(self.faults),
            BATTERY_V,
        )

    def apply(self, command: Command) -> None:
        self.command = command
        self.world.advance(THINKING_S)
        self.world.set_wheels(command.left_dps, command.right_dps)
        self.world.advance(TICK_S - THINKING_S)
