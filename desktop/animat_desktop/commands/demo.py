"""Watch two simulated robots learn, in the dashboard. Their stories take about a minute.

One finds its way round a shut door. The other learns that a tag announces an obstacle, and then
unlearns it. Both are yours to play with: your first change to one ends its story.

examples:
  animat demo
  animat demo --no-browser --seconds 60 --record demo.mcap
"""

import argparse
import asyncio
import time
from pathlib import Path

from animat_desktop.monitor.address import chosen_broker
from animat_desktop.monitor.running import add_page_options, announce, run_until_interrupted

PAGE_WAIT_S = 30


def configure(parser: argparse.ArgumentParser) -> None:
    add_page_options(parser)
    parser.add_argument("--broker", metavar="URL", help="use this broker, such as mqtt://HOST")
    parser.add_argument("--seconds", type=float, metavar="N", help="end after N seconds")
    parser.add_argument("--record", type=Path, metavar="FILE", help="record the run as MCAP")
    parser.add_argument("--seed", type=int, default=1, help="of the robots and of the noise")


def run(args: argparse.Namespace) -> None:
    run_until_interrupted(_demo(args))


async def _demo(args: argparse.Namespace) -> None:
    from animat_desktop.demo import explorer, pavlov
    from animat_desktop.monitor.service import monitoring

    broker = chosen_broker(args.broker)
    async with monitoring(args.port, broker, args.record, args.host) as monitor:
        robots = [explorer(args.seed), pavlov(args.seed)]

        async def raise_the_curtain() -> None:
            """A story's first part is over in seconds, which is less than a browser may take."""
            deadline = time.monotonic() + PAGE_WAIT_S
            while len(monitor.fleet.listed) < len(robots) and time.monotonic() < deadline:
                await asyncio.sleep(0.02)  # A page that found one robot would stay on it.
            announce(monitor.url, monitor.view_url, not args.no_browser)
            while not (monitor.fleet.listeners or args.seconds) and time.monotonic() < deadline:
                await asyncio.sleep(0.1)
            for robot in robots:
                robot.begin_story()

        runs = [asyncio.create_task(robot.run(monitor.broker)) for robot in robots]
        runs.append(asyncio.create_task(raise_the_curtain()))
        try:
            failed, _ = await asyncio.wait(
                runs, timeout=args.seconds, return_when="FIRST_EXCEPTION"
            )
            for failure in failed:
                failure.result()
        finally:
            for running in runs:
                running.cancel()
            await asyncio.wait(runs)
