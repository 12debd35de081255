"""A virtual brick, a monitor and a browser, through a restart of the robot's program."""

import signal

from playwright.sync_api import expect

from animat_robot.storage.settings_file import read_settings
from support.brokers import link_settings
from support.browser import dashboard, open_panel
from support.monitor import running_monitor
from support.virtual import on_brick


def test_kept_changes_outlast_a_kill_and_the_page_follows_the_same_robot():
    with (
        running_monitor() as monitor,
        on_brick(name="Rex", stay=True, speed_mm_s=150, **link_settings(monitor.broker)) as sim,
        dashboard(monitor.url) as page,
    ):

        def run_until_shown(locator):
            """The brick is in lockstep, so it has to be kept going while the page is read."""
            assert sim.run(300, until=lambda: page.wait_for_timeout(30) or locator.count())

        def field(name):
            return page.get_by_role("textbox", name=name, include_hidden=True)

        def change(name, value):
            field(name).evaluate("input => input.closest('details')?.setAttribute('open', '')")
            field(name).fill(value)
            field(name).press("Enter")
            run_until_shown(page.locator(".receipt.done").filter(has_text=name))

        run_until_shown(page.get_by_role("tab", name="Settings"))
        panel = open_panel(page, "Settings")
        run_until_shown(field("speed_mm_s"))
        change("speed_mm_s", "90")
        panel.get_by_label("Keep my changes").check()
        change("extinction_rate", "0.35")
        assert sim.run(10, until=lambda: read_settings(str(sim.home)).expectancy)

        sim.brick.stop(signal.SIGKILL)
        sim.start()
        run_until_shown(page.get_by_text("Rex has restarted"))
        run_until_shown(page.get_by_text("paused"))
        run_until_shown(field("speed_mm_s"))
        expect(field("speed_mm_s")).to_have_value("150")
        expect(field("extinction_rate")).to_have_value("0.35")
