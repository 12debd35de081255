"""The `animat` command. Only the module of the command asked for is imported."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from animat.errors import AnimatError
from animat.typed_values import read_number, read_whole
from animat.version import __version__

COMMANDS = {
    "demo": "watch two simulated robots learn, in the dashboard",
    "monitor": "show and record real robots in the dashboard",
    "deploy": "copy the program to bricks over ssh, and test it there",
    "bundle": "write the copy-and-run folder for a brick",
    "memory": "show, fetch, send or reset what a robot has learned",
    "sim": "run the robot in the simulator",
    "maze": "run a maze experiment on the expectancy model",
    "protocol": "run a conditioning experiment",
    "reproduce": "run the papers' experiments and write a report",
    "replay": "show a recording in the dashboard",
    "export": "write a recording as a table",
}

FAILED = 1
INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    """Reads every option of type int or float as robot.ini and schedules are read."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.register("type", int, partial(_option, read_whole))
        self.register("type", float, partial(_option, read_number))


def _option(read: Callable[[str, str], float], text: str) -> float:
    try:
        return read("The value", text)
    except AnimatError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def build_parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = _Parser(
        prog="animat",
        description="A LEGO EV3 rover that learns as an animal does.",
        epilog="example: animat demo",
    )
    parser.add_argument("--version", action="version", version=f"animat {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(
            name, help=summary, formatter_class=argparse.RawDescriptionHelpFormatter
        )
        if name == chosen:
            module = importlib.import_module(f"animat_desktop.commands.{name}")
            command.description = module.__doc__
            command.set_defaults(run=module.run)
            module.configure(command)
    return parser


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return str(error)


def main(argv: list[str] | None = None) -> int:
    """Exit 0 on success, 1 on a failure, 2 on wrong usage and 130 on Ctrl-C."""
    argv = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Users' names may not fit the console's code page.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        args = build_parser(argv[0] if argv else None).parse_args(argv)
        code = int(args.run(args) or 0)
        sys.stdout.flush()
        return code
    except BrokenPipeError:  # The reader has had enough, as `head` does.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILED
    except (AnimatError, OSError) as error:
        print(f"animat: {_cause(error)}", file=sys.stderr)
        return FAILED
    except KeyboardInterrupt:
        return INTERRUPTED
