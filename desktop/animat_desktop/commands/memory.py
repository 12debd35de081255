"""Show, fetch, send or reset what a robot has learned.

WHERE is a brick (its name, or USER@HOST:PORT), a .animat file or a bundle's folder.
With none, it is robot@ev3dev.local. push and reset stop a running robot, keep a backup
beside the memory, and leave the names of the robot's tags.

examples:
  animat memory show otter-42
  animat memory pull otter-42 --logs
  animat memory push trained.animat --all
  animat memory reset --all
"""

import argparse
import json
import re
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

from animat.errors import AnimatError
from animat_desktop import roster
from animat_desktop.deploy.classroom import Classroom, add_login_options, say
from animat_desktop.deploy.memories import (
    EXTRAS,
    SUFFIX,
    BrickMemory,
    Holder,
    LocalMemory,
    Records,
    fetch_extras,
)
from animat_desktop.deploy.summary import rebuild, summary, summary_text
from animat_desktop.monitor.running import run_until_interrupted

_TAGS = "t:"


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)

    def action(name: str, does: str, example: str) -> argparse.ArgumentParser:
        epilog = f"example: animat memory {name} {example}"
        return actions.add_parser(name, help=does, description=does, epilog=epilog)

    show = action("show", "print what has been learned", "otter-42")
    show.add_argument("--json", action="store_true", help="every link, one line for each robot")
    pull = action("pull", "copy the memory to this computer", "otter-42 --logs")
    pull.add_argument(
        "-o", "--out", type=Path, default=Path(), help=f"a {SUFFIX} file, or a folder (default: .)"
    )
    for extra in EXTRAS:
        pull.add_argument(f"--{extra}", action="store_true", help=f"fetch the robot's {extra} too")
    push = action("push", "give robots a memory from a file", "trained.animat --all")
    push.add_argument("file", type=Path, metavar="FILE", help="the memory to send")
    reset = action("reset", "make robots forget what they have learned", "--all")
    reset.add_argument("--tags", action="store_true", help="and the names of their tags")
    for each in (show, pull, push, reset):
        each.add_argument("where", nargs="*", metavar="WHERE", help="a brick, a file or a folder")
        add_login_options(each)


def run(args: argparse.Namespace) -> None:
    run_until_interrupted(_run(args))


async def _run(args: argparse.Namespace) -> None:
    job: Callable[[Holder], Awaitable[None]]
    if args.action == "show":
        job = partial(_show, args.json)
    elif args.action == "pull":
        if args.out.suffix == SUFFIX and (args.all or len(args.where) > 1):
            raise AnimatError("For several robots, --out must be a folder.")
        job = partial(_pull, args.out, [extra for extra in EXTRAS if getattr(args, extra)])
    elif args.action == "push":
        source = LocalMemory(args.file, must_exist=True)
        if not source.path.exists():
            raise AnimatError(f"There is no memory in the folder {args.file}.")
        records = await _read(source)
        rebuild(str(args.file), records)
        job = partial(_replace, records, True, f"now has the memory in {args.file}")
    else:
        job = partial(_replace, {}, not args.tags, "has forgotten what it learned")
    paths = [word for word in args.where if _is_path(word)]
    bricks = [word for word in args.where if word not in paths]
    for memory in [LocalMemory(Path(path), args.action != "push") for path in paths]:
        await job(memory)
    if bricks or args.all or not paths:
        await Classroom(bricks, args).each(lambda brick: job(BrickMemory(brick)))


def _is_path(word: str) -> bool:
    looks_like_one = word.endswith(SUFFIX) or ("://" not in word and Path(word).name != word)
    return not roster.named(word) and (looks_like_one or Path(word).exists())


async def _read(holder: Holder) -> Records:
    records, notices = await holder.read()
    if notices and not records:
        raise AnimatError(" ".join(notices))
    if notices:
        say(holder.name, " ".join(notices), warning=True)
    return records


async def _show(as_json: bool, holder: Holder) -> None:
    learned = summary(rebuild(holder.name, await _read(holder)))
    if as_json:
        print(json.dumps({"robot": holder.name, **learned}))
    else:
        print(f"{holder.name}\n{summary_text(learned)}\n")


async def _pull(out: Path, extras: list[str], holder: Holder) -> None:
    if out.suffix != SUFFIX:
        out = out / (re.sub(r"[^\w-]", lambda odd: f"%{ord(odd[0]):02X}", holder.name) + SUFFIX)
    out.parent.mkdir(parents=True, exist_ok=True)
    for extra in extras:
        folder = out.with_name(f"{out.stem}-{extra}")
        found = await fetch_extras(holder, extra, folder)
        say(holder.name, f"{extra} saved in {folder}" if found else f"has no {extra}")
    records, copy = await _read(holder), LocalMemory(out)
    unchanged = out.exists() and await copy.read() == (records, [])
    backup = None if unchanged else await copy.replace(records)
    say(holder.name, f"memory saved in {out}" + _kept(backup))


async def _replace(records: Records, keep_tags: bool, done: str, holder: Holder) -> None:
    if await holder.stop():
        say(holder.name, "stopped the running program")
    old, _ = await holder.read()
    tags = {key: old[key] for key in old if keep_tags and key.startswith(_TAGS)}
    say(holder.name, done + _kept(await holder.replace(tags | records)))


def _kept(backup: str | None) -> str:
    return f"; the old memory is kept as {backup}" if backup else ""
