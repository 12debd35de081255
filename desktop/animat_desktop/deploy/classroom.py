"""Choosing bricks on the command line, and doing one job on all of them at once."""

import argparse
import asyncio
import difflib
import getpass
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from animat.errors import AnimatError, unknown
from animat_desktop import roster
from animat_desktop.deploy.brick import Brick, visit
from animat_desktop.deploy.login import TIMEOUT_S, Login
from animat_desktop.roster import STOCK_HOST, KnownBrick, SshAddress

MAX_BRICKS = 200

Job = Callable[[Brick], Awaitable[None]]


class Target(NamedTuple):
    address: SshAddress
    expected: KnownBrick | None  # Given by name, it is that brick or none.


def add_login_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="every brick deployed to before")
    group = parser.add_argument_group("logging in")
    group.add_argument("-i", "--key", type=Path, metavar="FILE", help="an ssh private key")
    group.add_argument("--ask-password", action="store_true", help="if it is not the stock one")
    group.add_argument(
        "--timeout",
        type=float,
        default=TIMEOUT_S,
        metavar="S",
        help="how long to wait for a brick (default: %(default)g)",
    )
    group.add_argument("--trust-new-key", action="store_true", help="accept a changed host key")


def say(who: str, text: str, warning: bool = False) -> None:
    """Print a line without breaking a progress bar."""
    tqdm.write(f"{who}: {text}", file=sys.stderr if warning else sys.stdout)
    sys.stdout.flush()


class Classroom:
    """The bricks that one command is for."""

    def __init__(self, words: list[str], args: argparse.Namespace) -> None:
        self.targets = list(dict.fromkeys(_targets(words, args.all)))
        if len(self.targets) > MAX_BRICKS:
            raise AnimatError(f"One command can reach {MAX_BRICKS} bricks at most.")
        if not 0 < args.timeout <= 3600:
            raise AnimatError("--timeout must be above 0, and at most 3600 seconds.")
        self._login = Login(
            str(args.key.resolve()) if args.key else None,
            getpass.getpass("The bricks' password: ") if args.ask_password else None,
            args.timeout,
            args.trust_new_key,
        )
        self._wanted = {target.expected.serial for target in self.targets if target.expected}
        self._reached: set[str] = set()
        self._failed = 0

    async def each(self, job: Job) -> None:
        """Do the job once on every brick. One that fails does not hold up the others."""
        misses = await asyncio.gather(*(self._attend(target, job) for target in self.targets))
        for (_, expected), miss in zip(self.targets, misses, strict=True):
            # A brick that has moved may have answered at another's old address.
            if miss and not (expected and expected.serial in self._reached):
                self._fail(f"{expected.name}: {miss}" if expected else miss)
        if self._failed:
            raise AnimatError(f"{self._failed} of {len(self.targets)} bricks failed.")

    async def _attend(self, target: Target, job: Job) -> str | None:
        """Gives the reason if the target itself was not reached."""
        address, expected = target
        brick, miss = None, None
        try:
            async with visit(address, self._login, expected) as brick:
                if expected and brick.serial != expected.serial:
                    other = brick.known.name if brick.known else "Another brick"
                    miss = (
                        f"{other} now answers at {address}. Read the new address off the top "
                        "of the brick's screen, and run: animat deploy ADDRESS"
                    )
                if brick.known:
                    brick.remember(brick.known.name, brick.known.tunnel)
                if (not miss or brick.serial in self._wanted) and brick.serial not in self._reached:
                    self._reached.add(brick.serial)
                    await job(brick)
        except AnimatError as error:
            if brick is None:
                return str(error) + _hint(target)
            self._fail(f"{brick.name}: {error}")
        return miss

    def _fail(self, text: str) -> None:
        if len(self.targets) == 1:
            raise AnimatError(text)
        self._failed += 1
        tqdm.write(text, file=sys.stderr)


def known(name: str) -> KnownBrick:
    brick = roster.named(name)
    if brick is None:
        raise unknown("brick", name, [brick.name for brick in roster.known_bricks()])
    return brick


def _targets(words: list[str], everyone: bool) -> list[Target]:
    bricks = roster.known_bricks() if everyone else []
    if everyone and not bricks:
        raise AnimatError("No brick is known yet. Deploy to each once, by its address.")
    targets = [Target(brick.ssh, brick) for brick in bricks]
    for word in words or ([] if everyone else [STOCK_HOST]):
        brick = roster.named(word)
        targets.append(Target(brick.ssh if brick else SshAddress.parse(word), brick))
    return targets


def _hint(target: Target) -> str:
    """What failed as a host name may be a brick's name, misspelt."""
    names = [brick.name for brick in roster.known_bricks()]
    near = [] if target.expected else difflib.get_close_matches(target.address.host, names, n=1)
    return f" Did you mean {near[0]!r}?" if near else ""
