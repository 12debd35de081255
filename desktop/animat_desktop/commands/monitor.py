"""Show real robots in the dashboard, and record all that they send.

An MQTT broker starts inside this command, unless --broker names another. It lets in only you, and
the bricks that `animat deploy` has given a login.

examples:
  animat monitor
  animat monitor --host 0.0.0.0 --record lesson.mcap
  animat monitor --broker mqtts://teacher@broker.example --ca-file school.pem
"""

import argparse
import asyncio
import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from animat_desktop.home import home
from animat_desktop.monitor import address
from animat_desktop.monitor.running import add_page_options, announce, run_until_interrupted

RESTART_S = 300
_MOST_RECALLED = 10


def configure(parser: argparse.ArgumentParser) -> None:
    add_page_options(parser)
    parser.add_argument(
        "--broker",
        metavar="URL",
        help="use this broker: mqtt://HOST or mqtts://USER:PASSWORD@HOST:PORT; "
        f"the password can come from {address.PASSWORD_VARIABLE} instead",
    )
    parser.add_argument("--ca-file", default="", metavar="FILE", help="a certificate to trust")
    parser.add_argument(
        "--broker-port",
        type=int,
        default=address.MQTT_PORT,
        metavar="PORT",
        help="the embedded broker's port (default: %(default)s)",
    )
    parser.add_argument(
        "--broker-host",
        default="0.0.0.0",
        metavar="HOST",
        help="where the embedded broker listens (default: every network)",
    )
    keeping = parser.add_mutually_exclusive_group()
    keeping.add_argument(
        "--record", type=Path, metavar="FILE", help="record here (default: a new dated file)"
    )
    keeping.add_argument("--no-record", action="store_true", help="keep no recording")


def run(args: argparse.Namespace) -> None:
    run_until_interrupted(_monitor(args))


async def _monitor(args: argparse.Namespace) -> None:
    from animat_desktop.deploy.tunnel import keep_tunnels
    from animat_desktop.monitor.logins import Logins
    from animat_desktop.monitor.service import monitoring

    broker = address.chosen_broker(args.broker, args.ca_file)
    logins = None if broker else Logins(address.broker_login)
    record = args.record or (None if args.no_record else _dated_path())
    port = broker.port if broker else args.broker_port
    # This file lists the recordings of the robots on that port, back to the last long break.
    pointer = home() / f"last-recording-{port}"
    embedded = args.broker_host, args.broker_port, logins
    earlier = _just_recorded(pointer)
    kept = earlier, home() / f"orders-{port}.json"
    monitor = None
    try:
        async with monitoring(args.port, broker, record, args.host, *embedded, *kept) as monitor:
            if logins:
                where = home() / address.PASSWORD_FILE
                login = f"user {address.USER}, password in {where}"
                print(f"Broker: port {monitor.broker.port}, {login}")
            if record:
                pointer.write_text("\n".join(map(str, [*earlier, record.resolve()])), "utf-8")
                print(f"Recording: {record}")
            announce(monitor.url, monitor.view_url, not args.no_browser)
            await keep_tunnels(
                monitor.broker.host, monitor.broker.port, lambda line: print(line, flush=True)
            )
            await asyncio.Event().wait()
    finally:
        if monitor and record:
            pointer.touch()
        if monitor and monitor.fleet.recorder.problem:
            print(monitor.fleet.recorder.problem)
        elif monitor and record and not args.record and monitor.fleet.recorder.empty:
            record.unlink(missing_ok=True)


def _just_recorded(pointer: Path) -> list[Path]:
    """The earlier monitors' recordings, if the last ran so lately that this start is a restart."""
    with suppress(OSError, ValueError):
        paths = [
            path for path in map(Path, pointer.read_text("utf-8").split("\n")) if path.exists()
        ]
        if time.time() - max(path.stat().st_mtime for path in [pointer, *paths]) < RESTART_S:
            return paths[-_MOST_RECALLED:]
    return []


def _dated_path() -> Path:
    folder = home() / "recordings"
    folder.mkdir(exist_ok=True)
    stem = f"{datetime.now():%Y-%m-%d-%H%M%S}"
    earlier = len(list(folder.glob(f"{stem}*")))
    return folder / (f"{stem}-{earlier + 1}.mcap" if earlier else f"{stem}.mcap")
