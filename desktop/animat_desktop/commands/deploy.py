"""Copy the program to bricks over ssh, and run its self-test there.

A brick is given as HOST or USER@HOST:PORT, or by the name that its first deploy gave it.
With none, it is robot@ev3dev.local. A redeploy keeps the robot's memory and settings.

examples:
  animat deploy 10.42.0.7 --run
  animat deploy --all --set task=forage
  animat deploy --task mine.py --run
  animat deploy --all --stop
"""

import argparse
from contextlib import AsyncExitStack
from typing import Any

from tqdm import tqdm

from animat.errors import AnimatError
from animat.tags import checked_name
from animat_desktop import roster
from animat_desktop.commands import assigned
from animat_desktop.deploy.brick import Brick
from animat_desktop.deploy.classroom import Classroom, add_login_options, known, say
from animat_desktop.deploy.deployment import Deployment
from animat_desktop.deploy.route import Reception, Route
from animat_desktop.monitor.address import chosen_broker
from animat_desktop.monitor.running import run_until_interrupted
from animat_desktop.task_check import add_task_option, chosen_tasks
from animat_robot.storage import ini

_BAR = "{percentage:3.0f}%|{bar}| {elapsed}{postfix}"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bricks", nargs="*", metavar="BRICK", help="an address or a name")
    add_login_options(parser)
    then = parser.add_mutually_exclusive_group()
    then.add_argument("--run", dest="start", action="store_true", help="start it afterwards")
    then.add_argument("--stop", action="store_true", help="only stop the program")
    then.add_argument("--list", action="store_true", help="only list the known bricks")
    then.add_argument("--forget", action="store_true", help="only take bricks off that list")
    parser.add_argument("--no-self-test", action="store_true", help="leave out the self-test")
    add_task_option(parser)
    parser.add_argument("--name", help="call the brick this")
    parser.add_argument(
        "--set", action="append", default=[], metavar="NAME=VALUE", help="change robot.ini"
    )
    link = parser.add_argument_group("telemetry")
    link.add_argument(
        "--tunnel",
        action=argparse.BooleanOptionalAction,
        help="send it through ssh, if a firewall is in the way",
    )
    broker = link.add_mutually_exclusive_group()
    broker.add_argument("--broker", metavar="URL", help="your own broker: mqtt://USER@HOST:PORT")
    broker.add_argument("--broker-port", type=int, metavar="P", help="as for animat monitor")
    link.add_argument("--ca-file", default="", metavar="FILE", help="for an mqtts:// broker")


def run(args: argparse.Namespace) -> None:
    changes = args.set or args.task or args.name or args.broker or args.broker_port
    if (changes or args.tunnel is not None) and (args.list or args.forget or args.stop):
        raise AnimatError("--list, --forget and --stop change no settings. Deploy separately.")
    if args.list:
        _list()
    elif args.forget:
        _forget(args)
    elif args.stop:
        run_until_interrupted(Classroom(args.bricks, args).each(_stop))
    else:
        run_until_interrupted(_deploy(Classroom(args.bricks, args), args))


async def _deploy(classroom: Classroom, args: argparse.Namespace) -> None:
    first, task_files = chosen_tasks(args.task)
    settings = ({"task": first} if first else {}) | _settings(args)
    if "name" in settings and len(classroom.targets) > 1:
        raise AnimatError("A name is for one brick. Deploy to each in turn.")
    route = Route(chosen_broker(args.broker, args.ca_file), args.broker_port, args.tunnel)
    async with AsyncExitStack() as stack:
        reception = None if args.no_self_test else Reception(stack, route)
        bar = tqdm(total=len(classroom.targets), bar_format=_BAR, leave=False, disable=None)
        stack.enter_context(bar).set_postfix_str("connecting")
        await classroom.each(Deployment(route, reception, settings, args.start, bar, task_files))


def _settings(args: argparse.Namespace) -> dict[str, Any]:
    """Checked here, so that a mistake reaches no brick."""
    settings = assigned("--set", args.set + ([] if args.name is None else [f"name={args.name}"]))
    if "name" in settings:
        checked_name(settings["name"])
    ini.updated(b"", settings)
    return settings


async def _stop(brick: Brick) -> None:
    say(brick.name, "stopped" if await brick.stop() else "was not running")


def _forget(args: argparse.Namespace) -> None:
    if not (args.bricks or args.all):
        raise AnimatError("Name the bricks to forget, or add --all.")
    for brick in roster.known_bricks() if args.all else [known(name) for name in args.bricks]:
        roster.forget(brick)
        say(brick.name, "taken off the list")


def _list() -> None:
    bricks = roster.known_bricks()
    for brick in bricks:
        print(f"{brick.name:<14} {brick.address:<28} {'tunnel' if brick.tunnel else ''}".rstrip())
    if not bricks:
        print("No brick is known yet.")
