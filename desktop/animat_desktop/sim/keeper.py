"""The person who looks after a foraging robot, by what can be seen and heard of it."""

from animat_desktop.sim.world import World

FETCH_S = 5.0


class Keeper:
    """Carries the robot to the start when it calls for help, then presses a button."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._arrives_at: float | None = None

    def attend(self, called: bool) -> None:
        """Call each tick with whether the robot began to call for help."""
        world = self._world
        if self._arrives_at is None:
            if called and world.on_floor:
                self._arrives_at = world.t + FETCH_S
        elif world.t >= self._arrives_at:
            self._arrives_at = None
            world.carry()
            world.press("down")
