"""Show a recording, or a robot's own log, in the dashboard.

Every panel can be played at any speed or sought to any moment. Give several files to put their
runs on one plot. A file that was cut short plays as far as it goes.

examples:
  animat replay lesson.mcap
  animat replay monday.mcap run-000012.jsonl
"""

import argparse
import asyncio
from pathlib import Path

from animat_desktop.monitor.running import add_page_options, announce, run_until_interrupted


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help="a recording or log")
    add_page_options(parser)


def run(args: argparse.Namespace) -> None:
    run_until_interrupted(_replay(args))


async def _replay(args: argparse.Namespace) -> None:
    from animat_desktop.monitor.service import replaying

    async with replaying(args.files, args.port, args.host) as dashboard:
        announce(dashboard.url, dashboard.view_url, not args.no_browser)
        await asyncio.Event().wait()
