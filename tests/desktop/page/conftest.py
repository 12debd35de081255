import asyncio
from contextlib import ExitStack, asynccontextmanager

import pytest

from animat_desktop.sim.live import LiveRobot
from animat_desktop.sim.simulation import Simulation
from animat_robot.settings import Settings
from support.browser import chromium, tab
from support.monitor import LinkedRobot, running_monitor


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def monitor(stack):
    return stack.enter_context(running_monitor())


@pytest.fixture
def visit(browser, stack):
    """Open an address, with animation off to save the test's time."""
    return lambda url, **options: stack.enter_context(
        tab(browser, url, reduced_motion="reduce", **options)
    )


@pytest.fixture
def robot(monitor, stack):
    """Put a robot on the monitor's broker. It stands still in time until it is run."""

    def make(**options):
        made = stack.enter_context(LinkedRobot(monitor.broker, **options))
        made.until(lambda: made.controller.settings.name in monitor.fleet.listed)
        return made

    return make


@pytest.fixture
def running(robot, stack):
    """The same, running by itself."""
    return lambda speed=2, **options: stack.enter_context(robot(**options).in_real_time(speed))


@pytest.fixture
def simulated(monitor, stack):
    """A running robot that also tells of its world, as those of the demo do."""

    @asynccontextmanager
    async def run(live):
        task = asyncio.create_task(live.run(monitor.broker))
        yield
        task.cancel()

    def make(maze, speed=1.0, records=None, kit=None, **settings):
        simulation = Simulation(maze, Settings(**settings), seed=1, kit=kit, records=records)
        live = LiveRobot(simulation, "A story")
        simulation.speed = speed
        stack.enter_context(monitor.entered(run(live)))
        return live

    return make
