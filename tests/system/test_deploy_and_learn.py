"""The whole path, as a user takes it, with real parts at every joint."""

import signal
import subprocess
from contextlib import contextmanager

from playwright.sync_api import expect

from animat_desktop.maze import Maze
from animat_desktop.sim.world import World
from animat_desktop.virtual_brick import VirtualBrick
from animat_robot.settings import Settings
from support.browser import dashboard
from support.programs import ANIMAT, animat, free_port, need
from support.sshd import Sshd

ROOM = ".....\n.....\n..S..\n.....\n....."
TAG = "04A1B2C3"


@contextmanager
def monitor(*options):
    """Gives the page's address."""
    command = [*ANIMAT, "monitor", "--no-browser", "--port", str(free_port()), *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield next(line for line in process.stdout if line.startswith("Dashboard")).split()[1]
        finally:
            process.send_signal(signal.SIGINT)


def test_a_deployed_robot_learns_that_a_tag_announces_an_obstacle_and_the_page_shows_it(tmp_path):
    need("python3.5")
    port = str(free_port())
    world = World(Maze.parse(ROOM), Settings(), seed=1)
    with (
        VirtualBrick(world) as brick,
        Sshd(tmp_path, "001653000001") as sshd,
        monitor("--broker-host", "127.0.0.1", "--broker-port", port) as url,
    ):
        options = ["--broker-port", port, "--name", "Rex", "--set", "stay=yes", "--no-self-test"]
        deployed = animat("deploy", *sshd.login, *options)
        assert deployed.returncode == 0, deployed.stderr
        brick.start(sshd.robot, "--run", "--seed", "1")
        assert brick.run(30, until=lambda: "condition" in brick.screen)
        assert brick.screen[0].startswith("Rex")

        with dashboard(url) as page:
            probability = page.locator(f'[data-cue="{TAG}"] .probability').first

            def shown():
                """The brick is in lockstep, so it has to be kept going while the page is read."""
                page.wait_for_timeout(50)
                return float(probability.inner_text()) if probability.count() else 0

            for _ in range(3):
                read_at = world.show("tag:" + TAG)
                brick.run(read_at + 2 - world.t)
                world.obstacle(120, 2.5)
                assert brick.run(3, until=lambda: brick.light == "red")
                brick.run(12)
            assert brick.run(120, until=lambda: shown() > 0.5)
            expect(page.locator("body")).to_contain_text("Rex")
            on_brick = next(row for row in brick.screen if row.startswith("P "))
            assert brick.run(120, until=lambda: f"P {shown():.2f}" == on_brick)
        assert brick.stop() == 0
        remembered = animat("memory", "show", "Rex").stdout
        assert f"{TAG}  obstacle" in remembered
