"""The robot's devices on the virtual brick's kernel, in the test's own process, for speed."""

import sys
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from animat_desktop.maze import Maze
from animat_desktop.sim.world import Kit, World
from animat_robot.body import TICK_S, Command
from animat_robot.settings import Settings

pytest.importorskip("termios", reason="the brick's devices need Linux")

from animat_desktop.virtual_brick import Hardware
from animat_desktop.virtual_brick.kernel import Kernel
from animat_desktop.virtual_brick.on_brick import virtual_calls

HALL = ".......\n" * 6 + "...S...\n" + ".......\n" * 2
EVERYTHING = Kit(reader=True, colour=True, gyro=True, touch=True)


class Page:
    """Stands for the display, and keeps what it was last given."""

    lines = ()

    def show(self, lines):
        self.lines = lines


class Bench:
    def __init__(self, world, kernel, settings):
        self.world, self.kernel, self.settings = world, kernel, settings
        self.screen = Page()
        self.brick = None
        self.readings = []
        self.slowest_tick_s = 0.0

    def switch_on(self):
        from animat_robot.brick import BrickBody

        self.brick = BrickBody(self.settings, self.screen)
        return self

    def drive(self, seconds, left_dps=0, right_dps=0, light="green", sound=None, arm_dps=0):
        """Tick the bare body, and return these ticks' readings."""
        first = len(self.readings)

        def tick():
            self.readings.append(self.brick.read())
            begins = sound if len(self.readings) == first + 1 else None
            self.brick.apply(Command(left_dps, right_dps, light, begins, (), arm_dps))

        self.run(seconds, tick)
        return self.readings[first:]

    def run(self, seconds, tick):
        clock = self.kernel.clock
        for _ in range(round(seconds / TICK_S)):
            began = clock.now
            tick()
            self.slowest_tick_s = max(self.slowest_tick_s, clock.now - began)
            self.kernel.sleep(max(began + TICK_S, clock.now))


@contextmanager
def bench(kit=None, maze=HALL, settings=None, noise=0.0, true_build=None, on=True, **hardware):
    """`true_build` has the sizes that the rover really has, if not those of `settings`."""
    settings = Settings(**settings or {})
    truth = Settings(**settings.public() | (true_build or {}))
    world = World(Maze.parse(maze), truth, 1, noise, kit or Kit(reader=False))
    kernel = Kernel(world, Hardware(**{"trouble": 0.0} | hardware))
    with pytest.MonkeyPatch.context() as patch:
        for module, name, stand_in in virtual_calls.devices(kernel.call):
            patch.setattr(module, name, stand_in)
        patch.setitem(sys.modules, "smbus", virtual_calls.smbus_module(kernel.call))
        clock = SimpleNamespace(monotonic=lambda: kernel.clock.now)
        patch.setattr("animat_robot.brick.time", clock)
        rig = Bench(world, kernel, settings)
        try:
            yield rig.switch_on() if on else rig
        finally:
            if rig.brick:
                rig.brick.close()
            kernel.close()


def how_it_moved(before, after):
    """The button that a person presses who has watched the robot go from one pose to another."""
    if abs(after.heading - before.heading) > 0.3:
        return "right" if after.heading > before.heading else "left"
    ahead = before.ahead(1)
    along = (after.x - before.x) * (ahead.x - before.x) + (after.y - before.y) * (
        ahead.y - before.y
    )
    return "up" if along > 0 else "down"
